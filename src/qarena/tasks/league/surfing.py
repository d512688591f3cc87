"""Plain wave surfing: go round whichever way meets the next two waves where bullets have been rarest."""

import math
from typing import Annotated

from qarena import Record, tanks
from qarena.tanks import Motion, Robot, Trails, Wave

from . import tallies
from .tallies import CountedWave, Tallies

WAVES = 8
KEEP = 0.7
HEAD_ON_FEAR = 0.02
WALL_PROBE = 130.0
SECOND_WAVE_WEIGHT = 0.3


class Surf(Record):
    launched: int
    waves: Annotated[list[CountedWave], WAVES]
    imagined: Motion


def watch_waves(robot: Robot, trails: Trails, surf: Surf, hits: Tallies) -> None:
    if robot.enemy.fired > 0.0:
        newest = surf.waves[surf.launched % WAVES]
        surf.launched += 1
        tanks.launch_enemy_wave(robot, trails, newest.wave, robot.enemy.fired)
        newest.situation, newest.weight = tallies.situation_of(robot, newest.wave, trails.own, robot.time - 2), 1.0
    for counted in surf.waves:
        if counted.weight == 0.0:
            continue
        for index in range(robot.event_count):
            bullet = tanks.enemy_bullet(robot.events[index])
            if tanks.is_on_wave(counted.wave, bullet, robot.time):
                tallies.count(hits, counted, tanks.factor_of(counted.wave, bullet.heading), KEEP)
        if tanks.has_passed(counted.wave, robot.x, robot.y, robot.time):
            counted.weight = 0.0


def safest_side(robot: Robot, surf: Surf, hits: Tallies, side: float, outward: float) -> float:
    """1 for clockwise or -1. With nothing to dodge it stays `side`."""
    best, least = side, math.inf
    for choice in (side, -side):
        tanks.set_motion(surf.imagined, robot.x, robot.y, robot.heading, robot.velocity)
        danger, weight, time = 0.0, 1.0, robot.time
        for number in range(surf.launched - WAVES, surf.launched):
            counted = surf.waves[number % WAVES]
            if counted.weight > 0.0 and weight >= SECOND_WAVE_WEIGHT and _gap(counted.wave, surf.imagined, time) > 0.0:
                while _gap(counted.wave, surf.imagined, time) > 0.0:
                    _circle(robot, surf.imagined, choice, outward)
                    time += 1
                factor = tanks.factor_at(counted.wave, surf.imagined.x, surf.imagined.y)
                feared = HEAD_ON_FEAR / (1.0 + 50.0 * factor**2)
                danger += weight * (feared + tallies.share(hits, counted.situation, tallies.bin_of(factor)))
                weight *= SECOND_WAVE_WEIGHT
        if danger < least:
            best, least = choice, danger
    return best


def _gap(wave: Wave, motion: Motion, time: int) -> float:
    return math.sqrt((motion.x - wave.x) ** 2 + (motion.y - wave.y) ** 2) - tanks.radius(wave, time + 1)


def _circle(robot: Robot, motion: Motion, side: float, outward: float) -> None:
    east, north = tanks.orbit_course(motion, robot.enemy.x, robot.enemy.y, side, outward)
    east, north = tanks.skirt_walls(robot, motion.x, motion.y, east, north, side, WALL_PROBE)
    tanks.advance(robot, motion, east, north, True)
