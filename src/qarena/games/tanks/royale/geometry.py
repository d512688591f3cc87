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


def touches(east: float, north: float, reach: float, dx: float, dy: float) -> bool:
    """Whether a line that goes `reach` along a unit vector touches a bot whose centre is at this offset."""
    along = clamp(dx * east + dy * north, 0.0, reach)
    return (dx - along * east) ** 2 + (dy - along * north) ** 2 <= HALF_SIZE * HALF_SIZE
