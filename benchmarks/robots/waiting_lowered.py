"""The robot of `waiting.py` as a state machine, with records, numbers and loops alone."""

import math
from typing import Annotated

from qarena import Angle, Flag, Range, Record, clamp, tanks, uniform

STATE = {"distance": Range(0, 800, bins=5), "bearing": Angle(4), "closing": Flag, "was_hit": Flag}
ACTIONS = ["AHEAD", "BACK", "LEFT", "RIGHT", "FIRE"]
FIRE = 4
DISTANCES, DEGREES = (120, -120, 80, 80), (0, 0, -40, 40)
IDLE, SEEKING, AIMING, FIRING, DRIVING = range(5)


class Settings(Record):
    intermediate: bool = True


class Memory(Record):
    distances: Annotated[list[float], 4]
    scans: int
    was_hit: bool
    phase: int


def observe(robot, memory):
    if robot.enemy.seen:
        memory.distances[memory.scans % 4] = robot.enemy.distance
        memory.scans += 1
    memory.was_hit |= robot.hit_by > 0


def state(robot, memory):
    closing = False
    for distance in memory.distances:
        closing |= distance > robot.enemy.distance
    return robot.enemy.distance, robot.enemy.bearing, closing, memory.was_hit


def seek(robot, memory):
    memory.phase = SEEKING
    if robot.enemy.seen:
        tanks.set_gun_turn(robot, (robot.enemy.direction - robot.gun_heading + math.pi) % math.tau - math.pi)
        memory.phase = AIMING


def due(robot, memory):
    if memory.phase == SEEKING:
        seek(robot, memory)
    elif memory.phase == AIMING and robot.gun_turn_remaining == 0:
        tanks.set_fire(robot, clamp(400 / robot.enemy.distance, 1, 3))
        memory.phase = FIRING
    elif memory.phase == FIRING or (memory.phase == DRIVING and robot.distance_remaining == 0):
        memory.phase = IDLE
    return memory.phase == IDLE


def act(robot, action, memory, rng):
    memory.was_hit = False
    if action == FIRE:
        seek(robot, memory)
    else:
        tanks.set_turn(robot, math.radians(DEGREES[action]))
        tanks.set_ahead(robot, DISTANCES[action] * (0.5 + 0.5 * uniform(rng)))
        memory.phase = DRIVING


def steer(robot):
    tanks.lock_radar(robot)


def reward(robot, settings):
    return (3 * robot.hit - 2 * robot.hit_by if settings.intermediate else 0) + 50 * robot.won
