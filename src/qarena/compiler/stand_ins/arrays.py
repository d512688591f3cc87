"""NumPy's functions, for numbers and for small arrays. An array of two dimensions is an array of rows."""

import math
from typing import Any

import numpy as np

from qarena.compiler.stand_ins import lists, numbers

_NO_FRACTION = 2.0**52

# The checker knows these three itself.


def vector(items: Any) -> Any:
    """A new list as an array. Compiled, it copies nothing."""
    return np.array(items)


def is_float(number: Any) -> bool:
    return isinstance(number, float)


def is_tuple(value: Any) -> bool:
    return isinstance(value, tuple)


def same_length(first: int, second: int) -> int:
    if first != second:
        raise ValueError(f"arrays of {first} and of {second} items cannot be combined")
    return first


def copied(items: Any, dtype: Any = None) -> Any:
    return vector([np.array(item, dtype) for item in items])


def full(shape: Any, value: Any, dtype: Any = None) -> Any:
    if np.ndim(shape) == 0:
        return vector([np.array(value, dtype) for _ in range(shape)])
    if len(shape) == 1:
        return full(shape[0], value, dtype)
    return vector([full(shape[1:], value, dtype) for _ in range(shape[0])])


def zeros(shape: Any, dtype: Any = None) -> Any:
    return full(shape, 0.0, dtype)


def ones(shape: Any, dtype: Any = None) -> Any:
    return full(shape, 1.0, dtype)


def zeros_like(items: Any) -> Any:
    if np.ndim(items) == 0:
        return 0.0 if is_float(items) else 0
    return vector([zeros_like(item) for item in items])


def arange(*limits: int) -> Any:
    return copied(range(*limits))


def shape(rows: Any) -> tuple[int, int]:
    return len(rows), len(rows[0])


def transpose(rows: Any) -> Any:
    if np.ndim(rows) == 1:
        return rows
    return vector([vector([row[column] for row in rows]) for column in range(len(rows[0]))])


def flat(items: Any) -> Any:
    if np.ndim(items) == 0:
        return (items,)
    if np.ndim(items) == 1:
        return items
    return [number for row in items for number in flat(row)]


def flattened(items: Any) -> Any:
    return copied(flat(items))


def appended(items: Any, more: Any) -> Any:
    return vector(lists.chained(flat(items), flat(more)))


def concatenate(parts: Any) -> Any:
    if is_tuple(parts):  # its parts may be of different kinds
        if len(parts) == 1:
            return copied(parts[0])
        return appended(parts[0], concatenate(parts[1:]))
    return vector([item for part in parts for item in part])


def dot(first: Any, second: Any) -> Any:
    if np.ndim(first) == 0 or np.ndim(second) == 0:
        return np.multiply(first, second)
    if np.ndim(first) > 1:
        return vector([dot(row, second) for row in first])
    count = same_length(len(first), len(second))
    if np.ndim(second) == 1:
        return sum(lists.nth(first, place) * lists.nth(second, place) for place in range(count))
    return vector([sum(first[i] * second[i][j] for i in range(count)) for j in range(len(second[0]))])


def outer(first: Any, second: Any) -> Any:
    return vector([vector([a * b for b in second]) for a in first])


def total(items: Any) -> Any:
    return sum(flat(items))


def mean(items: Any) -> Any:
    return total(items) / len(flat(items)) if len(items) else math.nan


def variance(items: Any) -> Any:
    centre = mean(items)
    return mean([(number - centre) * (number - centre) for number in flat(items)])


def deviation(items: Any) -> Any:
    return np.sqrt(variance(items))


def norm(items: Any) -> Any:
    return np.sqrt(sum(number * number for number in flat(items)))


def _place_of_best(items: Any, is_least: bool) -> int:
    """Unlike Python, NumPy takes a NaN for the best."""
    if len(items) == 0:
        raise ValueError("an empty array has no least or greatest item")
    best, record = 0, lists.nth(items, 0)
    for place, number in enumerate(items):
        if not math.isnan(record) and not (number >= record if is_least else number <= record):
            best, record = place, number
    return best


def argmin(items: Any) -> int:
    return _place_of_best(flat(items), True)


