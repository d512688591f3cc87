"""The few operations that have one form in Python, one in Numba and one in Java. All else is translated."""

import ctypes
import threading
from typing import Any, NoReturn, TypeVar

from qarena.core.records import Buffer, Record
from qarena.errors import CodeError

R = TypeVar("R", bound=Record)

_swapping = threading.Lock()


def _signed(value: int) -> int:
    return ctypes.c_int64(value).value


def add64(a: int, b: int) -> int:
    """a + b, wrapping at 64 bits."""
    return _signed(a + b)


def mul64(a: int, b: int) -> int:
    """a * b, wrapping at 64 bits."""
    return _signed(a * b)


def shr64(a: int, bits: int) -> int:
    """a shifted right, with zeros coming in."""
    return _signed((int(a) % 2**64) >> bits)  # under --debug, `a` may be a NumPy int of 64 bits


def add_overflows(a: int, b: int) -> bool:
    """Whether a + b needs more than 64 bits."""
    return add64(a, b) != a + b


def sub_overflows(a: int, b: int) -> bool:
    """Whether a - b needs more than 64 bits."""
    return add64(a, -b) != a - b


def mul_overflows(a: int, b: int) -> bool:
    """Whether a * b needs more than 64 bits."""
    return mul64(a, b) != a * b


OVERFLOW_TESTS = (add_overflows, sub_overflows, mul_overflows)


def swap(flags: Buffer[int], index: int, new: int) -> int:
    """Replace an item and return the old one, in one step. Whoever then gets `new` sees all earlier writes too."""
    with _swapping:
        old, flags[index] = flags[index], new
    return old


def alike(items: Any) -> Any:
    """`items`. Compiled, a tuple that mixes ints and floats becomes one of floats, so that it can be indexed."""
    return items


def clear(record: Record) -> None:
    """Put every field of a record back to its default."""
    copy(record, type(record)())


def copy(target: R, source: R) -> None:
    """Give the record `target` the values of `source`, which is a record of the same class."""
    memory: Any = (target, source)
    ctypes.memmove(ctypes.byref(memory[0]), ctypes.byref(memory[1]), ctypes.sizeof(memory[0]))


def fail(message: str, first: float = 0.0, second: float = 0.0) -> NoReturn:
    """Stop with a CodeError. Up to two `{}` in the message are filled with the numbers."""
    for number in (first, second):
        message = message.replace("{}", f"{number:.15g}", 1)
    raise CodeError(message)


def expect(condition: bool, message: str, number: float) -> None:
    """Fail unless `condition` holds. Compiled, it is tested only where a user's code has made the call."""
    if not condition:
        fail(message, number)
