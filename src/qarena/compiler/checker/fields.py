"""Reading and writing what records hold. A text, an enum's member, a tuple or an optional value is held as numbers."""

from collections.abc import Iterator

from qarena.compiler.checker import conversions
from qarena.compiler.checker.constants import each, options
from qarena.compiler.checker.conversions import convert
from qarena.compiler.checker.kinds import (
    NUMBERS,
    Kind,
    Labelled,
    ListOf,
    Maybe,
    OneOf,
    Text,
    common,
    describe,
    is_list,
    is_numeric,
    is_record,
    kind_in,
    labels_of,
)
from qarena.compiler.checker.mistakes import Mistake
from qarena.compiler.checker.program import Assign, Evaluate, Expression, Field, If, Statement
from qarena.compiler.checker.scope import Scope
from qarena.compiler.checker.values import held, items_of, once, packed, seen_as
from qarena.compiler.stand_ins import lists
from qarena.core.codings import EnumCoding, OptionalCoding, TextCoding, TupleCoding
from qarena.core.named import Named
from qarena.core.records import fields


def field_of(record: Expression, name: str) -> Field:
    return Field(kind_in(fields(record.kind)[name]), record, name)


def value_kind(stored: Kind) -> Kind:
    """What code gets when it reads a field or an item of this kind."""
    coding = getattr(stored, "_coding", None)
    parts = tuple(value_kind(kind_in(part)) for part in fields(stored).values()) if coding else ()
    match coding:
        case TextCoding():
            return Text()
        case EnumCoding(members):
            return OneOf(members)
        case OptionalCoding():
            return Maybe(parts[1])
        case TupleCoding(maker):
            return parts if maker is tuple else Labelled(maker, labels_of(maker), parts)
    return stored


def loaded(spot: Expression) -> Expression:
    """The value in a field or an item."""
    if (kind := value_kind(spot.kind)) is spot.kind:
        return spot
    first, later = once(spot, "field")
    parts = [loaded(field_of(later if index else first, name)) for index, name in enumerate(fields(spot.kind))]
    return seen_as(kind, parts[0] if isinstance(kind, OneOf) else packed(parts))


def stored(scope: Scope, spot: Expression, value: Expression, written: str) -> Iterator[Statement]:
    """Put `value` in a record's field or item, which the code calls `written`."""
    kind = value_kind(spot.kind)
    if not isinstance(kind, Maybe):
        value = conversions.unwrapped(value, f"what is stored in {written}")
    if kind in NUMBERS:
        yield Assign(spot, _storable(value, kind, written))
    elif is_list(kind) and getattr(kind, "is_assignable", False):
        yield Evaluate(scope.call(lists.overwrite, spot, value))
    elif kind is spot.kind:
        instead = "Say copy(target, source), or set its fields" if is_record(kind) else "Set its items one by one"
        if hasattr(kind, "_class"):
            instead = f"Set its fields, or declare {kind.__name__} with @dataclass(frozen=True)"
        raise Mistake(f"{written} is {describe(kind)}, which cannot be assigned. {instead}")
    else:
        value = yield from held(_fitted(value, kind, written), "value", also_locals=True)
        spot = yield from held(spot, "field")
        yield from _stored_in_parts(scope, spot, value, written)


def _stored_in_parts(scope: Scope, spot: Expression, value: Expression, written: str) -> Iterator[Statement]:
    spots = [field_of(spot, name) for name in fields(spot.kind)]
    if isinstance(value.kind, Maybe):
        yield Assign(spots[0], conversions.is_present(value))
        yield If(spots[0], tuple(stored(scope, spots[1], value, written)))
        return
    kinds = tuple(value_kind(part.kind) for part in spots)
    parts = [seen_as(int, value)] if isinstance(value.kind, OneOf) else items_of(seen_as(kinds, value))
    for part_spot, part in zip(spots, parts, strict=True):
        yield from stored(scope, part_spot, part, written)


def _fitted(value: Expression, kind: Kind, written: str) -> Expression:
    if isinstance(value.kind, OneOf) and any(isinstance(option, Named) for option in options(value)):
        value = each(lambda action: action.name, value) if kind in (Text(), Maybe(Text())) else value
    try:
        fits = not isinstance(value.kind, ListOf) and common([kind, value.kind], written) == kind
    except Mistake:
        fits = False
    if not fits:
        raise Mistake(f"{written} holds {describe(kind)}, and {describe(value.kind)} like this does not fit in it")
    return convert(value, kind)


def _storable(value: Expression, kind: Kind, written: str) -> Expression:
    if not is_numeric(value.kind):
        raise Mistake(f"{written} holds {describe(kind)}, not {describe(value.kind)}")
    if (value := conversions.number(value, written)).kind is float and kind is int:
        raise Mistake(f"a float is stored in {written}, which holds an int. Say int(...) or round(...)")
    return convert(value, kind)
