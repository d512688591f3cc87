"""`sum`, `min` and `max` of a record's list or a tuple, as loops that can be compiled and translated."""

from collections.abc import Callable
from typing import Any

from qarena.core.primitives import fail


def total(items: Any) -> Any:
    result = 0
    for item in items:
        result += item
    return result


def smallest(items: Any) -> Any:
    if len(items) == 0:
        fail("min() needs at least one number")
    best = items[0]
    for item in items:
        best = min(best, item)
    return best


def largest(items: Any) -> Any:
    if len(items) == 0:
        fail("max() needs at least one number")
    best = items[0]
    for item in items:
        best = max(best, item)
    return best


OVER_ITEMS: dict[Any, Callable[[Any], Any]] = {sum: total, min: smallest, max: largest}
