"""Lists of fixed length that are only partly filled, of which a task sees only what is there.

The library's own code works on the whole list. A record names such lists in `_partly_filled`.
"""

import sys
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple


class Filling(NamedTuple):
    """Which items of a list are there. Its functions are compiled, and take the record that has the list."""

    count: Callable[[Any], int]
    place: Callable[[Any, int], int] | None = None
    """For a list with gaps: where the first, the second and each later item is. An index still means a place."""


def has_first_meaning(names: Mapping[str, Any]) -> bool:
    """Whether these are the globals of a task of 0.1.0, which saw whole lists and went on where Python raises."""
    return bool(names.get("__interface__") == 1)


class PartlyFilledField:
    """Takes the place of a record's field, so that a task under a debugger sees what it sees when compiled."""

    def __init__(self, field: Any, filling: Filling) -> None:
        self._field, self._filling, self.offset = field, filling, field.offset

    def __get__(self, record: Any, kind: type) -> Any:
        if record is None:
            return self
        items, reader = self._field.__get__(record, kind), sys._getframe(1).f_globals
        is_task = "__source__" in reader and not has_first_meaning(reader)
        return PartialList(record, items, self._filling) if is_task else items


class PartialList(Sequence[Any]):
    """What a task gets for such a list when it runs as ordinary Python."""

    def __init__(self, record: Any, items: Any, filling: Filling) -> None:
        self._record, self._items, self._filling = record, items, filling

    def __len__(self) -> int:
        return self._filling.count(self._record)

    def __iter__(self) -> Any:
        place = self._filling.place
        return (self._items[place(self._record, rank) if place else rank] for rank in range(len(self)))

    def __reversed__(self) -> Any:
        return reversed(list(self))

    def __getitem__(self, index: Any) -> Any:
        return list(self)[index] if isinstance(index, slice) else self._items[self._place(index)]

    def __setitem__(self, index: int, value: Any) -> None:
        self._items[self._place(index)] = value

    def _place(self, index: int) -> int:
        return index if self._filling.place else range(len(self))[index]
