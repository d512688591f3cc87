"""Parsing Python from any thread.

In Python 3.11.5 to 3.11.7 all threads share one count of how deep `ast.parse` is. While it builds its tree, the
garbage collector can run Python code and so let another thread in. If that one parses too, the first fails with a
SystemError. A lock of our own is not enough, since tracebacks, `inspect` and `numpy.load` parse as well, also in
other libraries' threads. So on those versions `ast.parse` itself is made to pause the collector.
"""

import ast
import contextlib
import functools
import gc
import sys
import threading
from collections.abc import Iterator
from typing import Any

_lock = threading.RLock()
_pauses, _was_collecting = 0, True
_interruptible_parse = ast.parse


@contextlib.contextmanager
def collector_paused() -> Iterator[None]:
    """No garbage is collected while any thread has this open."""
    global _pauses, _was_collecting
    with _lock:
        _was_collecting = gc.isenabled() if _pauses == 0 else _was_collecting
        _pauses += 1
        gc.disable()
    try:
        yield
    finally:
        with _lock:
            _pauses -= 1
            if _pauses == 0 and _was_collecting:
                gc.enable()


@functools.wraps(_interruptible_parse)
def _uninterrupted_parse(*arguments: Any, **named: Any) -> Any:
    with _lock, collector_paused():
        return _interruptible_parse(*arguments, **named)


if (3, 11, 5) <= sys.version_info < (3, 11, 8):
    ast.parse = _uninterrupted_parse


def parse(text: str, filename: str = "<unknown>") -> ast.Module:
    """The syntax tree of `text`. Any number of threads may ask at once."""
    return ast.parse(text, filename)
