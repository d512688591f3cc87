"""sample.RamFire."""

from qarena.games.tanks.classic.samples.calls import ahead, degrees, fire, rescan, right
from qarena.games.tanks.classic.samples.driver import Routines, sample
from qarena.games.tanks.events import Event
from qarena.games.tanks.robot import Robot
from qarena.games.tanks.steps import DONE, SKIP, power_to_weaken


class Memory(Routines):
    side: float  # the way in which it turns to search


def run(robot: Robot, mind: Memory, step: int) -> int:
    if step == 0:
        mind.side = 1.0
    return right(robot, 5.0 * mind.side)


def _face(robot: Robot, mind: Memory, event: Event) -> int:
    mind.side = 1.0 if event.bearing >= 0.0 else -1.0
    return right(robot, degrees(event.bearing))


def on_scan(robot: Robot, mind: Memory, event: Event, step: int) -> int:
    match step:
        case 0:
            return _face(robot, mind, event)
        case 1:
            return ahead(robot, event.distance + 5.0)
        case 2:
            return rescan(robot)
    return DONE


def on_hit_robot(robot: Robot, mind: Memory, event: Event, step: int) -> int:
    match step:
        case 0:
            return _face(robot, mind, event)
        case 1:
            power = power_to_weaken(event.energy)
            return fire(robot, power) if power > 0.0 else SKIP
        case 2:
            return ahead(robot, 40.0)
    return DONE


SCRIPT = sample(
    "Rams, and fires only on contact.", run, plain=True, memory=Memory, on_scan=on_scan, on_hit_robot=on_hit_robot
)
