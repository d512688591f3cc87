"""sample.VelociRobot."""

import math

from qarena.games.tanks.classic.samples.calls import fire
from qarena.games.tanks.classic.samples.driver import Routines, sample
from qarena.games.tanks.events import Event
from qarena.games.tanks.robot import (
    Robot,
    set_ahead,
    set_gun_turn,
    set_max_velocity,
    set_radar_turn,
    set_turn,
)
from qarena.games.tanks.steps import DONE, ONE_TURN


class Memory(Routines):
    velocity: float
    turn_rate: float


def run(robot: Robot, mind: Memory, step: int) -> int:
    match step % 64:
        case 0:
            mind.velocity, mind.turn_rate = 4.0, 0.0
        case 32:
            mind.velocity = -6.0
    set_max_velocity(robot, mind.velocity)
    set_ahead(robot, math.copysign(math.inf, mind.velocity))
    set_turn(robot, math.radians(mind.turn_rate))
    set_gun_turn(robot, math.radians(15.0))
    set_radar_turn(robot, 0.0)
    return ONE_TURN


def on_scan(robot: Robot, mind: Memory, event: Event, step: int) -> int:
    return fire(robot, 1.0) if step == 0 else DONE


def on_hit_by_bullet(robot: Robot, mind: Memory, event: Event, step: int) -> int:
    mind.turn_rate = 5.0
    return DONE


def on_hit_wall(robot: Robot, mind: Memory, event: Event, step: int) -> int:
    mind.velocity = -mind.velocity
    return DONE


SCRIPT = sample(
    "Drives to and fro with a spinning gun, and veers when hit.",
    run,
    plain=False,
    memory=Memory,
    on_scan=on_scan,
    on_hit_by_bullet=on_hit_by_bullet,
    on_hit_wall=on_hit_wall,
)
