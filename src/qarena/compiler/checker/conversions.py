"""A value of one kind as another."""

import operator
from typing import Any

from qarena.compiler.checker.constants import each, is_finite, options
from qarena.compiler.checker.kinds import (
    NUMBERS,
    Kind,
    Labelled,
    ListOf,
    Maybe,
    OneOf,
    Text,
    describe,
    key_of,
    number_kind,
)
from qarena.compiler.checker.mistakes import Mistake
from qarena.compiler.checker.program import Choose, Constant, Convert, Expression, Item, Operation
from qarena.compiler.checker.values import (
    FALSE,
    TRUE,
    blank,
    is_simple,
    item_of,
    items_of,
    once,
    packed,
    required,
    seen_as,
)
from qarena.core.codings import words_of


def convert(value: Expression, kind: Kind) -> Expression:
    """`value` as `kind`, which must hold it."""
    if value.kind == kind:
        return value
    match kind:
        case Maybe():
            return _as_maybe(value, kind)
        case OneOf() if isinstance(value.kind, OneOf):
            places = {key: place for place, key in reversed(list(enumerate(kind.keys)))}
            place = each(lambda option: places[key_of(option)], value)
            return Constant(kind, place.value) if isinstance(place, Constant) else seen_as(kind, place)
        case Text() if isinstance(value.kind, OneOf):
            return seen_as(kind, opened(each(words_of, value, written="this text")))
        case tuple(kinds) | Labelled(kinds=kinds):
            parts = items_of(opened(value, getattr(kind, "labels", ())))
            return seen_as(kind, packed(map(convert, parts, kinds)))
        case ListOf(item) if isinstance(value.kind, tuple):
            return Operation(kind, "list", tuple(convert(part, item) for part in items_of(value)))
    if kind is str and is_finite(value) and all(isinstance(text, str) for text in options(value)):
        texts = Constant((str,) * len(options(value)), tuple(options(value)))
        return Constant(str, texts.value[0]) if isinstance(value, Constant) else Item(str, texts, seen_as(int, value))
    if kind not in NUMBERS:
        raise Mistake(f"{describe(value.kind)} cannot take the place of {describe(kind)} with other items")
    value = number(value, "this")
    if isinstance(value, Constant) and not value.name and kind is not int:
        return Constant(kind, kind(value.value))
    return value if value.kind is kind else Convert(kind, value)


def opened(value: Expression, labels: tuple[str, ...] = ()) -> Expression:
    """One of several constant sequences of one length as a tuple, or their fields if `labels` names them."""
    if not isinstance(value.kind, OneOf):
        return value
    lengths = {len(option) for option in options(value) if hasattr(option, "__len__")}
    if not labels and (len(lengths) != 1 or lengths == {0}):
        return value
    getters: list[Any] = [*map(operator.attrgetter, labels)] or [*map(operator.itemgetter, range(*lengths))]
    first, later = once(value, "items")
    return packed(each(getter, later if index else first) for index, getter in enumerate(getters))


def _as_maybe(value: Expression, kind: Maybe) -> Expression:
    first, later = once(value, "value")
    parts: list[Expression]
    if isinstance(value.kind, Maybe):
        is_there, inner = is_present(first), item_of(_as_pair(later), 1)
        parts = [is_there, Choose(kind.kind, is_present(later), convert(inner, kind.kind), blank(kind.kind))]
    elif isinstance(value.kind, OneOf) and any(option is None for option in options(value)):
        others = [option for option in options(value) if option is not None]
        inner = each(lambda option: others[0] if option is None else option, later) if others else blank(kind.kind)
        parts = [is_present(first), convert(inner, kind.kind)]
    else:
        parts = [TRUE, convert(value, kind.kind)]
    return seen_as(kind, packed(parts))


def _as_pair(value: Expression) -> Expression:
    return seen_as((bool, value.kind.kind), value)


def is_present(value: Expression) -> Expression:
    """`value is not None`."""
    if isinstance(value.kind, Maybe):
        return item_of(_as_pair(value), 0)
    if isinstance(value.kind, OneOf):
        return each(lambda option: option is not None, value)
    return after(value, TRUE)


def after(value: Expression, answer: Constant) -> Expression:
    """A bool that does not depend on `value`, which is evaluated all the same."""
    assert answer in (TRUE, FALSE)
    return answer if is_simple(value) else item_of(packed([value, answer]), 1)


def unwrapped(value: Expression, written: str) -> Expression:
    """What may be None, where it must not be."""
    if not isinstance(value.kind, Maybe):
        return value
    first, later = once(value, "value")
    return required(item_of(_as_pair(first), 1), is_present(later), f"{written} is None. Test it with `is None` first")


def number(value: Expression, user: str) -> Expression:
    if isinstance(value.kind, OneOf) and any(isinstance(option, int | float) for option in options(value)):
        value = each(_as_number, value, written=user)
    if value.kind not in NUMBERS:
        is_function = isinstance(value.kind, OneOf) and all(map(callable, options(value)))
        hint = ". Call it, with brackets after it" if is_function else ""
        raise Mistake(f"{user} needs a number, not {describe(value.kind)}{hint}")
    return value


def _as_number(option: Any) -> Any:
    if isinstance(option, int) and not -(2**63) <= option < 2**63:
        raise Mistake(f"{option} does not fit in 64 bits, as a robot's ints must. Write it as a float")
    return number_kind(option)(option + 0)


def integer(value: Expression, user: str) -> Expression:
    if (value := number(value, user)).kind is float:
        raise Mistake(f"{user} needs an int, not a float. Say int(...) or round(...); / always gives a float")
    return convert(value, int)


def real(value: Expression, user: str) -> Expression:
    return convert(number(value, user), float)
