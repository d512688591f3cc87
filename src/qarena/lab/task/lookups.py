"""Putting a plain name in place of each constant that a function looks up, such as `gun.POWER` or `prizes["hit"]`.

A run then needs only the value. The module, class or object that held it may be of any kind, and is not stored.
"""

import ast
import builtins
import contextlib
import copy
import math
import re
from collections.abc import Callable
from types import FunctionType, ModuleType
from typing import Any

from qarena.compiler.source import definition, outside_values
from qarena.core.records import Record
from qarena.lab.task.literals import import_of

Namer = Callable[[str, Any, str], str]
"""Takes a wish for a name, the value and the text of its look-up. Gives a name that stands for the value."""


def without_lookups(function: FunctionType, name_for: Namer) -> ast.FunctionDef:
    """Return a copy of the function's syntax tree, with its look-ups replaced."""
    node = copy.deepcopy(definition(function))
    replacer = _Replacer(function, name_for)
    node.body = [replacer.visit(statement) for statement in node.body]
    return node


def names_in(function: FunctionType) -> tuple[set[str], set[str]]:
    """Return the names that the function's body reads, and those that it or a scope inside it gives a value."""
    nodes = [part for statement in definition(function).body for part in ast.walk(statement)]
    names = [node for node in nodes if isinstance(node, ast.Name)]
    assigned = {node.id for node in names if not isinstance(node.ctx, ast.Load)}
    assigned |= {node.arg for node in nodes if isinstance(node, ast.arg)}
    return {node.id for node in names}, assigned | {*function.__code__.co_varnames, *function.__code__.co_cellvars}


class _Replacer(ast.NodeTransformer):
    def __init__(self, function: FunctionType, name_for: Namer) -> None:
        self._function, self._name_for, self._assigned = function, name_for, names_in(function)[1]

    def visit(self, node: ast.AST) -> Any:
        if isinstance(node, ast.MatchValue):  # a bare name would match everything
            value = self._value(node.value)
            return ast.MatchValue(ast.Constant(value)) if type(value) in (int, float, str) else node
        if (value := self._value(node)) is None:
            return self.generic_visit(node)
        text = ast.unparse(node)
        return ast.Name(self._name_for("_".join(re.findall(r"\w+", text)), value, text), ast.Load())

    def _value(self, node: ast.AST) -> Any:
        """The value that compiled code takes for `node`, or None if `node` should stay as it is written."""
        match node:
            case ast.Attribute(ctx=ast.Load()) | ast.Subscript(ctx=ast.Load()) | ast.Call(ast.Name("len")):
                if self._assigned.isdisjoint(part.id for part in ast.walk(node) if isinstance(part, ast.Name)):
                    with contextlib.suppress(Exception):  # a look-up that fails will fail in the stored task too
                        value = self._looked_up(node)
                        return value if isinstance(value, FunctionType | type) or not callable(value) else None
        return None

    def _looked_up(self, node: ast.expr) -> Any:
        match node:
            case ast.Attribute(owner) if isinstance(module := self._constant(owner), ModuleType):
                value = self._constant(node)
                return None if module is math or (import_of(module) and import_of(value)) else value
            case ast.Subscript(owner) | ast.Call(_, [owner]) if type(self._constant(owner)) in (list, tuple):
                return None
        return self._constant(node)

    def _constant(self, node: ast.expr) -> Any:
        """The value of a chain of look-ups that starts outside the function. It raises for anything else."""
        match node:
            case ast.Name(name):
                return outside_values(self._function)[name]
            case ast.Attribute(owner, name) if not _is_record(holder := self._constant(owner)):
                return getattr(holder, name)
            case ast.Subscript(owner, key):
                return self._constant(owner)[self._constant(key)]
            case ast.UnaryOp(ast.USub(), operand):
                return -self._constant(operand)
            case ast.Call(ast.Name("len" | "float" as name), [given], []) if name not in outside_values(self._function):
                return getattr(builtins, name)(self._constant(given))
            case ast.Call(ast.Attribute(owner, "index"), [item], []) if type(self._constant(owner)) in (list, tuple):
                return self._constant(owner).index(self._constant(item))
        return ast.literal_eval(node)


def _is_record(value: Any) -> bool:
    return issubclass(value if isinstance(value, type) else type(value), Record)
