"""The functions of Python and NumPy that a robot may call. Most of the work is done by `stand_ins`."""

import enum
import inspect
import math
import operator
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from qarena.compiler.checker import conversions, operations, operators, sequences, texts
from qarena.compiler.checker.constants import constant, each, is_finite, known, options
from qarena.compiler.checker.kinds import (
    Labelled,
    ListOf,
    OneOf,
    describe,
    is_array,
    is_made_by,
    is_numeric,
    is_record,
    length_of,
)
from qarena.compiler.checker.mistakes import Mistake
from qarena.compiler.checker.program import Ambient, Constant, Expression, Operation
from qarena.compiler.checker.scope import Scope
from qarena.compiler.checker.values import item_of, items_of, labelled, once, packed, required, seen_as, whole
from qarena.compiler.source import place
from qarena.compiler.stand_ins import arrays, lists, numbers, stand_in_for
from qarena.core import ambient, named, primitives

Rule = Callable[..., Expression]
"""It takes the scope, and then the call's arguments."""

_SAME_IN_NUMPY = {
    **{name: name for name in "sin cos tan sinh cosh tanh exp expm1 log log2 log10 log1p sqrt fabs hypot".split()},  # noqa: SIM905
    **{name: name for name in ("degrees", "radians", "copysign", "fmod", "isnan", "isinf", "isfinite")},
    **{"arcsin": "asin", "arccos": "acos", "arctan": "atan", "arctan2": "atan2"},
    **{"deg2rad": "radians", "rad2deg": "degrees"},
}
_QUIET = {getattr(np, name): getattr(math, other) for name, other in _SAME_IN_NUMPY.items()}
"""NumPy's functions give NaN or infinity where those of `math` raise."""


def built_in(scope: Scope, function: Any, positional: Sequence[Expression], named: Mapping[str, Expression]) -> Any:
    """The call of `function`, or None if it is not one of these."""
    if isinstance(function, enum.EnumMeta) and len(positional) == 1:
        return _member(scope, function, *positional)
    if not callable(function) or getattr(type(function), "__hash__", None) is None:
        return None
    is_elementwise = function in (abs, *_QUIET, *arrays.ELEMENTWISE)
    if is_elementwise and not named and any(sequences.is_sequence(value.kind) for value in positional):
        return operators.elementwise(scope, function, positional)
    if function in _RULES:
        check_arguments(function.__name__, _RULES[function], [scope, *positional], named)
        return _RULES[function](scope, *positional, **named)
    if _QUIET.get(function, function) in operations.RULES:
        if named:
            raise Mistake(f"{function.__name__}() takes no named arguments here")
        result = operations.built_in(_QUIET.get(function, function), positional)
        return Operation(result.kind, "quietly", (result,)) if function in _QUIET else result
    if stand_in := stand_in_for(function):
        check_arguments(function.__name__, stand_in, positional, named)
    return stand_in and scope.call_with(stand_in, positional, named)


def check_arguments(name: str, taker: Any, positional: Sequence[Any], named: Mapping[str, Any]) -> None:
    try:
        inspect.signature(taker).bind(*positional, **named)
    except TypeError as error:
        raise Mistake(f"{name}() cannot be called like this in a robot's code: {error}") from None


def _member(scope: Scope, members: Any, value: Expression) -> Expression:
    if not is_finite(value):
        values = [member.value for member in members]
        value = sequences.narrowed(scope, value, values, f"{members.__name__} has no member with this value")
    return each(members, value, written=f"{members.__name__}(...)")


def _extreme(name: str) -> Rule:
    def rule(scope: Scope, first: Expression, *others: Expression, **named: Expression) -> Expression:
        items = packed([first, *others]) if others else first
        if not sequences.is_sequence(items.kind):
            raise Mistake(f"{name}() takes several numbers, or a list or tuple of them")
        if not named and isinstance(items.kind, tuple) and all(map(is_numeric, items.kind)):
            return operations.extreme(name, items_of(items))
        return scope.call(lists.smallest if name == "min" else lists.largest, items, **named)

    return rule


