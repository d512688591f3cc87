"""The server's geometry: directions in degrees, and bots as circles."""

import math

from qarena.core.geometry import clamp
from qarena.games.tanks.degrees import absolute_degrees
from qarena.games.tanks.directions import arctan2, unit_vector
from qarena.games.tanks.rules import HALF_SIZE


def vector_of(direction: float) -> tuple[float, float]:
    """The unit vector of a direction, as (east, north)."""
    north, east = unit_vector(math.radians(direction))
    return east, north


def direction_of(dx: float, dy: float) -> float:
    """The direction of an offset, from 0 to 360 degrees."""
    return absolute_degrees(math.degrees(arctan2(dy, dx)))


def touches(from_x: float, from_y: float, to_x: float, to_y: float, x: float, y: float) -> bool:
    """Whether a segment touches the bot at (x, y). It rounds as the server does, which decides an exact graze."""
    dx, dy = to_x - from_x, to_y - from_y
    share = clamp(((x - from_x) * dx + (y - from_y) * dy) / (dx * dx + dy * dy), 0.0, 1.0)
    return (from_x + share * dx - x) ** 2 + (from_y + share * dy - y) ** 2 <= HALF_SIZE * HALF_SIZE
