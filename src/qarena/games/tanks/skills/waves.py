"""Waves. Bullets cannot be seen, but each lies on a circle that grows from where it was fired.

A guess factor names a place on that circle: 0 is where the target was when the shooter aimed, 1 the furthest that
any tank could get by going on round, and -1 the furthest the other way.
"""

import math

from qarena.core.geometry import clamp, length, relative_angle
from qarena.core.records import Record
from qarena.games.tanks.events import BULLET_HIT, BULLET_HIT_BULLET, HIT_BY_BULLET, Event, Shot
from qarena.games.tanks.robot import Robot
from qarena.games.tanks.rules import HALF_SIZE, MAX_VELOCITY, Physics, bullet_speed
from qarena.games.tanks.skills.prediction import Motion, advance, skirt_walls

HALF_DIAGONAL = HALF_SIZE * math.sqrt(2.0)
FLEEING_PROBE = 80.0
PARALLEL = 1e-9


class Wave(Record):
    """This is the growing circle on which an unseen bullet must lie. Start it with `launch`."""

    x: float
    y: float
    time: int  # the turn in which the shot was ordered, which is one before `enemy.fired` tells of it
    power: float
    speed: float
    direction: float  # of guess factor 0
    east: float  # with `north`, the same as a unit vector
    north: float
    escape: float  # the angle from there to guess factor 1, clockwise
    physics: Physics  # classic Robocode's until `robot.physics` is copied here, as `launch_enemy_wave` does


def launch(wave: Wave, x: float, y: float, time: int, power: float, direction: float, side: float) -> None:
    """Start a wave at (x, y). `side` is 1 if the target was going clockwise round the shooter, or else -1."""
    wave.x, wave.y, wave.time, wave.power, wave.speed = x, y, time, power, bullet_speed(power)
    wave.direction, wave.east, wave.north = direction, math.sin(direction), math.cos(direction)
    wave.escape = side * math.asin(MAX_VELOCITY / wave.speed)


def radius(wave: Wave, time: int) -> float:
    """Return how far the bullet has flown by this turn. Its next step meets tanks where they stand now."""
    return (time - wave.time) * wave.speed


def has_passed(wave: Wave, x: float, y: float, time: int) -> bool:
    """Return whether the wave can no longer touch a tank that is at (x, y) in this turn."""
    reach = HALF_SIZE if wave.physics.round_hull else HALF_DIAGONAL
    return radius(wave, time) > length(x - wave.x, y - wave.y) + reach


def own_bullet(event: Event) -> Shot:
    """Return this robot's bullet, if the event shows it hitting a robot or a bullet. Otherwise the power is 0."""
    return event.bullet if event.kind in (BULLET_HIT, BULLET_HIT_BULLET) else event.other_bullet


def enemy_bullet(event: Event) -> Shot:
    """Return the enemy's bullet, if the event shows it hitting this robot or its bullet. Otherwise the power is 0."""
    return event.bullet if event.kind == HIT_BY_BULLET else event.other_bullet


def is_on_wave(wave: Wave, bullet: Shot, time: int) -> bool:
    """Return whether a bullet that ended in this turn was this wave's. It may lie up to two steps behind the wave."""
    steps_behind = (radius(wave, time) - length(bullet.x - wave.x, bullet.y - wave.y)) / wave.speed
    return abs(bullet.power - wave.power) < 0.01 and -0.5 < steps_behind < 2.5


def factor_of(wave: Wave, direction: float) -> float:
    """Return the guess factor of a bullet with this heading."""
    return relative_angle(direction - wave.direction) / wave.escape


def factor_at(wave: Wave, x: float, y: float) -> float:
    """Return the guess factor of a bullet that flies through (x, y)."""
    return factor_of(wave, math.atan2(x - wave.x, y - wave.y))


def direction_of(wave: Wave, factor: float) -> float:
    """Return the heading of a bullet with this guess factor."""
    return wave.direction + factor * wave.escape


