"""The league's two guns that learn. Each returns the direction in which to fire."""

import math
from typing import Annotated

from qarena import Record, clamp, tanks
from qarena.tanks import HALF_SIZE, Robot, Trails

from . import tallies
from .tallies import CountedWave, Tallies

WAVES = 96
VIRTUAL_WEIGHT = 0.2
LOG_TURNS = 3000
RING = 4095
"""The log is kept in a ring whose size is a power of two, so that a mask can stand for a slow division."""
PATTERN_TURNS = 12
LONGEST_FLIGHT = 100


class Waves(Record):
    """One for each recent turn, with or without a bullet."""

    by_turn: Annotated[list[CountedWave], WAVES]


class Log(Record):
    """The enemy's latest moves, in a ring."""

    count: int
    velocities: Annotated[list[float], RING + 1]
    turn_rates: Annotated[list[float], RING + 1]


def count_visits(robot: Robot, trails: Trails, waves: Waves, visits: Tallies, power: float, keep: float) -> None:
    """Start this turn's wave, and count those that have reached the enemy."""
    enemy, newest = robot.enemy, waves.by_turn[robot.time % WAVES]
    if robot.fired > 0.0:
        waves.by_turn[(robot.time - 2) % WAVES].weight = 1.0
    side = tanks.sighting(trails.enemy, robot.time).side
    tanks.launch(newest.wave, robot.x, robot.y, robot.time + 1, power, enemy.direction, side)
    newest.situation, newest.weight = tallies.situation_of(robot, newest.wave, trails.enemy, robot.time), VIRTUAL_WEIGHT
    for counted in waves.by_turn:
        wave = counted.wave
        if counted.weight > 0.0:
            reach = max(tanks.radius(wave, robot.time + 1), 0.0)
            if reach**2 > (enemy.x - wave.x) ** 2 + (enemy.y - wave.y) ** 2:
                tallies.count(visits, counted, tanks.factor_at(wave, enemy.x, enemy.y), keep)


def guess_factor_aim(robot: Robot, waves: Waves, visits: Tallies) -> float:
    newest, best = waves.by_turn[robot.time % WAVES], tallies.bin_of(0.0)
    most = tallies.share(visits, newest.situation, best)
    for index in range(tallies.BINS):
        share = tallies.share(visits, newest.situation, index)
        if share > most:
            best, most = index, share
    return tanks.direction_of(newest.wave, tallies.factor_of(best))


def log_move(robot: Robot, log: Log) -> None:
    log.velocities[log.count & RING] = robot.enemy.velocity
    log.turn_rates[log.count & RING] = robot.enemy.turn_rate
    log.count += 1


def pattern_aim(robot: Robot, log: Log, power: float) -> float:
    """Play forward what followed the moves that were most like the latest."""
    enemy, match = robot.enemy, _best_match(log)
    x, y, heading = enemy.x, enemy.y, enemy.heading
    if match == 0:
        return tanks.direction_to(robot, x, y)
    for turn in range(1, LONGEST_FLIGHT):
        if turn * tanks.bullet_speed(power) > math.hypot(x - robot.x, y - robot.y):
            break
        velocity = log.velocities[(match + turn) & RING]
        heading += log.turn_rates[(match + turn) & RING]
        x = clamp(x + velocity * math.sin(heading), HALF_SIZE, robot.field_width - HALF_SIZE)
        y = clamp(y + velocity * math.cos(heading), HALF_SIZE, robot.field_height - HALF_SIZE)
    return tanks.direction_to(robot, x, y)


def _best_match(log: Log) -> int:
    """Where the most similar stretch of the log ends, or 0 while it is too short."""
    best, least = 0, math.inf
    for end in range(log.count - LONGEST_FLIGHT, max(log.count - LOG_TURNS, 0) + PATTERN_TURNS, -1):
        difference = 0.0
        for back in range(PATTERN_TURNS):
            then, now = (end - back) & RING, (log.count - 1 - back) & RING
            difference += abs(log.velocities[then] - log.velocities[now])
            difference += 20.0 * abs(log.turn_rates[then] - log.turn_rates[now])
            if difference >= least:
                break
        if difference < least:
            best, least = end, difference
            if least == 0.0:
                break
    return best