def _converting(function: Any) -> Rule:
    def rule(scope: Scope, value: Expression) -> Expression:
        if is_finite(value) and texts.is_text(value.kind):
            return each(function, value, written=f"{function.__name__}(...)")
        return operations.built_in(function, [value])

    return rule


def _round(scope: Scope, number: Expression, ndigits: Expression | None = None) -> Expression:
    if ndigits is None:
        return operations.built_in(round, [number])
    result = scope.call(numbers.round_to, conversions.real(number, "round()"), conversions.integer(ndigits, "round()"))
    return result if number.kind is float else operations.built_in(round, [result])


def _log(scope: Scope, number: Expression, base: Expression | None = None) -> Expression:
    logarithm = operations.built_in(math.log, [number])
    return operations.arithmetic("/", logarithm, operations.built_in(math.log, [base])) if base else logarithm


def _range(scope: Scope, first: Expression, stop: Any = None, step: Any = None, /) -> Expression:
    limits = [conversions.integer(limit, "range()") for limit in (first, stop, step) if limit]
    if step == whole(0):
        raise Mistake("the step of a range cannot be 0")
    limits = limits if stop else [whole(0), *limits]
    return labelled(range, ("start", "stop", "step")[: len(limits)], limits)


def _enumerate(scope: Scope, items: Expression, start: Expression | None = None) -> Expression:
    first = conversions.integer(start or whole(0), "the start of enumerate()")
    return labelled(enumerate, ("items", "start"), [sequences.uniform(items), first])


def _zip(scope: Scope, first: Expression, *others: Expression, strict: Expression | None = None) -> Expression:
    together = labelled(zip, range(1 + len(others)), map(sequences.uniform, (first, *others)))
    return scope.call(lists.strictly, together, strict) if strict else together


def _parts(scope: Scope, value: Expression) -> Expression:
    return packed(sequences.length(scope, part) for part in items_of(value))


def _tuple(scope: Scope, items: Expression) -> Expression:
    is_fixed = isinstance(items.kind, tuple) or (is_finite(items) and sequences.is_sequence(items.kind))
    return conversions.opened(items) if is_fixed else scope.call(lists.listed, items)


def _array(scope: Scope, items: Expression, dtype: Expression | None = None) -> Expression:
    """It is made at once if its items are written out, as those of a state usually are."""
    if isinstance(items.kind, tuple) and all(map(is_numeric, items.kind)):
        given = sequences.uniform(packed(conversions.number(item, "an array") for item in items_of(items)))
        kind = _item_kind(dtype) or given.kind[0]
        return Operation(ListOf(kind, True), "list", tuple(_as_item(item, kind) for item in items_of(given)))
    if not sequences.rank(scope, items):
        return _as_item(conversions.number(items, "an array"), _item_kind(dtype))
    return scope.call(arrays.copied, items, dtype or constant(None))


def _item_kind(dtype: Expression | None) -> Any:
    if not isinstance(dtype, Constant) or known(dtype) is None:
        return None
    try:
        return {"b": bool, "i": int, "f": float}[np.dtype(known(dtype)).kind]
    except (KeyError, TypeError):
        raise Mistake("the dtype of an array is float, int or bool") from None


def _as_item(number: Expression, kind: Any) -> Expression:
    return operations.built_in(int, [number]) if kind is int else conversions.convert(number, kind or number.kind)


def _named(scope: Scope, index: Expression, names: Expression, hashed_as_text: Any = None) -> Expression:
    (texts_,) = options(names)
    return seen_as(OneOf(tuple(named.named(number, texts_) for number in range(len(texts_)))), index)


