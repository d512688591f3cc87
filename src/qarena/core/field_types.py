"""From a field's annotation and its first value to the ctypes type that stores it."""

import collections
import contextlib
import contextvars
import ctypes
import dataclasses
import enum
import functools
import inspect
import types
import typing
from collections.abc import Callable, Iterator, Mapping
from typing import Annotated, Any, ClassVar, Literal

import numpy as np

from qarena.core.codings import (
    TEXT_WORDS,
    EnumCoding,
    OptionalCoding,
    TextCoding,
    TupleCoding,
    decoded,
    encode,
)
from qarena.core.rings import Ring, RingView

SCALARS: dict[Any, Any] = {int: ctypes.c_int64, float: ctypes.c_double, bool: ctypes.c_bool}
UNSET: Any = dataclasses.MISSING
"""In place of an annotation or a first value that was not given."""

Maker = Callable[[str, Mapping[str, Any], Mapping[str, Any], Mapping[str, Any]], Any]
"""Makes a type of record from its name, its annotations, its first values, and its other members."""

_ALLOWED = (
    "a number, a bool, a text, an enum, a tuple, a record or dataclass, a list or array of fixed length such as "
    "Annotated[list[float], 8], or a deque with a maxlen"
)
_quoted = contextvars.ContextVar[Mapping[str, Any]]("quoted", default=types.MappingProxyType({}))
_made: dict[Any, Any] = {}  # so that two fields that are declared alike have one type, and can be copied


class FixedList:
    """What a list in a user's record can do, beyond a ctypes array."""

    is_assignable = True
    is_array: ClassVar[bool]
    _type_: Any

    def __getitem__(self, index: Any) -> Any:
        item = ctypes.Array.__getitem__(self, index)  # type: ignore[call-overload]
        return list(map(decoded, item)) if isinstance(index, slice) else decoded(item)

    def __setitem__(self, index: Any, value: Any) -> None:
        if isinstance(index, slice):
            for place, item in zip(range(len(self))[index], list(value), strict=True):
                self[place] = item
        elif issubclass(self._type_, FixedList):
            self[index][:] = value
        elif hasattr(self._type_, "_coding"):
            encode(ctypes.Array.__getitem__(self, index), value)  # type: ignore[call-overload]
        else:
            ctypes.Array.__setitem__(self, index, value)  # type: ignore[call-overload]

    def __add__(self, other: Any) -> Any:
        return self[:] + list(other)

    def __radd__(self, other: Any) -> Any:
        return list(other) + self[:]

    def __eq__(self, other: Any) -> Any:
        return self[:] == other[:]

    def __repr__(self) -> str:
        return repr(self[:])

    def __getattr__(self, name: str) -> Any:
        if name not in ("index", "count", "copy"):
            raise AttributeError(f"a list of fixed length has no {name!r}")
        return getattr(self[:], name)

    __hash__ = None  # type: ignore[assignment]


@functools.cache
def list_type(item: Any, length: int, is_array: bool = False) -> Any:
    members = {"_type_": item, "_length_": length, "is_array": is_array}
    return type(f"{item.__name__}_{length}", (FixedList, ctypes.Array), members)


def array_type(shape: tuple[int, ...], item: type = float) -> Any:
    """The type of a field that Python sees as a NumPy array. It may be used as the field's annotation."""
    return list_type(array_type(shape[1:], item) if shape[1:] else SCALARS[item], shape[0], True)


class ConvertingField:
    """Takes the place of a record's field that Python does not see as ctypes holds it."""

    def __init__(self, stored: Any) -> None:
        self.stored, self.offset = stored, stored.offset

    def __get__(self, record: Any, kind: Any = None) -> Any:
        if record is None:
            return self
        held = self.stored.__get__(record)
        if hasattr(held, "_is_ring"):
            return RingView(held)
        return np.ctypeslib.as_array(held) if getattr(held, "is_array", False) else decoded(held)

    def __set__(self, record: Any, value: Any) -> None:
        if isinstance(held := self.stored.__get__(record), FixedList):
            self.__get__(record)[:] = value
        else:
            encode(held, value)


