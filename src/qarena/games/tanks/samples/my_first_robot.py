"""sample.MyFirstRobot."""

from qarena.games.tanks.events import Event
from qarena.games.tanks.robot import Robot
from qarena.games.tanks.samples.calls import DONE, ahead, degrees, fire, gun_right, right
from qarena.games.tanks.samples.driver import Mind, sample


def run(robot: Robot, mind: Mind, step: int) -> int:
    match step % 4:
        case 0:
            return ahead(robot, 100.0)
        case 2:
            return ahead(robot, -100.0)
    return gun_right(robot, 360.0)


def on_scan(robot: Robot, mind: Mind, event: Event, step: int) -> int:
    return fire(robot, 1.0) if step == 0 else DONE


def on_hit_by_bullet(robot: Robot, mind: Mind, event: Event, step: int) -> int:
    return right(robot, degrees(event.bearing) - 90.0) if step == 0 else DONE


SCRIPT = sample(
    "Seesaws, and spins its gun at each end.", run, plain=True, on_scan=on_scan, on_hit_by_bullet=on_hit_by_bullet
)
