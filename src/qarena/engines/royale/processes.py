"""Running the server and the bots, so that neither they nor their children outlive this process."""

import os
import subprocess
import threading
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

import psutil

from qarena.engines.engine import EngineError

LINES_KEPT = 200
LINES_SHOWN = 12
LONGEST_LINE = 500


class Program:
    """A running program, with the last lines that it has printed."""

    def __init__(self, name: str, process: subprocess.Popen[bytes], output: IO[bytes]) -> None:
        self.name, self.process = name, process
        self.lines: deque[str] = deque(maxlen=LINES_KEPT)
        self._reader = threading.Thread(target=self._read, args=(output,), daemon=True)
        self._reader.start()

    def _read(self, output: IO[bytes]) -> None:
        with output:
            while line := output.readline(LONGEST_LINE):
                text = line.decode(errors="replace").rstrip()
                if not self.lines or text != self.lines[-1]:  # the library repeats one warning for a hung bot
                    self.lines.append(text)

    def last_words(self) -> str:
        """Return the end of its output, to follow a sentence."""
        lines = [line for line in self.lines.copy() if line.strip()][-LINES_SHOWN:]
        return "".join([f"\n{self.name} printed:", *(f"\n  {line}" for line in lines)]) if lines else ""

    def check_running(self) -> None:
        """Raise an EngineError if it has ended."""
        if (status := self.process.poll()) is not None:
            self._reader.join(1.0)
            raise EngineError(f"{self.name} stopped, with exit status {status}.{self.last_words()}")

    def work_done(self) -> float:
        """Return the seconds of processor time that it and its children have used."""
        with suppress(psutil.Error):
            own = psutil.Process(self.process.pid)
            return float(sum(sum(each.cpu_times()[:2]) for each in (own, *own.children(recursive=True))))
        return 0.0


@contextmanager
def running(
    name: str, command: Sequence[str], folder: Path, environment: Mapping[str, str], stdin: int = subprocess.DEVNULL
) -> Iterator[Program]:
    """Run a program in a process group of its own.

    A keeper in that group waits on a pipe, and then kills the group. The pipe closes however this process ends.
    """
    with subprocess.Popen(["sh", "-c", "read _; kill -KILL 0"], stdin=subprocess.PIPE, process_group=0) as keeper:
        reading, writing = os.pipe()
        try:
            process = subprocess.Popen(
                command,
                cwd=folder,
                env=environment,
                stdin=stdin,
                stdout=writing,
                stderr=writing,
                process_group=keeper.pid,
            )
        except OSError as error:
            os.close(reading)
            raise EngineError(f"{name} cannot be started: {command[0]}: {error.strerror}.") from None
        finally:
            os.close(writing)
        try:
            yield Program(name, process, os.fdopen(reading, "rb"))
        finally:
            process.kill()
            process.wait()
