"""Reading the fields of a task's records, such as its Memory, as numbers and short texts."""

import ctypes
import enum
import operator
from collections.abc import Iterator
from typing import Any

import numpy as np

from qarena.core.records import Record, fields
from qarena.core.rings import Ring
from qarena.definitions import Nothing

MOST_FIELDS, MOST_ITEMS, LONGEST_TEXT = 40, 8, 120
LISTS = (tuple, ctypes.Array, np.ndarray, Ring)


def _paths(path: str, record: Record) -> Iterator[str]:
    for name in () if isinstance(record, Nothing) else fields(type(record)):
        value = getattr(record, name)
        yield from _paths(f"{path}.{name}", value) if isinstance(value, Record) else [f"{path}.{name}"]


def text_of(value: Any) -> str:
    """Write a value briefly. A list shows only its first few items."""
    if isinstance(value, enum.Enum):
        return value.name
    if isinstance(value, Record):
        return ", ".join(f"{name} {text_of(getattr(value, name))}" for name in fields(type(value)))
    if isinstance(value, LISTS):
        items = [text_of(value[index]) for index in range(min(len(value), MOST_ITEMS))]
        return f"[{', '.join(items)}{', …' if len(value) > MOST_ITEMS else ''}]"
    return f"{value:.4g}" if isinstance(value, float) else str(value)


def _is_brief(value: Any) -> bool:
    """A list of records or of lists is a data structure, which no line could show."""
    if isinstance(value, ctypes.Array | np.ndarray):
        return not isinstance(value[0], Record | ctypes.Array | np.ndarray)
    return True


class Notes:
    """The fields of some records at each step. Those that lie least deep come first, and are kept if there are many."""

    def __init__(self, holder: Record, *records: str) -> None:
        paths = [path for name in records for path in _paths(name, getattr(holder, name))]
        brief = [path for path in paths if _is_brief(operator.attrgetter(path)(holder))]
        self.columns: dict[str, list[Any]] = {path: [] for path in sorted(brief, key=_depth)[:MOST_FIELDS]}
        self.left_out = len(paths) - len(self.columns)
        self._holder, self._readers = holder, list(map(operator.attrgetter, self.columns))

    def take(self) -> None:
        """Note what each field holds now."""
        for read, column in zip(self._readers, self.columns.values(), strict=True):
            value = read(self._holder)
            column.append(value if type(value) in (int, float, bool) else text_of(value)[:LONGEST_TEXT])


def _depth(path: str) -> int:
    return path.count(".")
