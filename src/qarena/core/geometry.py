"""Angles, in radians, and limits. Results match Robocode's `Utils` bit for bit."""

import math

_NO_FRACTION = 1.5 * 2.0**52


def _within_a_turn(angle: float) -> float:
    # fmod is slow and nearly always returns its argument, or that less exactly one turn.
    if abs(angle) < math.tau:
        return angle
    if math.tau <= angle < 2.0 * math.tau:
        return angle - math.tau
    return math.fmod(angle, math.tau)


def absolute_angle(angle: float) -> float:
    """Return the same direction as an angle from 0 to 2 pi. Angles are in radians."""
    if 0.0 <= angle < math.tau:
        return angle
    angle = _within_a_turn(angle)
    return angle + math.tau if angle < 0.0 else angle


def relative_angle(angle: float) -> float:
    """Return the same direction as an angle from -pi to pi. This is the shortest way to turn to it."""
    if abs(angle) < math.pi:
        return angle
    angle = _within_a_turn(angle)
    if angle >= math.pi:
        return angle - math.tau
    return angle + math.tau if angle < -math.pi else angle


def nearest_whole(number: float) -> float:
    """Round a number that is far below 2**51. This is faster than rounding by way of an int."""
    return (number + _NO_FRACTION) - _NO_FRACTION


def clamp(value: float, low: float, high: float) -> float:
    """Return `value` if it lies between `low` and `high`, and otherwise the nearer of those two."""
    return min(max(value, low), high)


def length(dx: float, dy: float) -> float:
    """Return what math.hypot would. This is several times faster, and the same to the last bit in Java."""
    return math.sqrt(dx * dx + dy * dy)
