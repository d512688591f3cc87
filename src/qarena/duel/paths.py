"""Driving round the enemy, and imagining where that would meet the two nearest waves."""

import math
from typing import Annotated

from qarena import Record, tanks
from qarena.duel.tracking import COMING, Waves, situation_of
from qarena.tanks import Motion, Robot

LONGEST_LEG = 96
"""In turns. On a very large field, a path may end before a wave has passed."""


class Leg(Record):
    """A leg is one way to drive round the point (x, y), and along the walls."""

    x: float
    y: float
    side: float  # 1 for clockwise, -1 for anticlockwise, or 0 to brake
    outward: float  # the slope away from the point
    probe: float = 160.0  # pixels ahead at which it starts to turn from a wall


class Path(Record):
    """A path is what an imagined drive has met so far. Start it with `begin_path`."""

    motion: Motion
    time: int
    crashed: bool  # into a wall
    closest: float  # to the enemy, if that keeps closing in as it does now
    chase: float  # that speed
    passed: int  # how many of the nearest waves are behind it
    lows: Annotated[list[float], COMING]  # for each of those waves, the guess factors from here to `highs` would hit
    highs: Annotated[list[float], COMING]


def course(robot: Robot, motion: Motion, leg: Leg) -> tuple[float, float]:
    """Return the unit vector along which a leg leads from where `motion` is. A tank that brakes stays side-on."""
    side, outward = leg.side, leg.outward
    if side == 0.0:
        clockwise = motion.east * (motion.y - leg.y) - motion.north * (motion.x - leg.x)
        side, outward = math.copysign(1.0, clockwise if motion.velocity >= 0.0 else -clockwise), 0.0
    east, north = tanks.orbit_course(motion, leg.x, leg.y, side, outward)
    return tanks.skirt_walls(robot, motion.x, motion.y, east, north, side, leg.probe)


def drive(robot: Robot, leg: Leg, motion: Motion) -> None:
    """Order one turn of a leg, and set `motion` to where that will take the tank."""
    tanks.set_motion(motion, robot.x, robot.y, robot.heading, robot.velocity)
    east, north = course(robot, motion, leg)
    tanks.drive_towards(robot, math.atan2(east, north))
    if leg.side == 0.0:
        tanks.set_ahead(robot, 0.0)
    tanks.advance(robot, motion, east, north, leg.side != 0.0)


def begin_path(robot: Robot, waves: Waves, path: Path) -> None:
    """Start a path where the tank is now."""
    tanks.set_motion(path.motion, robot.x, robot.y, robot.heading, robot.velocity)
    path.time, path.crashed, path.passed = robot.time, False, 0
    path.closest, path.chase = math.inf, max(tanks.enemy_closing(robot), 0.0)
    for number in range(waves.coming):
        situation = situation_of(waves, waves.threats[waves.nearest[number]])
        path.lows[number], path.highs[number] = situation.low, situation.high


def extend_path(robot: Robot, waves: Waves, path: Path, leg: Leg, until: int, passing: int) -> None:
    """Follow a leg up to the turn `until`, and then on until so many of the nearest waves have passed."""
    motion, enemy = path.motion, robot.enemy
    for _ in range(LONGEST_LEG):
        if path.time >= until and path.passed >= min(passing, waves.coming):
            break
        east, north = course(robot, motion, leg)
        path.crashed = tanks.advance(robot, motion, east, north, leg.side != 0.0) or path.crashed
        path.time += 1
        gap = math.sqrt((motion.x - enemy.x) ** 2 + (motion.y - enemy.y) ** 2)
        path.closest = min(path.closest, gap - path.chase * (path.time - robot.time))
        for number in range(path.passed, waves.coming):
            wave = situation_of(waves, waves.threats[waves.nearest[number]]).wave
            low, high = tanks.crossing(wave, motion.x, motion.y, path.time)
            path.lows[number], path.highs[number] = min(path.lows[number], low), max(path.highs[number], high)
            if number == path.passed and tanks.has_passed(wave, motion.x, motion.y, path.time + 1):
                path.passed += 1


def turns_to_impact(robot: Robot, waves: Waves, number: int) -> float:
    """Return the turns until the nearest wave (0) or the next (1) reaches the tank's centre. Without one, infinity."""
    if not 0 <= number < waves.coming:
        return math.inf
    wave = situation_of(waves, waves.threats[waves.nearest[number]]).wave
    return max(math.hypot(robot.x - wave.x, robot.y - wave.y) - tanks.radius(wave, robot.time), 0.0) / wave.speed
