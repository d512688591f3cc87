"""Run our Java harness, and with it the real engine, in a process that never outlives this one."""

import atexit
import functools
import hashlib
import os
import queue
import shutil
import subprocess
import sys
import tempfile
import threading
import time
import uuid
from collections.abc import Generator, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

import javaproperties
import psutil

from qarena.core.machine import cache_folder
from qarena.engines.engine import EngineError
from qarena.engines.java import java_environment
from qarena.engines.robocode.install import class_path, compile_java, engine_jdk, find_robocode
from qarena.files import expiring
from qarena.files.disk import write_atomically

# A running battle reports every second, and the engine's own waits last at most 10 s for each robot.
SILENCE_LIMIT = 120.0

_JAVA_SOURCES = Path(__file__).parent / "java"
_SETTINGS = Path("config", "robocode.properties")
_TURN_LIMIT = "robocode.cpu.constant"
_LOG_LINES_SHOWN = 12
_CTRL_C_SECONDS = 0.1


def engine_cache() -> Path:
    """Return the folder for compiled Java and for notes. If the cache is read-only, it lasts for this process."""
    return _writable(cache_folder().absolute() / "engine")


@functools.cache
def _writable(folder: Path) -> Path:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        (trial := folder / uuid.uuid4().hex).touch()  # on Windows only trying tells
        trial.unlink()
        return folder
    except OSError:
        stand_in = Path(tempfile.mkdtemp(prefix="qarena-"))
        atexit.register(shutil.rmtree, stand_in, ignore_errors=True)
        return stand_in


def built_jar(name: str) -> Path:
    """Return the jar of the sources in java/`name`, which is compiled on first use."""
    sources = _JAVA_SOURCES / name
    digest = hashlib.sha256(class_path().encode(errors="replace"))
    for source in sorted(sources.iterdir()):
        digest.update(source.read_bytes())
    jar = engine_cache() / expiring.entry_name(name, digest.hexdigest(), ".jar")
    expiring.mark_used(jar)
    if not jar.exists():
        expiring.remove_unused(jar.parent)
        with tempfile.TemporaryDirectory(dir=jar.parent) as scratch:
            classes = Path(scratch, "classes")
            compile_java(sources, classes)
            for properties in sources.glob("*.properties"):
                shutil.copy(properties, classes / "qarena")
            Path(shutil.make_archive(str(classes), "zip", classes)).replace(jar)
    return jar


@contextmanager
def fresh_home(jars: Sequence[Path], turn_limit: int | None = None) -> Iterator[Path]:
    """Make a temporary home for the engine that holds the sample robots and `jars`, and nothing else.

    `turn_limit` is in nanoseconds. Without it the engine's own estimate holds, which takes it 5 s and is
    therefore kept for later battles.
    """
    estimate = engine_cache() / "turn-limit.properties"
    # Windows lets go of a killed program's files a moment late.
    with tempfile.TemporaryDirectory(prefix="qarena-", ignore_cleanup_errors=True) as folder:
        home = Path(folder)
        settings = home / _SETTINGS
        settings.parent.mkdir()
        shutil.copytree(find_robocode().samples, home / "robots" / "sample")
        for number, jar in enumerate(jars):
            shutil.copyfile(jar, jar_in(home, number))
        if turn_limit is not None:
            settings.write_text(f"{_TURN_LIMIT}={turn_limit}\n")
        elif estimate.exists():
            shutil.copyfile(estimate, settings)
        yield home
        if turn_limit is None and not estimate.exists():
            with write_atomically(estimate) as file:
                file.write(f"{_TURN_LIMIT}={turn_limit_in(home)}\n".encode())


def jar_in(home: Path, number: int) -> Path:
    """Return the copy that a fresh home has of the jar of this number."""
    return home / "robots" / f"robot{number}.jar"


def turn_limit_in(home: Path) -> int:
    """Return the nanoseconds that a robot had for each turn of the battle just played in `home`."""
    with (home / _SETTINGS).open("rb") as settings:
        return int(javaproperties.load(settings)[_TURN_LIMIT])


