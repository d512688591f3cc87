"""What a plain Python function is made of: its source, and the outside values that it reads."""

import ast
import dis
import enum
import functools
import linecache
import re
import sys
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from qarena.compiler.syntax import parse
from qarena.core import links, primitives, records
from qarena.errors import CodeError

_LIBRARY = __name__.partition(".")[0]
_PRIMITIVE_MODULES = {module.__name__ for module in (primitives, records, links)}


def run_source(text: str, filename: str, names: dict[str, Any] | None = None) -> dict[str, Any]:
    """Run `text` as a module in `names`, and return them. Its functions keep this source, whatever the file becomes."""
    namespace = {} if names is None else names
    namespace.update({"__name__": Path(filename).stem, "__file__": filename, **namespace, "__source__": text})
    exec(compile(text, filename, "exec", dont_inherit=True), namespace)
    return namespace


def is_trusted(function: FunctionType) -> bool:
    """Whether this is the library's own code, which runs without guards. Built-in tasks count as users' code."""
    return _is_trusted(function.__module__ or "")


def _is_trusted(module: str) -> bool:
    if module not in sys.modules or "WRITTEN_AS_A_USER" in vars(sys.modules[module]):
        return False
    return module == _LIBRARY or _is_trusted(module.rpartition(".")[0])


def is_foreign(function: FunctionType) -> bool:
    """Whether Numba has its own version of `function`, or the library has a primitive for it."""
    module = function.__module__ or ""
    return module.partition(".")[0] == np.__name__ or module in _PRIMITIVE_MODULES


def place(function: FunctionType, line: int | None = None) -> str:
    """`file.py:12`, with which every message about a user's code starts."""
    return f"{Path(function.__code__.co_filename).name}:{line or function.__code__.co_firstlineno}"


def module_source(function: FunctionType) -> str:
    """The text of the file or notebook cell that defines `function`."""
    filename, names = function.__code__.co_filename, function.__globals__
    if "__source__" in names and names.get("__file__") == filename:
        return str(names["__source__"])
    linecache.checkcache(filename)
    return "".join(linecache.getlines(filename, names))


@functools.lru_cache(maxsize=64)
def _definitions(text: str) -> dict[tuple[str, int], ast.FunctionDef]:
    try:
        nodes = ast.walk(parse(text))
    except SyntaxError:
        return {}
    return {
        (node.name, min([node.lineno, *(part.lineno for part in node.decorator_list)])): node
        for node in nodes
        if isinstance(node, ast.FunctionDef)
    }


def definition(function: FunctionType) -> ast.FunctionDef:
    """The syntax tree of `function`, with the line numbers of its file. It is shared: do not change it."""
    code = function.__code__
    node = _definitions(module_source(function)).get((code.co_name, code.co_firstlineno))
    if node is None:
        raise CodeError(
            f"{place(function)}: the source of {code.co_name} cannot be read. Write it with `def`, in a file or "
            "a notebook cell, and load the file again if it has changed."
        )
    return node


@functools.lru_cache(maxsize=4096)
def _global_names(code: CodeType) -> list[str]:
    """The names that it reads as globals, which leaves out those of fields."""
    return [step.argval for step in dis.get_instructions(code) if step.opname == "LOAD_GLOBAL"]


def outside_values(function: FunctionType) -> dict[str, Any]:
    """The globals and enclosing variables that `function` may read, by name."""
    code, names = function.__code__, function.__globals__
    cells = zip(code.co_freevars, function.__closure__ or (), strict=True)
    used = {name: names[name] for name in _global_names(code) if name in names}
    return used | {name: cell.cell_contents for name, cell in cells}


def own_source(function: FunctionType) -> str:
    """The lines of its file that define `function`, or nothing if they cannot be read."""
    try:
        node = definition(function)
    except CodeError:
        return ""
    return "\n".join(_lines(module_source(function))[node.lineno - 1 : node.end_lineno])


@functools.lru_cache(maxsize=64)
def _lines(text: str) -> list[str]:
    return re.split(r"\r\n?|\n", text)


def members_used(module: ModuleType, function: FunctionType) -> dict[str, Any]:
    """The members of `module` that `function` may read as `module.name`."""
    offered = {*vars(module), *vars(module).get("__all__", ())}  # a module may load its members on first use
    return {name: getattr(module, name) for name in function.__code__.co_names if name in offered}


def frozen(value: Any) -> Any:
    """A constant as compiled code sees it: lists become tuples, and ints among floats become floats."""
    if not isinstance(value, list | tuple) or hasattr(value, "_fields"):
        return _plain(value)
    return _as_tuples(value, widen={int, float} == set(map(type, _leaves(value))))


def _plain(value: Any) -> Any:
    if isinstance(value, enum.IntEnum | np.int64):
        return int(value)
    return float(value) if isinstance(value, np.float64) else value


def _leaves(value: Any) -> list[Any]:
    return [leaf for item in value for leaf in _leaves(item)] if isinstance(value, list | tuple) else [_plain(value)]


def _as_tuples(value: Any, widen: bool) -> Any:
    if isinstance(value, list | tuple):
        return tuple(_as_tuples(item, widen) for item in value)
    return float(value) if widen else _plain(value)
