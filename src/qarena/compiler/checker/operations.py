"""The typing rules of what every back end does itself: operators on numbers, `math`, and the library's primitives."""

import ast
import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from qarena.compiler.checker.conversions import convert, integer, number, real
from qarena.compiler.checker.kinds import Kind, OneOf, common, describe, is_numeric, is_record
from qarena.compiler.checker.mistakes import Mistake
from qarena.compiler.checker.program import Constant, Expression, Operation, writes
from qarena.core import links, primitives

ARITHMETIC: dict[type[ast.AST], str] = {
    **{ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.FloorDiv: "//", ast.Mod: "%", ast.Pow: "**"},
    **{ast.BitAnd: "&", ast.BitOr: "|", ast.BitXor: "^", ast.LShift: "<<", ast.RShift: ">>"},
}
COMPARISONS: dict[type[ast.AST], str] = {
    **{ast.Eq: "==", ast.NotEq: "!="},
    **{ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">="},
}
_TESTS = {"==": int.__eq__, "!=": int.__ne__, "<": int.__lt__, "<=": int.__le__, ">": int.__gt__, ">=": int.__ge__}


def check_order(named: Mapping[str, Expression], parameters: Sequence[str]) -> None:
    """Arguments are evaluated in the order of the parameters."""
    if list(named) != [name for name in parameters if name in named] and writes(tuple(named.values())):
        raise Mistake("give these arguments in the order of the parameters, since one changes a record")


def _alike(name: str, operands: Sequence[Expression], least: Kind = int) -> tuple[Expression, ...]:
    numbers = [number(operand, name) for operand in operands]
    kind = common([least, *(operand.kind for operand in numbers)], name)
    return tuple(convert(operand, kind) for operand in numbers)


def arithmetic(name: str, left: Expression, right: Expression) -> Expression:
    left, right = number(left, name), number(right, name)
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
    if name in ("==", "!=") and left.kind is right.kind is bool:
        return Operation(bool, name, (left, right))
    if not all(is_numeric(side.kind) or isinstance(side.kind, OneOf) for side in (left, right)):
        raise Mistake(f"{describe(left.kind)} cannot be compared with {describe(right.kind)}")
    first, second = _alike(name, (left, right))
    if isinstance(first, Constant) and isinstance(second, Constant) and first.kind is int:
        return Constant(bool, _TESTS[name](first.value, second.value))  # so that a branch that cannot be is left out
    return Operation(bool, name, (first, second))


def negative(value: Expression) -> Expression:
    (value,) = _alike("-", [value])
    if isinstance(value, Constant) and not value.name:
        return Constant(value.kind, -value.value)
    return Operation(value.kind, "negative", (value,))


def _of_floats(name: str, result: Kind = float) -> Callable[..., Expression]:
    return lambda *values: Operation(result, name, tuple(real(value, f"{name}()") for value in values))


def _of_integers(name: str, result: Kind = int) -> Callable[..., Expression]:
    return lambda *values: Operation(result, name, tuple(integer(value, f"{name}()") for value in values))


def _rounding(name: str) -> Callable[..., Expression]:
    def rule(value: Expression) -> Expression:
        value = number(value, f"{name}()")
        return Operation(int, name, (value,)) if value.kind is float else convert(value, int)

    return rule


def extreme(name: str, values: Sequence[Expression]) -> Expression:
    """`min` or `max` of numbers."""
    operands = _alike(f"{name}()", values)
    return Operation(operands[0].kind, name, operands) if len(operands) > 1 else operands[0]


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


def _expect(test: Expression, message: Expression, shown: Expression) -> Expression:
    return Operation(None, "expect", (test, convert(message, str), real(shown, "expect()")))


_OF_ONE_FLOAT = "sin cos tan asin acos atan sinh cosh tanh exp expm1 log log2 log10 log1p sqrt fabs degrees radians"

RULES: dict[Any, tuple[int, Any]] = {
    **{getattr(math, name): (1, _of_floats(name)) for name in _OF_ONE_FLOAT.split()},
    **{getattr(math, name): (2, _of_floats(name)) for name in ("atan2", "hypot", "pow", "copysign", "fmod")},
    **{getattr(math, name): (1, _of_floats(name, bool)) for name in ("isnan", "isinf", "isfinite")},
    **{function: (1, _rounding(function.__name__)) for function in (round, math.floor, math.ceil, math.trunc)},
    **{getattr(primitives, name): (2, _of_integers(name)) for name in ("add64", "mul64", "shr64")},
    **{function: (2, _of_integers(function.__name__, bool)) for function in primitives.OVERFLOW_TESTS},
    primitives.expect: (3, _expect),
    int: (1, _rounding("trunc")),
    float: (1, lambda value: real(value, "float()")),
    abs: (1, _absolute),
    primitives.clear: (1, _of_records("clear")),
    primitives.copy: (2, _of_records("copy")),
    links.call: (1, _call),
}
"""For each function that is not translated: how many arguments it takes, and its rule."""


def built_in(function: Any, arguments: Sequence[Expression]) -> Expression:
    count, rule = RULES[function]
    if len(arguments) != count:
        expected = "1 argument" if count == 1 else f"{count} arguments"
        raise Mistake(f"{function.__name__}() takes {expected} here, not {len(arguments)}")
    return rule(*arguments)  # type: ignore[no-any-return]
