"""Where both tanks of a duel have just been. An enemy's shot shows late, so its wave is made from these."""

import math
from typing import Annotated

from qarena.core.primitives import copy
from qarena.core.records import Record
from qarena.games.tanks.robot import Robot
from qarena.games.tanks.skills.waves import Wave, launch

TRAIL_TURNS = 32
STILL = 0.1


class Sighting(Record):
    """This is one tank in one turn: its place, its motion, and when it last reversed and braked."""

    x: float
    y: float
    heading: float
    velocity: float
    side: float = 1.0  # 1 if it last went clockwise round the other tank, or else -1
    reversed_at: int  # when `side` last changed
    braked_at: int  # when it last slowed down


class Trail(Record):
    """This holds one tank's last 32 turns. Read it with `sighting`."""

    sightings: Annotated[list[Sighting], TRAIL_TURNS]


class Trails(Record):
    """This holds the trails `own` and `enemy`. Keep it in a task's Memory, and fill it with `keep_trails`."""

    started: bool
    own: Trail
    enemy: Trail


def sighting(trail: Trail, time: int) -> Sighting:
    """Return the tank as it was in one of the last 32 turns. Before the enemy was found, both count as still."""
    return trail.sightings[time % TRAIL_TURNS]


def keep_trails(robot: Robot, trails: Trails) -> None:
    """Note where both tanks are. Call this in every turn in which `robot.enemy.known` is true."""
    enemy = robot.enemy
    _extend(trails.own, robot.time, robot.x, robot.y, robot.heading, robot.velocity, enemy.direction + math.pi)
    _extend(trails.enemy, robot.time, enemy.x, enemy.y, enemy.heading, enemy.velocity, enemy.direction)
    if not trails.started:
        trails.started = True
        for back in range(1, TRAIL_TURNS):
            copy(sighting(trails.own, robot.time - back), sighting(trails.own, robot.time))
            copy(sighting(trails.enemy, robot.time - back), sighting(trails.enemy, robot.time))


def _extend(trail: Trail, time: int, x: float, y: float, heading: float, velocity: float, seen_along: float) -> None:
    now, before = sighting(trail, time), sighting(trail, time - 1)
    sideways = velocity * math.sin(heading - seen_along)
    now.x, now.y, now.heading, now.velocity = x, y, heading, velocity
    now.side = before.side if abs(sideways) < STILL else math.copysign(1.0, sideways)
    now.reversed_at = before.reversed_at if now.side == before.side else time
    now.braked_at = time if abs(velocity) < abs(before.velocity) else before.braked_at


def launch_enemy_wave(robot: Robot, trails: Trails, wave: Wave, power: float) -> None:
    """Start the wave of the shot that `enemy.fired` shows. It left one turn ago, and was aimed one turn earlier."""
    muzzle = sighting(trails.enemy, robot.time - 1)
    shooter, target = sighting(trails.enemy, robot.time - 2), sighting(trails.own, robot.time - 2)
    direction = math.atan2(target.x - shooter.x, target.y - shooter.y)
    launch(wave, muzzle.x, muzzle.y, robot.time - 1, power, direction, target.side)
    copy(wave.physics, robot.physics)
