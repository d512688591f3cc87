"""`random` and `numpy.random`, drawn from the robot's own seeded stream. Under a debugger these run as they are."""

import math
import random as pythons
from typing import Any

import numpy as np

from qarena.compiler.stand_ins import arrays, lists
from qarena.core import random as stream
from qarena.core.ambient import ambient
from qarena.core.random import MAX_COUNT, Rng

PYTHONS = (pythons.Random,)
NUMPYS = (np.random.RandomState, np.random.Generator)


def random() -> float:
    return stream.uniform(ambient(Rng))


def uniform(a: float, b: float) -> float:
    return a + (b - a) * random()


def gauss(mu: float = 0.0, sigma: float = 1.0) -> float:
    return mu + sigma * stream.normal(ambient(Rng))


def expovariate(lambd: float = 1.0) -> float:
    return -math.log(1.0 - random()) / lambd


def _below(count: int) -> int:
    if count < 1 or count > MAX_COUNT:
        raise ValueError(f"a random choice is among 1 to 2**31 things, not {count}")
    return stream.below(ambient(Rng), count)


def randrange(start: int, stop: Any = None, step: int = 1) -> int:
    if stop is None:
        return _below(start)
    return start + step * _below(lists.range_length(start, stop, step))


def randint(a: int, b: int) -> int:
    return a + _below(b - a + 1)


def choice(seq: Any) -> Any:
    rank = _below(len(seq))
    return lists.nth(seq, rank)


def _weighted(items: Any, weights: Any) -> Any:
    if weights is None:
        return choice(items)
    if len(weights) != len(items) or not sum(weights) > 0:
        raise ValueError("a random choice needs a weight for each item, and their sum must be above 0")
    left, rank = random() * sum(weights), 0
    while rank < len(items) - 1 and left >= weights[rank]:
        left, rank = left - weights[rank], rank + 1
    return lists.nth(items, rank)


def choices(population: Any, weights: Any = None, *, k: int = 1) -> Any:
    return [_weighted(population, weights) for _ in range(k)]


def shuffle(x: Any) -> None:
    for end in range(len(x) - 1, 0, -1):
        other = _below(end + 1)
        x[end], x[other] = x[other], x[end]


def sample(population: Any, k: int) -> Any:
    if k < 0 or k > len(population):
        raise ValueError(f"a sample of {k} cannot be taken from {len(population)} items")
    items = list(population)
    shuffle(items)
    return items[:k]


def _drawn(draw: Any, size: Any) -> Any:
    if size is None:
        return draw()
    if np.ndim(size) == 0:
        return arrays.vector([draw() for _ in range(size)])
    if len(size) == 1:
        return _drawn(draw, size[0])
    return arrays.vector([_drawn(draw, size[1:]) for _ in range(size[0])])


def numpy_random(size: Any = None) -> Any:
    return _drawn(random, size)


def numpy_rand(*size: int) -> Any:
    return _drawn(random, size) if size else random()


def numpy_randn(*size: int) -> Any:
    return _drawn(gauss, size) if size else gauss()


def numpy_uniform(low: float = 0.0, high: float = 1.0, size: Any = None) -> Any:
    return _drawn(lambda: uniform(low, high), size)


def numpy_normal(loc: float = 0.0, scale: float = 1.0, size: Any = None) -> Any:
    return _drawn(lambda: gauss(loc, scale), size)


def numpy_integers(low: int, high: Any = None, size: Any = None) -> Any:
    return _drawn(lambda: randrange(low, high), size)


def numpy_choice(a: Any, size: Any = None, *, p: Any = None) -> Any:
    return _drawn(lambda: _weighted(range(a) if lists.is_number(a) else a, p), size)


_FOR_PYTHON: dict[str, Any] = {
    **{function.__name__: function for function in (random, uniform, gauss, expovariate, randrange, randint)},
    **{"normalvariate": gauss, "choice": choice, "choices": choices, "shuffle": shuffle, "sample": sample},
}
_FOR_NUMPY: dict[str, Any] = {
    **{"random": numpy_random, "random_sample": numpy_random, "rand": numpy_rand, "randn": numpy_randn},
    **{"uniform": numpy_uniform, "normal": numpy_normal, "randint": numpy_integers, "integers": numpy_integers},
    **{"choice": numpy_choice, "shuffle": shuffle},
}


def stand_in_for(function: Any) -> Any:
    """For a function of either module, or a method of one of their generators. None for anything else."""
    owner = getattr(function, "__self__", None) if callable(function) else None
    offered = _FOR_PYTHON if isinstance(owner, PYTHONS) else _FOR_NUMPY if isinstance(owner, NUMPYS) else {}
    return offered.get(getattr(function, "__name__", "")) if offered else None
