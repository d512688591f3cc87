"""Looking ahead: where a tank will be, by the simulator's own rules.

Directions here are unit vectors, (east, north), which spares nearly all trigonometry.
"""

import math

from qarena.core.geometry import clamp, length
from qarena.core.records import Record
from qarena.games.tanks.robot import Robot
from qarena.games.tanks.rules import HALF_SIZE, MAX_VELOCITY, max_turn_rate, next_velocity

WALL_MARGIN = HALF_SIZE + 7.0


class Motion(Record):
    """This is the place, the heading and the velocity of a tank that you imagine. `advance` moves it."""

    x: float
    y: float
    east: float  # with `north`, its heading
    north: float
    velocity: float


def set_motion(motion: Motion, x: float, y: float, heading: float, velocity: float) -> None:
    """Put an imagined tank at (x, y), with this heading and velocity."""
    motion.x, motion.y, motion.velocity = x, y, velocity
    motion.east, motion.north = math.sin(heading), math.cos(heading)


def turned(east: float, north: float, cosine: float, sine: float) -> tuple[float, float]:
    """Return the vector (east, north), turned clockwise by the angle that has this cosine and sine."""
    return east * cosine + north * sine, north * cosine - east * sine


def advance(robot: Robot, motion: Motion, east: float, north: float, driving: bool) -> bool:
    """Move an imagined tank by one turn, as `drive_towards` would for the unit vector (east, north).

    It brakes if `driving` is False. If it hits a wall, it stops there and this returns True. Other moves are exact.
    """
    ahead = east * motion.east + north * motion.north
    way = 1.0 if ahead >= 0.0 else -1.0
    to_the_right = way * (east * motion.north - north * motion.east)
    velocity = next_velocity(motion.velocity, way * math.inf if driving else 0.0, MAX_VELOCITY)
    limit = max_turn_rate(velocity if robot.physics.drives_first else motion.velocity)
    course_east, course_north = motion.east, motion.north
    # Most turns are well within the limit, and need no sine to tell.
    if abs(to_the_right) < 0.99 * limit or abs(to_the_right) <= math.sin(limit):
        motion.east, motion.north = way * east, way * north
    else:
        sine = math.copysign(math.sin(limit), to_the_right)
        motion.east, motion.north = turned(motion.east, motion.north, math.sqrt(1.0 - sine * sine), sine)
    if not robot.physics.drives_first:
        course_east, course_north = motion.east, motion.north
    motion.velocity = velocity
    x, y = motion.x + velocity * course_east, motion.y + velocity * course_north
    motion.x = clamp(x, HALF_SIZE, robot.field_width - HALF_SIZE)
    motion.y = clamp(y, HALF_SIZE, robot.field_height - HALF_SIZE)
    crashed = motion.x != x or motion.y != y
    if crashed:
        motion.velocity = 0.0
    return crashed


def skirt_walls(
    robot: Robot, x: float, y: float, east: float, north: float, side: float, probe: float
) -> tuple[float, float]:
    """Return the unit vector (east, north), turned just enough to keep clear of the walls.

    It looks `probe` pixels ahead of (x, y). `side` is 1 to turn clockwise, or -1.
    """
    for _ in range(2):  # in a corner, turning from one wall leads to the next
        gap = (robot.field_height - y if north > 0.0 else y) - WALL_MARGIN
        if abs(north) * probe > gap:
            east, north = _grazing(0.0, 1.0 if north > 0.0 else -1.0, gap / probe, side)
        gap = (robot.field_width - x if east > 0.0 else x) - WALL_MARGIN
        if abs(east) * probe > gap:
            east, north = _grazing(1.0 if east > 0.0 else -1.0, 0.0, gap / probe, side)
    return east, north


def _grazing(wall_east: float, wall_north: float, cosine: float, side: float) -> tuple[float, float]:
    return turned(wall_east, wall_north, cosine, side * math.sqrt(1.0 - cosine * cosine))


def orbit_course(motion: Motion, x: float, y: float, side: float, outward: float) -> tuple[float, float]:
    """Return the unit vector that goes round (x, y), clockwise if `side` is 1. `outward` is its slope away."""
    dx, dy = motion.x - x, motion.y - y
    east, north = side * dy + outward * dx, outward * dy - side * dx
    size = length(east, north)
    return (east / size, north / size) if size > 0.0 else (motion.east, motion.north)
