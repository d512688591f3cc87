"""Sharing work out among threads, and waiting for them."""

import threading
from collections.abc import Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import TypeVar

from qarena.core.machine import cores
from qarena.errors import Interrupted, QarenaError

POLL_SECONDS = 0.2

T = TypeVar("T")


def result_of(future: Future[T]) -> T:
    """Wait for a result in short stretches, since on Windows Ctrl-C cannot end a wait that has no time limit."""
    while not future.done():
        wait([future], POLL_SECONDS)
    return future.result()


def on_threads(work: Callable[[T], object], items: Iterable[T], threads: int | None, stop: threading.Event) -> None:
    """Do the work for each item, on all cores unless told, until `stop` is set. The first error sets it."""

    def work_unless_stopped(item: T) -> None:
        try:
            if not stop.is_set():
                work(item)
        except (Interrupted, QarenaError):
            if not stop.is_set():  # Ctrl-C also reaches a real engine, which then seems to have crashed
                stop.set()
                raise
        except BaseException:
            stop.set()  # so that the other threads save their work and end
            raise

    if threads == 1:  # it stays on this thread, where a debugger expects it
        for item in items:
            work_unless_stopped(item)
        return
    with ThreadPoolExecutor(threads or cores()) as pool:
        for future in [pool.submit(work_unless_stopped, item) for item in items]:
            result_of(future)
