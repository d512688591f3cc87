"""Records that users' code uses without being given them: the stream that `random` draws from, and the console."""

import threading
from typing import TypeVar

from qarena.core.records import Record

R = TypeVar("R", bound=Record)
_thread = threading.local()


def provide(record: Record) -> None:
    """Let all that this function goes on to call find `record` by its type. It must be one of the first statements."""
    vars(_thread)[type(record).__name__] = record


def ambient(kind: type[R]) -> R:
    """The record of this type that was provided."""
    return vars(_thread).setdefault(kind.__name__, kind())  # type: ignore[no-any-return]
