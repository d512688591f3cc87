"""What a plain Python function is made of: its source, and the outside values that it reads."""

import ast
import collections
import contextlib
import dis
import enum
import functools
import linecache
import re
import sys
import warnings
from pathlib import Path
from types import CellType, CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from qarena.compiler.syntax import parse
from qarena.core import ambient, console, links, named, primitives, records, routines
from qarena.errors import CodeError

_WORK = ("LOAD_", "STORE_", "BINARY_OP", "COMPARE_OP")
_LIBRARY = __name__.partition(".")[0]
_PRIMITIVE_MODULES = {module.__name__ for module in (ambient, console, links, named, primitives, records, routines)}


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
    """Whether `function` is Python's or NumPy's own, or one of the library's primitives. Its source is never read."""
    module = function.__module__ or ""
    package = module.partition(".")[0]
    # A user's file may have the name of one of Python's modules, such as wave.py.
    is_pythons_own = package in sys.stdlib_module_names and "__source__" not in function.__globals__
    return is_pythons_own or package == np.__name__ or module in _PRIMITIVE_MODULES


def is_stand_in(function: FunctionType) -> bool:
    """Whether this takes the place of one of Python's or NumPy's functions."""
    return hasattr(sys.modules.get((function.__module__ or "").rpartition(".")[0]), "STANDS_IN")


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
def _definitions(text: str) -> dict[tuple[str, int], list[ast.FunctionDef]]:
    """By name and first line, outermost first. Several lambdas can share both."""
    found = collections.defaultdict(list)
    with contextlib.suppress(SyntaxError):
        for node in map(as_def, (n for n in ast.walk(parse(text)) if isinstance(n, ast.FunctionDef | ast.Lambda))):
            found[node.name, min([node.lineno, *(part.lineno for part in node.decorator_list)])].append(node)
    return dict(found)


def as_def(node: ast.FunctionDef | ast.Lambda) -> ast.FunctionDef:
    if isinstance(node, ast.FunctionDef):
        return node
    body: list[ast.stmt] = [ast.copy_location(ast.Return(node.body), node.body)]
    return ast.copy_location(ast.FunctionDef(name="<lambda>", args=node.args, body=body, decorator_list=[]), node)


def _is_source_of(node: ast.FunctionDef, code: CodeType) -> bool:
    body = node.body[0]
    start, end = (body.lineno, body.col_offset), (body.end_lineno, body.end_col_offset)
    spans = [((line, left), (last, right)) for line, last, left, right in code.co_positions() if right]
    return all(start <= first and last <= end for first, last in spans)


def _has_been_edited(function: FunctionType, node: ast.FunctionDef) -> bool:
    """Whether the file of an imported function now says something else than what Python runs."""
    code = function.__code__
    is_users = not is_trusted(function) and "__source__" not in function.__globals__
    is_imported = is_users and Path(code.co_filename).is_file()
    if not is_imported or any(isinstance(part, ast.Assert) for part in ast.walk(node)):  # which test tools rewrite
        return False
    fresh = _codes(module_source(function)).get((code.co_name, code.co_firstlineno), [])
    return _operands(code) not in map(_operands, fresh)


@functools.lru_cache(maxsize=64)
def _codes(text: str) -> dict[tuple[str, int], list[CodeType]]:
    with warnings.catch_warnings(action="ignore"):
        codes, found = [compile(text, "", "exec", dont_inherit=True)], collections.defaultdict(list)
    for code in codes:
        found[code.co_name, code.co_firstlineno].append(code)
        codes += (inner for inner in code.co_consts if isinstance(inner, CodeType))
    return dict(found)


def _operands(code: CodeType) -> list[Any]:
    steps = (step for step in dis.get_instructions(code) if step.opname.startswith(_WORK))
    return [_operands(step.argval) if isinstance(step.argval, CodeType) else step.argval for step in steps]


def definition(function: FunctionType) -> ast.FunctionDef:
    """The syntax tree of `function`, with the line numbers of its file. It is shared: do not change it.

    A lambda comes as a `def` that is called "<lambda>".
    """
    code = function.__code__
    nodes = _definitions(module_source(function)).get((code.co_name, code.co_firstlineno), [])
    node = next((node for node in reversed(nodes) if len(nodes) == 1 or _is_source_of(node, code)), None)
    if node is None or _has_been_edited(function, node):
        raise CodeError(
            f"{place(function)}: the source of {code.co_name} cannot be read. Write it with `def`, in a file or "
            "a notebook cell, and load the file again if it has changed."
        )
    return node


_LOAD_GLOBAL = dis.opmap["LOAD_GLOBAL"]


@functools.lru_cache(maxsize=4096)
def _global_names(code: CodeType) -> list[str]:
    """The names that it and the functions in it read as globals, which leaves out those of fields."""
    own, extension = [], 0
    # `dis.get_instructions` would say the same, but it would add a twentieth to the start of every command.
    for operation, argument in zip(code.co_code[::2], code.co_code[1::2], strict=True):
        if operation == _LOAD_GLOBAL:
            own.append(code.co_names[(extension | argument) >> 1])
        extension = (extension | argument) << 8 if operation == dis.EXTENDED_ARG else 0
    return own + [name for inner in code.co_consts if isinstance(inner, CodeType) for name in _global_names(inner)]


def _all_names(code: CodeType) -> list[str]:
    inner = [name for part in code.co_consts if isinstance(part, CodeType) for name in _all_names(part)]
    return [*code.co_names, *inner]


def cells_of(function: FunctionType) -> dict[str, Any]:
    """The variables of enclosing functions that `function` reads."""
    cells = zip(function.__code__.co_freevars, function.__closure__ or (), strict=True)
    return {name: cell.cell_contents for name, cell in cells if _is_filled(cell)}


def _is_filled(cell: CellType) -> bool:
    try:
        return cell.cell_contents is not cell
    except ValueError:
        return False


def outside_values(function: FunctionType) -> dict[str, Any]:
    """The globals and enclosing variables that `function` may read, by name."""
    names = function.__globals__
    return {name: names[name] for name in _global_names(function.__code__) if name in names} | cells_of(function)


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
    return {name: getattr(module, name) for name in _all_names(function.__code__) if name in offered}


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
