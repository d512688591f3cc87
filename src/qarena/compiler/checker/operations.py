"""The typing rules of operators, built-in functions and primitives."""

import ast
import math
from collections.abc import Callable, Sequence
from typing import Any

from qarena.compiler.checker.kinds import NUMBERS, Kind, common, describe, is_list, is_record, length_of
from qarena.compiler.checker.mistakes import Mistake
from qarena.compiler.checker.program import (
    Constant,
    Convert,
    Expression,
    Item,
    Keep,
    Local,
    Operation,
    Pack,
    Variable,
    writes,
)
from qarena.core import links, primitives

ARITHMETIC: dict[type[ast.AST], str] = {
    **{ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.FloorDiv: "//", ast.Mod: "%", ast.Pow: "**"},
    **{ast.BitAnd: "&", ast.BitOr: "|", ast.BitXor: "^", ast.LShift: "<<", ast.RShift: ">>"},
}
COMPARISONS: dict[type[ast.AST], str] = {
    **{ast.Eq: "==", ast.NotEq: "!="},
    **{ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">="},
}


def whole(value: int) -> Constant:
    return Constant(int, value)


def temporary(name: str, kind: Kind) -> Local:
    return Local(kind, Variable(name, kind, temporary=True))


def once(value: Expression, name: str) -> tuple[Expression, Expression]:
    """Expressions for the first and for later uses of `value`, which evaluate it only once between them."""
    if isinstance(value, Constant | Local):
        return value, value
    kept = temporary(name, value.kind)
    return Keep(value.kind, kept.variable, value), kept


def items_of(value: Expression) -> Sequence[Expression]:
    """The items of a tuple. All must be evaluated, in order."""
    if isinstance(value, Pack):
        return value.items
    if isinstance(value, Constant):
        return [Constant(kind, item) for kind, item in zip(value.kind, value.value, strict=True)]
    first, later = once(value, "items")
    return [Item(kind, later if index else first, whole(index)) for index, kind in enumerate(value.kind)]


def convert(value: Expression, kind: Kind) -> Expression:
    """`value` as `kind`: both are numbers, or tuples of the same shape."""
    if value.kind == kind:
        return value
    if isinstance(kind, tuple):
        return Pack(kind, tuple(map(convert, items_of(value), kind)))
    if isinstance(value, Constant) and not value.name and kind is not int:
        return Constant(kind, kind(value.value))
    return Convert(kind, value)


def number(value: Expression, user: str) -> Expression:
    if value.kind not in NUMBERS:
        raise Mistake(f"{user} needs a number, not {describe(value.kind)}")
    return value


def integer(value: Expression, user: str) -> Expression:
    if number(value, user).kind is float:
        raise Mistake(f"{user} needs an int, not a float. Say int(...) or round(...); / always gives a float")
    return convert(value, int)


def real(value: Expression, user: str) -> Expression:
    return convert(number(value, user), float)


def truth(value: Expression) -> Expression:
    return convert(number(value, "a condition"), bool)


def _alike(name: str, operands: Sequence[Expression], least: Kind = int) -> tuple[Expression, ...]:
    kind = common([least, *(number(operand, name).kind for operand in operands)], name)
    return tuple(convert(operand, kind) for operand in operands)


def arithmetic(name: str, left: Expression, right: Expression) -> Expression:
    if name == "*" and isinstance(left.kind, tuple):
        raise Mistake("a list cannot be made while playing. Declare it in Memory: Annotated[list[float], 8]")
    if name in ("&", "|", "^") and left.kind is right.kind is bool:
        return Operation(bool, name, (left, right))
    if name in ("&", "|", "^", "<<", ">>"):
        return Operation(int, name, (integer(left, name), integer(right, name)))
    operands = _alike(name, (left, right), float if name == "/" else int)
    if name == "**" and operands[0].kind is int and isinstance(right, Constant) and right.value < 0:
        raise Mistake("an int to a negative power is not an int. Make the base a float")
    if name == "**" and right.kind is int:  # compiled, a whole power is a few multiplications
        operands = operands[0], right
    return Operation(operands[0].kind, name, operands)


def comparison(name: str, left: Expression, right: Expression) -> Expression:
    if name in ("==", "!=") and left.kind is right.kind and left.kind in (bool, str):
        return Operation(bool, name, (left, right))
    if left.kind not in NUMBERS or right.kind not in NUMBERS:
        raise Mistake(f"{describe(left.kind)} cannot be compared with {describe(right.kind)}")
    return Operation(bool, name, _alike(name, (left, right)))


