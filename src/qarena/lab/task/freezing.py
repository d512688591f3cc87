"""Source for a task that was defined in a script or a notebook, whose other lines must not run again."""

import ast
import ctypes
import enum
import inspect
import itertools
import re
import sys
from collections.abc import Mapping
from pathlib import Path
from types import BuiltinFunctionType, FunctionType, ModuleType
from typing import Any

import numpy as np

from qarena.compiler.source import definition, module_source, outside_values, place
from qarena.core.axes import Axis
from qarena.core.records import SCALARS, Record, fields
from qarena.errors import CodeError
from qarena.lab.task.files import TaskFiles
from qarena.lab.task.task import DECLARATIONS, check_unused

PREAMBLE = """from __future__ import annotations

from enum import IntEnum
from math import inf, nan
from typing import Annotated

from qarena import Angle, Choice, Range, Record"""
SCALAR_NAMES = {ctype: kind.__name__ for kind, ctype in SCALARS.items()}


def names_of(task: Any) -> Mapping[str, Any]:
    """The names of a module, a class with those that it inherits, or a dictionary such as `globals()`."""
    return task if isinstance(task, Mapping) else dict(inspect.getmembers(task))


class _Writer:
    """Writes out each value after those that it needs."""

    def __init__(self) -> None:
        self.values: dict[str, Any] = {}
        self.parts = [PREAMBLE]
        self.neighbours: dict[str, str] = {}

    def add(self, name: str, value: Any) -> None:
        if name in self.values:
            if self.values[name] is not value and repr(self.values[name]) != repr(value):
                raise CodeError(f"The task uses the name {name!r} for two different things. Rename one of them.")
            return
        self.values[name] = value
        self.parts.append(self.statement(name, value))

    def statement(self, name: str, value: Any) -> str:
        if isinstance(value, ModuleType):
            return f"import {self.module(value)} as {name}"
        if isinstance(value, FunctionType | BuiltinFunctionType | type) and _is_importable(value):
            return f"from {value.__module__} import {value.__name__} as {name}"
        if isinstance(value, FunctionType):
            return self.function(name, value)
        if isinstance(value, type) and issubclass(value, Record):
            return self.record(name, value)
        if isinstance(value, type) and issubclass(value, enum.IntEnum):
            return f"{name} = IntEnum({name!r}, {_literal(name, dict(value.__members__))})"
        if type(value) is type and value.__bases__ == (object,):
            own = {key: item for key, item in vars(value).items() if not (key.startswith("__") or callable(item))}
            return f"{name} = type({name!r}, (), {_literal(name, own)})"
        return f"{name} = {_literal(name, value)}"

    def module(self, module: ModuleType) -> str:
        """Its name in the stored task. The user's own are kept, wherever Python found them."""
        path = Path(getattr(module, "__file__", None) or "")
        if _is_library(module.__name__) or path.suffix != ".py" or hasattr(module, "__path__"):
            return module.__name__
        self.neighbours |= TaskFiles.read(path).texts
        return path.stem

    def function(self, name: str, function: FunctionType) -> str:
        node = definition(function)
        parts = (part for root in (*node.body, *node.args.defaults) for part in ast.walk(root))
        visible = function.__globals__ | outside_values(function)
        for used in sorted({part.id for part in parts if isinstance(part, ast.Name)}):
            if used in visible and used not in function.__code__.co_varnames:
                self.add(used, visible[used])
        lines = module_source(function).split("\n")[node.lineno - 1 : node.end_lineno]
        text = re.sub(rf"(?m)^[ \t]{{0,{node.col_offset}}}", "", "\n".join(lines))  # a comment may stand further left
        return text + (f"\n\n\n{name} = {node.name}" if name != node.name else "")

    def record(self, name: str, record: type[Record]) -> str:
        lines = [f"class {name}(Record):"]
        for field, ctype in fields(record).items():
            default = f" = {_literal(field, record._defaults[field])}" if field in record._defaults else ""
            lines.append(f"    {field}: {self.annotation(ctype)}{default}")
        return "\n".join(lines if fields(record) else [*lines, "    pass"])

    def annotation(self, ctype: Any) -> str:
        if issubclass(ctype, ctypes.Array):
            return f"Annotated[list[{self.annotation(ctype._type_)}], {ctype._length_}]"
        if ctype not in SCALAR_NAMES:
            self.add(ctype.__name__, ctype)
        return str(SCALAR_NAMES.get(ctype, ctype.__name__))


def _is_library(module: str) -> bool:
    return module.partition(".")[0] in {"qarena", *sys.stdlib_module_names} - {"__main__"}


def _is_importable(value: Any) -> bool:
    return _is_library(value.__module__) and getattr(sys.modules.get(value.__module__), value.__name__, None) is value


def _literal(name: str, value: Any) -> str:
    if isinstance(value, enum.IntEnum):
        return repr(int(value))
    if isinstance(value, np.generic):
        return repr(value.item())
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_literal(name, key)}: {_literal(name, item)}" for key, item in value.items()) + "}"
    if isinstance(value, list | tuple):
        return "(" + "".join(f"{_literal(name, item)}, " for item in value) + ")"
    if type(value) in (bool, int, float, str) or isinstance(value, Axis):
        return repr(value)
    raise CodeError(f"The task reads {name}, a {type(value).__name__}, which cannot be stored with a run.")


def files_of(task: Any) -> TaskFiles:
    """A file that defines the same task and nothing else, with the modules that it uses."""
    writer, names = _Writer(), names_of(task)
    for name in DECLARATIONS:
        if name in names:
            writer.add(name, names[name])
    # A notebook has many other functions. Those meant for the task call the robot what its hooks do.
    robots = {name: f.__code__.co_varnames[:1] for name, f in names.items() if isinstance(f, FunctionType)}
    for name, robot in robots.items():
        if name not in writer.values and robot == robots.get("state"):
            check_unused(name, names, place(names[name]))
    main = next(name for name in (f"task{'_' * n}.py" for n in itertools.count()) if name not in writer.neighbours)
    return TaskFiles(Path(), main, {main: "\n\n\n".join(writer.parts) + "\n", **writer.neighbours})
