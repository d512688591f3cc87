"""Small ways to put typed expressions together and to take them apart."""

from collections.abc import Generator, Iterable, Sequence
from typing import Any

from qarena.compiler.checker.kinds import Kind, Labelled
from qarena.compiler.checker.program import (
    Assign,
    Cast,
    Constant,
    Expression,
    Item,
    Keep,
    Local,
    Operation,
    Pack,
    Statement,
    Variable,
)

MAX_IN_A_ROW = 50  # tests without brackets: a thousand would overflow the stack of Java's compiler
TRUE, FALSE = Constant(bool, True), Constant(bool, False)
Holding = Generator[Statement, None, Expression]
"""The statements that must come first, and then the value."""


def whole(value: int) -> Constant:
    return Constant(int, value)


def temporary(name: str, kind: Kind) -> Local:
    return Local(kind, Variable(name, kind, temporary=True))


def blank(kind: Kind) -> Expression:
    """A value of `kind` that is never looked at."""
    return Operation(kind, "blank", ())


def seen_as(kind: Kind, value: Expression) -> Expression:
    """`value` as another kind that is held in the same way."""
    value = value.value if isinstance(value, Cast) else value
    return value if value.kind == kind else Cast(kind, value)


def is_simple(value: Expression) -> bool:
    """Whether `value` may be evaluated twice, or not at all."""
    match value:
        case Cast(_, inner):
            return is_simple(inner)
        case Pack(_, items):
            return all(map(is_simple, items))
    return isinstance(value, Constant | Local)


def once(value: Expression, name: str) -> tuple[Expression, Expression]:
    """Expressions for the first and for later uses of `value`, which evaluate it only once between them."""
    if is_simple(value):
        return value, value
    kept = temporary(name, value.kind)
    return Keep(value.kind, kept.variable, value), kept


def held(value: Expression, name: str, also_locals: bool = False) -> Holding:
    """Evaluate `value` now, and give an expression for it."""
    if isinstance(value, Constant) or (isinstance(value, Local) and (value.variable.temporary or not also_locals)):
        return value
    holder = temporary(name, value.kind)
    yield Assign(holder, value)
    return holder


def packed(items: Iterable[Expression]) -> Expression:
    items = tuple(items)
    kind = tuple(item.kind for item in items)
    if all(isinstance(item, Constant) and not item.name for item in items):
        return Constant(kind, tuple(item.value for item in items if isinstance(item, Constant)))
    return Pack(kind, items)


def labelled(maker: Any, labels: Iterable[Any], parts: Iterable[Expression]) -> Expression:
    together = packed(parts)
    return Cast(Labelled(maker, tuple(labels), together.kind), together)


def unlabelled(value: Expression) -> Expression:
    return seen_as(value.kind.kinds, value) if isinstance(value.kind, Labelled) else value


def items_of(value: Expression) -> Sequence[Expression]:
    """The items of a tuple, or the parts of what is labelled. Unless it is simple, all must be evaluated, in order."""
    value = unlabelled(value)
    if isinstance(value, Pack):
        return value.items
    if isinstance(value, Constant):
        return [Constant(kind, item) for kind, item in zip(value.kind, value.value, strict=True)]
    first, later = once(value, "items")
    return [Item(kind, later if index else first, whole(index)) for index, kind in enumerate(value.kind)]


def item_of(value: Expression, index: int) -> Expression:
    """Only one of those."""
    value = unlabelled(value)
    return items_of(value)[index] if is_simple(value) else Item(value.kind[index], value, whole(index))


def negated(test: Expression) -> Expression:
    return Constant(bool, not test.value) if isinstance(test, Constant) else Operation(bool, "not", (test,))


def all_of(name: str, tests: Sequence[Expression]) -> Expression:
    """`tests` joined by "and" or "or"."""
    if len(tests) > MAX_IN_A_ROW:
        tests = [all_of(name, tests[start : start + MAX_IN_A_ROW]) for start in range(0, len(tests), MAX_IN_A_ROW)]
    return tests[0] if len(tests) == 1 else Operation(bool, name, tuple(tests))


def required(value: Expression, condition: Expression, message: str) -> Expression:
    """`value`, unless `condition`, which is evaluated after it, is false. Then the robot stops."""
    return value if condition == TRUE else Operation(value.kind, "require", (value, condition, Constant(str, message)))
