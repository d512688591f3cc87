"""A small program that uses each private part of Numba and llvmlite on which compiled code leans."""

import math
from collections.abc import Callable
from typing import Annotated

from qarena.core.links import Link, call
from qarena.core.primitives import fail
from qarena.core.records import Record
from qarena.errors import CodeError

EXPECTED = "0.5 leaves 2"


class _Sums(Record):
    numbers: Annotated[list[float], 2]
    link: Link


def _inner(sums: _Sums) -> None:
    fail("{} leaves {}", math.cos(sums.numbers[0]) / 2.0, math.fmod(sums.numbers[1], 5.0))


def _outer(sums: _Sums) -> None:
    sums.numbers[1] += 7.0
    call(sums.link)


def run(bind: Callable[[Callable[..., None], Record], Link]) -> None:
    """Run the program as `bind` compiles it, and raise ValueError unless it does what it does in Python."""
    sums = _Sums()
    sums.link = bind(_inner, sums)
    outer, result = bind(_outer, sums), "nothing"
    try:
        call(outer)
    except CodeError as error:
        result = str(error)
    if result != EXPECTED:
        raise ValueError(f"a trial gave {result!r} in place of {EXPECTED!r}.")
