"""Constants that take a look-up to find, such as `REWARDS["hit"]` or `Move.AHEAD`.

Python works each out before playing. The checker, the compiler and the translator see only the value.
"""

import ast
import contextlib
from types import FunctionType, ModuleType
from typing import Any

from qarena.compiler.source import definition, frozen
from qarena.core.records import Record
from qarena.errors import CodeError

_BUILT_INS = {"float": float, "len": len}


class _NotConstantError(Exception):
    pass


def is_record_or_its_class(value: Any) -> bool:
    return issubclass(value if isinstance(value, type) else type(value), Record)


def _named(function: FunctionType, name: str) -> Any:
    code = function.__code__
    if name in code.co_freevars and function.__closure__:
        return function.__closure__[code.co_freevars.index(name)].cell_contents
    for names in (function.__globals__, _BUILT_INS):
        if name in names and name not in (*code.co_varnames, *code.co_cellvars):
            return names[name]
    raise _NotConstantError


def _value(function: FunctionType, node: ast.expr) -> Any:
    match node:
        case ast.Constant(value):
            return value
        case ast.Name(name):
            return _named(function, name)
        case ast.UnaryOp(ast.USub(), operand):
            return -_value(function, operand)
        case ast.Attribute(owner, name) if not is_record_or_its_class(holder := _value(function, owner)):
            return getattr(holder, name)
        case ast.Subscript(owner, key):
            return _value(function, owner)[_value(function, key)]
        case ast.Call(ast.Name(name), [argument], []) if _named(function, name) is _BUILT_INS.get(name):
            return _BUILT_INS[name](_value(function, argument))
        case ast.Call(ast.Attribute(owner, "index"), [item], []) if type(_value(function, owner)) in (list, tuple):
            return _value(function, owner).index(_value(function, item))
    raise _NotConstantError


def looked_up(function: FunctionType, node: ast.AST) -> Any:
    """The value of `node` if it is such a constant, and otherwise None. A look-up that fails raises as in Python."""
    with contextlib.suppress(_NotConstantError):
        match node:
            case ast.Attribute(owner) if not isinstance(_value(function, owner), ModuleType):
                return frozen(_value(function, node))
            case ast.Subscript(owner) | ast.Call(ast.Name("len"), [owner]):
                return None if type(_value(function, owner)) in (list, tuple) else frozen(_value(function, node))
            case ast.Call(ast.Name("float"), [ast.Constant(str())]) | ast.Call(ast.Attribute(_, "index")):
                return _value(function, node)
            case ast.BinOp(left, ast.Pow(), right):  # 10 ** -3 is a float, unlike other powers of ints
                base, exponent = _value(function, left), _value(function, right)
                return base**exponent if type(base) is type(exponent) is int and exponent < 0 else None
    return None


def fixed_index(function: FunctionType, node: ast.Subscript) -> int | None:
    """The index, if it is a constant. Only then can it pick from a tuple of mixed types."""
    with contextlib.suppress(_NotConstantError):
        if type(index := frozen(_value(function, node.slice))) is int:
            return index
    return None


def all_looked_up(function: FunctionType) -> list[Any]:
    """The value of each such constant in `function`. What fails is left for the checker to name."""
    values = []
    with contextlib.suppress(CodeError):
        for node in ast.walk(definition(function)):
            if isinstance(node, ast.Attribute | ast.Subscript | ast.Call):
                with contextlib.suppress(Exception):
                    values.append(looked_up(function, node))
    return [value for value in values if value is not None]
