"""sample.TrackFire."""

from qarena.games.tanks.classic.samples.calls import degrees, fire, gun_right, rescan
from qarena.games.tanks.classic.samples.driver import Routines, sample
from qarena.games.tanks.degrees import wrapped
from qarena.games.tanks.events import Event
from qarena.games.tanks.robot import Robot
from qarena.games.tanks.steps import DONE, SKIP


class Memory(Routines):
    error: float  # how far the gun was off at the last scan


def run(robot: Robot, mind: Memory, step: int) -> int:
    return gun_right(robot, 10.0)


def on_scan(robot: Robot, mind: Memory, event: Event, step: int) -> int:
    match step:
        case 0:
            mind.error = wrapped(degrees(robot.heading) + degrees(event.bearing) - degrees(robot.gun_heading))
            return gun_right(robot, mind.error)
        case 1:
            if abs(mind.error) > 3.0 or robot.gun_heat > 0.0:
                return SKIP
            return fire(robot, min(3.0 - abs(mind.error), robot.energy - 0.1))
        case 2 if mind.error == 0.0:
            return rescan(robot)
    return DONE


SCRIPT = sample(
    "Stands still, keeps its gun on the target and fires hard.", run, plain=True, memory=Memory, on_scan=on_scan
)
