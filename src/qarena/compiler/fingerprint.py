"""A digest of everything that decides what a function compiles to, so that cached code is never stale."""

import collections
import ctypes
import enum
import functools
import hashlib
import inspect
import random
import sys
from collections.abc import Mapping, Set
from types import CodeType, FunctionType, MethodType, ModuleType, SimpleNamespace
from typing import Any

import numpy as np

from qarena.compiler.source import is_foreign, is_trusted, members_used, outside_values, own_source, place
from qarena.core.partial_lists import has_first_meaning
from qarena.core.records import Record, fields, layout

_OF_RECORDS = ("_coding", "_partly_filled", "_read_only")


class Fingerprints:
    """Digests of loaded code. Each instance remembers its answers, so keep one no longer than a single build."""

    def __init__(self) -> None:
        self._known: dict[FunctionType, str] = {}
        self._seen: dict[int, tuple[int, Any]] = {}  # objects that may hold themselves, by id
        self._modules: set[tuple[ModuleType, FunctionType | None]] = set()

    def of(self, function: FunctionType) -> str:
        if function not in self._known:
            self._known[function] = function.__qualname__  # stands for the function while it is being visited
            parts = (function.__code__, function.__defaults__, function.__kwdefaults__, outside_values(function))
            facts = [self._value(part, function) for part in parts]
            if not is_trusted(function):  # it is compiled from its source, and its messages name lines
                facts += [place(function), own_source(function), has_first_meaning(function.__globals__)]
            self._known[function] = hashlib.sha256(repr(facts).encode()).hexdigest()
        return self._known[function]

    def of_record(self, kind: Any) -> Any:
        """Of a ctypes type: its layout, and the methods and constants of it and of the records in it."""
        return layout(kind), [self._members(record) for record in _types_in(kind)]

    @property
    def met_untrusted_code(self) -> bool:
        return not all(map(is_trusted, self._known))

    def _members(self, kind: Any) -> Any:
        if not issubclass(kind, Record):
            return getattr(kind, "is_array", None)
        members = {
            name: member
            for base in reversed(kind.__mro__[: -len(Record.__mro__)])
            for name, member in vars(base).items()
        }
        wanted = (n for n, m in members.items() if isinstance(m, FunctionType) or n in _OF_RECORDS or n[0] != "_")
        return [(name, self._value(members[name], None)) for name in wanted if name not in fields(kind)]

    def _value(self, value: Any, reader: FunctionType | None) -> Any:
        match value:
            case enum.Enum():
                return value.name, self._value(type(value), reader)
            case None | int() | float() | str() | bytes() | range() | np.generic():
                return repr(value)
            case np.ndarray() if value.dtype != object:
                return value.dtype.str, value.shape, hashlib.sha256(value.tobytes()).hexdigest()
            case FunctionType():
                return f"{value.__module__}.{value.__qualname__}" if is_foreign(value) else self.of(value)
            case CodeType():
                names = value.co_name, value.co_names, value.co_varnames, value.co_argcount, value.co_kwonlyargcount
                return names, value.co_code, self._value(value.co_consts, reader)
            case ModuleType():
                is_new = reader and (value, reader) not in self._modules
                self._modules.add((value, reader))
                members = members_used(value, reader).items() if reader and is_new else ()
                return value.__name__, [(name, self._value(item, reader)) for name, item in members]
            case tuple():
                kind = self._value(type(value), reader) if hasattr(value, "_fields") else ""
                return kind, [self._value(item, reader) for item in value]
            case type() if issubclass(value, Record):
                return self.of_record(value) if self._is_new(value) else value.__name__
        return self._object(value, reader) if self._is_new(value) else self._seen[id(value)][0]

    def _is_new(self, value: Any) -> bool:
        is_new = id(value) not in self._seen
        self._seen.setdefault(id(value), (len(self._seen), value))
        return is_new

    def _object(self, value: Any, reader: FunctionType | None) -> Any:
        kind = type(value)
        match value:
            case list() | collections.deque() | np.ndarray():
                return kind.__name__, self._value(tuple(value), reader)
            case Mapping():
                return self._value((kind, getattr(value, "default_factory", None), *value.items()), reader)
            case Set():
                return self._value(tuple(sorted(value, key=repr)), reader)
            case property() | staticmethod() | classmethod():
                return kind.__name__, self._value(getattr(value, "fget", None) or value.__func__, reader)  # type: ignore[union-attr]
            case MethodType():
                return self._value((value.__func__, value.__self__), reader)
            case random.Random() | np.random.Generator() | np.random.RandomState():
                return kind.__name__  # the robot's own stream takes its place
            case type() if _is_open(value):
                return value.__name__, self._value(tuple(_class_members(value)), reader)
        if isinstance(value, type) or hasattr(value, "__name__"):
            return getattr(value, "__module__", ""), value.__name__, self._value(getattr(value, "__self__", None), None)
        if not (_is_open(kind) or kind is SimpleNamespace):
            return kind.__name__ if inspect.getattr_static(kind, "__repr__") is object.__repr__ else repr(value)
        slots = [name for base in kind.__mro__ for name in vars(base).get("__slots__", ()) if hasattr(value, name)]
        members = {**getattr(value, "__dict__", {}), **{name: getattr(value, name) for name in slots}}
        return self._value((kind, *members.items()), reader)


def _is_open(kind: type) -> bool:
    """Whether the members of this class may be a user's."""
    package = kind.__module__.partition(".")[0]
    is_installed = package in (*sys.stdlib_module_names, np.__name__)
    return not is_installed or getattr(sys.modules.get(kind.__module__), kind.__name__, None) is not kind


def _class_members(kind: Any) -> list[Any]:
    facts: list[Any] = [getattr(kind, "_fields", ()), tuple(getattr(kind, "__dataclass_fields__", ()))]
    for member in kind if issubclass(kind, enum.Enum) else ():
        facts.append((member.name, member.value, {key: item for key, item in vars(member).items() if key[0] != "_"}))
    written = [(name, member) for base in kind.__mro__ if _is_open(base) for name, member in vars(base).items()]
    return facts + [(name, member) for name, member in written if not name.endswith("_") or inspect.isfunction(member)]


@functools.cache
def _types_in(kind: Any) -> list[Any]:
    """A ctypes type and all that it holds."""
    item = getattr(kind, "element", None) if not issubclass(kind, Record) else None
    parts = (
        fields(kind).values() if issubclass(kind, Record) else [kind._type_] if issubclass(kind, ctypes.Array) else []
    )
    inner = (found for part in filter(None, [item, *parts]) for found in _types_in(part))
    return list(dict.fromkeys([kind, *inner]))
