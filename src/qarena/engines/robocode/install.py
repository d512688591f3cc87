"""Find or download Robocode, choose a Java that can run it, and compile Java against it."""

import os
import re
import shutil
import subprocess
import tempfile
import zipfile
from dataclasses import dataclass
from pathlib import Path

from qarena.core.machine import cache_folder
from qarena.engines.engine import EngineError
from qarena.engines.java import Jdk, fetch_jars, find_jdk, java_environment
from qarena.files import shell
from qarena.games.tanks.classic import versions

DEBIAN_LIBRARIES = Path("/usr/share/java")
DEBIAN_HOME = Path("/usr/share/games/robocode")

FIRST_FOR_ANY_JAVA = "1.10.3"
_NEWEST_JAVA_BEFORE = {
    "1.9.4.6": 17,  # its start script does not allow the security manager, as Java 18 demands
    FIRST_FOR_ANY_JAVA: 19,  # it ends a stuck robot with Thread.stop, which aborts the battle from Java 20 on
}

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
_ON_MAVEN_CENTRAL = ("net.sf.robocode:robocode.battle:RELEASE", "net.sf.robocode:robocode.samples:RELEASE")
_WEB_SITE = "https://robocode.sourceforge.io"


@dataclass(frozen=True)
class Robocode:
    """An installed game: its version, the engine's jars, and the folder of its sample robots."""

    version: str
    jars: tuple[Path, ...]
    samples: Path

    @property
    def newest_java(self) -> int | None:
        """The newest Java on which it works, or None if no Java is known to be too new."""
        own = versions.numbers(self.version)
        return next((java for first, java in _NEWEST_JAVA_BEFORE.items() if own < versions.numbers(first)), None)


def find_robocode() -> Robocode:
    """Return the game in ROBOCODE_HOME if that is set, else the newest of those in the usual places."""
    if chosen := os.environ.get("ROBOCODE_HOME"):
        if robocode := _robocode_in(Path(chosen).absolute()):
            return robocode
        raise EngineError(
            f"ROBOCODE_HOME is {chosen}, which lacks libs/robocode.jar or robots/sample. "
            "Set it to the folder that Robocode's installer made."
        )
    if found := [robocode for home in usual_homes() if (robocode := _robocode_in(home))]:
        return max(found, key=lambda robocode: versions.numbers(robocode.version))
    raise EngineError(
        "Robocode is not installed, or not in its usual place. Set ROBOCODE_HOME to its folder, "
        f"or download it with: {shell.command('install', 'robocode')}"
    )


def usual_homes() -> list[Path]:
    """Return the folders into which Robocode's installer, Debian and `install` put the game."""
    on_windows = Path(os.environ.get("SYSTEMDRIVE", "") + "/robocode")
    return [on_windows, Path.home() / "robocode", DEBIAN_HOME, *_downloads().glob("robocode-*")]


def _downloads() -> Path:
    return cache_folder().absolute() / "downloads"


def _robocode_in(home: Path) -> Robocode | None:
    libraries, samples = DEBIAN_LIBRARIES if home == DEBIAN_HOME else home / "libs", home / "robots" / "sample"
    if not ((libraries / "robocode.jar").is_file() and samples.is_dir()):
        return None
    jars = tuple(jar for name in _ENGINE_JARS for jar in sorted(libraries.glob(name)))
    return Robocode(_version_in(jars), jars, samples)


def _version_in(jars: tuple[Path, ...]) -> str:
    """Read the version where the engine itself does: at the top of the list of versions in one of its jars."""
    for jar in jars:
        try:
            with zipfile.ZipFile(jar) as archive:
                text = archive.read("versions.md").decode(errors="replace")
        except KeyError:
            continue
        except zipfile.BadZipFile:
            raise EngineError(f"{jar} is damaged. Install Robocode again.") from None
        if found := re.search(rf"^## Version ({versions.PATTERN})", text, re.MULTILINE):
            return found[1]
    raise EngineError(f"The jars in {jars[0].parent} do not say which Robocode they are. Install Robocode again.")


def engine_jdk() -> Jdk:
    """Return a JDK that can run the installed Robocode, or say which pair to install."""
    robocode = find_robocode()
    newest = robocode.newest_java
    jdk = find_jdk(newest)
    if newest is not None and jdk.version > newest:
        raise EngineError(
            f"Robocode {robocode.version} works on Java {newest} at most, and {jdk.java} is Java {jdk.version}. "
            f"Either install JDK 17 and set JAVA_HOME to its folder, or keep this Java and install Robocode "
            f"{FIRST_FOR_ANY_JAVA} or newer from {_WEB_SITE}."
        )
    return jdk


def install() -> str:
    """Download the newest Robocode that Maven Central has, with its samples. Return what will be used from now on."""
    _downloads().mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=_downloads()) as scratch:
        jars, draft = fetch_jars(_ON_MAVEN_CENTRAL, Path(scratch, "maven")), Path(scratch, "home")
        shutil.unpack_archive(jars.pop("robocode.samples"), draft / "robots", "zip")
        (draft / "libs").mkdir()
        for name, jar in jars.items():
            jar.rename(draft / "libs" / ("robocode.jar" if name == "robocode.api" else jar.name))
        version = _version_in(tuple(sorted((draft / "libs").iterdir())))
        home = _downloads() / f"robocode-{version}"
        if home.exists():
            home.rename(Path(scratch, "replaced"))
        draft.rename(home)
    done = f"Robocode {version} is now in {home}."
    try:
        robocode, jdk = find_robocode(), engine_jdk()
    except EngineError as problem:
        raise EngineError(f"{done} But it cannot play yet. {problem}") from None
    return f"{done}\nqarena uses Robocode {robocode.version} from {robocode.samples.parents[1]}, on Java {jdk.version}."


def class_path(*jars: Path) -> str:
    """Return the engine's jars and then `jars`, as Java's -cp takes them."""
    return os.pathsep.join(map(str, (*find_robocode().jars, *jars)))


def compile_java(sources: Path, out: Path) -> None:
    """Compile every UTF-8 .java file under `sources` to Java 8 class files under `out`."""
    files = map(str, sorted(sources.absolute().rglob("*.java")))
    run_javac(find_jdk(), ["--release", "8", *files], out, sources)


def run_javac(jdk: Jdk, arguments: list[str], out: Path, origin: Path) -> None:
    """Compile UTF-8 sources against the game. An error names their `origin`."""
    out.mkdir(parents=True, exist_ok=True)
    command = [
        str(jdk.javac),
        "-J-XX:TieredStopAtLevel=1",  # javac is done before optimising it would pay
        "-J-XX:+UseSerialGC",
        *("-encoding", "UTF-8", "-nowarn", "-proc:none"),
        *("-cp", class_path(), "-d", str(out.absolute())),
        *arguments,
    ]
    done = subprocess.run(command, capture_output=True, text=True, errors="replace", env=java_environment())
    if done.returncode:
        raise EngineError(f"The Java in {origin} does not compile:\n{done.stderr.strip()}")
