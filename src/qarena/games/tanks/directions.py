"""From a point to its direction and back. The C library is slow at both, and its atan2 is not Java's."""

import math

from qarena.core.geometry import absolute_angle, nearest_whole
from qarena.games.tanks.sine_table import ROWS

_POINTS = len(ROWS) - 1
_SECTOR = math.tau / _POINTS
_PI_REST = 1.2246467991473532e-16  # what math.pi lacks
_SINES, _SINE_RESTS, _COSINES, _COSINE_RESTS = zip(*ROWS, strict=True)


def unit_vector(direction: float) -> tuple[float, float]:
    """The sine and cosine of a direction, nearly always correctly rounded, as the C library's are."""
    if not 0.0 <= direction <= math.tau:  # a heading can be exactly 2 pi, whose sine is not quite 0
        direction = absolute_angle(direction)
    nearest = nearest_whole(direction * (1.0 / _SECTOR))
    point, rest = min(max(int(nearest), 0), _POINTS), direction - nearest * _SECTOR
    x, y = _SINES[point], _COSINES[point]
    square = rest * rest
    fourth = square * square
    sine = rest + rest * square * (square * (1 / 120) - 1 / 6 - fourth * (1 / 5040))
    versine = square / 2.0 - fourth * (1 / 24 - square * (1 / 720))
    return x + (_SINE_RESTS[point] - x * versine + y * sine), y + (_COSINE_RESTS[point] - y * versine - x * sine)


def arctan2(dx: float, dy: float) -> float:
    """atan2(dx, dy) for finite numbers: the angle from north, clockwise, from -pi to pi.

    Java's is defined as that of fdlibm, whose method and constants these are, so this matches it in every bit.
    The samples compare such angles exactly.
    """
    if dy == 0.0:
        return 0.0 if dx == 0.0 else math.copysign(math.pi / 2.0, dx)
    angle = _arctangent(abs(dx / dy))
    return math.copysign(angle if dy > 0.0 else math.pi - (angle - _PI_REST), dx)


def _arctangent(slope: float) -> float:
    # Start from a nearby slope whose angle is known to twice the precision, and add a series for the rest.
    if slope < 0.4375:
        rest, angle, angle_rest = slope, 0.0, 0.0
    elif slope < 0.6875:
        rest, angle, angle_rest = _between(slope, 0.5), 0.4636476090008061, 2.2698777452961687e-17
    elif slope < 1.1875:
        rest, angle, angle_rest = _between(slope, 1.0), math.pi / 4.0, _PI_REST / 4.0
    elif slope < 2.4375:
        rest, angle, angle_rest = _between(slope, 1.5), 0.982793723247329, 1.3903311031230998e-17
    else:
        rest, angle, angle_rest = -1.0 / slope, math.pi / 2.0, _PI_REST / 2.0
    square = rest * rest
    fourth = square * square
    odd = 0.049768779946159324 + fourth * 0.016285820115365782
    odd = 0.09090887133436507 + fourth * (0.06661073137387531 + fourth * odd)
    odd = 0.3333333333333293 + fourth * (0.14285714272503466 + fourth * odd)
    even = -0.058335701337905735 + fourth * -0.036531572744216916
    even = -0.11111110405462356 + fourth * (-0.0769187620504483 + fourth * even)
    even = -0.19999999999876483 + fourth * even
    return angle - ((rest * (square * odd + fourth * even) - angle_rest) - rest)


def _between(slope: float, other: float) -> float:
    """The slope of the angle between two slopes."""
    return (slope - other) / (1.0 + other * slope)
