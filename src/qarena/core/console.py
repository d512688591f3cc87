"""What a robot prints. Compiled code writes nothing out unless Python listens to its console."""

import builtins
import contextlib
import ctypes
import io
import struct
from collections.abc import Callable, Iterator
from typing import Any

from qarena.core.ambient import ambient
from qarena.core.codings import TEXT_WORDS, text_of
from qarena.core.records import Record

BOOL, INT, FLOAT, MESSAGE, TEXT = range(5)
"""What the words that compiled code hands over stand for. A message is the address of its length and letters."""

_Listener = ctypes.CFUNCTYPE(None, ctypes.c_int64, ctypes.POINTER(ctypes.c_int64), ctypes.c_void_p)
_writers: dict[int, Callable[[str], None]] = {}


class Console(Record):
    listener: int  # the address of a function, or 0


def _message(address: int) -> str:
    return ctypes.string_at(address + 8, ctypes.c_int64.from_address(address).value).decode("utf-32-le")


def _value(kind: int, words: Any) -> Any:
    if kind == FLOAT:
        return struct.unpack("d", struct.pack("q", words[0]))[0]
    if kind == TEXT:
        return text_of(words[:TEXT_WORDS])
    return _message(words[0]) if kind == MESSAGE else bool(words[0]) if kind == BOOL else words[0]


@contextlib.contextmanager
def listening(console: Console, hear: Callable[[str], None]) -> Iterator[None]:
    """While this is open, `hear` is given each line that is printed to `console`, at once and without its end."""
    unfinished = ""

    def write(text: str) -> None:
        nonlocal unfinished
        *lines, unfinished = (unfinished + text).split("\n")
        for line in lines:
            hear(line)

    listener = _Listener(lambda kind, words, spec: write(format(_value(kind, words), _message(spec))))
    address = console.listener = ctypes.cast(listener, ctypes.c_void_p).value or 0
    _writers[address] = write
    try:
        yield
    finally:
        console.listener = 0
        del _writers[address]
        if unfinished:
            hear(unfinished)


def heard_print(*values: Any, **options: Any) -> None:
    """`print` for a task that runs as ordinary Python. With no listener it goes to the terminal."""
    if write := _writers.get(ambient(Console).listener):
        builtins.print(*values, **{**options, "file": (text := io.StringIO())})
        write(text.getvalue())
    else:
        builtins.print(*values, **options)
