"""How a record holds what is not a number: a text, an enum's member, a tuple, or a value that may be None.

Such a field is a small record of its own. Its coding splits a value into that record's fields, and joins them again.
"""

import dataclasses
import struct
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

TEXT_WORDS = 4
TEXT_BYTES = 8 * TEXT_WORDS
_WORDS = struct.Struct(f"<{TEXT_WORDS}q")


def words_of(text: str) -> tuple[int, ...]:
    """The ints that hold `text`, as UTF-8 with zeros after it."""
    if not isinstance(text, str):
        raise TypeError(f"{text!r} is not a text")
    if len(data := text.encode()) > TEXT_BYTES or b"\0" in data:
        raise ValueError(f"{text!r} does not fit in a field, which holds a text of up to {TEXT_BYTES} bytes")
    return _WORDS.unpack(data.ljust(TEXT_BYTES, b"\0"))


def text_of(words: Sequence[int]) -> str:
    return _WORDS.pack(*words).rstrip(b"\0").decode(errors="replace")


@dataclass(frozen=True)
class TextCoding:
    def split(self, value: Any) -> tuple[Any, ...]:
        return words_of(str(value) if hasattr(value, "name") else value)  # an action stands for its name

    def join(self, parts: Sequence[Any]) -> Any:
        return text_of(parts)


@dataclass(frozen=True)
class EnumCoding:
    members: tuple[Any, ...]

    def split(self, value: Any) -> tuple[Any, ...]:
        if value not in self.members:
            raise ValueError(f"{value!r} is not one of {', '.join(map(str, self.members))}")
        return (self.members.index(value),)

    def join(self, parts: Sequence[Any]) -> Any:
        return self.members[parts[0]]


@dataclass(frozen=True)
class TupleCoding:
    maker: Any  # `tuple`, or the class of a named tuple or a dataclass

    def split(self, value: Any) -> tuple[Any, ...]:
        if dataclasses.is_dataclass(value):
            return tuple(getattr(value, field.name) for field in dataclasses.fields(value))
        return tuple(value)

    def join(self, parts: Sequence[Any]) -> Any:
        return tuple(parts) if self.maker is tuple else self.maker(*parts)


@dataclass(frozen=True)
class OptionalCoding:
    def split(self, value: Any) -> tuple[Any, ...]:
        return (False,) if value is None else (True, value)

    def join(self, parts: Sequence[Any]) -> Any:
        return parts[1] if parts[0] else None


def decoded(stored: Any) -> Any:
    """The value that a field or an item stands for."""
    coding = getattr(stored, "_coding", None)
    return coding.join([getattr(stored, name) for name in stored._types]) if coding else stored


def encode(stored: Any, value: Any) -> None:
    for name, part in zip(stored._types, stored._coding.split(value), strict=False):
        setattr(stored, name, part)
