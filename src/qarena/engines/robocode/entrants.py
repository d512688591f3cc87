"""Who enters a battle in the real engine: sample robots by name, and other robots by their jars."""

import filecmp
import zipfile
import zlib
from collections.abc import Sequence
from pathlib import Path, PureWindowsPath

import javaproperties

from qarena.engines.robocode.install import find_robocode
from qarena.errors import InputError, unknown

Entrant = str | Path

MAX_JAR_BYTES = 200_000_000
_MAX_PROPERTIES_BYTES = 100_000


def resolve(entrants: Sequence[Entrant]) -> tuple[list[str], dict[str, Path]]:
    """Return each entrant's class name, and the jar to install for every class that is not a sample."""
    samples = [f"sample.{file.stem}" for file in sorted(find_robocode().samples.glob("*.properties"))]
    names: list[str] = []
    jars: dict[str, Path] = {}
    for entrant in entrants:
        if isinstance(entrant, str):
            if entrant not in samples:
                raise unknown("sample robot", entrant, samples)
            names.append(entrant)
            continue
        name = robot_in(entrant)
        if name in samples:
            raise InputError(f"{entrant}: the robot is called {name}, like one of Robocode's. Rename it.")
        if not filecmp.cmp(jars.setdefault(name, entrant), entrant, shallow=False):
            raise InputError(
                f"{jars[name]} and {entrant} hold different robots that are both called {name}. "
                "Robocode tells robots apart by class name, so give one of them another."
            )
        names.append(name)
    return names, jars


def robot_in(jar: Path) -> str:
    """Return the class name of the one robot in `jar`, as its .properties file gives it."""
    names = set()
    try:
        if jar.stat().st_size > MAX_JAR_BYTES:
            raise InputError(f"{jar}: a robot's jar may have at most {MAX_JAR_BYTES:,} bytes.")
        with zipfile.ZipFile(jar) as archive:
            for entry in archive.infolist():
                if _leaves_its_folder(entry.orig_filename):
                    raise InputError(f"{jar}: its entry {entry.filename!r} would be unpacked outside its folder.")
                if entry.filename.endswith(".properties") and entry.file_size <= _MAX_PROPERTIES_BYTES:
                    names.add(javaproperties.loads(archive.read(entry)).get("robot.classname", "").strip())
    except OSError as error:
        raise InputError(f"{jar}: {error.strerror}.") from None
    except (zipfile.BadZipFile, zlib.error, RuntimeError, javaproperties.InvalidUEscapeError) as error:
        raise InputError(f"{jar}: not a jar, or a damaged one ({error}).") from None
    names.discard("")
    if not names:
        raise InputError(f"{jar}: holds no robot, since no .properties file in it gives a robot.classname.")
    if len(names) > 1:
        raise InputError(f"{jar}: holds several robots ({', '.join(sorted(names))}). Pack one to a jar.")
    name = names.pop()
    if not all(part.isidentifier() for part in name.split(".")):
        raise InputError(f"{jar}: its robot.classname, {name!r}, is not the name of a Java class.")
    return name


def _leaves_its_folder(entry: str) -> bool:
    """Robocode before 1.10.2 unpacks data files wherever their names say, even under the security manager."""
    path = PureWindowsPath(entry)  # it knows both separators, and drives
    return bool(path.anchor) or any(not part.strip(". ") for part in path.parts)


def data_folder(home: Path, class_name: str) -> Path:
    """Return the folder of a Robocode home in which the robot from a jar keeps the files that it saves."""
    *package, name = class_name.split(".")
    return home.joinpath("robots", ".data", *package, f"{name}.data")