def run_harness(program: str, request: Mapping[str, str], home: Path) -> Generator[str]:
    """Yield the lines of JSON that the harness's class `program` prints. Closing the generator ends the engine."""
    (home / "request.properties").write_text(javaproperties.dumps(request), encoding="ascii")
    log = home / "engine.log"
    with log.open("wb") as errors, _start(_command(program), home, errors) as process:
        lines: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        reader = threading.Thread(target=_forward, args=(process.stdout, lines), daemon=True)
        try:
            reader.start()
            while (line := _next_line(lines)).endswith(b"\n"):
                if line.startswith(b"{"):  # the rest are signs of life, or Java's own warnings
                    yield line.decode()
            status = process.wait(SILENCE_LIMIT)
        except (queue.Empty, subprocess.TimeoutExpired):
            raise EngineError(
                f"Robocode played no turn for {SILENCE_LIMIT:g} s and was stopped.{_last_words(log)}"
            ) from None
        finally:
            _stop(process)
            reader.join()
    if status:
        raise EngineError(f"Robocode crashed (exit status {status}).{_last_words(log)}")


def _command(program: str) -> list[str]:
    jdk = engine_jdk()
    return [
        str(jdk.java),
        "-Xmx1g",
        "-XX:+UseSerialGC",
        "-XX:+ExitOnOutOfMemoryError",
        "-XX:+DisplayVMOutputToStderr",
        "-Djava.awt.headless=true",
        *(["-Djava.security.manager=allow"] if jdk.version >= 12 and jdk.has_security_manager else []),
        "--add-opens=java.base/sun.net.www.protocol.jar=ALL-UNNAMED",
        "--add-opens=java.base/java.lang.reflect=ALL-UNNAMED",
        "--add-opens=java.desktop/sun.awt=ALL-UNNAMED",
        # A jar and not a folder of classes, for which the engine punishes some robots' service look-ups.
        *("-cp", class_path(built_jar("harness"))),
        f"qarena.harness.{program}",
    ]


def _start(command: list[str], home: Path, errors: IO[bytes]) -> subprocess.Popen[bytes]:
    """Start Java on a pipe that it watches: however this process ends, the pipe closes and Java halts."""

    def start() -> subprocess.Popen[bytes]:
        # The engine stalls for 300 turn limits whenever a robot's new thread overtakes it. Batch scheduling,
        # where the system has it, makes that rare. Java inherits it from this short-lived thread.
        if sys.platform == "linux":
            with suppress(OSError):
                os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))
        pipe = subprocess.PIPE
        return subprocess.Popen(command, cwd=home, env=java_environment(), stdin=pipe, stdout=pipe, stderr=errors)

    with ThreadPoolExecutor(1) as starter:
        return starter.submit(start).result()


def _next_line(lines: queue.SimpleQueue[bytes]) -> bytes:
    """Wait in short stretches, since on Windows Ctrl-C does not end a wait."""
    deadline = time.monotonic() + SILENCE_LIMIT
    while time.monotonic() < deadline:
        with suppress(queue.Empty):
            return lines.get(timeout=_CTRL_C_SECONDS)
    return lines.get_nowait()


def _stop(process: subprocess.Popen[bytes]) -> None:
    """End Java. The `java` that was started may be only a launcher, whose child is the real one."""
    with suppress(psutil.Error, OSError):
        children = psutil.Process(process.pid).children(recursive=True) if process.poll() is None else []
        for child in children:
            with suppress(psutil.Error, OSError):
                child.kill()
    if process.stdin:
        process.stdin.close()  # at this Java halts by itself, even if its launcher has gone
    process.kill()


def _forward(output: IO[bytes], lines: queue.SimpleQueue[bytes]) -> None:
    for line in output:
        lines.put(line)
    lines.put(b"")


def _last_words(log: Path) -> str:
    lines = log.read_text(errors="replace").splitlines()
    telling = [line for line in lines if line.strip() and not line.startswith(("WARNING: ", "\tat "))]
    return "".join(f"\n  {line}" for line in telling[-_LOG_LINES_SHOWN:])