def field_type(annotation: Any, start: Any, make: Maker, is_users: bool = True) -> tuple[Any, Any]:
    """The ctypes type, and the first value if that is a number or nested tuples of numbers. Raises TypeError."""
    annotation = _annotation_of(start) if annotation in (UNSET, Any) else annotation
    length = None
    if typing.get_origin(annotation) is Annotated:
        annotation, length = typing.get_args(annotation)[:2]
    origin, arguments = typing.get_origin(annotation) or annotation, typing.get_args(annotation)
    if origin in SCALARS or (isinstance(origin, type) and issubclass(origin, ctypes.Structure | ctypes.Array)):
        if origin not in SCALARS and start is not UNSET:
            raise TypeError("cannot have a default, as a record starts with those of its own fields")
        return SCALARS.get(origin, origin), start
    if origin is list:
        return _list(next(iter(arguments), UNSET), length, start, make, is_users)
    if origin is np.ndarray:
        if not (isinstance(start, np.ndarray) and start.size and start.ndim and start.dtype.kind in "fib"):
            raise TypeError("needs an array of numbers as its default, such as np.zeros(8)")
        return array_type(start.shape, type(start.flat[0].item())), _tuples(start.tolist())
    key = (annotation, length, repr(start))
    if key not in _made:
        _made[key] = _record(origin, arguments, length, start, make)
    return _made[key], UNSET


def _annotation_of(start: Any) -> Any:
    if start is None or start is UNSET:
        raise TypeError("needs a type, as in `float` or `float | None`")
    return type(start.item() if isinstance(start, np.generic) else start)


def _tuples(numbers: Any) -> Any:
    return tuple(map(_tuples, numbers)) if isinstance(numbers, list | tuple) else numbers


def _list(item: Any, length: Any, start: Any, make: Maker, is_users: bool) -> tuple[Any, Any]:
    starts = [] if start is UNSET else list(start) if isinstance(start, list | tuple) else None
    length = length or len(starts or ())
    if starts is None or not isinstance(length, int) or length < 1 or len(starts) not in (0, length):
        raise TypeError(
            "is a list that has no fixed length. Give it one, as in Annotated[list[float], 8] or with the default "
            "[0.0] * 8, or let it grow as a deque(maxlen=8)"
        )
    if item is UNSET and starts and all(type(each) in SCALARS for each in starts):
        item = float if any(isinstance(each, float) for each in starts) else type(starts[0])
    elements, firsts = zip(*(field_type(item, each, make, is_users) for each in starts or [UNSET]), strict=True)
    if len(set(elements)) > 1:
        raise TypeError("has items that start differently, as only numbers can")
    kind = list_type(elements[0], length) if is_users else elements[0] * length
    return kind, UNSET if firsts[0] is UNSET else firsts


def _record(origin: Any, arguments: tuple[Any, ...], length: Any, start: Any, make: Maker) -> Any:
    def coded(name: str, coding: Any, parts: list[Any]) -> Any:
        names = [f"part{number}" for number in range(len(parts))]
        try:
            starts = dict(zip(names, () if start is UNSET else coding.split(start), strict=False))
        except (TypeError, ValueError) as error:
            raise TypeError(f"cannot start so: {error}") from None
        return make(name, dict(zip(names, parts, strict=True)), starts, {"_coding": coding})

    if origin is str or (origin is Literal and all(isinstance(option, str) for option in arguments)):
        return coded("Text", TextCoding(), [int] * TEXT_WORDS)
    if origin in (typing.Union, types.UnionType) and len(arguments) == 2 and types.NoneType in arguments:
        inner = next(option for option in arguments if option is not types.NoneType)
        return coded("Optional", OptionalCoding(), [bool, _as_value(inner, make)])
    if origin is collections.deque:
        return _ring(next(iter(arguments), UNSET), length, start, make)
    if origin is tuple and ((arguments and ... not in arguments) or (isinstance(start, tuple) and start)):
        rest = [arguments[0] if arguments else UNSET] * len(() if start is UNSET else start)
        return coded("Tuple", TupleCoding(tuple), list(arguments) if arguments and ... not in arguments else rest)
    if isinstance(origin, type) and issubclass(origin, enum.Enum):
        return coded(origin.__name__, EnumCoding(tuple(origin)), [int])
    if isinstance(origin, type) and (hasattr(origin, "_fields") or _is_frozen(origin) or length is _BY_VALUE):
        hints = annotations_of(origin)
        parts = [hints.get(name, float) for name in getattr(origin, "_fields", hints)]
        return coded(origin.__name__, TupleCoding(origin), parts)
    if isinstance(origin, type) and origin.__module__ not in ("builtins", "collections"):
        return class_record(origin, make, start)
    hint = ". For a dictionary, use a list with a place for each key" if origin is dict else ""
    raise TypeError(f"cannot be a {getattr(origin, '__name__', origin)}. A field is {_ALLOWED}{hint}")


_BY_VALUE = object()


def _as_value(annotation: Any, make: Maker) -> Any:
    """What is put in a deque or an optional field is stored whole, so there even a dataclass cannot change."""
    if isinstance(annotation, type) and issubclass(annotation, ctypes.Structure):
        raise TypeError(f"cannot hold a {annotation.__name__} record. Make that a NamedTuple")
    return Annotated[annotation, _BY_VALUE] if dataclasses.is_dataclass(annotation) else annotation


