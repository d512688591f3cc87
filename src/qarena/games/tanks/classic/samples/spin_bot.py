"""sample.SpinBot."""

import math

from qarena.games.tanks.classic.samples.calls import ahead, degrees, fire, right
from qarena.games.tanks.classic.samples.driver import Routines, sample
from qarena.games.tanks.events import Event
from qarena.games.tanks.robot import (
    Robot,
    set_max_velocity,
    set_turn,
)
from qarena.games.tanks.steps import DONE, SKIP


def run(robot: Robot, mind: Routines, step: int) -> int:
    set_turn(robot, math.radians(10000.0))
    set_max_velocity(robot, 5.0)
    return ahead(robot, 10000.0)


def on_scan(robot: Robot, mind: Routines, event: Event, step: int) -> int:
    return fire(robot, 3.0) if step == 0 else DONE


def on_hit_robot(robot: Robot, mind: Routines, event: Event, step: int) -> int:
    match step:
        case 0:
            return fire(robot, 3.0) if abs(degrees(event.bearing)) < 10.0 else SKIP
        case 1 if event.my_fault:
            return right(robot, 10.0)
    return DONE


SCRIPT = sample("Drives in circles and fires hard.", run, plain=False, on_scan=on_scan, on_hit_robot=on_hit_robot)
