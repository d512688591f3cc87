"""A typed program: a small language with none of Python's conveniences left in it.

Every expression knows its kind, every conversion is spelt out, and operands are evaluated from left to
right, as in Java. No statement is unreachable.
"""

import dataclasses
from collections.abc import Iterator
from dataclasses import dataclass, field
from types import FunctionType
from typing import Any

from qarena.compiler.checker.kinds import Kind


@dataclass(eq=False)
class Variable:
    """A local of one kind. A Python name that is reused for something else gives several."""

    name: str
    kind: Kind = None
    assignments: int = 1
    temporary: bool = False  # made by the checker, to evaluate something only once


@dataclass(frozen=True)
class Expression:
    kind: Kind


@dataclass(frozen=True)
class Constant(Expression):
    value: Any
    name: str = ""  # if the code reads it by name


@dataclass(frozen=True)
class Local(Expression):
    variable: Variable


@dataclass(frozen=True)
class Keep(Expression):
    """`value`, which is stored in `variable` on the way."""

    variable: Variable
    value: Expression


@dataclass(frozen=True)
class Field(Expression):
    record: Expression
    name: str


@dataclass(frozen=True)
class Item(Expression):
    """An item of a list, buffer or tuple. With `length`, a negative index counts from there."""

    items: Expression
    index: Expression
    length: Expression | None = None


@dataclass(frozen=True)
class Pack(Expression):
    """A new tuple."""

    items: tuple[Expression, ...]


@dataclass(frozen=True)
class Convert(Expression):
    """A number as another kind of number, as Python's bool(), int() and float() give it."""

    value: Expression


@dataclass(frozen=True)
class Operation(Expression):
    """An operator, built-in function or primitive by its Python name, with Python's meaning."""

    name: str
    operands: tuple[Expression, ...]


@dataclass(frozen=True)
class Choose(Expression):
    test: Expression
    then: Expression
    otherwise: Expression


@dataclass(frozen=True)
class Call(Expression):
    function: "Function"
    arguments: tuple[Expression, ...]


@dataclass(frozen=True)
class Statement:
    pass


Block = tuple[Statement, ...]


@dataclass(frozen=True)
class Assign(Statement):
    target: Expression  # a Local, Field or Item, whose parts are evaluated before the value
    value: Expression


@dataclass(frozen=True)
class Evaluate(Statement):
    value: Expression


@dataclass(frozen=True)
class If(Statement):
    test: Expression
    then: Block
    otherwise: Block = ()


@dataclass(frozen=True)
class While(Statement):
    test: Expression
    body: Block


@dataclass(frozen=True)
class Count(Statement):
    """A loop over a range. Nothing in it changes `counter`, `stop` or `step`."""

    counter: Variable
    start: Expression
    stop: Expression
    step: Expression
    body: Block


@dataclass(frozen=True)
class Break(Statement):
    pass


@dataclass(frozen=True)
class Continue(Statement):
    pass


@dataclass(frozen=True)
class Return(Statement):
    value: Expression | None = None


@dataclass(frozen=True)
class Fail(Statement):
    arguments: tuple[Expression, ...]  # of `fail`: a text, then floats


@dataclass(eq=False)
class Function:
    """A Python function, typed for one set of argument kinds."""

    python: FunctionType
    parameters: tuple[Variable, ...]
    result: Kind
    body: Block = field(repr=False)
    writes: bool  # whether calling it can change a record


Node = Expression | Statement


def walk(node: Node | tuple[Node, ...]) -> Iterator[Node]:
    """`node` and everything in it, without entering the functions that it calls."""
    parts: Any = node
    if not isinstance(node, tuple):
        yield node
        parts = () if isinstance(node, Constant) else [getattr(node, f.name) for f in dataclasses.fields(node)]
    for part in parts:
        if isinstance(part, Expression | Statement | tuple):
            yield from walk(part)


def writes(code: Node | tuple[Node, ...]) -> bool:
    """Whether running `code` can change a record."""
    for node in walk(code):
        match node:
            case Assign(Field() | Item()) | Operation(name="clear" | "copy" | "call"):
                return True
            case Call(function=function) if function.writes:
                return True
    return False


def reachable(*entries: Function) -> list[Function]:
    """`entries` and all that they call, each once, callers first."""
    found = list(dict.fromkeys(entries))
    for function in found:
        called = dict.fromkeys(node.function for node in walk(function.body) if isinstance(node, Call))
        found += [callee for callee in called if callee not in found]
    return found