def crossing(wave: Wave, x: float, y: float, time: int) -> tuple[float, float]:
    """Return the lowest and the highest guess factor whose next step hits a tank that is at (x, y) in this turn.

    If none does, it returns infinity and minus infinity. So `min` and `max` can gather all turns of a crossing.
    """
    dx, dy, inner = x - wave.x, y - wave.y, radius(wave, time)
    outer, low, high = inner + wave.speed, math.inf, -math.inf
    if not inner - HALF_DIAGONAL <= length(dx, dy) <= outer + HALF_DIAGONAL:
        return low, high
    if wave.physics.round_hull:
        return _crossing_of_circle(wave, x, y, inner)
    # The extremes lie where the tank's sides end within the ring that the step sweeps.
    for edge in range(4):
        upright = edge < 2
        across = (dx if upright else dy) + (HALF_SIZE if edge % 2 == 0 else -HALF_SIZE)
        if abs(across) > outer:
            continue
        middle = dy if upright else dx
        near = math.sqrt(max(inner * inner - across * across, 0.0))
        far = math.sqrt(outer * outer - across * across)
        for sign in (1.0, -1.0):
            start, end = max(sign * middle - HALF_SIZE, near), min(sign * middle + HALF_SIZE, far)
            if start <= end:
                for along in (sign * start, sign * end):
                    slope = _slope(wave, across if upright else along, along if upright else across)
                    low, high = min(low, slope), max(high, slope)
    if low > high:
        return low, high
    first, second = math.atan(low) / wave.escape, math.atan(high) / wave.escape
    return min(first, second), max(first, second)


def _crossing_of_circle(wave: Wave, x: float, y: float, inner: float) -> tuple[float, float]:
    distance = max(length(x - wave.x, y - wave.y), HALF_SIZE + 1.0)
    if not inner - HALF_SIZE <= distance <= inner + wave.speed + HALF_SIZE:
        return math.inf, -math.inf
    # A circle looks widest where the tangents touch it, or else as near to there as the step comes.
    tangent = math.sqrt(distance * distance - HALF_SIZE * HALF_SIZE)
    widest = clamp(tangent, inner, inner + wave.speed)
    cosine = (tangent * tangent + widest * widest) / (2.0 * distance * widest)
    middle, half = factor_at(wave, x, y), math.acos(clamp(cosine, 0.0, 1.0)) / abs(wave.escape)
    return middle - half, middle + half


def _slope(wave: Wave, dx: float, dy: float) -> float:
    """The tangent of the angle from guess factor 0. What lies behind the shooter counts as far to its side."""
    return (dx * wave.north - dy * wave.east) / max(dx * wave.east + dy * wave.north, 1e-6)


def furthest_factor(robot: Robot, wave: Wave, target: Motion, time: int, way: float) -> float:
    """Return the guess factor that a tank reaches by fleeing from this turn on, given its speed and the walls.

    `way` is 1 to flee towards guess factor 1, or -1. `target` is moved to where the wave meets it.
    """
    side = way * math.copysign(1.0, wave.escape)
    while radius(wave, time + 1) < length(target.x - wave.x, target.y - wave.y):
        east, north = skirt_walls(robot, target.x, target.y, side * wave.north, -side * wave.east, side, FLEEING_PROBE)
        advance(robot, target, east, north, True)
        time += 1
    return factor_at(wave, target.x, target.y)


def shadow(wave: Wave, east: float, north: float, bullet: Wave, last_turn: int) -> float:
    """Return the chance that your own bullet stops the wave's bullet, if that one flies along (east, north).

    `bullet` is a wave whose direction is your bullet's heading, and it flies until `last_turn`. Classic Robocode
    moves bullets in a random order, so two that pass a point one turn apart meet half of the time.
    """
    sine = east * bullet.north - north * bullet.east
    if abs(sine) < PARALLEL:
        return 0.0
    dx, dy = bullet.x - wave.x, bullet.y - wave.y
    theirs, ours = (dx * bullet.north - dy * bullet.east) / sine, (dx * north - dy * east) / sine
    if theirs <= 0.0 or ours <= 0.0:
        return 0.0
    their_turn, our_turn = wave.time + math.ceil(theirs / wave.speed), bullet.time + math.ceil(ours / bullet.speed)
    if wave.physics.bullets_in_step:  # that game also tells of a hit one turn sooner
        return 1.0 if their_turn == our_turn <= last_turn + 1 else 0.0
    return max(0.0, 1.0 - 0.5 * abs(their_turn - our_turn)) if max(their_turn, our_turn) <= last_turn else 0.0
