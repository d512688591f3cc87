"""What a translated program stands on. It needs nothing but Python's standard library."""

import array
import io
import math
import struct
import sys
from collections.abc import Callable
from typing import Any

atan, atan2, tanh, hypot, copysign, fabs = math.atan, math.atan2, math.tanh, math.hypot, math.copysign, math.fabs
ceil, floor, trunc, degrees, radians = math.ceil, math.floor, math.trunc, math.degrees, math.radians
isfinite, isinf, isnan = math.isfinite, math.isinf, math.isnan


def _never_raising(function: Callable[..., float], pole: float | None = None) -> Callable[..., float]:
    """`function`, with NaN or infinity where it would raise. The program checks for those itself, to name its line."""

    def quiet(*numbers: float) -> float:
        try:
            return function(*numbers)
        except ValueError:
            return -math.inf if numbers[0] == pole else math.nan
        except OverflowError:
            return math.inf

    return quiet


sin, cos, tan, asin, acos = map(_never_raising, (math.sin, math.cos, math.tan, math.asin, math.acos))
sinh, cosh, exp, expm1, sqrt = map(_never_raising, (math.sinh, math.cosh, math.exp, math.expm1, math.sqrt))
log, log2, log10 = (_never_raising(function, 0.0) for function in (math.log, math.log2, math.log10))
log1p = _never_raising(math.log1p, -1.0)
power, fmod = map(_never_raising, (math.pow, math.fmod))


def _signed(number: int) -> int:
    return ((number + 0x8000000000000000) & 0xFFFFFFFFFFFFFFFF) - 0x8000000000000000


def add64(first: int, second: int) -> int:
    return _signed(first + second)


def mul64(first: int, second: int) -> int:
    return _signed(first * second)


def shr64(number: int, bits: int) -> int:
    return _signed((number & 0xFFFFFFFFFFFFFFFF) >> bits)


def add_overflows(first: int, second: int) -> bool:
    return not -0x8000000000000000 <= first + second < 0x8000000000000000


def sub_overflows(first: int, second: int) -> bool:
    return not -0x8000000000000000 <= first - second < 0x8000000000000000


def mul_overflows(first: int, second: int) -> bool:
    return not -0x8000000000000000 <= first * second < 0x8000000000000000


def failure(place: str, message: str, *numbers: float) -> RuntimeError:
    for number in numbers:
        message = message.replace("{}", f"{number:.15g}", 1)
    return RuntimeError(place + message)


def say(value: Any, spec: str) -> None:
    if isinstance(value, tuple):  # the words of a text
        value = struct.pack(f"<{len(value)}q", *value).rstrip(b"\0").decode(errors="replace")
    print(format(value, spec), end="")


_held: dict[tuple[Any, int], Any] = {}


def hold(routine: Any, slot: int, record: Any) -> int:
    """Keep a record that a waiting generator uses."""
    _held[routine, slot] = record
    return 0


def held(routine: Any, slot: int) -> Any:
    return _held.get((routine, slot))


def fill(items: Any, numbers: Any) -> None:
    for index, number in enumerate(numbers):
        if isinstance(number, tuple):
            fill(items[index], number)
        else:
            items[index] = number if isinstance(items, array.array) else bool(number)


def read(stream: io.BytesIO, layout: Any) -> Any:
    """A value from the program's data.

    `layout` is a letter of `struct` for a number, a record's class, or (layout of an item, length) for a list.
    The length None stands for one that the data gives.
    """
    if isinstance(layout, str):
        return struct.unpack(f">{layout}", stream.read(struct.calcsize(f">{layout}")))[0]
    if isinstance(layout, type):
        record: Any = object.__new__(layout)
        for name, part in record._layout():
            setattr(record, name, part and read(stream, part))
        return record
    item, length = layout
    length = read(stream, "i") if length is None else length
    if item not in ("q", "d", "f"):
        return [read(stream, item) for _ in range(length)]
    numbers = array.array(item)
    numbers.frombytes(stream.read(length * numbers.itemsize))
    if sys.byteorder == "little":
        numbers.byteswap()
    return numbers
