"""Run our Java harness, and with it the real engine, in a process that never outlives this one.

The two talk through the process's own pipes, which nobody else can open. `Channel.java` is the other end.
"""

import os
import struct
import subprocess
import sys
import threading
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

import javaproperties
import psutil

from qarena.engines.engine import EngineError
from qarena.engines.java import java_environment
from qarena.engines.robocode.built import built_jar
from qarena.engines.robocode.home import Home
from qarena.engines.robocode.install import class_path, engine_jdk, find_robocode
from qarena.lab.engine_pool import borrowed, follow_this_thread

# A running battle reports every second, and the engine's own waits last at most 10 s for each robot.
SILENCE_LIMIT = 120.0

# The kinds of message. Each comes after a head with its kind and its length.
PROBE, HEARTBEAT, REPORT, DONE, REQUEST, SENSES, ORDERS, GIVE_UP = range(8)
HEAD = struct.Struct("<ii")

_LOG_LINES_SHOWN = 12
_WATCH_SECONDS = 0.25


class Harness:
    """A running engine, which takes one request after another."""

    def __init__(self, turn_limit: float | None) -> None:
        command = _command()
        self.home = Home(turn_limit)
        self.is_new, self.is_spoilt = True, False
        """Set `is_spoilt` if a robot has misbehaved. The engine may then bar it, or fail to stop its threads."""
        self._log = self.home.folder / "engine.log"
        with self._log.open("wb") as errors:
            self._process = _start(command, self.home.folder, errors)
        self._input: Any = self._process.stdin
        self._output: Any = self._process.stdout
        self._is_busy = self._is_awaited = self._has_hung = False
        self._silence, self._closed = 0.0, threading.Event()
        threading.Thread(target=self._watch, daemon=True).start()

    def is_ready(self) -> bool:
        """Return whether it can take a request."""
        return not (self._is_busy or self.is_spoilt) and self._process.poll() is None

    def close(self) -> None:
        """End the engine, and remove its home."""
        self._closed.set()
        _stop(self._process)
        for pipe in (self._input, self._output):
            with suppress(OSError):
                pipe.close()
        self._process.wait()
        self.home.remove()

    def ask(self, program: str, request: Mapping[str, str]) -> None:
        """Start one of the harness's programs. Its last message is DONE."""
        self._is_busy, self.is_new = True, False
        follow_this_thread(self._process.pid)
        self.send(REQUEST, javaproperties.dumps({"program": program, **request}).encode("ascii"))

    def reports(self) -> Iterator[str]:
        """Yield the program's lines of JSON, until it is done."""
        while (message := self.receive())[0] != DONE:
            if message[0] == REPORT:
                yield message[1].decode()

    def send(self, kind: int, content: bytes = b"") -> None:
        """Send one message."""
        try:
            self._input.write(HEAD.pack(kind, len(content)) + content)
            self._input.flush()
        except OSError:
            raise self._failure() from None

    def receive(self) -> tuple[int, bytes]:
        """Wait for a message, and return its kind and content. Probes come so often that Ctrl-C is never held up."""
        self._is_awaited = True
        while len(head := self._output.read(HEAD.size)) == HEAD.size:
            kind, length = HEAD.unpack(head)
            if len(content := self._output.read(length)) < length:
                break
            if kind != PROBE:
                self._silence = 0.0
            if kind not in (PROBE, HEARTBEAT):
                self._is_awaited, self._is_busy = False, kind != DONE
                return kind, content
        raise self._failure()

    def _watch(self) -> None:
        """End an engine that has hung. Time is counted in steps, so that a laptop's sleep is not taken for a hang."""
        while not self._closed.wait(_WATCH_SECONDS):
            if self._is_awaited:
                self._silence += _WATCH_SECONDS
            if self._silence > SILENCE_LIMIT:
                self._has_hung = True
                _stop(self._process)

    def _failure(self) -> EngineError:
        self.is_spoilt = True
        if self._has_hung:
            return EngineError(
                f"Robocode played no turn for {SILENCE_LIMIT:g} s and was stopped.{_last_words(self._log)}"
            )
        return EngineError(f"Robocode crashed (exit status {self._process.wait()}).{_last_words(self._log)}")


@contextmanager
def harness_with(jars: Sequence[bytes], with_samples: bool, turn_limit: float | None) -> Iterator[Harness]:
    """Lend an engine whose home holds these robots, with no saved data. It is a warm one if any is being kept."""
    kind = (Harness, find_robocode(), engine_jdk(), turn_limit)
    while True:
        with borrowed(kind, lambda: Harness(turn_limit)) as harness:
            try:
                harness.home.install(jars, with_samples)
            except PermissionError:  # on Windows, an engine may still hold the files of its last battle
                harness.is_spoilt = True
                if harness.is_new:
                    raise
                continue
            yield harness
            return


def _command() -> list[str]:
    jdk = engine_jdk()
    return [
        str(jdk.java),
        *("-Xms64m", "-Xmx1g"),  # a small start, so that what old battles leave is collected early
        "-XX:+UseSerialGC",
        "-XX:+ExitOnOutOfMemoryError",
        "-XX:+DisableExplicitGC",  # the engine asks for five full collections after each battle
        *("-XX:+DisplayVMOutputToStderr", "-Xlog:disable", "-Xlog:all=warning:stderr"),
        "-Djava.awt.headless=true",
        *(["-Djava.security.manager=allow"] if jdk.version >= 12 and jdk.has_security_manager else []),
        "--add-opens=java.base/sun.net.www.protocol.jar=ALL-UNNAMED",
        "--add-opens=java.base/java.lang.reflect=ALL-UNNAMED",
        "--add-opens=java.desktop/sun.awt=ALL-UNNAMED",
        # A jar and not a folder of classes, for which the engine punishes some robots' service look-ups.
        *("-cp", class_path(built_jar("harness"))),
        "qarena.harness.Driver",
    ]


def _start(command: list[str], home: Path, errors: IO[bytes]) -> subprocess.Popen[bytes]:
    """Start Java on pipes that it watches: however this process ends, they close and Java halts."""

    def start() -> subprocess.Popen[bytes]:
        # The engine stalls for 300 turn limits whenever a robot's new thread overtakes it. Batch scheduling,
        # where the system has it, makes that rare. Java inherits it from this short-lived thread.
        if sys.platform == "linux":
            with suppress(OSError):
                os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))
        return subprocess.Popen(
            command,
            cwd=home,
            env=java_environment(),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=errors,
            # Ctrl-C is for Python alone, which would otherwise take it for a crash of the engine.
            process_group=0,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )

    with ThreadPoolExecutor(1) as starter:
        return starter.submit(start).result()


def _stop(process: subprocess.Popen[bytes]) -> None:
    """End Java. The `java` that was started may be only a launcher, whose child is the real one."""
    with suppress(psutil.Error, OSError):
        children = psutil.Process(process.pid).children(recursive=True) if process.poll() is None else []
        for child in children:
            with suppress(psutil.Error, OSError):
                child.kill()
    process.kill()


def _last_words(log: Path) -> str:
    lines = log.read_text(errors="replace").splitlines()
    telling = [line for line in lines if line.strip() and not line.startswith(("WARNING: ", "\tat "))]
    return "".join(f"\n  {line}" for line in telling[-_LOG_LINES_SHOWN:])
