"""Lowered functions as Python's syntax trees. Numba compiles these, and Python that stands alone is made of them."""

import ast
import keyword
from collections.abc import Iterable, Sequence
from typing import Any, Protocol

from qarena.compiler.checker.kinds import Kind
from qarena.compiler.checker.operations import ARITHMETIC, COMPARISONS
from qarena.compiler.checker.program import (
    Assign,
    Block,
    Break,
    Call,
    Choose,
    Constant,
    Continue,
    Convert,
    Count,
    Evaluate,
    Expression,
    Fail,
    Field,
    Function,
    If,
    Item,
    Keep,
    Local,
    Operation,
    Pack,
    Return,
    Statement,
    Variable,
    While,
)

_BINARY: dict[str, Any] = {name: node() for node, name in ARITHMETIC.items()}
_COMPARING: dict[str, Any] = {name: node() for node, name in COMPARISONS.items()}
_UNARY: dict[str, Any] = {"not": ast.Not(), "negative": ast.USub(), "~": ast.Invert()}
LONGEST_DISPLAY = 30
"""Python builds a longer tuple by way of a list, which Numba cannot follow."""


class Dialect(Protocol):
    """What differs between the two kinds of Python: the names of all that lies outside a function."""

    def call(self, function: Function, arguments: list[ast.expr]) -> ast.expr: ...

    def constant(self, constant: Constant, is_indexed: bool) -> ast.expr: ...

    def operation(self, operation: Operation, operands: list[ast.expr]) -> ast.expr | None:
        """Its own form of `operation`, or None for Python's operator or a call by the operation's name."""


class Names:
    """Hands out names that are all different, and as like the wanted ones as can be."""

    def __init__(self, taken: Iterable[str] = ()) -> None:
        self.taken = {*taken, *keyword.kwlist}

    def new(self, wish: str) -> str:
        wish = "".join(letter if f"_{letter}".isidentifier() else "_" for letter in wish)
        wish = wish if wish.isidentifier() else f"_{wish}"
        name, number = wish, 1
        while name in self.taken:
            number += 1
            name = f"{wish}_{number}"
        self.taken.add(name)
        return name


def named(name: str) -> ast.Name:
    return ast.Name(name, ast.Load())


def calling(name: str, *arguments: ast.expr) -> ast.expr:
    return ast.Call(named(name), list(arguments), [])


def number(value: float) -> ast.expr:
    """A literal that keeps its meaning as text too, where -2 ** 2 would not."""
    is_negative = repr(value).startswith("-") and value != -(2**63)
    return ast.UnaryOp(ast.USub(), ast.Constant(-value)) if is_negative else ast.Constant(value)


def definition(function: Function, name: str, dialect: Dialect, outside: Iterable[str]) -> ast.FunctionDef:
    """`outside` are the names that the dialect may use, which no variable must hide."""
    writer = _Writer(dialect, Names(outside))
    parameters = [ast.arg(writer.name(parameter)) for parameter in function.parameters]
    signature = ast.arguments([], parameters, None, [], [], None, [])
    node = ast.FunctionDef(name=name, args=signature, body=writer.block(function.body), decorator_list=[])
    return ast.fix_missing_locations(node)


class _Writer:
    def __init__(self, dialect: Dialect, names: Names) -> None:
        self._dialect, self._names = dialect, names
        self._variables: dict[Variable, str] = {}

    def name(self, variable: Variable) -> str:
        if variable not in self._variables:
            self._variables[variable] = self._names.new(variable.name)
        return self._variables[variable]

    def block(self, block: Block) -> list[ast.stmt]:
        return [self._statement(statement) for statement in block] or [ast.Pass()]

    def _statement(self, statement: Statement) -> ast.stmt:
        code = self._code
        match statement:
            case Assign(target, value):
                return ast.Assign([self._stored(target)], code(value))
            case Evaluate(value):
                return ast.Expr(code(value))
            case If(test, then, otherwise):
                return ast.If(code(test), self.block(then), self.block(otherwise) if otherwise else [])
            case While(test, body):
                return ast.While(code(test), self.block(body), [])
            case Count(counter, start, stop, step, body):
                limits = (start, stop) if step == Constant(int, 1) else (start, stop, step)
                target = self._stored(Local(int, counter))
                return ast.For(target, calling("range", *map(code, limits)), self.block(body), [])
            case Return(value):
                return ast.Return(code(value) if value else None)
            case Fail(arguments):
                return ast.Raise(calling("failure", *map(code, arguments)))
        return {Break: ast.Break, Continue: ast.Continue}[type(statement)]()

    def _stored(self, target: Expression) -> Any:
        node: Any = self._code(target)
        node.ctx = ast.Store()
        return node

    def _code(self, value: Expression) -> ast.expr:
        code = self._code
        match value:
            case Constant():
                return self._dialect.constant(value, False)
            case Local(_, variable):
                return named(self.name(variable))
            case Keep(kind, variable, kept):
                return ast.NamedExpr(self._stored(Local(kind, variable)), code(kept))
            case Field(_, record, name):
                return ast.Attribute(code(record), name, ast.Load())
            case Item(_, Constant() as items, index) if not isinstance(index, Constant):
                return ast.Subscript(self._dialect.constant(items, True), code(index), ast.Load())
            case Item(_, items, Constant(_, position)):
                return ast.Subscript(code(items), ast.Constant(position), ast.Load())
            case Item(_, items, index):
                return ast.Subscript(code(items), code(index), ast.Load())
            case Pack(_, items):
                return packed([code(item) for item in items])
            case Convert(kind, converted):
                return _conversion(kind, code(converted))
            case Choose(_, test, then, otherwise):
                return ast.IfExp(code(test), code(then), code(otherwise))
            case Call(_, function, arguments):
                return self._dialect.call(function, [code(argument) for argument in arguments])
        assert isinstance(value, Operation)
        operands = [code(operand) for operand in value.operands]
        return self._dialect.operation(value, operands) or _operation(value.name, operands)


def packed(items: Sequence[ast.expr]) -> ast.expr:
    start = ast.Tuple(list(items[:LONGEST_DISPLAY]), ast.Load())
    return ast.BinOp(start, ast.Add(), packed(rest)) if (rest := items[LONGEST_DISPLAY:]) else start


def _conversion(kind: Kind, value: ast.expr) -> ast.expr:
    return ast.Compare(value, [ast.NotEq()], [ast.Constant(0)]) if kind is bool else calling(kind.__name__, value)


def _operation(name: str, operands: list[ast.expr]) -> ast.expr:
    if name in _BINARY:
        return ast.BinOp(operands[0], _BINARY[name], operands[1])
    if name in _COMPARING:
        return ast.Compare(operands[0], [_COMPARING[name]], operands[1:])
    if name in _UNARY:
        return ast.UnaryOp(_UNARY[name], operands[0])
    if name in ("and", "or"):
        return ast.BoolOp(ast.And() if name == "and" else ast.Or(), operands)
    return calling(name, *operands)
