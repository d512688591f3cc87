"""Angles in degrees, and the way between Tank Royale's and ours.

Tank Royale counts degrees anticlockwise from east, so a positive turn or bearing there is to the left. A robot here
has radians, clockwise from north, in both games.
"""

import math

from qarena.core.geometry import absolute_angle


def wrapped(angle: float) -> float:
    """The same direction, from -180 to 180 degrees."""
    if abs(angle) >= 360.0:
        angle = math.fmod(angle, 360.0)
    if angle >= 180.0:
        return angle - 360.0
    return angle + 360.0 if angle < -180.0 else angle


def absolute_degrees(angle: float) -> float:
    """The same direction, from 0 to 360 degrees."""
    if 0.0 <= angle < 360.0:
        return angle
    if abs(angle) >= 360.0:
        angle = math.fmod(angle, 360.0)
    return angle + 360.0 if angle < 0.0 else angle


def royale_direction(heading: float) -> float:
    """Convert a heading to Tank Royale's direction: degrees from 0 to 360, where 0 is east and 90 is north."""
    return absolute_degrees(90.0 - math.degrees(heading))


def from_royale_direction(direction: float) -> float:
    """Convert Tank Royale's direction, in degrees, to a heading."""
    return absolute_angle(math.radians(90.0 - direction))


def royale_turn(angle: float) -> float:
    """Convert a turn or a bearing to Tank Royale's form: degrees, which are positive to the left."""
    return -math.degrees(angle)


def from_royale_turn(degrees: float) -> float:
    """Convert a turn of so many degrees to the left to the angle that `set_turn` takes."""
    return -math.radians(degrees)