def _is_frozen(cls: type) -> bool:
    return bool(getattr(getattr(cls, "__dataclass_params__", None), "frozen", False))


def _ring(item: Any, length: Any, start: Any, make: Maker) -> Any:
    maxlen, items = getattr(start, "maxlen", None) or length, [] if start is UNSET else list(start)
    if not isinstance(maxlen, int) or maxlen < 1:
        raise TypeError(
            "is a deque that has no limit. Write `deque[float] = deque(maxlen=8)`, or in a dataclass "
            "`deque[float] = field(default_factory=lambda: deque(maxlen=8))`"
        )
    item = _as_value(item, make) if item is not UNSET else float
    starts = {"used": len(items), "items": items + items[:1] * (maxlen - len(items))} if items else {}
    listed = Annotated[list[item], maxlen]
    return make(
        "Deque",
        {"first": int, "used": int, "items": listed},
        starts,
        {**dict(_methods(Ring)), "maxlen": maxlen, "_is_ring": True},
    )


@contextlib.contextmanager
def quoted_names(names: Mapping[str, Any]) -> Iterator[None]:
    """While this is open, quoted annotations may use these names too."""
    token = _quoted.set({**_quoted.get(), **names})
    try:
        yield
    finally:
        _quoted.reset(token)


def annotations_of(cls: type) -> dict[str, Any]:
    """Those of `cls` and its bases, worked out where they are quoted. A task's module is not in sys.modules."""
    found: dict[str, Any] = {}
    for base in reversed(cls.__mro__[:-1]):
        functions = [member for member in vars(base).values() if isinstance(member, types.FunctionType)]
        names = {name: value for function in functions for name, value in function.__globals__.items()}
        names |= _quoted.get()
        for name, annotation in inspect.get_annotations(base).items():
            text = getattr(annotation, "__forward_arg__", annotation)
            found[name] = eval(text, vars(typing) | names) if isinstance(text, str) else annotation
    return {name: kind for name, kind in found.items() if ClassVar not in (kind, typing.get_origin(kind))}


def _methods(cls: type) -> Iterator[tuple[str, Any]]:
    """All that a user wrote in a class and its bases, but for how an instance is made."""
    for name, member in {
        name: member for base in reversed(cls.__mro__[:-1]) for name, member in vars(base).items()
    }.items():
        if (
            not name.startswith("__")
            or name in ("__len__", "__iter__", "__getitem__", "__setitem__")
            or (cls is Ring and name == "__repr__")
        ) and not isinstance(member, types.MemberDescriptorType):
            yield name, member


def class_record(cls: type, make: Maker, instance: Any = UNSET) -> Any:
    """A type of record with the fields and methods of a dataclass or a plain class. It starts as `instance` is."""
    annotations, members = annotations_of(cls), dict(_methods(cls))
    if instance is UNSET:
        try:
            needed = [p.name for p in inspect.signature(cls).parameters.values() if p.default is p.empty]
            instance = cls(**{name: _zero(annotations.get(name), make) for name in needed})
        except Exception as error:  # it may be any, from the user's __init__
            raise TypeError(f"{cls.__name__}() fails with {type(error).__name__}: {error}") from None
    plain = (
        [] if dataclasses.is_dataclass(cls) else [n for n, m in members.items() if type(m) in SCALARS and n.islower()]
    )
    names = dict.fromkeys([*annotations, *getattr(instance, "__dict__", ()), *plain])
    if private := [name for name in names if name.startswith("_")]:
        raise TypeError(f"{cls.__name__}.{private[0]} cannot be a field, since its name starts with _")
    starts = {name: getattr(instance, name) for name in names if hasattr(instance, name)}
    starts = {name: start for name, start in starts.items() if not isinstance(start, ctypes.Structure)}
    annotations = {name: annotations.get(name) or _annotation_in(cls, name, getattr(instance, name)) for name in names}
    others = {name: member for name, member in members.items() if name not in names}
    return make(cls.__name__, annotations, starts, {**others, "__doc__": cls.__doc__, "_class": cls})


def _annotation_in(cls: type, name: str, start: Any) -> Any:
    try:
        return _annotation_of(start)
    except TypeError as error:
        raise TypeError(f"{cls.__name__}.{name} {error}") from None


def _zero(annotation: Any, make: Maker) -> Any:
    """What a field with no default starts as."""
    value = make("Zero", {"field": annotation}, {}, {})().field
    return value[:] if isinstance(value, FixedList) else value
