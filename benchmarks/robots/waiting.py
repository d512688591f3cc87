"""A student's robot in ordinary Python. `waiting_lowered.py` is the same robot with none of the conveniences."""

import math
import random
from collections import deque
from dataclasses import dataclass, field
from enum import Enum, auto

import numpy as np

from qarena import Angle, Flag, Range, tanks


class Move(Enum):
    AHEAD = auto()
    BACK = auto()
    LEFT = auto()
    RIGHT = auto()
    FIRE = auto()


STATE = {"distance": Range(0, 800, bins=5), "bearing": Angle(4), "closing": Flag, "was_hit": Flag}
ACTIONS = Move
LEGS = {Move.AHEAD: (120, 0), Move.BACK: (-120, 0), Move.LEFT: (80, -40), Move.RIGHT: (80, 40)}


@dataclass
class Settings:
    rewards: str = "all"  # Or "final".


@dataclass
class Memory:
    distances: deque[float] = field(default_factory=lambda: deque(maxlen=4))
    earned: float = 0.0
    was_hit: bool = False

    def collect(self):
        earned, self.earned = self.earned, 0.0
        return earned


def on_scanned_robot(robot, event, memory):
    memory.distances.append(event.distance)


def on_bullet_hit(robot, event, memory):
    memory.earned += 3 * event.bullet.power


def on_hit_by_bullet(robot, event, memory):
    memory.earned -= 2 * event.bullet.power
    memory.was_hit = True
    print(f"hit with power {event.bullet.power:.1f} in round {robot.round}")


def state(robot, memory):
    closing = any(distance > robot.enemy.distance for distance in memory.distances)
    enemy = robot.enemy
    return {"bearing": enemy.bearing, "distance": enemy.distance, "closing": closing, "was_hit": memory.was_hit}


def act(robot, action, memory):
    memory.was_hit = False
    if action is Move.FIRE:
        while not robot.enemy.seen:
            yield
        yield from tanks.turn_gun(robot, gun_bearing(robot))
        yield from tanks.fire(robot, np.clip(400 / robot.enemy.distance, 1, 3))
    else:
        distance, degrees = LEGS[action]
        tanks.set_turn(robot, np.radians(degrees))
        yield from tanks.ahead(robot, distance * random.uniform(0.5, 1.0))


def gun_bearing(robot):
    return (robot.enemy.direction - robot.gun_heading + math.pi) % math.tau - math.pi


def steer(robot):
    tanks.lock_radar(robot)


def reward(robot, memory, settings):
    earned = memory.collect()
    return (earned if settings.rewards == "all" else 0) + 50 * robot.won
