"""The lines of a recording of a real engine: JSON Lines, plain or gzipped."""

import gzip
import json
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import pydantic

from qarena.errors import InputError

MAX_BYTES = 64 * 2**20
"""Of a trace's text, once it is unpacked."""
GZIP_MAGIC = b"\x1f\x8b"

Model = TypeVar("Model", bound=pydantic.BaseModel)


class Line(NamedTuple):
    path: Path
    number: int
    content: Any

    def error(self, cause: str) -> InputError:
        return InputError(f"{self.path}, line {self.number}: {cause}")

    def has(self, key: str) -> bool:
        return isinstance(self.content, dict) and key in self.content

    def as_a(self, kind: type[Model]) -> Model:
        try:
            return kind.model_validate(self.content)
        except pydantic.ValidationError as error:
            first = error.errors()[0]
            cause = ": ".join(filter(None, [".".join(map(str, first["loc"])), first["msg"]]))
            raise self.error(f"this is not a trace's {kind.__name__.lower()} ({cause}).") from None


def trace_lines(path: Path, max_bytes: int | None = None) -> Iterator[Line]:
    """The lines that are not blank. There is at least one. They may hold MAX_BYTES, unless `max_bytes` is given."""
    number = 0
    for number, text in _texts(path, max_bytes or MAX_BYTES):
        try:
            content = json.loads(text)
        except (ValueError, RecursionError):
            raise Line(path, number, None).error("this is not JSON. The file is cut off, or is no trace.") from None
        yield Line(path, number, content)
    if not number:
        raise Line(path, 1, None).error("the file is empty.")


def _texts(path: Path, max_bytes: int) -> Iterator[tuple[int, bytes]]:
    number, room = 1, max_bytes
    try:
        with path.open("rb") as stored:
            file = gzip.GzipFile(fileobj=stored) if stored.peek().startswith(GZIP_MAGIC) else stored
            while text := file.readline(min(room, MAX_BYTES) + 1):
                # A charge for each line bounds the time that a file of nothing but line ends can take.
                room -= max(len(text), 100)
                if room < 0:
                    raise InputError(f"{path}, line {number}: a trace may hold {max_bytes >> 20} MB at most.")
                if text.strip():
                    yield number, text
                number += 1
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise InputError(f"{path}, line {number}: the file is cut off or damaged ({error}).") from None
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}.") from None
