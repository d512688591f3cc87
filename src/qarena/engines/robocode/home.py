"""The temporary folder in which an engine finds its settings and its robots."""

import hashlib
import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path

import javaproperties

from qarena.engines.robocode.built import engine_cache
from qarena.engines.robocode.install import find_robocode
from qarena.files.disk import write_atomically

_TURN_LIMIT = "robocode.cpu.constant"


class Home:
    """A home that holds the robots of one battle at a time.

    `turn_limit` is in seconds. Without it the engine's own estimate holds, which takes it 5 s and is therefore kept
    for later engines.
    """

    def __init__(self, turn_limit: float | None) -> None:
        # Windows lets go of a killed program's files a moment late.
        self._temporary = tempfile.TemporaryDirectory(prefix="qarena-", ignore_cleanup_errors=True)
        self.folder = Path(self._temporary.name)
        self._robots, self._settings = self.folder / "robots", self.folder / "config" / "robocode.properties"
        self._estimate = engine_cache() / "turn-limit.properties" if turn_limit is None else None
        self._robots.mkdir()
        self._settings.parent.mkdir()
        if turn_limit is not None:
            self._settings.write_text(f"{_TURN_LIMIT}={round(turn_limit * 1e9)}\n")
        elif self._estimate and self._estimate.exists():
            shutil.copyfile(self._estimate, self._settings)

    def install(self, jars: Sequence[bytes], with_samples: bool) -> None:
        """Hold these robots and no others. The engine remembers a jar by its name, so that follows from its bytes."""
        wanted = {self._robots / f"{hashlib.sha256(jar).hexdigest()[:16]}.jar": jar for jar in jars}
        for path in set(self._robots.glob("*.jar")) - wanted.keys():
            path.unlink()
        for path, jar in wanted.items():
            if not path.exists():
                path.write_bytes(jar)
        if (data := self._robots / ".data").exists():
            shutil.rmtree(data)
        for package in ("sample", "sampleteam"):
            samples, original = self._robots / package, find_robocode().samples.with_name(package)
            for folder in list(samples.glob("*.data")) if with_samples else [samples]:
                if folder.exists():
                    shutil.rmtree(folder)
            if with_samples and original.is_dir() and not samples.exists():
                shutil.copytree(original, samples)

    def turn_limit(self) -> float:
        """Return the seconds that a robot had for each turn of the battle that was just played."""
        with self._settings.open("rb") as settings:
            nanoseconds = int(javaproperties.load(settings)[_TURN_LIMIT])
        if self._estimate and not self._estimate.exists():
            with write_atomically(self._estimate) as file:
                file.write(f"{_TURN_LIMIT}={nanoseconds}\n".encode())
        return nanoseconds / 1e9

    def remove(self) -> None:
        """Delete the folder."""
        self._temporary.cleanup()
