"""Waiting for other threads."""

from concurrent.futures import Future, wait
from typing import TypeVar

POLL_SECONDS = 0.2

T = TypeVar("T")


def result_of(future: Future[T]) -> T:
    """Wait for a result in short stretches, since on Windows Ctrl-C cannot end a wait that has no time limit."""
    while not future.done():
        wait([future], POLL_SECONDS)
    return future.result()
