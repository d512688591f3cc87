"""Constants of any type, and work on them that Python does before playing.

Whatever is asked of one of several constants, Python answers for each of them. The program only picks the answer from
a table. So enums, texts, dictionaries, named tuples and arrays need no form of their own in a back end.
"""

import itertools
import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from qarena.compiler.checker.kinds import NUMBERS, Kind, OneOf, number_kind
from qarena.compiler.checker.mistakes import Mistake, nearest
from qarena.compiler.checker.program import Constant, Expression, Item, Operation
from qarena.compiler.checker.values import is_simple, once, required, seen_as, whole

MAX_TUPLE = 1000
MAX_TABLE = 1_000_000


def _is_number(value: Any) -> bool:
    """An IntEnum's member is not, since it has more to it, and neither is an int past 64 bits."""
    if type(value) is int or isinstance(value, np.integer):
        return -(2**63) <= int(value) < 2**63
    return isinstance(value, bool | float | np.floating | np.bool_)


def _size(value: Any) -> float:
    """How many numbers there are in nested tuples or lists, or infinity if there is anything else."""
    if type(value) in (tuple, list) and value:
        return sum(map(_size, value))
    return 1 if _is_number(value) else math.inf


def constant(value: Any, name: str = "") -> Constant:
    if _is_number(value):
        return Constant(number_kind(value), number_kind(value)(value), name)
    if _size(value) > MAX_TUPLE:
        return Constant(OneOf((value,)), 0)
    items = [constant(item) for item in value]
    return Constant(tuple(item.kind for item in items), tuple(item.value for item in items), name)


def known(value: Constant) -> Any:
    """The Python object that `value` stands for."""

    def decoded(kind: Kind, held: Any) -> Any:
        if isinstance(kind, tuple):
            return tuple(map(decoded, kind, held))
        return kind.values[held] if isinstance(kind, OneOf) else held

    return decoded(value.kind, value.value)


def only_value(kind: Kind) -> Constant | None:
    """The constant that every value of this kind is, if there is one."""
    if isinstance(kind, tuple):
        items = [only_value(part) for part in kind if isinstance(part, OneOf | tuple)]
        return Constant(kind, tuple(i.value for i in items if i)) if len(items) == len(kind) and all(items) else None
    return Constant(kind, 0) if isinstance(kind, OneOf) and len(kind.values) == 1 else None


def is_finite(*values: Expression) -> bool:
    """Whether each is a constant, or one of several."""
    return all(isinstance(value, Constant) or isinstance(value.kind, OneOf) for value in values)


def options(value: Expression) -> Sequence[Any]:
    """All that a finite value can be."""
    return [known(value)] if isinstance(value, Constant) else value.kind.values


def picked(values: Sequence[Any], place: Expression) -> Expression:
    """`values[place]`, for a place that is sure to be in range."""
    if isinstance(place, Constant):
        return constant(values[place.value])
    if len(values) > MAX_TABLE:
        raise Mistake(f"constants that are picked from while playing may hold {MAX_TABLE:,} items at most")
    if is_simple(place) and len(set(OneOf(tuple(values)).keys)) == 1:
        return constant(values[0])
    if not all(map(_is_number, values)):
        return seen_as(OneOf(tuple(values)), place)
    kind = max(set(map(number_kind, values)), key=NUMBERS.index)
    numbers = tuple(map(kind, values))
    if kind is int and numbers == tuple(range(len(numbers))):
        return place
    for sign, rare in (("==", True), ("!=", False)) if kind is bool else ():
        if numbers.count(rare) == 1:
            return Operation(bool, sign, (place, whole(numbers.index(rare))))
    return Item(kind, Constant((kind,) * len(numbers), numbers), place)


def each(work: Callable[..., Any], *operands: Expression, written: str = "this") -> Expression:
    """What `work` gives for these finite values. The robot stops if it comes upon ones for which `work` raises."""
    if math.prod(len(options(operand)) for operand in operands) > MAX_TABLE:
        raise Mistake(f"{written} has more than {MAX_TABLE:,} cases")
    results, errors = {}, []
    for number, values in enumerate(itertools.product(*map(options, operands))):
        try:
            results[number] = work(*values)
        except Mistake:
            raise
        except Exception as error:  # it may be any, from a property of the user's
            errors.append(error)
    if not results:
        raise Mistake(_explained(written, errors))
    place, count = _place(operands), len(results) + len(errors)
    if errors:
        first, later = once(place, "case")
        place = required(first, picked([n in results for n in range(count)], later), _explained(written, errors))
    spare = next(iter(results.values()))
    return picked([results.get(number, spare) for number in range(count)], place)


def _place(operands: Sequence[Expression]) -> Expression:
    """Which combination of their options the operands are."""
    place: Expression = whole(0)
    for operand in operands:
        if isinstance(operand, Constant) or (is_simple(operand) and len(options(operand)) == 1):
            continue
        if isinstance(place, Constant):
            place = seen_as(int, operand)
        else:
            start = Operation(int, "mul64", (place, whole(len(options(operand)))))
            place = Operation(int, "add64", (start, seen_as(int, operand)))
    return place


def _explained(written: str, errors: Sequence[Exception]) -> str:
    error = errors[0]
    causes = " or ".join(list(dict.fromkeys(map(str, errors)))[:3])
    hint = nearest(error.name, dir(error.obj), False) if isinstance(error, AttributeError) and error.name else ""
    return f"{written} fails with {type(error).__name__}: {causes}{hint}"
