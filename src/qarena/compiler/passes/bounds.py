"""The least and the greatest value that an int can have, so that a check that cannot fail is left out."""

import itertools
import operator
from collections import Counter
from typing import Any, NamedTuple

from qarena.compiler.checker.kinds import length_of
from qarena.compiler.checker.program import (
    Assign,
    Choose,
    Constant,
    Convert,
    Count,
    Expression,
    Function,
    Item,
    Keep,
    Local,
    Operation,
    Variable,
    walk,
)

_MONOTONIC: dict[str, Any] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "add64": operator.add,
    "mul64": operator.mul,
    "min": min,
    "max": max,
}
LONGEST_BUFFER = 2**40


class Span(NamedTuple):
    low: int
    high: int

    def holds(self, number: int) -> bool:
        return self.low <= number <= self.high

    def lies_in(self, low: int, high: int) -> bool:
        return low <= self.low and self.high <= high


ANY_INT = Span(-(2**63), 2**63 - 1)


class Bounds:
    """For the ints of one function. It follows only the variables that are given a value in one place."""

    def __init__(self, function: Function) -> None:
        self._variables: dict[Variable, Span] = {}
        sources: list[tuple[Variable, Expression | Count]] = []
        for node in walk(function.body):
            match node:
                case Assign(Local(_, variable), value) | Keep(_, variable, value):
                    sources.append((variable, value))
                case Count(counter):
                    sources.append((counter, node))
        counts = Counter([*function.parameters, *(variable for variable, _ in sources)])
        for variable, source in sources:
            if variable.kind is int and counts[variable] == 1:
                self._variables[variable] = self._counter(source) if isinstance(source, Count) else self.of(source)

    def of(self, value: Expression) -> Span:
        span = self.exactly(value)
        return span if span.lies_in(*ANY_INT) else ANY_INT

    def can_overflow(self, operation: Operation) -> bool:
        return not self.exactly(operation).lies_in(*ANY_INT)

    def exactly(self, value: Expression) -> Span:
        """As if ints had no limit."""
        match value:
            case Constant(_, number):
                return Span(number, number)
            case Local(_, variable):
                return self._variables.get(variable, ANY_INT)
            case Keep(_, _, kept):
                return self.of(kept)
            case Convert():  # of a bool
                return Span(0, 1)
            case Choose(_, _, then, otherwise):
                return _around(*self.of(then), *self.of(otherwise))
            case Item(_, Constant(_, numbers)) if all(type(number) is int for number in numbers):
                return _around(*numbers)
            case Operation(_, "len", (items,)):
                return Span(length, length) if (length := length_of(items.kind)) else Span(0, LONGEST_BUFFER)
            case Operation(_, "position", (_, count, _)):
                return Span(0, max(self.of(count).high - 1, 0))
            case Operation(_, name, operands) if all(operand.kind is int for operand in operands):
                return _result(name, [self.of(operand) for operand in operands])
        return ANY_INT

    def _counter(self, loop: Count) -> Span:
        start, stop, step = self.of(loop.start), self.of(loop.stop), self.of(loop.step)
        if step.low > 0:
            return Span(start.low, max(stop.high - 1, start.low))
        return Span(min(stop.low + 1, start.high), start.high) if step.high < 0 else ANY_INT


def _around(*numbers: int) -> Span:
    return Span(min(numbers), max(numbers))


def _result(name: str, spans: list[Span]) -> Span:
    match name, spans:
        case _, [first, second] if name in _MONOTONIC:
            return _around(*itertools.starmap(_MONOTONIC[name], itertools.product(first, second)))
        case "negative", [(low, high)]:
            return Span(-high, -low)
        case "abs", [(low, high)]:
            return Span(0, max(-low, high))
        case "%", [_, divisor] if divisor.low >= 0:
            return Span(0, max(divisor.high - 1, 0))
        case "//", [first, divisor] if divisor.low > 0:
            return _around(*itertools.starmap(operator.floordiv, itertools.product(first, divisor)))
        case "&", [_, mask] if mask.low >= 0:
            return Span(0, mask.high)
    return ANY_INT
