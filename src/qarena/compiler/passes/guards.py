"""The checks that run with a user's code, in the Python that robots are written in. Each stops where Python raises."""

import math
from typing import Any

from qarena.core.primitives import add64, add_overflows, fail, mul_overflows, sub_overflows
from qarena.core.records import Record
from qarena.core.routines import Routine

TOO_LARGE = "does not fit in 64 bits, as a robot's ints must. Use a float, or take a remainder sooner"
SUM, DIFFERENCE, PRODUCT, POWER, SHIFT = (f"{{}} {sign} {{}} {TOO_LARGE}" for sign in ("+", "-", "*", "**", "<<"))
ENDLESS = "this loop has not ended after {} passes in one turn, with those of inner loops. `yield` waits for a turn"
LEAST = -(2**63)
BEYOND_INTS = 2.0**63


def position(index: int, count: int, message: str) -> int:
    """The place in a list for `index`, which counts from the end if it is negative."""
    if index < -count or index >= count:
        fail(message, index, count)
    return index + count if index < 0 else index


def require(value: Any, condition: bool, message: str) -> Any:
    if not condition:
        fail(message)
    return value


def waits(routine: Routine, step: int) -> bool:
    routine.step = step
    return step != 0


def nonzero(number: float, message: str) -> float:
    if number == 0:
        fail(message)
    return number


def roundable(number: float) -> float:
    if not (number >= -BEYOND_INTS and number < BEYOND_INTS):
        fail("{} cannot be made a whole number", number)
    return number


def defined(result: float, first: float, second: float, message: str) -> float:
    """The result of a function of two numbers, unless it made a NaN or an infinity that they did not bring."""
    if not math.isfinite(result):
        if math.isnan(result) and not (math.isnan(first) or math.isnan(second)):
            fail(message, first, second)
        if math.isinf(result) and math.isfinite(first) and math.isfinite(second):
            fail(message, first, second)
    return result


def plus(first: int, second: int) -> int:
    if add_overflows(first, second):
        fail(SUM, first, second)
    return first + second


def minus(first: int, second: int) -> int:
    if sub_overflows(first, second):
        fail(DIFFERENCE, first, second)
    return first - second


def times(first: int, second: int) -> int:
    if mul_overflows(first, second):
        fail(PRODUCT, first, second)
    return first * second


def quotient(first: int, second: int) -> int:
    if second == 0:
        fail("division by zero")
    return minus(0, first) if second == -1 else first // second


def magnitude(number: int) -> int:
    return minus(0, number) if number < 0 else number


def exponent(number: int) -> int:
    if number < 0:
        fail("an int to the power {} is not an int. Make the base a float", number)
    return number


def power(base: int, count: int) -> int:
    if exponent(count) > 0 and base >= -1 and base <= 1:
        return base if count % 2 == 1 else base * base
    result = 1
    for _ in range(count):
        if mul_overflows(result, base):
            fail(POWER, base, count)
        result *= base
    return result


def shift(bits: int) -> int:
    """A count to shift by. Beyond 63, nothing more changes."""
    if bits < 0:
        fail("a number cannot be shifted by {} bits, which is negative", bits)
    return min(bits, 63)


def shifted_left(number: int, bits: int) -> int:
    if shift(bits) < bits or number < LEAST >> bits or number > ~(LEAST >> bits):
        if number != 0:
            fail(SHIFT, number, bits)
        return 0
    return number << bits


class Passes(Record):
    """Of all loops together, in one call of a program."""

    made: int


def spend(passes: Passes, start: int, stop: int, limit: int) -> None:
    """Count the passes of a loop over range(start, stop)."""
    count = add64(stop, add64(~start, 1)) if stop > start else 0
    if count < 0 or count > limit - passes.made:
        fail(ENDLESS, limit)
    passes.made += count
