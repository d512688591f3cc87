"""The lines of a recording of a real engine, plain or gzipped."""

import gzip
import zlib
from collections.abc import Iterator
from pathlib import Path

from qarena.errors import InputError

MAX_BYTES = 64 * 2**20
"""Of a trace's text, once it is unpacked."""
GZIP_MAGIC = b"\x1f\x8b"


def trace_lines(path: Path) -> Iterator[tuple[int, bytes]]:
    """The lines that are not blank, with their numbers."""
    number, room = 1, MAX_BYTES
    try:
        with path.open("rb") as stored:
            file = gzip.GzipFile(fileobj=stored) if stored.peek().startswith(GZIP_MAGIC) else stored
            while text := file.readline(room + 1):
                # A charge for each line bounds the time that a file of nothing but line ends can take.
                room -= max(len(text), 100)
                if room < 0:
                    raise InputError(f"{path}, line {number}: a trace may hold {MAX_BYTES >> 20} MB at most.")
                if text.strip():
                    yield number, text
                number += 1
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise InputError(f"{path}, line {number}: the file is cut off or damaged ({error}).") from None
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}.") from None
