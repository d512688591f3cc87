"""The types of robot code, called kinds here to keep them apart from Python's own.

Back ends know only the plain kinds: `bool`, `int` and `float`; `str`, for a message; the ctypes class of a record,
list, buffer or link; `ListOf`; a tuple of kinds; and None, for what a function without a result returns. Each other
kind here is held as a plain one.
"""

import ctypes
import dataclasses
import functools
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from qarena.compiler.checker.mistakes import Mistake
from qarena.core.codings import TEXT_WORDS
from qarena.core.links import Link
from qarena.core.records import Buffer, Record

Kind = Any

NUMBERS = (bool, int, float)  # each fits in the next
_STORED = {ctypes.c_bool: bool, ctypes.c_int64: int, ctypes.c_double: float, ctypes.c_float: float}
_PLAIN = {None: "nothing", bool: "a bool", int: "an int", float: "a float", str: "a message", Link: "a link"}


@dataclass(frozen=True)
class ListOf:
    """A list or a NumPy array that is made while playing, and lasts until the end of the turn."""

    item: Kind  # None as long as nothing is known to be put in it
    is_array: bool = False


@dataclass(frozen=True, eq=False)
class OneOf:
    """One of these constants, such as texts, an enum's members, functions or dictionaries. It is held as its place."""

    values: tuple[Any, ...]

    @functools.cached_property
    def keys(self) -> tuple[Hashable, ...]:
        return tuple(map(key_of, self.values))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, OneOf) and self.keys == other.keys

    def __hash__(self) -> int:
        return hash(self.keys)

    def all_are(self, classes: Any) -> bool:
        return all(isinstance(value, classes) for value in self.values)


@dataclass(frozen=True)
class Labelled:
    """Values that belong together and cannot change, held as a tuple.

    `maker` says what they are: the class of a named tuple or a dataclass, `dict`, `range` or another such built-in,
    `format` for a text with values in it, or the definition of an inner function, with the variables that it uses.
    """

    maker: Any
    labels: tuple[Any, ...]
    kinds: tuple[Kind, ...]


@dataclass(frozen=True)
class Maybe:
    """A value or None, held as whether it is there and then the value."""

    kind: Kind


@dataclass(frozen=True)
class Text:
    """Any short text, as a record's field holds it."""


@dataclass(frozen=True)
class Filled:
    """What is there in a record's partly filled list. It is held as the record."""

    record: Any
    field: str


@dataclass(frozen=True)
class Paused:
    """What the call of a generator gives. It can only be run, by `yield from`."""

    result: Kind


NONE = OneOf((None,))


def key_of(value: Any) -> Any:
    """Equal for two constants only if no code could tell them apart."""
    if isinstance(value, tuple | list):
        return type(value), *map(key_of, value)
    if isinstance(value, np.ndarray):
        return value.dtype.str, value.shape, value.tobytes()
    return (type(value), repr(value)) if isinstance(value, int | float | str | range | np.generic) else id(value)


def plain(kind: Kind) -> Kind:
    """The kind that holds a value of `kind` once it is lowered."""
    match kind:
        case tuple(kinds) | Labelled(kinds=kinds):
            return tuple(map(plain, kinds))
        case OneOf():
            return int
        case ListOf(item):
            return ListOf(plain(item or int))
        case Maybe(inner):
            return bool, plain(inner)
        case Text():
            return (int,) * TEXT_WORDS
        case Filled(record):
            return record
    return kind


def leaves(kind: Kind) -> Iterator[Kind]:
    """A plain kind, or all that is in it if it is a tuple."""
    if isinstance(kind, tuple):
        for part in kind:
            yield from leaves(part)
    else:
        yield kind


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


def is_array(kind: Kind) -> bool:
    """Whether Python would have a NumPy array here."""
    return kind.all_are(np.ndarray) if isinstance(kind, OneOf) else bool(getattr(kind, "is_array", False))


def is_numeric(kind: Kind) -> bool:
    """Whether this is a number, or constants that count as numbers, as those of an IntEnum do."""
    return kind in NUMBERS or (isinstance(kind, OneOf) and kind.all_are(int | float | np.number | np.bool_))


def is_made_by(kind: Kind, *makers: Any) -> bool:
    return isinstance(kind, Labelled) and kind.maker in makers


def element_of(kind: Kind) -> Any:
    """The ctypes type of a list's items."""
    return kind.element if is_buffer(kind) else kind._type_


def length_of(kind: Kind) -> int | None:
    """The length of a tuple or of a record's list, or None if only running can tell."""
    return len(kind) if isinstance(kind, tuple) else getattr(kind, "_length_", None)


