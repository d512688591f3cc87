"""Records as small Python classes. Their own methods start with an underscore, as no field can."""

import ctypes
from collections.abc import Mapping
from typing import Any

from qarena.compiler.checker.kinds import element_of, is_buffer, is_list, is_record, kind_in, length_of
from qarena.core.links import Link
from qarena.core.records import fields, starts

_LETTERS = {ctypes.c_bool: "?", ctypes.c_int64: "q", ctypes.c_double: "d", ctypes.c_float: "f"}
INDENT = "    "


def indented(head: str, lines: list[str]) -> list[str]:
    return [head, *(line and INDENT + line for line in lines or ["pass"])]


class RecordClasses:
    def __init__(self, names: Mapping[type, str]) -> None:
        self._names = names

    def lines(self, record: Any, used: Mapping[str, Any]) -> list[str]:
        """The class for `record`, with the fields in `used`."""
        first = {name: starts(record).get(name, 0) for name in fields(record)}
        made = [f"self.{name} = {self._new(memory, first[name])}" for name, memory in used.items()]
        cleared = [line for name, memory in used.items() for line in self._clear(name, memory, first[name])]
        filled = [f"fill(self.{name}, {literal(first[name])})" for name in used if isinstance(first[name], tuple)]
        copied = [line for name, memory in used.items() for line in self._copy(name, memory)]
        layout = "".join(f"({name!r}, {self._layout(memory)}), " for name, memory in used.items())
        body = [
            f"__slots__ = {tuple(used)!r}",
            *indented("def __init__(self):", made + filled),
            *indented("def _clear(self):", cleared + filled),
            *indented("def _copy(self, source):", copied),
            *indented("def _layout(self):", [f"return ({layout})"]),
        ]
        return indented(f"class {self._names[record]}:", body)

    def _layout(self, memory: Any) -> str:
        if is_list(memory):
            return f"({self._layout(element_of(memory))}, {length_of(memory)})"
        return self._names[memory] if is_record(memory) else repr(_LETTERS.get(memory))

    def _new(self, memory: Any, start: Any = 0) -> str:
        if memory is Link:
            return "None"
        if is_record(memory):
            return f"{self._names[memory]}()"
        if not is_list(memory):
            return literal(kind_in(memory)(start))
        item, length = element_of(memory), length_of(memory) or 0
        if item in _LETTERS and item is not ctypes.c_bool:
            return f"array.array({_LETTERS[item]!r}, [0]) * {length}"
        return f"[{self._new(item)} for _ in range({length})]"

    def _clear(self, path: str, memory: Any, start: Any = 0) -> list[str]:
        if is_record(memory):
            return [f"self.{path}._clear()"]
        if not is_list(memory) or is_buffer(memory):
            return [f"self.{path} = {self._new(memory, start)}"]
        if element_of(memory) in _LETTERS:
            return [f"self.{path}[:] = {self._new(memory)}"]
        head, item = _each(path, memory)
        return indented(head, self._clear(item, element_of(memory)))

    def _copy(self, path: str, memory: Any) -> list[str]:
        if is_record(memory):
            return [f"self.{path}._copy(source.{path})"]
        if not is_list(memory) or is_buffer(memory):  # a buffer's items are shared, not copied
            return [f"self.{path} = source.{path}"]
        if element_of(memory) in _LETTERS:
            return [f"self.{path}[:] = source.{path}"]
        head, item = _each(path, memory)
        return indented(head, self._copy(item, element_of(memory)))


def _each(path: str, memory: Any) -> tuple[str, str]:
    """The head of a loop over the list at `path`, and the path of an item in it."""
    index = "i" * (path.count("[") + 1)
    return f"for {index} in range({length_of(memory)}):", f"{path}[{index}]"


def literal(value: Any) -> str:
    if isinstance(value, tuple):
        return f"({', '.join(map(literal, value))},)"
    return {"inf": "math.inf", "-inf": "-math.inf", "nan": "math.nan"}.get(repr(value), repr(value))
