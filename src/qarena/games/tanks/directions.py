"""From a point to its direction and back. The C library is slow at both, and its atan2 is not Java's."""

import math

_POINTS = 64
_SECTOR = math.tau / _POINTS
_SINES = tuple(math.sin(point * _SECTOR) for point in range(_POINTS))
_PI_REST = 1.2246467991473532e-16  # what math.pi lacks


def unit_vector(direction: float) -> tuple[float, float]:
    """The sine and cosine of a direction from 0 to 2 pi, to within 2e-15."""
    point = int(direction * (1.0 / _SECTOR) + 0.5)
    x, y = _SINES[point & (_POINTS - 1)], _SINES[(point + _POINTS // 4) & (_POINTS - 1)]
    rest = direction - point * _SECTOR
    square = rest * rest
    fourth = square * square
    sine = rest + rest * square * (square * (1 / 120) - 1 / 6 - fourth * (1 / 5040))
    cosine = 1.0 - square / 2.0 + fourth * (1 / 24 - square * (1 / 720))
    return x * cosine + y * sine, y * cosine - x * sine


def direction_of(dx: float, dy: float) -> float:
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
