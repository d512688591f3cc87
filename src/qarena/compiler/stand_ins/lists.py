"""Python's functions of sequences, and the methods of lists."""

# A loop or a comprehension here is often the very function that a linter would have in its place.
# ruff: noqa: C416

from typing import Any

NOTHING = object()

# The checker knows these four itself.


def nth(items: Any, rank: int) -> Any:
    """What a loop gets in this pass. The rank is not checked."""
    return list(items)[rank]


def present(value: Any) -> Any:
    """A value that is known not to be None."""
    return value


def lengths(zipped: Any) -> Any:
    """Those of the sequences in a zip."""
    raise NotImplementedError


def is_number(value: Any) -> bool:
    return isinstance(value, int | float)


def listed(items: Any = ()) -> Any:
    return [item for item in items]


def refilled(empty: Any, items: Any) -> Any:
    for item in items:
        empty.append(item)
    return empty


def chained(first: Any, second: Any) -> Any:
    result = listed(first)
    extend(result, second)
    return result


def repeated(first: Any, second: Any) -> Any:
    """One of the two is the count."""
    if is_number(first):
        return [item for _ in range(first) for item in second]
    return [item for _ in range(second) for item in first]


def item_at(items: Any, index: int) -> Any:
    if index < -len(items) or index >= len(items):
        raise IndexError(f"index {index} is out of range for {len(items)} items")
    return nth(items, index + len(items) if index < 0 else index)


def _places(count: int, start: Any, stop: Any, step: Any) -> range:
    stride = 1 if step is None else step
    if stride == 0:
        raise ValueError("the step of a slice cannot be 0")
    low, high = (0, count) if stride > 0 else (-1, count - 1)
    first, last = (low, high) if stride > 0 else (high, low)
    if start is not None:
        first = min(max(start + count if start < 0 else start, low), high)
    if stop is not None:
        last = min(max(stop + count if stop < 0 else stop, low), high)
    if step is None:
        return range(first, last)
    return range(first, last, stride)


def sliced(items: Any, start: Any, stop: Any, step: Any) -> Any:
    return [nth(items, place) for place in _places(len(items), start, stop, step)]


def set_slice(items: Any, values: Any, start: Any, stop: Any, step: Any) -> None:
    places = _places(len(items), start, stop, step)
    if is_number(values):
        for place in places:
            items[place] = values
        return
    if len(values) != len(places):
        raise ValueError(f"{len(values)} items cannot take the place of {len(places)}")
    for place, value in zip(places, listed(values), strict=False):
        items[place] = value


def overwrite(items: Any, values: Any) -> None:
    """Give a list of fixed length, or an array, other items."""
    if is_number(values):
        for place in range(len(items)):
            items[place] = values
        return
    if len(values) != len(items):
        raise ValueError(f"{len(values)} items cannot be stored in a list that has room for exactly {len(items)}")
    for place in range(len(items)):
        items[place] = nth(values, place)


