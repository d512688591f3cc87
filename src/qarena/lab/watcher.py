"""Following long work, and stopping it."""

import contextlib
import signal
import threading
from collections.abc import Iterator


class Watcher:
    """Hears how work goes, and can stop it. This one shows nothing."""

    def __init__(self) -> None:
        self.stop = threading.Event()

    def begin(self, stage: str, total: int | None = None) -> None:
        """A new stage starts, with so many things to do."""

    def advance(self, count: int) -> None:
        """So many more are done. Any thread may call this."""

    @contextlib.contextmanager
    def catching_ctrl_c(self) -> Iterator[None]:
        """Turn Ctrl-C into `stop`, so that work ends at a point where it can be saved."""
        if threading.current_thread() is not threading.main_thread():
            yield
            return
        before = signal.signal(signal.SIGINT, lambda *_: self.stop.set())
        try:
            yield
        finally:
            signal.signal(signal.SIGINT, before)
