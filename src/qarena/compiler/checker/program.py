"""A typed program: a small language with none of Python's conveniences left in it.

Every expression knows its kind, every conversion is spelt out, and operands are evaluated from left to
right, as in Java. No statement is unreachable.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from types import FunctionType
from typing import Any, TypeVar

from qarena.compiler.checker.kinds import Kind
from qarena.compiler.checker.mistakes import Finding


@dataclass(eq=False)
class Variable:
    """A local of one kind. A Python name that is reused for something else gives several."""

    name: str
    kind: Kind = None
    assignments: int = 1
    temporary: bool = False  # made by the checker, to evaluate something only once


@dataclass(frozen=True)
class Node:
    line: int = field(default=0, compare=False, kw_only=True)  # 0 stands for that of the node around it


AnyNode = TypeVar("AnyNode", bound=Node)


@dataclass(frozen=True)
class Expression(Node):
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
    """An item of a list, buffer or tuple."""

    items: Expression
    index: Expression


@dataclass(frozen=True)
class Pack(Expression):
    """A new tuple."""

    items: tuple[Expression, ...]


@dataclass(frozen=True)
class Convert(Expression):
    """A number as another kind of number, as Python's bool(), int() and float() give it."""

    value: Expression


@dataclass(frozen=True)
class Cast(Expression):
    """`value` itself, seen as another kind that is held in the same way."""

    value: Expression


@dataclass(frozen=True)
class Ambient(Expression):
    """The one value of this kind that a whole program shares, and that no code is given."""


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
class Statement(Node):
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
class Yield(Statement):
    """Wait for the next turn."""


@dataclass(frozen=True)
class Delegate(Statement):
    """`yield from`: run a generator to its end."""

    call: Call
    result: Local | None


@dataclass(frozen=True)
class Fail(Statement):
    arguments: tuple[Expression, ...]  # of `fail`: a text, then floats. Once lowered, the place comes first


@dataclass(eq=False)
class Function:
    """A Python function, typed for one set of argument kinds."""

    python: FunctionType
    parameters: tuple[Variable, ...]
    result: Kind
    body: Block = field(repr=False)
    writes: bool  # whether calling it can change a record
    name: str
    is_generator: bool = False
    findings: tuple[Finding, ...] = ()  # its mistakes, and those of what it calls
    slots: int = 0  # how much of a routine a lowered generator needs
    ambient: tuple[Kind, ...] = ()  # of its last parameters, once lowered


def walk(code: Node | tuple[Node, ...]) -> Iterator[Node]:
    """`code` and everything in it, without entering the functions that it calls."""
    pending: list[Any] = [code]
    while pending:
        part = pending.pop()
        if isinstance(part, tuple):
            pending += reversed(part)
        elif isinstance(part, Node):
            yield part
            pending += () if isinstance(part, Constant) else reversed(_parts(part).values())


def _parts(node: Node) -> dict[str, Any]:
    return {name: part for name, part in vars(node).items() if name != "kind" and isinstance(part, Node | tuple)}


def rebuilt(code: Any, change: Callable[[Any], Any]) -> Any:
    """A node or a tuple of nodes, with `change` made to each that is directly in it. A statement may become several."""
    if isinstance(code, tuple):
        changed = map(change, code)
        return tuple(node for part in changed for node in (part if isinstance(part, tuple) else [part]))
    if isinstance(code, Constant) or not (parts := _parts(code)):
        return code
    new = {name: rebuilt(part, change) if isinstance(part, tuple) else change(part) for name, part in parts.items()}
    return type(code)(**vars(code) | new)


def rewritten(block: Block, rule: Callable[[Node], Any]) -> Block:
    """`block` with `rule` applied to every node, innermost first. Each comes to it with its line filled in."""

    def visit(node: Node, line: int) -> Any:
        node = node if node.line else on_line(node, line)
        return rule(rebuilt(node, lambda part: visit(part, node.line)))

    return rebuilt(block, lambda statement: visit(statement, 0))  # type: ignore[no-any-return]


def on_line(node: AnyNode, line: int) -> AnyNode:
    """`node` with this line, unless it has one."""
    return node if node.line else type(node)(**vars(node) | {"line": line})


def writes(code: Node | tuple[Node, ...]) -> bool:
    """Whether running `code` can change a record, a list or a variable that is named elsewhere."""
    for node in walk(code):
        match node:
            case Assign(Field() | Item()) | Operation(name="clear" | "copy" | "call" | "append" | "pop" | "proceed"):
                return True
            case Keep(variable=Variable(temporary=False)) | Evaluate(Operation(name="say")):
                return True
            case Call(function=function) if function.writes:
                return True
    return False


def ends(block: Block) -> bool:
    """Whether nothing that follows `block` can be reached."""
    match block[-1:]:
        case [Return() | Fail() | Break() | Continue()]:
            return True
        case [If(_, then, otherwise)]:
            return ends(then) and ends(otherwise)
        case [While(Constant(_, True), body)]:
            return not _breaks(body)
    return False


def _breaks(block: Block) -> bool:
    branches = (part.then + part.otherwise for part in block if isinstance(part, If))
    return any(isinstance(part, Break) for part in block) or any(map(_breaks, branches))


def reachable(*entries: Function) -> list[Function]:
    """`entries` and all that they call, each once, callers first."""
    found = list(dict.fromkeys(entries))
    for function in found:
        called = dict.fromkeys(node.function for node in walk(function.body) if isinstance(node, Call))
        found += [callee for callee in called if callee not in found]
    return found
