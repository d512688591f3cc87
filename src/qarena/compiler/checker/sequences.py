"""All that has a length and items, seen in one way: tuples, lists, constants, ranges, and records such as a deque."""

import functools
import itertools
from collections.abc import Mapping, Set
from typing import Any

import numpy as np

from qarena.compiler.checker import operations
from qarena.compiler.checker.constants import MAX_TABLE, constant, each, is_finite, known, options, picked
from qarena.compiler.checker.conversions import convert, integer
from qarena.compiler.checker.fields import field_of, loaded
from qarena.compiler.checker.kinds import (
    NUMBERS,
    Filled,
    Kind,
    Labelled,
    ListOf,
    OneOf,
    common,
    describe,
    element_of,
    is_list,
    is_made_by,
    is_record,
    kind_in,
    length_of,
)
from qarena.compiler.checker.mistakes import Mistake
from qarena.compiler.checker.program import Call, Constant, Expression, Item, Operation, walk, writes
from qarena.compiler.checker.scope import Scope
from qarena.compiler.checker.values import (
    is_simple,
    item_of,
    items_of,
    once,
    packed,
    required,
    seen_as,
    unlabelled,
    whole,
)
from qarena.compiler.stand_ins import lists
from qarena.core.named import Named

VIEWS = (range, enumerate, zip, reversed)


def is_sequence(kind: Kind) -> bool:
    if isinstance(kind, OneOf):
        return all(hasattr(type(value), "__len__") and hasattr(value, "__iter__") for value in kind.values)
    if isinstance(kind, Labelled):
        return kind.maker in (*VIEWS, dict) or _is_named_tuple(kind)
    return isinstance(kind, tuple | ListOf | Filled) or is_list(kind) or _has_own_items(kind)


def is_mapping(kind: Kind) -> bool:
    return kind.all_are(Mapping) if isinstance(kind, OneOf) else is_made_by(kind, dict)


def can_shrink_or_grow(kind: Kind) -> bool:
    if is_made_by(kind, *VIEWS):
        return any(map(can_shrink_or_grow, kind.kinds))
    return (isinstance(kind, ListOf) and not kind.is_array) or _has_own_items(kind)


def _has_own_items(kind: Kind) -> bool:
    return is_record(kind) and hasattr(kind, "__len__") and hasattr(kind, "__getitem__")


def _is_named_tuple(kind: Kind) -> bool:
    return isinstance(kind, Labelled) and isinstance(kind.maker, type) and issubclass(kind.maker, tuple)


def as_sequence(items: Expression) -> Expression:
    """A named tuple as a plain one, a dictionary as its keys, and any other sequence as it is."""
    if not is_sequence(items.kind):
        raise Mistake(f"{describe(items.kind)} has no items")
    if is_made_by(items.kind, dict):
        return constant(items.kind.labels)
    return unlabelled(items) if _is_named_tuple(items.kind) else items


def uniform(items: Expression) -> Expression:
    """A tuple with its items brought to one kind, so that any index gives that kind. Other sequences stay."""
    if not isinstance((items := as_sequence(items)).kind, tuple):
        return items
    try:
        return convert(items, (common(items.kind, "an item of this tuple"),) * len(items.kind))
    except Mistake:
        if isinstance(items, Constant):  # its rows differ in length
            return Constant(OneOf((known(items),)), 0)
        raise


def length(scope: Scope, items: Expression) -> Expression:
    kind = (items := as_sequence(items)).kind
    match kind:
        case OneOf():
            return each(len, items)
        case Filled(record, field):
            return scope.call(record._partly_filled[field].count, seen_as(record, items))
        case Labelled(maker) if maker is range:
            return scope.call(lists.range_length, *items_of(items))
        case Labelled(maker) if maker is zip:
            return operations.extreme("min", [length(scope, part) for part in items_of(items)])
        case Labelled():
            return length(scope, item_of(items, 0))
    if _has_own_items(kind):
        return scope.call(kind.__len__, items)
    if length_of(kind) and not writes(items):
        return whole(length_of(kind) or 0)
    return Operation(int, "len", (items,))


def nth(scope: Scope, items: Expression, rank: Expression) -> Expression:
    """What a loop over `items` gets in the pass with this number. Both may be evaluated several times."""
    kind = (items := uniform(items)).kind
    match kind:
        case OneOf():
            return _among_constants(items, rank)
        case Filled(record, field) if place := record._partly_filled[field].place:
            return _spot(_whole_list(items), scope.call(place, seen_as(record, items), rank))
        case Filled():
            return _spot(_whole_list(items), rank)
        case Labelled(maker) if maker is range:
            start, _, *step = items_of(items)
            return _plus(start, Operation(int, "mul64", (rank, *step)) if step else rank)
        case Labelled(maker) if maker is enumerate:
            inner, start = items_of(items)
            return packed([rank if start == whole(0) else _plus(start, rank), nth(scope, inner, rank)])
        case Labelled(maker) if maker is zip:
            return packed(nth(scope, part, rank) for part in items_of(items))
        case Labelled():
            from_the_end = _plus(length(scope, items), Operation(int, "~", (rank,)))
            return nth(scope, item_of(items, 0), from_the_end)
    return scope.call(kind.__getitem__, items, rank) if _has_own_items(kind) else loaded(_spot(items, rank))


def _plus(first: Expression, second: Expression) -> Expression:
    return second if first == whole(0) else Operation(int, "add64", (first, second))


def _whole_list(filled: Expression) -> Expression:
    return field_of(seen_as(filled.kind.record, filled), filled.kind.field)


