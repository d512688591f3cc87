"""Keeping the processes of real games warm, since starting one takes longer than a short battle."""

import os
import threading
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, Protocol, TypeVar


class Reusable(Protocol):
    """A running engine."""

    def is_ready(self) -> bool:
        """Return whether it is alive and idle, with nothing left of its last battle that could change the next."""

    def close(self) -> None:
        """End it, and remove its files."""


E = TypeVar("E", bound=Reusable)

_lock = threading.Lock()
_idle: dict[Hashable, list[Any]] = {}
_keepers: list[object] = []


@contextmanager
def keeping_engines_warm() -> Iterator[None]:
    """Let all threads reuse engines. Idle ones end when the last of these blocks does."""
    with _lock:
        _keepers.append(keeper := object())
    try:
        yield
    finally:
        with _lock:
            _keepers.remove(keeper)
            unwanted = [] if _keepers else [engine for kind in list(_idle) for engine in _idle.pop(kind)]
        for engine in unwanted:
            engine.close()


@contextmanager
def borrowed(kind: Hashable, start: Callable[[], E]) -> Iterator[E]:
    """Lend an idle engine of this kind, or else a new one. One that comes back unready is ended."""
    engine: E = _take(kind) or start()
    try:
        yield engine
    finally:
        with _lock:
            if is_kept := bool(_keepers) and engine.is_ready():
                _idle.setdefault(kind, []).append(engine)
        if not is_kept:
            engine.close()


def keep_to_one_core(number: int, count: int) -> None:
    """Keep the calling thread on a core of its own, if `count` such threads fill all cores and the system allows it.

    A thread and its engine take turns, and waking another core for each turn takes longer than the turn.
    """
    if hasattr(os, "sched_setaffinity") and len(cores := sorted(os.sched_getaffinity(0))) == count:
        os.sched_setaffinity(0, {cores[number]})


def follow_this_thread(process: int) -> None:
    """Let all threads of an engine's process run on just the cores that the calling thread may use."""
    if hasattr(os, "sched_setaffinity"):
        import psutil

        with suppress(psutil.Error):
            for thread in psutil.Process(process).threads():
                with suppress(OSError):  # it has ended meanwhile
                    os.sched_setaffinity(thread.id, os.sched_getaffinity(0))


def _take(kind: Hashable) -> Any:
    while True:
        with _lock:
            if not _idle.get(kind):
                return None
            engine = _idle[kind].pop()
        if engine.is_ready():
            return engine
        engine.close()  # it died while it waited
