"""Who enters a battle in the real engine: sample robots by name, and other robots and teams by their jars."""

import filecmp
import zipfile
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path, PureWindowsPath
from typing import NamedTuple

import javaproperties

from qarena.engines.robocode.install import find_robocode
from qarena.errors import InputError, unknown
from qarena.games.tanks.classic import versions

Entrant = str | Path | tuple[str | Path, ...]
"""A sample's class name, the jar of a robot or a team, or several of those that are joined as a team."""

MAX_JAR_BYTES = 200_000_000
SAMPLE_TEAM = ("sampleteam.MyFirstLeader", "sampleteam.MyFirstDroid")
_MAX_PROPERTIES_BYTES = 100_000


class Packed(NamedTuple):
    """What a jar holds: one robot, or one team."""

    name: str
    classes: list[str]  # of its robots
    members: list[str]  # of a team, as its file names them


@dataclass
class Cast:
    """A battle's entrants as the engine takes them."""

    names: list[str] = field(default_factory=list)  # of each robot or team
    sizes: list[int] = field(default_factory=list)
    jars: dict[str, Path] = field(default_factory=dict)  # by the name of each robot and team in them
    teams: dict[str, bytes] = field(default_factory=dict)  # the files of the teams that are joined here
    has_samples: bool = False

    def add(self, entrant: Entrant) -> None:
        """Let a robot or a team take part."""
        if isinstance(entrant, tuple):
            found = [self._install(member) for member in entrant]
            name, members = f"qarena.joined.Team{len(self.names)}", [m for f in found for m in f.members or [f.name]]
            self.teams |= team_file(name, members)
        else:
            name, _, members = self._install(entrant)
        self.names.append(name)
        self.sizes.append(len(members) or 1)

    def _install(self, entrant: str | Path) -> Packed:
        samples = sample_classes()
        if isinstance(entrant, str):
            if entrant not in samples:
                raise unknown("sample robot", entrant, samples)
            self.has_samples = True
            return Packed(entrant, [entrant], [])
        packed = packed_in(entrant)
        self.has_samples |= any(member in samples for member in packed.members)
        for name in (packed.name, *packed.classes):
            if name in samples:
                raise InputError(f"{entrant}: the robot is called {name}, like one of Robocode's. Rename it.")
            if not filecmp.cmp(self.jars.setdefault(name, entrant), entrant, shallow=False):
                raise InputError(
                    f"{self.jars[name]} and {entrant} hold different robots that are both called {name}. "
                    "Robocode tells robots apart by class name, so give one of them another."
                )
        return packed


def label_of(entrant: Entrant) -> str:
    """Return what a message calls an entrant."""
    return "+".join(map(str, entrant)) if isinstance(entrant, tuple) else str(entrant)


def sample_classes() -> list[str]:
    """Return the class name of each robot that comes with Robocode."""
    return [*(f"sample.{file.stem}" for file in sorted(find_robocode().samples.glob("*.properties"))), *SAMPLE_TEAM]


def team_file(name: str, members: Sequence[str], facts: Mapping[str, str] | None = None) -> dict[str, bytes]:
    """Return the file that makes these robots a team, by its path in a jar. The first is the leader."""
    properties = {"team.members": ",".join(members), "robocode.version": versions.OLDEST, **(facts or {})}
    return {f"{name.replace('.', '/')}.team": javaproperties.dumps(properties, timestamp=False).encode("ascii")}


def robot_in(jar: Path) -> str:
    """Return the class name of the one robot in `jar`, as its .properties file gives it."""
    packed = packed_in(jar)
    if packed.members:
        raise InputError(
            f"{jar}: holds the team {packed.name}, and only a single robot will do here. A team can be met with "
            "`qarena play --engine robocode`."
        )
    return packed.name


def packed_in(jar: Path) -> Packed:
    """Return the robot or the team in a jar."""
    described = _descriptions_in(jar)
    classes = sorted({each.get("robot.classname", "").strip() for each in described.values()} - {""})
    listed = {
        path: each.get("team.members", "").split(",") for path, each in described.items() if path.endswith(".team")
    }
    teams = [
        Packed(path.removesuffix(".team").replace("/", "."), classes, [name.strip() for name in names if name.strip()])
        for path, names in listed.items()
    ]
    found = teams or [Packed(name, classes, []) for name in classes]
    if not found:
        raise InputError(f"{jar}: holds no robot, since no .properties file in it gives a robot.classname.")
    if len(found) > 1:
        names = ", ".join(each.name for each in found)
        raise InputError(f"{jar}: holds several {'teams' if teams else 'robots'} ({names}). Pack one to a jar.")
    if teams and not teams[0].members:
        raise InputError(f"{jar}: its team {teams[0].name} has no team.members.")
    for name in (*classes, found[0].name):
        if not all(part.isidentifier() for part in name.split(".")):
            what = "robot.classname" if name in classes else "team's name"
            raise InputError(f"{jar}: its {what}, {name!r}, is not the name of a Java class.")
    return found[0]


def _descriptions_in(jar: Path) -> dict[str, dict[str, str]]:
    """Return what each .properties and .team file says, by its path."""
    described = {}
    try:
        if jar.stat().st_size > MAX_JAR_BYTES:
            raise InputError(f"{jar}: a robot's jar may have at most {MAX_JAR_BYTES:,} bytes.")
        with zipfile.ZipFile(jar) as archive:
            for entry in archive.infolist():
                if _leaves_its_folder(entry.orig_filename):
                    raise InputError(f"{jar}: its entry {entry.filename!r} would be unpacked outside its folder.")
                is_description = entry.filename.endswith((".properties", ".team"))
                is_described = is_description and not Path(entry.filename).name.startswith("._")  # macOS leaves those
                if is_described and entry.file_size <= _MAX_PROPERTIES_BYTES:
                    described[entry.filename] = javaproperties.loads(archive.read(entry))
    except OSError as error:
        raise InputError(f"{jar}: {error.strerror}.") from None
    except (zipfile.BadZipFile, zlib.error, RuntimeError, javaproperties.InvalidUEscapeError) as error:
        raise InputError(f"{jar}: not a jar, or a damaged one ({error}).") from None
    return described


def _leaves_its_folder(entry: str) -> bool:
    """Robocode before 1.10.2 unpacks data files wherever their names say, even under the security manager."""
    path = PureWindowsPath(entry)  # it knows both separators, and drives
    return bool(path.anchor) or any(not part.strip(". ") for part in path.parts)


def data_folder(home: Path, class_name: str) -> Path:
    """Return the folder of a Robocode home in which the robot from a jar keeps the files that it saves."""
    *package, name = class_name.split(".")
    return home.joinpath("robots", ".data", *package, f"{name}.data")
