"""Records and tuples as small Java classes."""

import ctypes
import inspect
from collections.abc import Callable, Collection
from typing import Any

from qarena.compiler.checker.kinds import Kind, element_of, is_buffer, is_list, is_record, kind_in
from qarena.compiler.java.catalogue import Catalogue
from qarena.compiler.java.text import braced, comment, filled, literal, paragraphs
from qarena.core.links import Link
from qarena.core.records import defaults, fields, offset_of
from qarena.core.records import starts as declared_starts

_READERS = {ctypes.c_bool: "in.get() != 0", ctypes.c_int64: "in.getLong()", ctypes.c_double: "in.getDouble()"}


def tuple_class(catalogue: Catalogue, kind: Kind) -> list[str]:
    name = catalogue.type(kind)
    items = [f"{catalogue.type(item)} item{index}" for index, item in enumerate(kind)]
    members = [*(f"final {item};" for item in items), f"final int length = {len(kind)};"]
    stores = [f"this.item{index} = item{index};" for index in range(len(kind))]
    body = paragraphs([members, braced(f"{name}({', '.join(items)})", stores)])
    return comment("A Python tuple of mixed types.") + braced(f"final class {name}", body)


class RecordClass:
    """A record with the fields that the program uses, and the methods that it needs."""

    def __init__(self, catalogue: Catalogue, record: Any) -> None:
        self._catalogue, self._record = catalogue, record
        self._fields = {name: fields(record)[field] for field, name in catalogue.fields[record].items()}
        starts = {offset: kind_in(memory)(value) for memory, offset, value in defaults(record)}
        self._defaults = {
            name: starts.get(offset_of(record, field), kind_in(self._fields[name])())
            for field, name in catalogue.fields[record].items()
            if self._fields[name] in _READERS
        }

        self._filled = {
            name: filled(f"this.{name}", start)
            for field, name in catalogue.fields[record].items()
            if isinstance(start := declared_starts(record).get(field), tuple)
        }

    def lines(self, operations: Collection[str]) -> list[str]:
        """`operations` says whether "clear" and "copy" are used on it."""
        name = self._catalogue.type(self._record)
        parts = [[self._declaration(field, memory) for field, memory in self._fields.items()]]
        if self._filled:
            parts.append(braced(f"{name}()", [f"{filling};" for filling in self._filled.values()]))
        if "clear" in operations:
            parts.append(self._method("void clear()", self._clear))
        if "copy" in operations:
            parts.append(self._method(f"void copyFrom({name} source)", self._copy))
        parts.append(self._method("void read(ByteBuffer in)", self._read))
        summary = inspect.cleandoc(vars(self._record).get("__doc__") or "")
        lines = comment(summary) + braced(f"final class {name}", paragraphs(parts))
        return paragraphs([["import java.nio.ByteBuffer;"], lines])

    def _declaration(self, name: str, memory: Any) -> str:
        declaration = f"{self._catalogue.type(memory)} {name}"
        if memory is Link or memory in _READERS:
            return (
                f"{declaration} = {literal(self._defaults[name])};" if self._defaults.get(name) else f"{declaration};"
            )
        return f"{'' if is_buffer(memory) else 'final '}{declaration} = {self._new(memory)};"

    def _new(self, memory: Any, length: str = "0") -> str:
        """A fresh record or list. `length` is for a buffer."""
        if is_record(memory):
            return f"new {self._catalogue.type(memory)}()"
        element = element_of(memory)
        count = length if is_buffer(memory) else memory._length_
        array = "new " + self._catalogue.type(memory).replace("[]", f"[{count}]", 1)
        if is_record(element):
            return f"Py.filled({array}, {self._catalogue.type(element)}::new)"
        return f"Py.filled({array}, () -> {self._new(element)})" if is_list(element) else array

    def _method(self, head: str, rule: Callable[[str, Any], list[str]]) -> list[str]:
        return braced(head, [line for name, memory in self._fields.items() for line in rule(name, memory)])

    def _each(self, path: str, memory: Any, rule: Callable[[str, Any], list[str]]) -> list[str]:
        index = "i" * (path.count("[") + 1)
        head = f"for (int {index} = 0; {index} < this.{path}.length; {index}++)"
        return braced(head, rule(f"{path}[{index}]", element_of(memory)))

    def _clear(self, path: str, memory: Any) -> list[str]:
        if is_record(memory):
            return [f"this.{path}.clear();"]
        if is_buffer(memory) or memory is Link:
            return [f"this.{path} = {'null' if memory is Link else self._new(memory)};"]
        if is_list(memory):
            return [f"{self._filled[path]};"] if path in self._filled else self._each(path, memory, self._clear)
        return [f"this.{path} = {literal(self._defaults.get(path, kind_in(memory)()))};"]

    def _copy(self, path: str, memory: Any) -> list[str]:
        if is_record(memory):
            return [f"this.{path}.copyFrom(source.{path});"]
        if is_list(memory) and not is_buffer(memory):  # a buffer's items are shared, not copied
            return self._each(path, memory, self._copy)
        return [f"this.{path} = source.{path};"]

    def _read(self, path: str, memory: Any) -> list[str]:
        """The reverse of `Heap.data`."""
        if is_record(memory):
            return [f"this.{path}.read(in);"]
        if not is_list(memory):
            return [] if memory is Link else [f"this.{path} = {_READERS.get(memory, 'in.getFloat()')};"]
        made = [f"this.{path} = {self._new(memory, 'in.getInt()')};"] if is_buffer(memory) else []
        return made + self._each(path, memory, self._read)
