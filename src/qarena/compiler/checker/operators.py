"""Operators on values of any kind. Those on plain numbers are in `operations`."""

import ast
import enum
import functools
import operator
from collections.abc import Sequence
from typing import Any

from qarena.compiler.checker import conversions, operations, sequences, texts
from qarena.compiler.checker.constants import constant, each, is_finite, known
from qarena.compiler.checker.conversions import after, convert, is_present, unwrapped
from qarena.compiler.checker.kinds import (
    NUMBERS,
    Kind,
    Labelled,
    Maybe,
    OneOf,
    Text,
    common,
    describe,
    is_array,
    is_numeric,
    is_record,
    labels_of,
    plain,
)
from qarena.compiler.checker.mistakes import Mistake, nearest
from qarena.compiler.checker.program import Constant, Expression, Operation
from qarena.compiler.checker.scope import Scope
from qarena.compiler.checker.values import (
    FALSE,
    all_of,
    is_simple,
    item_of,
    items_of,
    negated,
    once,
    packed,
    seen_as,
    whole,
)
from qarena.compiler.stand_ins import arrays, lists
from qarena.core.named import Named

FUNCTIONS: dict[str, Any] = {
    **{"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv, "//": operator.floordiv},
    **{"%": operator.mod, "**": operator.pow, "<<": operator.lshift, ">>": operator.rshift, "@": operator.matmul},
    **{"&": operator.and_, "|": operator.or_, "^": operator.xor, "==": operator.eq, "!=": operator.ne},
    **{"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge},
}
SIGNS: dict[type[ast.AST], str] = {**operations.ARITHMETIC, **operations.COMPARISONS, ast.MatMult: "@"}
MAX_FOLDED_BITS = 4096


def binary(scope: Scope, sign: str, left: Expression, right: Expression) -> Expression:
    if sign == "@":
        return scope.call(arrays.dot, left, right)
    if is_array(left.kind) or is_array(right.kind):
        return elementwise(scope, FUNCTIONS[sign], [left, right])
    if sign in ("==", "!="):
        return _equal(scope, left, right) if sign == "==" else _unequal(scope, left, right)
    if sign in operations.COMPARISONS.values():
        return _ordered(scope, sign, left, right)
    if _is_folded(scope, sign, left, right):
        return each(FUNCTIONS[sign], left, right)
    if sign == "+" and texts.is_text(left.kind) and texts.is_text(right.kind):
        return texts.joined([(left, ""), (right, "")])
    if sign == "%" and texts.is_text(left.kind) and isinstance(left, Constant):
        return texts.percent(known(left), right)
    if texts.is_text(left.kind):
        if is_finite(left, right):
            return each(FUNCTIONS[sign], left, right)
        raise Mistake(f'a text cannot be made with {sign} while playing. Write an f-string, such as f"x is {{x:.1f}}"')
    if sign == "+" and isinstance(left.kind, tuple) and isinstance(right.kind, tuple):
        return packed([*items_of(left), *items_of(right)])
    if sign == "+" and sequences.is_sequence(left.kind) and sequences.is_sequence(right.kind):
        return scope.call(lists.chained, left, right)
    if sign == "*" and sequences.is_sequence(left.kind) != sequences.is_sequence(right.kind):
        return scope.call(lists.repeated, left, right)
    return operations.arithmetic(sign, left, right)


def _is_folded(scope: Scope, sign: str, left: Expression, right: Expression) -> bool:
    """Python works out sums of constant ints, since it has no limit on the way, and knows 10 ** -3 for a float."""
    if not (isinstance(left, Constant) and isinstance(right, Constant)):
        return False
    first, second = known(left), known(right)
    if not type(first) is type(second) is int:
        return False
    if sign == "**" and second < 0:
        return True
    is_harmless = sign in "+-*" or (0 < second < MAX_FOLDED_BITS and abs(first).bit_length() < MAX_FOLDED_BITS)
    return is_harmless and not (scope.is_library or scope.is_first_version)


def _unequal(scope: Scope, left: Expression, right: Expression) -> Expression:
    if left.kind in NUMBERS and right.kind in NUMBERS:
        return operations.comparison("!=", left, right)
    return negated(_equal(scope, left, right))


def _equal(scope: Scope, left: Expression, right: Expression) -> Expression:
    kinds = (left.kind, right.kind)
    if is_numeric(left.kind) and is_numeric(right.kind):
        return operations.comparison("==", left, right)
    if is_finite(left, right):
        _check_names(left, right)
        return each(lambda first, second: bool(first == second), left, right)
    if any(isinstance(kind, Maybe) for kind in kinds):
        return scope.call(lists.equal_or_both_none, left, right)
    if Text() in kinds:
        left, right = (each(str, side) if _is_action(side.kind) else side for side in (left, right))
        if all(texts.is_text(side.kind) for side in (left, right)):
            return _all_equal(scope, *(seen_as(plain(Text()), convert(side, Text())) for side in (left, right)))
    if any(isinstance(kind, OneOf) and None in kind.values for kind in kinds):
        return scope.call(lists.equal_or_both_none, left, right)
    if any(isinstance(kind, tuple) or _is_value_class(kind) for kind in kinds) and not _has_list(kinds):
        kind = common(kinds, "what is compared")
        return _all_equal(scope, convert(left, kind), convert(right, kind))
    if all(sequences.is_sequence(kind) and not texts.is_text(kind) for kind in kinds):
        return scope.call(lists.equal, left, right)
    is_member = any(isinstance(kind, OneOf) and kind.all_are(enum.Enum) for kind in kinds)
    hint = ". Compare the member's value, or make its class an IntEnum" if is_member else ""
    raise Mistake(f"{describe(left.kind)} cannot be compared with {describe(right.kind)}{hint}")


def _has_list(kinds: Sequence[Kind]) -> bool:
    return any(sequences.is_sequence(kind) and not isinstance(kind, tuple | OneOf | Labelled) for kind in kinds)


def _is_value_class(kind: Kind) -> bool:
    return isinstance(kind, Labelled) and bool(labels_of(kind.maker))


def _is_action(kind: Kind) -> bool:
    return isinstance(kind, OneOf) and kind.all_are(Named)


def _all_equal(scope: Scope, left: Expression, right: Expression) -> Expression:
    if not (is_simple(left) and is_simple(right)):
        return scope.call(lists.equal_at_once, left, right)
    return all_of("and", [_equal(scope, *pair) for pair in zip(items_of(left), items_of(right), strict=True)])


def _check_names(*sides: Expression) -> None:
    for action, other in (sides, sides[::-1]):
        if _is_action(action.kind) and isinstance(other, Constant):
            check_action_names(action, [known(other)])


def check_action_names(action: Expression, candidates: Sequence[Any]) -> None:
    """A misspelt name would never be equal to the action, and the robot would train without that branch."""
    names = [str(option) for option in action.kind.values] if _is_action(action.kind) else []
    for text in candidates if names else ():
        if isinstance(text, str) and text not in names:
            raise Mistake(f"there is no action {text!r}{nearest(text, names)}")


def _ordered(scope: Scope, sign: str, left: Expression, right: Expression) -> Expression:
    if is_finite(left, right) and not (is_numeric(left.kind) and is_numeric(right.kind)):
        return each(FUNCTIONS[sign], left, right)
    if not (isinstance(left.kind, tuple) and isinstance(right.kind, tuple) and len(left.kind) == len(right.kind)):
        return operations.comparison(sign, left, right)
    last = len(left.kind) - 1
    steps = [f" if a[{place}] != b[{place}]: return a[{place}] {sign} b[{place}]" for place in range(last)]
    text = "\n".join(["def compared(a, b):", *steps, f" return a[{last}] {sign} b[{last}]"])
    return scope.call(scope.program.written(scope.definition.python, text, scope.line), left, right)


def identical(left: Expression, right: Expression) -> Expression:
    """`left is right`."""
    for value, other in ((left, right), (right, left)):
        if isinstance(other, Constant) and known(other) is None:
            return negated(is_present(value))
    if left.kind is right.kind is bool:
        return operations.comparison("==", left, right)
    if isinstance(left.kind, OneOf) and isinstance(right.kind, OneOf):
        return each(operator.is_, left, right)
    if isinstance(right, Constant) and isinstance(right.kind, OneOf) and not is_numeric(right.kind):
        return after(left, FALSE)
    raise Mistake("`is` can test for None and for an enum's members. Otherwise compare numbers with ==")


def unary(scope: Scope, sign: ast.unaryop, value: Expression) -> Expression:
    if is_array(value.kind) and isinstance(sign, ast.USub):
        return elementwise(scope, operator.neg, [value])
    if isinstance(sign, ast.USub):
        is_huge = isinstance(value, Constant) and isinstance(value.kind, OneOf) and type(known(value)) is int
        return each(operator.neg, value) if is_huge else operations.negative(value)
    if isinstance(sign, ast.UAdd):
        value = conversions.number(value, "+")
        return convert(value, common([int, value.kind], "+"))
    if value.kind is bool:
        raise Mistake("~ does not negate a bool. Say `not`")
    return Operation(int, "~", (conversions.integer(value, "~"),))


def truth(scope: Scope, value: Expression) -> Expression:
    """`bool(value)`."""
    kind = value.kind
    if isinstance(kind, OneOf):
        return each(bool, value)
    if isinstance(kind, Maybe):
        if (is_record(kind.kind) or isinstance(kind.kind, Labelled)) and not sequences.is_sequence(kind.kind):
            return is_present(value)
        first, later = once(value, "value")
        return all_of("and", [is_present(first), truth(scope, unwrapped(later, "this"))])
    if isinstance(kind, Text):
        return convert(item_of(seen_as(plain(kind), value), 0), bool)
    if sequences.is_sequence(kind) and not is_array(kind):
        return operations.comparison(">", sequences.length(scope, value), whole(0))
    return convert(conversions.number(value, "a condition"), bool)


def elementwise(scope: Scope, function: Any, operands: Sequence[Expression]) -> Expression:
    """`function` of the items of arrays. As in NumPy, an operand with fewer dimensions serves for each row."""
    ranks = [sequences.rank(scope, operand) for operand in operands]
    names = [f"operand{place}" for place in range(len(operands))]
    rows = [name for name, rank in zip(names, ranks, strict=True) if rank == max(ranks)]
    count = functools.reduce(lambda first, second: f"same_length({first}, {second})", (f"len({row})" for row in rows))
    items = ", ".join(f"{name}[place]" if name in rows else name for name in names)
    text = (
        f"def each_item(function, {', '.join(names)}):\n return vector([function({items}) for place in range({count})])"
    )
    owner: Any = arrays.same_length
    return scope.call(scope.program.written(owner, text, 0), constant(function), *operands)