def labels_of(maker: Any) -> tuple[str, ...]:
    """The fields of a named tuple's class or a dataclass. Any other class has none."""
    if dataclasses.is_dataclass(maker):
        return tuple(field.name for field in dataclasses.fields(maker))
    return getattr(maker, "_fields", ()) if isinstance(maker, type) and issubclass(maker, tuple) else ()


def number_kind(value: Any) -> Kind:
    """`bool`, `int` or `float`, for a constant that counts as a number."""
    return bool if isinstance(value, bool | np.bool_) else int if isinstance(value, int | np.integer) else float


def describe(kind: Kind) -> str:
    match kind:
        case tuple():
            return f"a tuple of {len(kind)}"
        case OneOf(values):
            return " or ".join(dict.fromkeys(map(_describe_constant, values)))
        case ListOf():
            return "an array" if kind.is_array else "a list"
        case Labelled(maker):
            return "a text" if maker is format else f"a {getattr(maker, '__name__', 'function')}"
        case Maybe(inner):
            return f"{describe(inner)} or None"
        case Text():
            return "a text"
        case Filled(_, field):
            return f"the list of {field}"
    if is_list(kind):
        return "a buffer" if is_buffer(kind) else f"a list of {length_of(kind)}"
    return _PLAIN.get(kind) or f"a {kind.__name__} record"


def _describe_constant(value: Any) -> str:
    if value is None or isinstance(value, str | type):
        return "None" if value is None else "a text" if isinstance(value, str) else "a class"
    return "a function" if callable(value) else f"a constant {type(value).__name__}"


def common(kinds: Iterable[Kind], subject: str) -> Kind:
    """The narrowest kind that holds all of `kinds`. `subject` says whose they are, should there be none."""

    def both(first: Kind, second: Kind) -> Kind:
        if (kind := _joined(first, second)) is None:
            raise Mistake(f"{subject} cannot be {describe(first)} in one case and {describe(second)} in another")
        return kind

    return functools.reduce(both, kinds)


def _joined(first: Kind, second: Kind) -> Kind:
    """None if no kind holds both."""
    match first, second:
        case _ if first == second:
            return first
        case OneOf(), OneOf():
            known = set(first.keys)
            more = {key: value for key, value in zip(second.keys, second.values, strict=True) if key not in known}
            return OneOf((*first.values, *more.values())) if more else first
        case Maybe(), Maybe():
            return (inner := _joined(first.kind, second.kind)) and Maybe(inner)
        case (OneOf(values), other) | (other, OneOf(values)):
            return _with_constants(other, values)
        case (Maybe(inner), other) | (other, Maybe(inner)):
            return (inner := _joined(inner, other)) and Maybe(inner)
        case tuple(), tuple() if len(first) == len(second):
            return _all_found(map(_joined, first, second))
        case Labelled(), Labelled() if (first.maker, first.labels) == (second.maker, second.labels):
            return (kinds := _joined(first.kinds, second.kinds)) and dataclasses.replace(first, kinds=kinds)
        case ListOf(), ListOf() if first.is_array == second.is_array:
            item = _joined(first.item or second.item, second.item or first.item)
            return item and ListOf(item, first.is_array)
        case (ListOf(item, False), tuple(kinds)) | (tuple(kinds), ListOf(item, False)):
            return (item := functools.reduce(_joined, kinds, item or kinds[0])) and ListOf(item)
    return max(first, second, key=NUMBERS.index) if first in NUMBERS and second in NUMBERS else None


def _all_found(kinds: Iterable[Kind]) -> tuple[Kind, ...] | None:
    found = tuple(kinds)
    return None if None in found else found


def _with_constants(kind: Kind, values: Sequence[Any]) -> Kind:
    """The kind that holds these constants and values of `kind`, if there is one."""
    present = OneOf(tuple(value for value in values if value is not None))
    if isinstance(kind, Maybe) or len(present.values) < len(values):
        inner = kind.kind if isinstance(kind, Maybe) else kind
        return (inner := _joined(inner, present) if present.values else inner) and Maybe(inner)
    match kind:
        case Text() if present.all_are(str):
            return kind
        case tuple() if present.all_are(tuple | list) and {*map(len, values)} == {len(kind)}:
            return _all_found(map(_joined, kind, map(OneOf, zip(*values, strict=True))))
        case Labelled(maker, labels, kinds) if labels_of(maker) and present.all_are(maker):
            columns = (OneOf(tuple(getattr(value, label) for value in values)) for label in labels)
            return (found := _all_found(map(_joined, kinds, columns))) and Labelled(maker, labels, found)
    is_of_numbers = kind in NUMBERS and is_numeric(present)
    return max(kind, *map(number_kind, values), key=NUMBERS.index) if is_of_numbers else None
