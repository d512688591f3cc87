"""Put a guard wherever Python would raise, or where an int would outgrow 64 bits."""

import dataclasses
from typing import Any

from qarena.compiler.checker.conversions import convert
from qarena.compiler.checker.program import (
    Constant,
    Convert,
    Count,
    Evaluate,
    Expression,
    Fail,
    Function,
    If,
    Local,
    Node,
    Operation,
    on_line,
    rebuilt,
)
from qarena.compiler.checker.values import negated, once
from qarena.compiler.passes import guards
from qarena.compiler.passes.bounds import Bounds
from qarena.compiler.passes.roles import CHECKED, USERS, Guards, Role

_EXACT: dict[str, Any] = {"+": guards.plus, "-": guards.minus, "*": guards.times, "abs": guards.magnitude}
_WRAPPING = {"+": "add64", "*": "mul64"}
_ROUNDINGS = ("round", "floor", "ceil", "trunc")
_PARTIAL = {
    **{name: f"math.{name}({{}}) is not defined" for name in ("sin", "cos", "tan", "asin", "acos", "sqrt")},
    **{name: f"math.{name}({{}}) is not defined" for name in ("log", "log2", "log10", "log1p")},
    **{name: f"math.{name}({{}}) is too large for a float" for name in ("exp", "expm1", "sinh", "cosh")},
    **dict.fromkeys(("**", "pow"), "{} to the power {} is not defined, or is too large for a float"),
    "fmod": "math.fmod({}, {}) is not defined",
}


def checked(function: Function, role: Role, calls: Guards) -> Function:
    return dataclasses.replace(function, body=rebuilt(function.body, _Checks(function, role, calls).visit))


class _Checks:
    def __init__(self, function: Function, role: Role, calls: Guards) -> None:
        self._role, self._guard, self._bounds = role, calls.call, Bounds(function)
        self._parameters = function.parameters

    def visit(self, old: Node) -> Any:
        match old:
            case Evaluate(Operation(_, "expect", operands)):
                test, *message = rebuilt(operands, self.visit)
                return If(negated(test), (Fail(tuple(message)),), line=old.line) if self._role in CHECKED else ()
            case Operation(_, "quietly", (inner,)):
                return rebuilt(inner, self.visit)
            case Operation(_, "position", (index, count, _)) if not self._may_miss(index, count):
                return self.visit(index)
        new = rebuilt(old, self.visit)
        match old:
            case Operation(_, "position" | "require" as name):
                new = self._guard(getattr(guards, name), *new.operands)
            case Operation() if self._role not in (Role.LIBRARY, Role.GUARD):
                new = self._operation(old, new)
            case Count(step=step) if self._role in (*CHECKED, *USERS) and self._bounds.of(step).holds(0):
                check = self._guard(guards.nonzero, new.step, "the step of a range cannot be 0")
                return Evaluate(check, line=old.line), new
        return on_line(new, old.line)

    def _may_miss(self, index: Expression, count: Expression) -> bool:
        is_handed_in = self._role is Role.HELPER and isinstance(index, Local) and index.variable in self._parameters
        is_checked = is_handed_in or self._role in (*USERS, Role.STAND_IN)
        return is_checked and not self._bounds.of(index).lies_in(0, self._bounds.of(count).low - 1)

    def _operation(self, old: Operation, new: Operation) -> Expression:
        name, operands = new.name, new.operands
        is_of_ints = new.kind is int and bool(operands) and all(operand.kind is int for operand in operands)
        if self._role in (Role.USER, Role.STAND_IN) and is_of_ints and (exact := self._exact(old, operands)):
            return exact
        if name in ("/", "//", "%") and self._can_be_zero(old.operands[1]):
            divisor = self._guard(guards.nonzero, operands[1], "division by zero")
            return Operation(new.kind, name, (operands[0], divisor))
        if name in _ROUNDINGS:
            return Operation(int, name, (self._guard(guards.roundable, *operands),))
        if name == "**" and is_of_ints:
            is_safe = self._bounds.of(old.operands[1]).low >= 0
            return new if is_safe else Operation(int, name, (operands[0], self._guard(guards.exponent, operands[1])))
        if self._role is Role.FIRST_USER:
            return Operation(int, _WRAPPING.get(name, name), operands) if is_of_ints else new
        if name == "**" and operands[1].kind is int and self._bounds.of(old.operands[1]).low < 0:
            operands = operands[0], convert(operands[1], float)  # Numba would divide, and raise without a line
        if name in _PARTIAL:
            firsts, laters = zip(*(once(operand, "number") for operand in operands), strict=True)
            first, second = convert(laters[0], float), convert(laters[-1], float)
            return self._guard(guards.defined, Operation(float, name, firsts), first, second, _PARTIAL[name])
        return new

    def _exact(self, old: Operation, operands: tuple[Expression, ...]) -> Expression | None:
        """What gives the result of an operation on ints if it fits in 64 bits, unless it is sure to."""
        last = self._bounds.of(old.operands[-1])
        match old.name:
            case "negative" if self._bounds.can_overflow(old):
                return self._guard(guards.minus, 0, *operands)
            case name if name in _EXACT and self._bounds.can_overflow(old):
                return self._guard(_EXACT[name], *operands)
            case "//" if last.holds(-1):
                return self._guard(guards.quotient, *operands)
            case "**":
                return self._guard(guards.power, *operands)
            case "<<":
                return self._guard(guards.shifted_left, *operands)
            case ">>" if not last.lies_in(0, 63):
                return Operation(int, ">>", (operands[0], self._guard(guards.shift, operands[1])))
        return None

    def _can_be_zero(self, number: Expression) -> bool:
        if isinstance(number, Convert) and number.value.kind is int:
            number = number.value
        if number.kind is int:
            return self._bounds.of(number).holds(0)
        return not (isinstance(number, Constant) and number.value)
