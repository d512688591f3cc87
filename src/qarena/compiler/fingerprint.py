"""A digest of everything that decides what a function compiles to, so that cached code is never stale."""

import ctypes
import functools
import hashlib
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

from qarena.compiler.constants import all_looked_up
from qarena.compiler.source import is_foreign, is_trusted, members_used, outside_values, own_source, place
from qarena.core.partial_lists import has_first_meaning
from qarena.core.records import Record, fields, layout


class Fingerprints:
    """Digests of loaded code. Each instance remembers its answers, so keep one no longer than a single build."""

    def __init__(self) -> None:
        self._known: dict[FunctionType, str] = {}

    def of(self, function: FunctionType) -> str:
        if function not in self._known:
            self._known[function] = function.__qualname__  # stands for the function while it is being visited
            code = function.__code__
            facts = [code.co_name, code.co_code, code.co_names, code.co_varnames, code.co_argcount]
            facts += [self._value(value, function) for value in (code.co_consts, function.__defaults__)]
            facts += [(name, self._value(value, function)) for name, value in outside_values(function).items()]
            if not is_trusted(function):  # it is compiled from its source, and its messages name lines
                facts += [place(function), own_source(function), self._value(all_looked_up(function), function)]
                facts.append(has_first_meaning(function.__globals__))
            self._known[function] = hashlib.sha256(repr(facts).encode()).hexdigest()
        return self._known[function]

    def of_record(self, kind: Any) -> Any:
        """Of a ctypes type: its layout, and the code that comes with it and with the records in it."""
        return layout(kind), [self.of(function) for function in _functions_of(kind)]

    @property
    def met_untrusted_code(self) -> bool:
        return not all(map(is_trusted, self._known))

    def _value(self, value: Any, reader: FunctionType) -> Any:
        match value:
            case None | int() | float() | str() | np.generic():
                return repr(value)
            case tuple() | list():
                return [getattr(value, "_fields", ()), *(self._value(item, reader) for item in value)]
            case frozenset():
                return sorted(map(repr, value))
            case np.ndarray():
                return (value.dtype.str, value.shape, hashlib.sha256(value.tobytes()).hexdigest())
            case FunctionType():
                return value.__qualname__ if is_foreign(value) else self.of(value)
            case ModuleType():
                members = members_used(value, reader).items()
                return [(name, self._value(item, reader)) for name, item in members if item is not value]
            case type() if issubclass(value, ctypes.Structure):
                return layout(value)
        return getattr(value, "__name__", type(value).__name__)


@functools.cache
def _functions_of(kind: Any) -> list[FunctionType]:
    if item := getattr(kind, "element", None) or (issubclass(kind, ctypes.Array) and kind._type_):
        return _functions_of(item)
    if not issubclass(kind, Record):
        return []
    own = [function for filling in kind._partly_filled.values() for function in filling if function]
    return list(dict.fromkeys([*own, *(found for part in fields(kind).values() for found in _functions_of(part))]))
