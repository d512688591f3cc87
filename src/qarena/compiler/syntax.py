"""Parsing Python from any thread."""

import ast
import threading

_lock = threading.RLock()


def parse(text: str, filename: str = "<unknown>") -> ast.Module:
    """`ast.parse`, which in early releases of Python 3.11 and 3.12 fails at random if two threads are in it."""
    with _lock:
        return ast.parse(text, filename)
