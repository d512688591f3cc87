"""Following long work, and stopping it."""

import contextlib
import signal
import threading
import time
from collections.abc import Iterator

from qarena.lab.ctrl_c import ending_at_second_ctrl_c

ECHO_SECONDS = 0.1
"""A signal this soon after the first is the same Ctrl-C, which launchers such as `timeout` pass on twice."""


class Watcher:
    """A watcher follows long work, and can stop it. This one shows nothing: subclass it to show progress."""

    def __init__(self) -> None:
        self.stop = threading.Event()

    def begin(self, stage: str, total: int | None = None) -> None:
        """qarena calls this when a stage of the work starts, with the number of things to do."""

    def advance(self, count: int) -> None:
        """qarena calls this, from any thread, when so many more things are done."""

    def silenced(self) -> "Watcher":
        """Return a watcher for a part of the work, which shows nothing and stops when this one does."""
        quiet = Watcher()
        quiet.stop = self.stop
        return quiet

    @contextlib.contextmanager
    def catching_ctrl_c(self) -> Iterator[None]:
        """Turn Ctrl-C into `stop`, so that work ends at a point where it can be saved. A second one ends it now."""
        if threading.current_thread() is not threading.main_thread():
            yield
            return
        presses: list[float] = []

        def on_ctrl_c(*_: object) -> None:
            presses.append(time.monotonic())
            self.stop.set()
            if presses[-1] - presses[0] > ECHO_SECONDS:
                raise KeyboardInterrupt

        before = signal.signal(signal.SIGINT, on_ctrl_c)
        try:
            with ending_at_second_ctrl_c():
                yield
        finally:
            signal.signal(signal.SIGINT, before)
