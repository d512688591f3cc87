"""Live records as a translated program will hold them: the code that their links lead to, and the values that it uses.

Fields that no reachable code touches are left out, so a frozen learner's training state costs nothing.
"""

import bisect
import ctypes
import itertools
import struct
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np

from qarena.compiler.checker.kinds import NUMBERS, Kind, element_of, is_buffer, is_list, is_record, kind_in
from qarena.compiler.checker.program import Field, Function, reachable, walk
from qarena.compiler.passes import Lowering
from qarena.core.links import Link, is_plain
from qarena.core.records import address_of, fields, offset_of, stored_in
from qarena.errors import QarenaError

Step = tuple[type, str] | int
"""A record's field, or a list's index."""
Identity = tuple[type, int]


class Place(NamedTuple):
    """The way to a value from one of the roots."""

    root: str
    steps: tuple[Step, ...] = ()

    def then(self, step: Step) -> "Place":
        return Place(self.root, (*self.steps, step))


class Binding(NamedTuple):
    """A link that is set."""

    place: Place
    function: Function
    records: tuple[Any, ...]


def records_in(kind: Kind) -> Iterator[type]:
    """The types of record that a value of this kind is, or is a list or tuple of."""
    for part in kind if isinstance(kind, tuple) else [element_of(kind)] if is_list(kind) else []:
        yield from records_in(part)
    if is_record(kind):
        yield kind


def _start(value: Any) -> int:
    """The address of a record, or of a list's first item."""
    is_pointer = is_buffer(type(value))
    return (ctypes.cast(value.data, ctypes.c_void_p).value or 0) if is_pointer else address_of(value)


def _identity(value: Any) -> Identity:
    return type(value), _start(value)


