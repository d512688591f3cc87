"""sample.MyFirstRobot."""

from qarena.games.tanks.classic.samples.calls import ahead, degrees, fire, gun_right, right
from qarena.games.tanks.classic.samples.driver import Routines, sample
from qarena.games.tanks.events import Event
from qarena.games.tanks.robot import Robot
from qarena.games.tanks.steps import DONE


def run(robot: Robot, mind: Routines, step: int) -> int:
    match step % 4:
        case 0:
            return ahead(robot, 100.0)
        case 2:
            return ahead(robot, -100.0)
    return gun_right(robot, 360.0)


def on_scan(robot: Robot, mind: Routines, event: Event, step: int) -> int:
    return fire(robot, 1.0) if step == 0 else DONE


def on_hit_by_bullet(robot: Robot, mind: Routines, event: Event, step: int) -> int:
    return right(robot, degrees(event.bearing) - 90.0) if step == 0 else DONE


SCRIPT = sample(
    "Seesaws, and spins its gun at each end.", run, plain=True, on_scan=on_scan, on_hit_by_bullet=on_hit_by_bullet
)
