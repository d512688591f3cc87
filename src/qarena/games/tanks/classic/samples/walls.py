"""sample.Walls."""

import math

from qarena.games.tanks.classic.samples.calls import ahead, degrees, fire, gun_right, rescan, right
from qarena.games.tanks.classic.samples.driver import Routines, sample
from qarena.games.tanks.events import Event
from qarena.games.tanks.robot import (
    Robot,
)
from qarena.games.tanks.steps import DONE


class Memory(Routines):
    peeking: bool  # it keeps firing for as long as it sees a robot


def run(robot: Robot, mind: Memory, step: int) -> int:
    side = max(robot.field_width, robot.field_height)
    match step:
        case 0:
            mind.peeking = False
            return right(robot, -math.fmod(degrees(robot.heading), 90.0))
        case 1:
            return ahead(robot, side)
        case 2:
            mind.peeking = True
            return gun_right(robot, 90.0)
        case 3:
            return right(robot, 90.0)
    mind.peeking = step % 2 == 0
    return ahead(robot, side) if mind.peeking else right(robot, 90.0)


def on_scan(robot: Robot, mind: Memory, event: Event, step: int) -> int:
    match step:
        case 0:
            return fire(robot, 2.0)
        case 1 if mind.peeking:
            return rescan(robot)
    return DONE


def on_hit_robot(robot: Robot, mind: Memory, event: Event, step: int) -> int:
    in_front = abs(degrees(event.bearing)) < 90.0
    return ahead(robot, -100.0 if in_front else 100.0) if step == 0 else DONE


SCRIPT = sample(
    "Drives along the walls with its gun facing in.",
    run,
    plain=True,
    memory=Memory,
    on_scan=on_scan,
    on_hit_robot=on_hit_robot,
)