class Heap:
    def __init__(self, roots: Mapping[str, Any], whole: Collection[type]) -> None:
        """`roots` are records and links, by name. Records of the types in `whole` keep all of their fields."""
        self.roots = dict(roots)
        self.bindings: list[Binding] = []
        self.functions: list[Function] = []
        self._used: dict[type, set[str]] = defaultdict(set, {record: set(fields(record)) for record in whole})
        self._bound: dict[Identity, Any] = {}
        self._addresses: list[int] = []  # of the bound records, in order
        lowering, count = Lowering(), -1
        while count != len(self.bindings):  # new code uses more fields, which may hold more links
            count, self.bindings = len(self.bindings), []
            for place, link in list(self._parts()):
                if isinstance(link, Link) and link.code:
                    function, records = link.bound
                    self.bindings.append(Binding(place, lowering.entry(function, list(map(type, records))), records))
                    self._bound |= {_identity(record): record for record in records}
            self._addresses = sorted(address for _, address in self._bound)
            self._note_code()
            self._adopt(roots)
        self._places: dict[Identity, Place] = {
            _identity(value): place for place, value in reversed(list(self._parts()))
        }
        self.shared = self._shared_buffers()
        """For each buffer that shares its items with an earlier one, the place of that one."""

    def place_of(self, value: Any) -> Place:
        return self._places[_identity(value)]

    def fields_of(self, record: Any) -> dict[str, Any]:
        return {name: memory for name, memory in fields(record).items() if name in self._used[record]}

    def record_types(self) -> list[type]:
        """Every type of record that the program needs."""
        found = dict.fromkeys([*self._used, *(type(root) for root in self.roots.values() if type(root) is not Link)])
        arguments = tuple(parameter.kind for function in self.functions for parameter in function.parameters)
        pending = list(found | dict.fromkeys(records_in(arguments)))
        for record in pending:
            inner = dict.fromkeys(records_in(tuple(self.fields_of(record).values())))
            pending += [kind for kind in inner if kind not in pending]
        return pending

    def data(self) -> bytes:
        """The roots' values, field by field and big-endian. A buffer starts with its length."""
        return b"".join(chunk for name, root in self.roots.items() for chunk in self._bytes(Place(name), root))

    def _note_code(self) -> None:
        self.functions = reachable(*(binding.function for binding in self.bindings))
        for function in self.functions:
            for node in walk(function.body):
                if isinstance(node, Field):
                    self._used[node.record.kind].add(node.name)

    def _adopt(self, given: Mapping[str, Any]) -> None:
        """Make a root of each bound record that is not part of another."""
        own = {_identity(root) for root in given.values()}
        extra = {key: record for key, record in self._bound.items() if key not in own}
        self.roots = dict(given) | {f"{type(r).__name__.lower()} {n}": r for n, r in enumerate(extra.values())}
        inner = {_identity(value) for place, value in self._parts() if place.steps}
        self.roots = {name: r for name, r in self.roots.items() if name in given or _identity(r) not in inner}

    def _parts(self) -> Iterator[tuple[Place, Any]]:
        """The records, lists and links under the roots, without the items that nothing points to or from."""
        pending = [(Place(name), root) for name, root in reversed(self.roots.items())]
        while pending:
            place, value = pending.pop()
            yield place, value
            pending += reversed([(place.then(step), part) for step, part in self._children(value)])

    def _children(self, value: Any) -> list[tuple[Step, Any]]:
        kind = type(value)
        if is_record(kind):
            inner = [name for name, memory in self.fields_of(kind).items() if kind_in(memory) not in NUMBERS]
            return [((kind, name), stored_in(value, name)) for name in inner]
        if kind is Link or not (is_record(element := element_of(kind)) or is_list(element)):
            return []
        indices: Collection[int] = range(len(value))
        if is_plain(element):
            start, size = _start(value), ctypes.sizeof(element) or 1
            first, end = (bisect.bisect_left(self._addresses, start + i * size) for i in (0, len(value)))
            indices = sorted({(address - start) // size for address in self._addresses[first:end]})
        return [(index, value[index]) for index in indices]

    def _shared_buffers(self) -> dict[Place, Place]:
        buffers = [(place, value) for place, value in self._parts() if is_buffer(type(value)) and len(value)]
        spans = {(_start(b), _start(b) + len(b) * ctypes.sizeof(b.element), type(b).__name__) for _, b in buffers}
        if any(second[0] < first[1] for first, second in itertools.pairwise(sorted(spans))):
            raise QarenaError("Two buffers overlap without being the same, which an exported robot's cannot do.")
        return {place: self.place_of(value) for place, value in buffers if place != self.place_of(value)}

    def _dtypes(self, memory: Any) -> tuple[np.dtype[Any], np.dtype[Any]]:
        """How a plain ctypes type lies in memory, and how in the data."""
        if is_list(memory):
            native, stored = self._dtypes(memory._type_)
            return np.dtype((native, memory._length_)), np.dtype((stored, memory._length_))
        if not is_record(memory):
            return np.dtype(memory), np.dtype(memory).newbyteorder(">")
        members = {name: self._dtypes(member) for name, member in self.fields_of(memory).items()}
        layout: Any = {
            "names": list(members),
            "formats": [pair[0] for pair in members.values()],
            "offsets": [offset_of(memory, name) for name in members],
            "itemsize": ctypes.sizeof(memory),
        }
        return np.dtype(layout), np.dtype([(name, pair[1]) for name, pair in members.items()])

    def _bytes(self, place: Place, value: Any) -> Iterator[bytes]:
        kind = type(value)
        if is_record(kind):
            for name, memory in self.fields_of(kind).items():
                if is_plain(memory):
                    yield self._plain(memory, address_of(value) + offset_of(kind, name), 1)
                else:
                    yield from self._bytes(place.then((kind, name)), stored_in(value, name))
        elif is_list(kind):
            count = 0 if place in self.shared else len(value)
            if is_buffer(kind):
                yield struct.pack(">i", count)
            if is_plain(element_of(kind)):
                yield self._plain(element_of(kind), _start(value), count)
            else:
                for index in range(count):
                    yield from self._bytes(place.then(index), value[index])

    def _plain(self, memory: Any, address: int, count: int) -> bytes:
        native, stored = self._dtypes(memory)
        if not count * stored.itemsize:
            return b""
        raw: Any = (ctypes.c_char * (count * native.itemsize)).from_address(address)
        return np.frombuffer(raw, np.dtype([("item", native)])).astype(np.dtype([("item", stored)])).tobytes()