def argmax(items: Any) -> int:
    return _place_of_best(flat(items), False)


def least(items: Any) -> Any:
    return lists.nth(flat(items), argmin(items))


def greatest(items: Any) -> Any:
    return lists.nth(flat(items), argmax(items))


def any_of(items: Any) -> bool:
    return any(flat(items))


def all_of(items: Any) -> bool:
    return all(flat(items))


def digitize(number: float, edges: Any) -> int:
    return numbers.bisect_right(edges, number)


def searchsorted(edges: Any, number: float) -> int:
    return numbers.bisect_left(edges, number)


def argsort(items: Any) -> Any:
    return vector(sorted(range(len(items)), key=lambda place: items[place]))


def interpolated(x: float, xs: Any, ys: Any) -> Any:
    after = numbers.bisect_right(xs, x)
    if after == 0 or after == same_length(len(xs), len(ys)):
        return float(ys[max(after - 1, 0)])
    return (ys[after] - ys[after - 1]) / (xs[after] - xs[after - 1]) * (x - xs[after - 1]) + ys[after - 1]


def minimum(first: Any, second: Any) -> Any:
    return first if first < second or math.isnan(first) else second


def maximum(first: Any, second: Any) -> Any:
    return first if first > second or math.isnan(first) else second


def clip(number: Any, low: Any, high: Any) -> Any:
    raised = number if low is None else maximum(number, low)
    return raised if high is None else minimum(raised, high)


def sign(number: Any) -> Any:
    return 1 if number > 0 else -1 if number < 0 else abs(number)


def floor(number: float) -> float:
    return math.copysign(math.floor(number), number) if abs(number) < _NO_FRACTION else number


def ceil(number: float) -> float:
    return -floor(-number)


def rounded(number: float, decimals: int = 0) -> float:
    scale = math.pow(10.0, decimals)
    return math.copysign(round(number * scale), number) / scale if abs(number * scale) < _NO_FRACTION else number


def where(test: Any, then: Any, otherwise: Any) -> Any:
    return then if test else otherwise


def fill(items: Any, value: Any) -> None:
    lists.overwrite(items, value)


def as_list(items: Any) -> Any:
    return [item if np.ndim(item) == 0 else as_list(item) for item in items]


ELEMENTWISE: dict[Any, Any] = {
    **{np.minimum: minimum, np.maximum: maximum, np.clip: clip, np.sign: sign, np.where: where},
    **{np.floor: floor, np.ceil: ceil, np.rint: rounded, np.round: rounded},
    np.abs: lambda number: abs(number),
    np.square: lambda number: number * number,
    np.add: lambda first, second: first + second,
    np.subtract: lambda first, second: first - second,
    np.multiply: lambda first, second: first * second,
    np.divide: lambda first, second: first / second,
    np.mod: lambda first, second: first % second,
    np.power: lambda first, second: first**second,
}
"""These are for numbers. Given an array, the checker applies them to each of its items."""
FUNCTIONS: dict[Any, Any] = {
    **{np.full: full, np.zeros: zeros, np.ones: ones, np.zeros_like: zeros_like, np.arange: arange, np.copy: copied},
    **{np.append: appended, np.concatenate: concatenate, np.transpose: transpose},
    **{np.dot: dot, np.matmul: dot, np.outer: outer, np.linalg.norm: norm},
    **{np.sum: total, np.mean: mean, np.var: variance, np.std: deviation, np.median: numbers.median},
    **{np.argmin: argmin, np.argmax: argmax, np.min: least, np.max: greatest, np.any: any_of, np.all: all_of},
    **{np.digitize: digitize, np.interp: interpolated, np.searchsorted: searchsorted, np.argsort: argsort},
    np.float64: lambda number: float(number),
    np.int64: lambda number: int(number),
}
METHODS: dict[str, Any] = {
    **{"sum": total, "mean": mean, "var": variance, "std": deviation, "any": any_of, "all": all_of, "dot": dot},
    **{"argmin": argmin, "argmax": argmax, "min": least, "max": greatest},
    **{"copy": copied, "astype": copied, "flatten": flattened, "tolist": as_list, "fill": fill},
}
