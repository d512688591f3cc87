"""Ending the process at a second Ctrl-C, whatever it is doing.

Python runs a signal's handler only between its own instructions, so never while compiled code spins. But the system
can also tell a socket of each signal, and a thread can watch that.
"""

import contextlib
import os
import signal
import socket
import sys
import threading
import time
from collections.abc import Iterator

GRACE_SECONDS = 2.0
"""After a second Ctrl-C, work has this long to end by itself."""
INTERRUPTED = 130

_watching = threading.Lock()


@contextlib.contextmanager
def ending_at_second_ctrl_c() -> Iterator[None]:
    """End the process if the work in this block outlasts a second Ctrl-C. Files are always whole, so runs stay sound.

    A notebook's kernel is never ended: it holds the user's other work, and has its own button for that.
    """
    if threading.current_thread() is not threading.main_thread() or _watching.locked():
        yield
        return
    signals, sender = socket.socketpair()
    sender.setblocking(False)
    done = threading.Event()
    with _watching, sender:
        threading.Thread(target=_watch, args=(signals, done, set(threading.enumerate())), daemon=True).start()
        before = signal.set_wakeup_fd(sender.fileno(), warn_on_full_buffer=False)
        try:
            yield
        finally:
            signal.set_wakeup_fd(before)
            done.set()


def _watch(signals: socket.socket, done: threading.Event, older_threads: set[threading.Thread]) -> None:
    with signals:
        presses = 0
        while presses < 2:
            numbers = signals.recv(64)
            if not numbers:
                return
            presses += numbers.count(signal.SIGINT)
        workers = [thread for thread in threading.enumerate() if thread not in older_threads and not thread.daemon]
        time.sleep(GRACE_SECONDS)
        if not done.is_set() or any(worker.is_alive() for worker in workers):
            _give_up()


def _give_up() -> None:
    if "ipykernel" in sys.modules:
        print("Compiled code cannot be interrupted. If it does not end, restart the kernel.", file=sys.stderr)
        return
    try:
        from rich.console import Console

        Console(stderr=True).show_cursor()  # a progress bar hides it
        print("\nStopped at once. A run is as it was when it was last saved.", file=sys.stderr, flush=True)
    finally:
        os._exit(INTERRUPTED)