def negative(value: Expression) -> Expression:
    (value,) = _alike("-", [value])
    if isinstance(value, Constant) and not value.name:
        return Constant(value.kind, -value.value)
    return Operation(value.kind, "negative", (value,))


def length(items: Expression) -> Expression:
    if not (isinstance(items.kind, tuple) or is_list(items.kind)):
        raise Mistake(f"{describe(items.kind)} has no items")
    if isinstance(items.kind, tuple) and not writes(items):
        return whole(length_of(items.kind) or 0)
    return Operation(int, "len", (items,))


def _of_floats(name: str, result: Kind = float) -> Callable[..., Expression]:
    return lambda *values: Operation(result, name, tuple(real(value, f"{name}()") for value in values))


def _of_integers(name: str, result: Kind = int) -> Callable[..., Expression]:
    return lambda *values: Operation(result, name, tuple(integer(value, f"{name}()") for value in values))


def _rounding(name: str) -> Callable[..., Expression]:
    def rule(value: Expression) -> Expression:
        is_float = number(value, f"{name}()").kind is float
        return Operation(int, name, (value,)) if is_float else convert(value, int)

    return rule


def _extreme(name: str) -> Callable[..., Expression]:
    def rule(*values: Expression) -> Expression:
        if len(values) == 1 and not isinstance(values[0].kind, tuple):
            raise Mistake(f"{name}() takes several numbers, or a list or tuple of them")
        operands = _alike(f"{name}()", items_of(values[0]) if len(values) == 1 else values)
        return Operation(operands[0].kind, name, operands) if len(operands) > 1 else operands[0]

    return rule


def _absolute(value: Expression) -> Expression:
    operands = _alike("abs()", [value])
    return Operation(operands[0].kind, "abs", operands)


def _of_records(name: str) -> Callable[..., Expression]:
    def rule(*records: Expression) -> Expression:
        if not is_record(records[0].kind) or records[-1].kind is not records[0].kind:
            given = " and ".join(describe(record.kind) for record in records)
            raise Mistake(f"{name}() works on records of one type, not on {given}")
        return Operation(None, name, records)

    return rule


def _call(link: Expression) -> Expression:
    if link.kind is not links.Link:
        raise Mistake(f"call() needs a link, not {describe(link.kind)}")
    return Operation(None, "call", (link,))


_OF_ONE_FLOAT = "sin cos tan asin acos atan sinh cosh tanh exp expm1 log log2 log10 log1p sqrt fabs degrees radians"

RULES: dict[Any, tuple[int | None, Callable[..., Expression]]] = {
    **{getattr(math, name): (1, _of_floats(name)) for name in _OF_ONE_FLOAT.split()},
    **{getattr(math, name): (2, _of_floats(name)) for name in ("atan2", "hypot", "pow", "copysign", "fmod")},
    **{getattr(math, name): (1, _of_floats(name, bool)) for name in ("isnan", "isinf", "isfinite")},
    **{function: (1, _rounding(function.__name__)) for function in (round, math.floor, math.ceil, math.trunc)},
    **{getattr(primitives, name): (2, _of_integers(name)) for name in ("add64", "mul64", "shr64")},
    **{function: (2, _of_integers(function.__name__, bool)) for function in primitives.OVERFLOW_TESTS},
    primitives.expect: (3, lambda test, text, shown: Operation(None, "expect", (test, text, real(shown, "expect()")))),
    int: (1, _rounding("trunc")),
    float: (1, lambda value: real(value, "float()")),
    bool: (1, truth),
    abs: (1, _absolute),
    pow: (2, lambda base, exponent: arithmetic("**", base, exponent)),
    len: (1, length),
    min: (None, _extreme("min")),
    max: (None, _extreme("max")),
    primitives.clear: (1, _of_records("clear")),
    primitives.copy: (2, _of_records("copy")),
    links.call: (1, _call),
}
"""For each function that is not translated: how many arguments it takes (None: one or more), and its rule."""

_FOR_MORE_ARGUMENTS: dict[Any, str] = {
    round: ". For one decimal, write round(x * 10) / 10",
    math.log: ". For another base, write math.log(x) / math.log(base)",
}


def built_in(function: Any, arguments: Sequence[Expression]) -> Expression:
    count, rule = RULES[function]
    if len(arguments) != (count or len(arguments) or 1):
        hint = _FOR_MORE_ARGUMENTS.get(function, "") if arguments else ""
        expected = f"{count or 'at least 1'} argument{'s' * (count == 2)}"
        raise Mistake(f"{function.__name__}() takes {expected} here, not {len(arguments)}{hint}")
    return rule(*arguments)
