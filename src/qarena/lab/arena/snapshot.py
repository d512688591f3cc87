"""Everything that the loop has in hand, mid-round, as bytes: so that a resumed run goes on exactly."""

import ctypes
import functools
import hashlib
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from qarena.core.links import is_plain
from qarena.core.records import Buffer, Record, address_of, fields, layout, offset_of


def _spans(kind: Any, address: int) -> Iterator[tuple[int, int]]:
    """(address, bytes) of all plain data within reach. Pointers hold only in this process, so they are left out."""
    if is_plain(kind):
        yield address, ctypes.sizeof(kind)
    elif issubclass(kind, Buffer):
        buffer: Any = kind.from_address(address)
        if len(buffer):
            yield from _spans(buffer.element * len(buffer), address_of(buffer.data.contents))
    elif issubclass(kind, ctypes.Array):
        for start in range(address, address + ctypes.sizeof(kind), ctypes.sizeof(kind._type_)):
            yield from _spans(kind._type_, start)
    elif issubclass(kind, Record):
        for name, member in fields(kind).items():
            if name not in getattr(kind, "_scratch", ()):
                yield from _spans(member, address + offset_of(kind, name))


class Snapshot:
    """The memory of `records`, without the arrays that are stored apart.

    It also leaves out the fields that a record names in `_scratch`, which mean nothing between two stints.
    """

    def __init__(self, records: Iterable[Record], apart: Iterable[NDArray[Any]]) -> None:
        self._records = list(records)
        skipped = {(array.ctypes.data, array.nbytes) for array in apart}
        spans = dict.fromkeys(span for record in self._records for span in _spans(type(record), address_of(record)))
        self._spans = [span for span in spans if span not in skipped]
        self.size = sum(size for _, size in self._spans)
        kinds: list[type] = [type(record) for record in self._records]
        shape = [list(map(layout, kinds)), [size for _, size in self._spans]]
        self.layout = hashlib.sha256(repr(shape).encode()).hexdigest()
        """Differs when another version of qarena has other records, and so cannot use the bytes."""

    @functools.cached_property
    def parts(self) -> list[NDArray[np.uint8]]:
        """Views of that memory. Read them to save it, and fill them to restore it."""
        blocks: list[Any] = [(ctypes.c_uint8 * size).from_address(address) for address, size in self._spans]
        return [np.frombuffer(block, np.uint8) for block in blocks]
