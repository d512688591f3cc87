"""sample.Fire."""

import math

from qarena.games.tanks.classic.samples.calls import ahead, degrees, fire, gun_right, rescan, right
from qarena.games.tanks.classic.samples.driver import Routines, sample
from qarena.games.tanks.degrees import wrapped
from qarena.games.tanks.events import Event
from qarena.games.tanks.robot import (
    Robot,
)
from qarena.games.tanks.steps import DONE


class Memory(Routines):
    stride: float


def run(robot: Robot, mind: Memory, step: int) -> int:
    if step == 0:
        mind.stride = 50.0
    return gun_right(robot, 5.0)


def on_scan(robot: Robot, mind: Memory, event: Event, step: int) -> int:
    match step:
        case 0:
            return fire(robot, 3.0 if event.distance < 50.0 and robot.energy > 50.0 else 1.0)
        case 1:
            return rescan(robot)
    return DONE


def on_hit_by_bullet(robot: Robot, mind: Memory, event: Event, step: int) -> int:
    match step:
        case 0:
            return right(robot, wrapped(90.0 - (degrees(robot.heading) - math.degrees(event.bullet.heading))))
        case 1:
            return ahead(robot, mind.stride)
        case 2:
            mind.stride = -mind.stride
            return rescan(robot)
    return DONE


def on_hit_robot(robot: Robot, mind: Memory, event: Event, step: int) -> int:
    match step:
        case 0:
            direction = degrees(event.bearing) + degrees(robot.heading)
            return gun_right(robot, wrapped(direction - degrees(robot.gun_heading)))
        case 1:
            return fire(robot, 3.0)
    return DONE


SCRIPT = sample(
    "Stands and fires at what its slow gun finds; sidesteps when hit.",
    run,
    plain=True,
    memory=Memory,
    on_scan=on_scan,
    on_hit_by_bullet=on_hit_by_bullet,
    on_hit_robot=on_hit_robot,
)