def range_length(start: int, stop: int, step: Any = None) -> int:
    if step is None:
        return max(stop - start, 0)
    return max(-((start - stop) // step), 0)


def in_range(wanted: Any, start: int, stop: int, step: int = 1) -> bool:
    return bool((start <= wanted < stop if step > 0 else stop < wanted <= start) and (wanted - start) % step == 0)


def strictly(zipped: Any, strict: bool) -> Any:
    if strict and min(lengths(zipped)) != max(lengths(zipped)):
        raise ValueError("the lists in zip() differ in length")
    return zipped


def find(items: Any, wanted: Any) -> int:
    for place, item in enumerate(items):
        if item == wanted:
            return place
    return -1


def contains(wanted: Any, items: Any) -> bool:
    return find(items, wanted) >= 0


def index(items: Any, wanted: Any) -> int:
    place = find(items, wanted)
    if place < 0:
        raise ValueError("index() has not found this item")
    return place


def count(items: Any, wanted: Any) -> int:
    return sum(item == wanted for item in items)


def get(entries: Any, key: Any, default: Any = None) -> Any:
    if key in entries:
        return entries[key]
    return default


def equal(first: Any, second: Any) -> bool:
    return len(first) == len(second) and all(a == b for a, b in zip(first, second))  # noqa: B905


def equal_at_once(first: Any, second: Any) -> Any:
    """For tuples that are yet to be worked out."""
    return first == second


def equal_or_both_none(first: Any, second: Any) -> Any:
    if first is None or second is None:
        return first is None and second is None
    return present(first) == present(second)


def total(items: Any, start: Any = 0) -> Any:
    for item in items:
        start = start + item
    return start


def any_of(items: Any) -> bool:
    return any(item for item in items)


def all_of(items: Any) -> bool:
    return all(item for item in items)


def _best(items: Any, key: Any, is_least: bool) -> Any:
    best = nth(items, 0)
    record = best if key is None else key(best)
    for rank in range(1, len(items)):
        item = nth(items, rank)
        value = item if key is None else key(item)
        if value < record if is_least else value > record:
            best, record = item, value
    return best


def smallest(items: Any, *, key: Any = None, default: Any = NOTHING) -> Any:
    if len(items) > 0:
        return _best(items, key, True)
    if default is NOTHING:
        raise ValueError("min() has been given no items. Test for that first, or give it a default")
    return default


def largest(items: Any, *, key: Any = None, default: Any = NOTHING) -> Any:
    if len(items) > 0:
        return _best(items, key, False)
    if default is NOTHING:
        raise ValueError("max() has been given no items. Test for that first, or give it a default")
    return default


def sort(items: Any, *, key: Any = None, reverse: bool = False) -> None:
    """By insertion, which keeps equal items in their order, and is the fastest way for a robot's short lists."""
    keys = [item if key is None else key(item) for item in items]
    for end in range(1, len(items)):
        item, value, place = items[end], keys[end], end
        while place > 0 and (keys[place - 1] < value if reverse else value < keys[place - 1]):
            items[place], keys[place] = items[place - 1], keys[place - 1]
            place -= 1
        items[place], keys[place] = item, value


def in_order(items: Any, *, key: Any = None, reverse: bool = False) -> Any:
    result = listed(items)
    sort(result, key=key, reverse=reverse)
    return result


def mapped(function: Any, *sequences: Any) -> Any:
    return [function(*items) for items in zip(*sequences)]  # noqa: B905


def filtered(function: Any, items: Any) -> Any:
    return [item for item in items if (item if function is None else function(item))]


def extend(items: Any, more: Any) -> None:
    for rank in range(len(more)):
        items.append(nth(more, rank))


def insert(items: Any, index: int, item: Any) -> None:
    place = min(max(index + len(items) if index < 0 else index, 0), len(items))
    items.append(item)
    for later in range(len(items) - 1, place, -1):
        items[later] = items[later - 1]
    items[place] = item


def pop(items: Any, index: int = -1) -> Any:
    item = items[index]
    for place in range(index + len(items) if index < 0 else index, len(items) - 1):
        items[place] = items[place + 1]
    items.pop()
    return item


def remove(items: Any, wanted: Any) -> None:
    pop(items, index(items, wanted))


def clear(items: Any) -> None:
    while items:
        items.pop()


def reverse(items: Any) -> None:
    for place in range(len(items) // 2):
        items[place], items[-1 - place] = items[-1 - place], items[place]


def show(items: Any, between: Any) -> None:
    print("[", end="")
    for place, item in enumerate(items):
        print(between if place else "", f"{item!r}", sep="", end="")
    print("]", end="")


FUNCTIONS: dict[Any, Any] = {
    **{list: listed, sum: total, any: any_of, all: all_of},
    **{sorted: in_order, map: mapped, filter: filtered},
}
READING: dict[str, Any] = {"index": index, "count": count, "copy": listed}
CHANGING: dict[str, Any] = {method.__name__: method for method in (extend, insert, pop, remove, clear, sort, reverse)}
