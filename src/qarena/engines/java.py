"""Find a Java development kit on this machine, and fetch jars from Maven Central."""

import functools
import locale
import os
import re
import shutil
import subprocess
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from qarena.engines.engine import EngineError

OLDEST_JAVA = 11
FIRST_WITHOUT_SECURITY_MANAGER = 24

_OPTION_VARIABLES = ("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS")
_INSTALL_JDK = "Install JDK 17, such as Eclipse Temurin 17, or set JAVA_HOME to the folder of one."


@dataclass(frozen=True)
class Jdk:
    """A Java development kit. `version` is the feature release, such as 17."""

    java: Path
    javac: Path
    version: int

    @property
    def has_security_manager(self) -> bool:
        """Whether this Java can keep a program from the user's files and from the network."""
        return self.version < FIRST_WITHOUT_SECURITY_MANAGER


def find_jdk(newest: int | None = None) -> Jdk:
    """Return the JDK in JAVA_HOME if that is set, else the one on the PATH, else one in a usual place.

    One that is no newer than `newest` is preferred, but a newer one is returned if there is no other.
    """
    too_new, problems = [], []
    for folder, place in _places():
        try:
            jdk = _jdk_in(folder, place)
        except EngineError as problem:
            problems.append(problem)
            continue
        if newest is None or jdk.version <= newest:
            return jdk
        too_new.append(jdk)
    if not too_new:
        raise problems[0]
    return too_new[0]


def _places() -> Iterator[tuple[Path | None, str]]:
    """Yield each folder that may hold `java` and `javac`, and words for it. None stands for the PATH."""
    if home := os.environ.get("JAVA_HOME"):
        yield Path(home, "bin").absolute(), f"in JAVA_HOME ({home})"
        return
    yield None, "on the PATH"
    for parent, pattern in usual_jdk_folders():
        yield from ((home / "bin", f"in {home}") for home in sorted(parent.glob(pattern), reverse=True))


def usual_jdk_folders() -> list[tuple[Path, str]]:
    """Return where installers put JDKs, each place as a folder and a pattern inside it."""
    return [
        (Path(os.environ.get("PROGRAMFILES", "/Program Files")), "*/*jdk*"),
        (Path("/Library/Java/JavaVirtualMachines"), "*/Contents/Home"),
        (Path.home() / "Library/Java/JavaVirtualMachines", "*/Contents/Home"),
        (Path("/opt/homebrew/opt"), "openjdk*"),
        (Path("/usr/local/opt"), "openjdk*"),
        (Path("/usr/lib/jvm"), "*"),
        (Path.home() / ".jdks", "*"),
    ]


def _jdk_in(folder: Path | None, place: str) -> Jdk:
    java, javac = shutil.which("java", path=folder), shutil.which("javac", path=folder)
    if not (java and javac):
        missing = "javac" if java else "java"
        raise EngineError(f"Making or playing a jar needs a JDK, and there is no {missing} {place}. {_INSTALL_JDK}")
    version = _version_of(java)
    if version < OLDEST_JAVA:
        raise EngineError(f"{java} is Java {version}, and qarena needs {OLDEST_JAVA} or newer. {_INSTALL_JDK}")
    return Jdk(Path(java), Path(javac), version)


@functools.cache
def _version_of(java: str) -> int:
    done = subprocess.run([java, "-version"], capture_output=True, text=True, errors="replace", env=java_environment())
    if version := re.search(r'version "(?:1\.)?(\d+)', done.stderr):
        return int(version[1])
    raise EngineError(f"{java} does not run: {done.stderr.strip()}\n{_INSTALL_JDK}")


def java_environment() -> dict[str, str]:
    """Return the environment for a Java process, without the options that could switch its security off."""
    environment = {name: value for name, value in os.environ.items() if name not in _OPTION_VARIABLES}
    if locale.setlocale(locale.LC_CTYPE) in ("C", "POSIX"):  # there Java cannot open a path with an accent
        environment["LC_ALL"] = "C.UTF-8"
    return environment


def fetch_jars(coordinates: Sequence[str], folder: Path) -> dict[str, Path]:
    """Download these "group:artifact:version", and all that they need, into `folder`. Return each jar by artifact."""
    from jgo.maven import MavenContext

    maven = MavenContext(repo_cache=folder)
    try:
        asked, needed = maven.resolver.resolve([maven.create_dependency(each) for each in coordinates])
        return {each.artifactId: each.artifact.resolve() for each in (*asked, *needed)}
    except (OSError, RuntimeError, ValueError) as error:
        raise EngineError(f"Cannot download {coordinates[0]} from Maven Central. Are you online? ({error})") from None
