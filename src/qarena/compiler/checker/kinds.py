"""The types of robot code, called kinds here to keep them apart from Python's own.

A kind is `bool`, `int`, `float` or `str`; the ctypes class of a record, list, buffer or link; a tuple of
kinds; or None, for what a function without a result returns.
"""

import ctypes
import functools
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from qarena.compiler.checker.mistakes import Mistake
from qarena.core.links import Link
from qarena.core.records import Buffer, Record

Kind = Any

NUMBERS = (bool, int, float)  # each fits in the next
_STORED = {ctypes.c_bool: bool, ctypes.c_int64: int, ctypes.c_double: float, ctypes.c_float: float}
_PLAIN = {None: "nothing", bool: "a bool", int: "an int", float: "a float", str: "a text", Link: "a link"}


@dataclass(frozen=True)
class Filled:
    """What is there in a record's partly filled list. It is held as the record."""

    record: Any
    field: str


def plain(kind: Kind) -> Kind:
    """The kind that holds a value of `kind` once it is lowered."""
    if isinstance(kind, tuple):
        return tuple(map(plain, kind))
    return kind.record if isinstance(kind, Filled) else kind


def kind_in(memory: Any) -> Kind:
    """What reading memory of this ctypes type gives."""
    return _STORED.get(memory, memory)


def is_record(kind: Kind) -> bool:
    return isinstance(kind, type) and issubclass(kind, Record)


def is_buffer(kind: Kind) -> bool:
    return isinstance(kind, type) and issubclass(kind, Buffer)


def is_list(kind: Kind) -> bool:
    """Whether this is a record's list or a buffer."""
    return is_buffer(kind) or (isinstance(kind, type) and issubclass(kind, ctypes.Array))


def element_of(kind: Kind) -> Any:
    """The ctypes type of a list's items."""
    return kind.element if is_buffer(kind) else kind._type_


def length_of(kind: Kind) -> int | None:
    """The length of a tuple or list, or None for a buffer."""
    return len(kind) if isinstance(kind, tuple) else None if is_buffer(kind) else kind._length_


def describe(kind: Kind) -> str:
    if isinstance(kind, tuple):
        return f"a tuple of {len(kind)}"
    if isinstance(kind, Filled):
        return f"the list of {kind.field}"
    if is_list(kind):
        return "a buffer" if is_buffer(kind) else f"a list of {length_of(kind)}"
    return _PLAIN.get(kind) or f"a {kind.__name__} record"


def common(kinds: Iterable[Kind], subject: str) -> Kind:
    """The narrowest kind that holds all of `kinds`. `subject` says whose they are, should there be none."""

    def both(first: Kind, second: Kind) -> Kind:
        if first == second:
            return first
        if first in NUMBERS and second in NUMBERS:
            return max(first, second, key=NUMBERS.index)
        if isinstance(first, tuple) and isinstance(second, tuple) and len(first) == len(second):
            return tuple(map(both, first, second))
        raise Mistake(f"{subject} cannot be {describe(first)} in one case and {describe(second)} in another")

    return functools.reduce(both, kinds)