def _spot(items: Expression, place: Expression) -> Item:
    kind = items.kind
    if isinstance(kind, ListOf) and kind.item is None:
        raise Mistake("nothing is ever put in this list, so it has no items")
    item = kind[0] if isinstance(kind, tuple) else kind.item if isinstance(kind, ListOf) else kind_in(element_of(kind))
    return Item(item, items, place)


def _listed(items: Any) -> list[Any]:
    if len(items) > MAX_TABLE:
        raise Mistake(f"constants that are picked from while playing may hold {MAX_TABLE:,} items at most")
    return sorted(items, key=repr) if isinstance(items, Set) and not hasattr(items, "mapping") else list(items)


def _among_constants(items: Expression, place: Expression) -> Expression:
    """The items of all of the sequences that `items` can be lie in one table."""
    rows = [_listed(option) for option in options(items)]
    if not any(rows):
        raise Mistake("this is empty, so it has no items")
    starts = list(itertools.accumulate(map(len, rows), initial=0))[:-1]
    start = whole(0) if isinstance(items, Constant) else picked(starts, seen_as(int, items))
    return picked([item for row in rows for item in row], _plus(start, place))


def subscript(scope: Scope, items: Expression, index: Expression, written: str) -> Expression:
    """`items[index]`. A field or an item comes as the place that holds it, so that it can be assigned to."""
    if is_mapping(items.kind):
        return looked_up(scope, items, index, written)
    if isinstance(index, Constant) and isinstance(items.kind, OneOf):
        key = known(index)
        return each(lambda option: option[key], items, written=f"{written}[{key!r}]")
    if isinstance(index.kind, tuple):  # as in an array of several dimensions
        return functools.reduce(lambda rows, part: subscript(scope, rows, part, written), items_of(index), items)
    if isinstance(items.kind, OneOf) and items.kind.all_are(type) and is_finite(index):
        return each(lambda members, name: members[getattr(name, "name", name)], items, index, written=written)
    items, index = as_sequence(items), integer(index, "an index")
    if _has_own_items(items.kind):
        return scope.call(items.kind.__getitem__, items, index)
    if isinstance(kind := items.kind, Filled) and kind.record._partly_filled[kind.field].place:
        items = _whole_list(items)
    if isinstance(index, Constant) and (count := length_of(items.kind)):
        if not -count <= index.value < count:
            raise Mistake(f"index {index.value} is out of range for {written}, which has {count} items")
        place = index if index.value >= 0 else whole(index.value + count)
        return item_of(items, place.value) if isinstance(items.kind, tuple) else _spot(items, place)
    return _checked_item(scope, uniform(items), index, written)


def _checked_item(scope: Scope, items: Expression, index: Expression, written: str) -> Expression:
    if is_made_by(items.kind, *VIEWS):
        return scope.call(lists.item_at, items, index)
    first = later = items
    is_costly = isinstance(items.kind, OneOf) or any(isinstance(node, Call) for node in walk(items))
    if not length_of(items.kind) and (is_costly or writes(index)):
        first, later = once(items, "items")
    count = whole(length_of(items.kind) or 0) if length_of(items.kind) else length(scope, later)
    message = Constant(str, f"index {{}} is out of range for {written}, which has {{}} items")
    place = Operation(int, "position", (index, count, message))
    if isinstance(items.kind, OneOf):
        return _among_constants(first, place)
    return _spot(_whole_list(first) if isinstance(items.kind, Filled) else first, place)


def _entry(mapping: Mapping[Any, Any], key: Any) -> Any:
    """The key under which `mapping` would have `key`. An action stands for its name as well as its number."""
    return key.name if isinstance(key, Named) and key.name in mapping else int(key) if isinstance(key, Named) else key


def looked_up(scope: Scope, mapping: Expression, key: Expression, written: str) -> Expression:
    """`mapping[key]`."""
    if isinstance(kind := mapping.kind, Labelled):
        places = constant({label: place for place, label in enumerate(kind.labels)})
        return subscript(scope, unlabelled(mapping), looked_up(scope, places, key, written), written)
    if is_finite(key):
        shown = f"{written}[{known(key)!r}]" if isinstance(key, Constant) else f"{written}[...]"
        return each(lambda entries, wanted: entries[_entry(entries, wanted)], mapping, key, written=shown)
    keys = list(dict.fromkeys(entry for entries in options(mapping) for entry in entries))
    return looked_up(scope, mapping, narrowed(scope, key, keys, f"{written} has no such key"), written)


def narrowed(scope: Scope, value: Expression, candidates: list[Any], message: str) -> Expression:
    """`value` as the one of these constants that it equals. If there is none, the robot stops."""
    first, later = once(scope.call(lists.find, constant(candidates), value), "place")
    place = required(first, Operation(bool, ">=", (later, whole(0))), message)
    return seen_as(OneOf(tuple(candidates)), place)


def contains(scope: Scope, items: Expression, wanted: Expression) -> Expression:
    """`wanted in items`."""
    if is_finite(wanted, items) and wanted.kind not in NUMBERS:
        return each(_is_in, wanted, items)
    items = as_sequence(items)
    if is_made_by(items.kind, range) and is_simple(items):
        return scope.call(lists.in_range, wanted, *items_of(items))
    return scope.call(lists.contains, wanted, items)


def _is_in(wanted: Any, items: Any) -> bool:
    if isinstance(items, str) and isinstance(wanted, Named):
        return wanted.name in items
    return wanted in (items if isinstance(items, str | np.ndarray | Named) else list(items))


def rank(scope: Scope, value: Expression) -> int:
    """How many dimensions NumPy would see in `value`."""
    if not is_sequence(value.kind) or is_mapping(value.kind):
        return 0
    if isinstance(value.kind, OneOf):
        return int(np.ndim(value.kind.values[0]))
    return 1 + rank(scope, nth(scope, value, Operation(int, "blank", ())))
