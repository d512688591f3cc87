"""Source for the constants and the classes that a task reads, and the public names of what it imports."""

import argparse
import collections
import ctypes
import dataclasses
import enum
import functools
import importlib
import inspect
import keyword
import math
import sys
import typing
from collections.abc import Callable, Iterator
from types import FunctionType, MemberDescriptorType, ModuleType, NoneType, SimpleNamespace, UnionType
from typing import Annotated, Any, NamedTuple

import numpy as np

from qarena.core.records import SCALARS, Record, fields
from qarena.lab.task.self_contained import OTHER_MODULES, PUBLIC_MODULES, STEADY_MODULES, VERBS
from qarena.neighbours import situations

MAX_ARRAY_ITEMS = 50_000
SCALAR_KINDS = {ctype: kind for kind, ctype in SCALARS.items()}

Writer = Callable[[Any], str]
"""Gives the source of a value that is part of another."""


class NotStorableError(Exception):
    """The message says what is wrong with the value."""


@functools.cache
def _public_names() -> dict[int, tuple[str, str]]:
    """The module and the name of each function and class that a stored task may import, by its id."""
    found: dict[int, tuple[str, str]] = {}
    for name in (*PUBLIC_MODULES, "builtins", "random", "numpy.random", "numpy", "typing"):
        module = importlib.import_module(name)
        members = getattr(module, "__all__", ()) if name in PUBLIC_MODULES else list(vars(module))
        for member in (member for member in members if member not in VERBS and not member.startswith("_")):
            if callable(value := getattr(module, member)):
                found.setdefault(id(value), (name, member))
    return found


def import_of(value: Any) -> tuple[str, str | None] | None:
    """The module and the member that a stored task imports to get `value`, or None if it must be written out."""
    if isinstance(value, ModuleType):
        name = value.__name__
        if name in PUBLIC_MODULES[1:]:
            return "qarena", name.removeprefix("qarena.")
        is_library = name in STEADY_MODULES or name.partition(".")[0] in OTHER_MODULES
        return (name, None) if is_library and sys.modules.get(name) is value else None
    if id(value) in _public_names() or not callable(value):
        return _public_names().get(id(value))
    module, name = getattr(value, "__module__", None) or "", getattr(value, "__name__", "")
    if getattr(sys.modules.get(module), name, None) is not value:
        return None
    if module.startswith("qarena.") and not module.startswith("qarena.tasks.") and isinstance(value, FunctionType):
        raise NotStorableError(f"{name} is private to qarena. Use only names from {', '.join(PUBLIC_MODULES)}")
    return (module, name) if module.partition(".")[0] in {*sys.stdlib_module_names, *OTHER_MODULES} else None


def literal(value: Any, write: Writer) -> str | None:
    """An expression for `value`, or None if it needs a statement of its own."""
    match value:
        case enum.Enum():
            return f"{write(type(value))}({write(value.value)})"
        case np.generic():
            return f"{write(type(value))}({write(value.item())})"
        case float() if not math.isfinite(value):
            return f"{'-' if value < 0 else ''}{write(math)}.{abs(value)}"
        case NoneType() | bool() | range() | bytes():
            return repr(value)
        case int() | float() | str():
            return repr(next(kind(value) for kind in (int, float, str) if isinstance(value, kind)))
        case np.ndarray():
            if value.size > MAX_ARRAY_ITEMS:
                raise NotStorableError(f"it has {value.size:,} numbers, and the limit is {MAX_ARRAY_ITEMS:,}")
            return f"{write(np)}.array({write(value.tolist())}, {value.dtype.str!r})"
        case tuple() if hasattr(value, "_fields"):
            return f"{write(type(value))}({', '.join(map(write, value))})"
        case tuple() | set() | frozenset():  # a set would come back in another order
            return f"({', '.join(map(write, value))}{',' if len(value) == 1 else ''})"
        case list():
            return f"[{', '.join(map(write, value))}]"
        case collections.deque():
            return f"{write(collections.deque)}({write(list(value))}, {value.maxlen})"
        case collections.defaultdict():
            return f"{write(collections.defaultdict)}({write(value.default_factory)}, {write(dict(value))})"
        case collections.Counter():
            return f"{write(collections.Counter)}({write(dict(value))})"
        case dict() if type(value) in (dict, collections.OrderedDict):  # other kinds may answer in their own way
            return "{" + ", ".join(f"{write(key)}: {write(item)}" for key, item in value.items()) + "}"
        case type():
            return _type_literal(value, write)
    if dataclasses.is_dataclass(value) and import_of(type(value)):  # such as an axis
        given = (field.name for field in dataclasses.fields(value) if field.init)
        return f"{write(type(value))}({', '.join(f'{name}={write(getattr(value, name))}' for name in given)})"
    if typing.get_origin(value) in (typing.Union, UnionType):
        return " | ".join("None" if part is NoneType else write(part) for part in typing.get_args(value))
    if origin := typing.get_origin(value):  # an annotation, such as list[float]
        return f"{write(origin)}[{', '.join('...' if part is ... else write(part) for part in typing.get_args(value))}]"
    return None


