"""A digest of everything that decides what a function compiles to, so that cached code is never stale."""

import ctypes
import hashlib
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

from qarena.compiler.constants import all_looked_up
from qarena.compiler.source import is_trusted, members_used, module_source, outside_values, place
from qarena.core.records import layout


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
                facts += [place(function), module_source(function), self._value(all_looked_up(function), function)]
            self._known[function] = hashlib.sha256(repr(facts).encode()).hexdigest()
        return self._known[function]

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


def is_foreign(function: FunctionType) -> bool:
    """Whether Numba has its own version of `function`, or the library has a primitive for it."""
    module = function.__module__ or ""
    return module.partition(".")[0] == "numpy" or module in PRIMITIVE_MODULES


PRIMITIVE_MODULES = {"qarena.core.primitives", "qarena.core.records", "qarena.core.links"}
