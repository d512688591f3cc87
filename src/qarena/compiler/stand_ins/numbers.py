"""The functions of numbers in Python's standard library that no back end has itself."""

import bisect
import math
import statistics
from typing import Any

_SPLITTER = 2.0**27 + 1


def _halves(number: float) -> tuple[float, float]:
    high = number * _SPLITTER - (number * _SPLITTER - number)
    return high, number - high


def round_to(number: float, digits: int) -> float:
    """As Python, it goes by the exact product where the rounded one lies halfway (Dekker's method)."""
    scale = math.pow(10.0, min(abs(digits), 300))
    scaled = number * scale if digits >= 0 else number / scale
    if not abs(scaled) < 2.0**52:
        return number
    nearest = float(round(scaled))
    if abs(scaled - nearest) == 0.5 and digits > 0:
        (a, b), (c, d) = _halves(number), _halves(scale)
        rest = ((a * c - scaled) + a * d + b * c) + b * d
        nearest = nearest if rest == 0.0 else scaled + math.copysign(0.5, rest)
    return math.copysign(nearest / scale if digits >= 0 else nearest * scale, number)


def quotient_and_rest(first: Any, second: Any) -> Any:
    return first // second, first % second


def distance(first: Any, second: Any) -> float:
    return math.sqrt(sum((a - b) * (a - b) for a, b in zip(first, second, strict=True)))


def is_close(a: float, b: float, *, rel_tol: float = 1e-9, abs_tol: float = 0.0) -> bool:
    return a == b or (math.isfinite(a - b) and abs(a - b) <= max(rel_tol * max(abs(a), abs(b)), abs_tol))


def product(items: Any, *, start: Any = 1) -> Any:
    for item in items:
        start = start * item
    return start


def mean(items: Any) -> Any:
    if len(items) == 0:
        raise ValueError("a mean needs at least one number")
    return sum(items) / len(items)


def median(items: Any) -> Any:
    ordered = sorted(items)
    return (ordered[len(ordered) // 2] + ordered[(len(ordered) - 1) // 2]) / 2


def bisect_left(edges: Any, number: float) -> int:
    return sum(edge < number for edge in edges)


def bisect_right(edges: Any, number: float) -> int:
    return sum(not number < edge for edge in edges)


FUNCTIONS: dict[Any, Any] = {
    **{divmod: quotient_and_rest, math.dist: distance, math.isclose: is_close, math.prod: product},
    **{statistics.mean: mean, statistics.fmean: mean, statistics.median: median},
    **{bisect.bisect_left: bisect_left, bisect.bisect_right: bisect_right},
}
