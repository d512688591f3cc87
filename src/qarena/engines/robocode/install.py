"""Find Robocode and a JDK on this machine, and compile Java against the game."""

import locale
import os
import re
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

from qarena.errors import QarenaError

DEBIAN_LIBRARIES = Path("/usr/share/java")
DEBIAN_HOME = Path("/usr/share/games/robocode")

OLDEST_JAVA = 11
NEWEST_ENGINE_JAVA = 23  # Robocode cannot start without Java's security manager, which Java 24 removed

# The engine without its windows and sounds, and the libraries that it loads.
_ENGINE_JARS = (
    "robocode.jar",
    "robocode.core*.jar",
    "robocode.host*.jar",
    "robocode.battle*.jar",
    "robocode.repository*.jar",
    "picocontainer*.jar",
    "codesize*.jar",
)
_INSTALL_JDK = (
    "Install JDK 17 or 21 (on Debian: apt-get install default-jdk-headless), or set JAVA_HOME to the folder of one."
)


class EngineError(QarenaError):
    """Robocode or Java is missing, or did not do its job."""


@dataclass(frozen=True)
class Robocode:
    """An installed game: the engine's jars, and the folder of its sample robots."""

    jars: tuple[Path, ...]
    samples: Path


@dataclass(frozen=True)
class Jdk:
    """A Java development kit. `version` is the feature release, such as 17."""

    java: Path
    javac: Path
    version: int


def find_robocode() -> Robocode:
    """The game in ROBOCODE_HOME if that is set, else Debian's."""
    if chosen := os.environ.get("ROBOCODE_HOME"):
        home = Path(chosen).absolute()
        libraries = home / "libs"
        problem = (
            f"ROBOCODE_HOME is {chosen}, which lacks libs/robocode.jar or robots/sample. "
            "Set it to the folder that Robocode's installer made."
        )
    else:
        home, libraries = DEBIAN_HOME, DEBIAN_LIBRARIES
        problem = (
            "Robocode is not installed. On Debian or Ubuntu: apt-get install robocode. Elsewhere, install "
            "version 1.9.3.9 from https://robocode.sourceforge.io and set ROBOCODE_HOME to its folder."
        )
    samples = home / "robots" / "sample"
    if not ((libraries / "robocode.jar").is_file() and samples.is_dir()):
        raise EngineError(problem)
    return Robocode(tuple(jar for name in _ENGINE_JARS for jar in sorted(libraries.glob(name))), samples)


def find_jdk() -> Jdk:
    """The JDK in JAVA_HOME if that is set, else the one on the PATH."""
    home = os.environ.get("JAVA_HOME")
    folder = Path(home, "bin").absolute() if home else None
    java, javac = shutil.which("java", path=folder), shutil.which("javac", path=folder)
    if not (java and javac):
        missing, place = "javac" if java else "java", f"in JAVA_HOME ({home})" if home else "on the PATH"
        raise EngineError(
            f"Making or playing a jar needs Robocode and a JDK, and there is no {missing} {place}. {_INSTALL_JDK}"
        )
    banner = subprocess.run([java, "-version"], capture_output=True, text=True, errors="replace").stderr
    version = re.search(r'version "(?:1\.)?(\d+)', banner)
    if not version:
        raise EngineError(f"{java} does not run: {banner.strip()}\n{_INSTALL_JDK}")
    if int(version[1]) < OLDEST_JAVA:
        raise EngineError(f"{java} is Java {version[1]}, and qarena needs {OLDEST_JAVA} or newer. {_INSTALL_JDK}")
    return Jdk(Path(java), Path(javac), int(version[1]))


def engine_jdk() -> Jdk:
    """That JDK, if it can run Robocode as well as compile for it."""
    jdk = find_jdk()
    if jdk.version > NEWEST_ENGINE_JAVA:
        raise EngineError(
            f"{jdk.java} is Java {jdk.version}, and Robocode runs on {NEWEST_ENGINE_JAVA} at most. {_INSTALL_JDK}"
        )
    return jdk


def java_environment() -> dict[str, str]:
    """The environment for a Java process. In the C locale, Java cannot open a path with an accent."""
    plain = locale.setlocale(locale.LC_CTYPE) in ("C", "POSIX")
    return {**os.environ, "LC_ALL": "C.UTF-8"} if plain else dict(os.environ)


def class_path(*jars: Path) -> str:
    """The engine's jars and then `jars`, as Java's -cp takes them."""
    return os.pathsep.join(map(str, (*find_robocode().jars, *jars)))


def compile_java(sources: Path, out: Path) -> None:
    """Compile every UTF-8 .java file under `sources` to Java 8 class files under `out`."""
    out.mkdir(parents=True, exist_ok=True)
    command = [
        str(find_jdk().javac),
        "-J-XX:TieredStopAtLevel=1",  # javac is done before optimising it would pay
        "-J-XX:+UseSerialGC",
        *("--release", "8", "-encoding", "UTF-8", "-nowarn", "-proc:none"),
        *("-cp", class_path(), "-d", str(out.absolute())),
        *map(str, sorted(sources.absolute().rglob("*.java"))),
    ]
    done = subprocess.run(command, capture_output=True, text=True, errors="replace", env=java_environment())
    if done.returncode:
        raise EngineError(f"The Java in {sources} does not compile:\n{done.stderr.strip()}")