def _type_literal(kind: Any, write: Writer) -> str | None:
    if kind in SCALAR_KINDS:
        return write(SCALAR_KINDS[kind])
    if issubclass(kind, ctypes.Array):
        return f"{write(Annotated)}[{write(list)}[{write(kind._type_)}], {kind._length_}]"
    if kind.__qualname__.startswith(f"{situations.__name__}.") and kind.__module__ == situations.__module__:
        return f"{write(situations)}({fields(kind)['leaves']._length_}, {fields(kind)['moving']._length_})"
    return None


def class_source(name: str, kind: Any, write: Writer) -> str | None:
    """The definition of a record, a named tuple, an enum or a class with fields, with all that it inherits."""
    decorator, lines, own = "", list[str](), set[str]()
    bases: list[Any]
    if issubclass(kind, Record):
        bases, own = [Record], {*fields(kind), *vars(Record)}
        starts = {field: start for field, (_, start) in kind._declared.items() if start is not dataclasses.MISSING}
        lines = [_field(field, annotation, starts, write) for field, (annotation, _) in kind._declared.items()]
    elif issubclass(kind, enum.Enum):
        bases, own = [base for base in kind.__bases__ if import_of(base)] or [enum.Enum], set(kind.__members__)
        lines = [f"{_target(member)} = {write(item.value)}" for member, item in kind.__members__.items()]
    elif issubclass(kind, tuple) and hasattr(kind, "_fields"):
        bases, own = [NamedTuple], {*kind._fields, "_fields", "_field_defaults", "_make", "_replace", "_asdict"}
        hints = typing.get_type_hints(kind, include_extras=True)
        lines = [_field(field, hints.get(field, object), kind._field_defaults, write) for field in kind._fields]
    elif hasattr(kind, "__dataclass_params__"):
        decorator = f"@{write(dataclasses.dataclass)}(frozen={kind.__dataclass_params__.frozen})\n"
        bases, own = [], {field.name for field in dataclasses.fields(kind)}
        lines = [_dataclass_field(field, write) for field in dataclasses.fields(kind)]
    elif _is_plain_class(kind):
        hints = {field: hint for base in kind.__mro__[::-1] for field, hint in inspect.get_annotations(base).items()}
        bases, lines = [], [_field(field, hint, {}, write) for field, hint in hints.items()]
        own = {name for name in dir(kind) if isinstance(getattr(kind, name, None), MemberDescriptorType)}  # its slots
    else:
        return None
    lines += [f"{member} = {source}" for member, source in _members(kind, own, write)]
    heading = f"class {name}({', '.join(map(write, bases))}):" if bases else f"class {name}:"
    return decorator + "\n    ".join([heading, *(lines or ["pass"])])


def _is_plain_class(kind: type) -> bool:
    """Whether it inherits from nothing but classes that are written out."""
    return not any(map(import_of, kind.__mro__[:-1]))


def object_source(name: str, value: Any, write: Writer) -> str | None:
    """Statements that make an object with its present members. Its `__init__` might give it others."""
    if isinstance(value, SimpleNamespace | argparse.Namespace):
        made, members = f"{write(SimpleNamespace)}()", vars(value)
    elif _is_plain_class(type(value)):
        state: Any = object.__getstate__(value)
        parts = state if isinstance(state, tuple) else (state,)  # its dictionary, and its slots
        made = f"{write(object)}.__new__({write(type(value))})"
        members = {member: item for part in parts for member, item in (part or {}).items()}
    else:
        return None
    return f"{name} = {made}\n{write(vars)}({name}).update({write(dict(members))})"


def _target(name: str) -> str:
    return name if name.isidentifier() and not keyword.iskeyword(name) else f"locals()[{name!r}]"


def _field(name: str, annotation: Any, defaults: dict[str, Any], write: Writer) -> str:
    return f"{name}: {write(annotation)}" + (f" = {write(defaults[name])}" if name in defaults else "")


def _dataclass_field(field: dataclasses.Field[Any], write: Writer) -> str:
    line = _field(field.name, field.type, {}, write)
    if field.default_factory is not dataclasses.MISSING:
        return f"{line} = {write(dataclasses.field)}(default_factory={write(field.default_factory)})"
    return line if field.default is dataclasses.MISSING else f"{line} = {write(field.default)}"


def _members(kind: type, skipped: set[str], write: Writer) -> Iterator[tuple[str, str]]:
    """The methods and constants that users wrote in a class."""
    is_generated = issubclass(kind, Record | tuple) or dataclasses.is_dataclass(kind)
    starters = ("__post_init__",) if is_generated else ("__init__",)
    written = [base for base in reversed(kind.__mro__) if not import_of(base) and base not in Record.__mro__]
    for name, member in {name: member for base in written for name, member in vars(base).items()}.items():
        if name in skipped or (name.startswith("_") and name.endswith("_") and name not in starters):
            continue
        if isinstance(member, staticmethod | classmethod | property):
            function = member.fget if isinstance(member, property) else member.__func__
            yield name, f"{write(type(member))}({write(function)})"
        else:
            yield name, write(member)