def _numbers_of(scope: Scope, value: Expression, names: Expression) -> Expression:
    (wanted,) = options(names)
    value = conversions.unwrapped(value, "the state")
    expected = f"STATE has {len(wanted)}: {', '.join(wanted)}"
    if is_made_by(value.kind, dict):
        if set(value.kind.labels) != set(wanted):
            raise Mistake(f"its keys are {', '.join(map(str, value.kind.labels))}, while {expected}")
        first, later = once(value, "state")
        places = enumerate(map(value.kind.labels.index, wanted))
        value = packed(item_of(later if rank else first, place) for rank, place in places)
    if not sequences.is_sequence(value.kind) or texts.is_text(value.kind):
        value = value if isinstance(value.kind, Labelled) else packed([value])
    value = conversions.opened(value)
    if isinstance(value.kind, Labelled):
        value = seen_as(value.kind.kinds, value)
    if (count := length_of(value.kind)) and count != len(wanted):
        raise Mistake(f"that is {count} numbers, while {expected}")
    if isinstance(value.kind, tuple):
        return packed(map(_feature, items_of(value)))
    first, later = once(value, "state")
    blamed = f"{place(scope.latest_of_users.python)}: " if scope.latest_of_users else ""
    fits = operations.comparison("==", sequences.length(scope, later), whole(len(wanted)))
    first = required(first, fits, f"{blamed}state() gave another count of numbers, while {expected}")
    first, later = once(first, "state")
    ranks = range(len(wanted))
    return packed(_feature(sequences.nth(scope, later if rank else first, whole(rank))) for rank in ranks)


def _feature(value: Expression) -> Expression:
    value = conversions.unwrapped(value, "a feature")
    if isinstance(value.kind, OneOf) and value.kind.all_are(enum.Enum):
        value = each(named.number_of, value)
    return conversions.real(value, "a feature")


def _ambient(scope: Scope, kind: Expression) -> Expression:
    return Ambient(options(kind)[0])


def _provide(scope: Scope, record: Expression) -> Expression:
    if not is_record(record.kind):
        raise Mistake(f"provide() takes a record, not {describe(record.kind)}")
    return Operation(None, "provide", (record,))


def _present(scope: Scope, value: Expression) -> Expression:
    if isinstance(value.kind, OneOf) and (others := [option for option in options(value) if option is not None]):
        return each(lambda option: others[0] if option is None else option, value)
    return conversions.unwrapped(value, "this")


def _operator(sign: str) -> Rule:
    return lambda scope, left, right: operators.binary(scope, sign, left, right)


_RULES: dict[Any, Rule] = {
    **{function: _operator(sign) for sign, function in operators.FUNCTIONS.items()},
    **{function: _converting(function) for function in (int, float)},
    operator.neg: lambda scope, value: operators.binary(scope, "*", value, whole(-1)),
    pow: _operator("**"),
    bool: operators.truth,
    str: lambda scope, value: texts.joined([(value, "")]),
    len: sequences.length,
    min: _extreme("min"),
    max: _extreme("max"),
    round: _round,
    math.log: _log,
    range: _range,
    enumerate: _enumerate,
    zip: _zip,
    reversed: lambda scope, items: labelled(reversed, ["items"], [sequences.uniform(items)]),
    tuple: _tuple,
    np.array: _array,
    np.asarray: lambda scope, items, dtype=None: items if is_array(items.kind) else _array(scope, items, dtype),
    np.ndim: lambda scope, value: whole(sequences.rank(scope, value)),
    # The library's own
    primitives.alike: lambda scope, items: sequences.uniform(conversions.opened(items)),
    ambient.ambient: _ambient,
    ambient.provide: _provide,
    named.named: _named,
    named.numbers_of: _numbers_of,
    lists.nth: sequences.nth,
    lists.is_number: lambda scope, value: constant(is_numeric(value.kind)),
    arrays.is_float: lambda scope, value: constant(value.kind is float),
    arrays.is_tuple: lambda scope, value: constant(isinstance(value.kind, tuple)),
    arrays.vector: lambda scope, items: seen_as(ListOf(items.kind.item, is_array=True), items),
    lists.lengths: _parts,
    lists.present: _present,
}
