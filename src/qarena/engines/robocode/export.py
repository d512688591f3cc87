"""Pack a tank as a jar for stock Robocode: its translated Python, its values, and a shell around them."""

import gzip
import re
import tempfile
import zlib
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import cast

from qarena.compiler.java import PACKAGE, Translation, write_sources
from qarena.compiler.java.text import KEYWORDS, braced, class_name, comment, identifier, source_file
from qarena.core.seat import Seat
from qarena.core.sketch import Sketch
from qarena.engines.onboard import Host, Onboard, board, exported_player, to_export
from qarena.engines.robocode import saving
from qarena.engines.robocode.entrants import packed_in, team_file
from qarena.engines.robocode.install import compile_java
from qarena.engines.robocode.packing import MAX_NAME_LENGTH, code_size, files_in, properties_file, properties_in, zipped
from qarena.engines.robocode.trust import remember_export
from qarena.errors import InputError
from qarena.files.disk import write_for_user
from qarena.games import game_named
from qarena.games.post import Inbox, Letter, Outbox
from qarena.games.tanks.classic import versions
from qarena.games.tanks.events import Event, Shot
from qarena.games.tanks.robot import Robot
from qarena.lab.arena.lineup import Player, Team
from qarena.lab.arena.players import ScriptPlayer, TaskPlayer
from qarena.lab.opponents.league import LeaguePlayer
from qarena.lab.opponents.lookup import Who
from qarena.learn.learner import Mode

MAX_DATA_BYTES = 120_000_000
"""It is in memory twice while it loads, and Robocode starts with 512 MB."""
MAX_FULL_NAME_LENGTH = 120  # its parts become folders, and Windows limits the length of a path
DEFAULT_VERSION = "1.0"
DATA_FILE = "program.gz"
PAINTED_PARTS = ("Body", "Gun", "Radar", "Bullet", "Scan")
WEIGHT_CLASSES = {"NanoBot": 250, "MicroBot": 750, "MiniBot": 1500}
"""RoboRumble's classes, each with the bytes of code that its robots stay below. Any larger robot is a MegaBot."""

_SHELL = ("Shell", "Storage", "Painting", "Mates")
_FROM_JAVA = ("Class", "ClassNotFoundException", "Integer", "Override")
_USED_BY_SHELL = (*_SHELL, *_FROM_JAVA, "Saved", "Classes", "Droid", "TeamRobot", "MessageEvent")
_SHELLS_RECORDS = (Host, Robot, Seat, Sketch, Event, Shot, Inbox, Outbox, Letter)
_RESERVED_NAMES = ("java.", "javax.", "robocode", "net.sf.robocode", "sample.", PACKAGE)


def export_jar(
    who: Who,
    path: Path,
    name: str | None = None,
    learn: bool = False,
    version: str = DEFAULT_VERSION,
    author: str = "",
    colours: Sequence[str] = (),
) -> Path:
    """Write a robot or a team. With `learn`, it goes on learning. In a folder, the jar gets its usual name."""
    run = to_export(who, game_named("tanks"))
    name = default_name(run.name) if name is None else checked_name(name)
    version, paints = checked_version(version), _checked_colours(colours)
    if path.is_dir() and path.suffix.lower() != ".jar":
        path /= _usual_file_name(name, version)
    side, rounds = exported_player(run, game_named("tanks"), learn)
    if isinstance(side, Team):
        _write(_team_files(side, name, version, author, paints), path)
    else:
        player = cast(TaskPlayer, in_robocode(side))
        write_jar(player, board(player, Robot(), rounds), path, name, version, author, paints)
    return path


def _team_files(team: Team, name: str, version: str, author: str, colours: Sequence[int]) -> dict[str, bytes]:
    files: dict[str, bytes] = {}
    members = []
    for number, member in enumerate(map(in_robocode, team.members)):
        if isinstance(member, str):
            members.append(member)
        else:
            own = member_name(name, number)
            members.append(f"{own} {version}")
            files |= _robot_files(member, board(member, Robot()), own, version, author, colours, number)
    facts = {"team.version": version, "team.author.name": author.strip()}
    return files | team_file(name, members, facts | {"team.description": f"{team.name}, exported by qarena"})


def member_name(team: str, number: int) -> str:
    """Return the package and class of the member with this number in a team."""
    package, _, robot = team.rpartition(".")
    return f"{package}.{robot[: MAX_NAME_LENGTH - 3]}_{number + 1}"


def _usual_file_name(name: str, version: str) -> str:
    return f"{name}_{version}.jar"


def describe(jar: Path) -> str:
    """Return an exported robot's name and code size, as RoboRumble will list it."""
    packed, size = packed_in(jar), code_size(files_in(jar, ".class"))
    if packed.members:
        return f"It is the team {packed.name}, with {len(packed.members)} members and {size:,} bytes of code."
    properties = properties_in(jar)
    name, version = properties["robot.classname"], properties["robot.version"]
    weight = next((weight for weight, limit in WEIGHT_CLASSES.items() if size < limit), "MegaBot")
    return f"It is {name} {version}, a {weight} with {size:,} bytes of code."


def _checked_colours(colours: Sequence[str]) -> list[int]:
    from PIL.ImageColor import getrgb

    if len(colours) > len(PAINTED_PARTS):
        raise InputError(f"Give at most {len(PAINTED_PARTS)} colours: for the body, gun, radar, bullets and scan.")
    numbers = []
    for colour in map(str.strip, map(str, colours)):
        try:  # a shell would take a # for the start of a comment
            numbers.append(
                int.from_bytes(getrgb(f"#{colour}" if re.fullmatch("[0-9A-Fa-f]{6}", colour) else colour)[:3])
            )
        except ValueError:
            raise InputError(
                f"Unknown colour {colour!r}. Give a name such as navy, or digits such as ff8800."
            ) from None
    return numbers


def in_robocode(player: Player) -> TaskPlayer | str:
    """Return the task that a player follows, or the class of the sample that it copies. Refuse what is no tank."""
    if player.game.name != "tanks":
        raise InputError(f"{player.name} plays {player.game.name}. Only a tank can be a Robocode robot.")
    if isinstance(player, ScriptPlayer):
        return f"{'sample' if player.name in player.game.scripts else 'sampleteam'}.{player.name}"
    if not isinstance(player, TaskPlayer | LeaguePlayer):
        raise InputError(f"{player.name} cannot be exported, so it plays only in the simulator.")
    return player.player if isinstance(player, LeaguePlayer) else player


def default_name(wish: str) -> str:
    """Return a package and class for a robot, as near to `wish` as Java allows."""
    return f"qarena.{identifier(class_name(wish))[:MAX_NAME_LENGTH]}"


def checked_name(name: str) -> str:
    """Return a package and class that Java and Robocode can take, or refuse them."""
    package, _, robot = name.rpartition(".")
    parts = name.split(".")
    if not package or not all(re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]*", part) for part in parts):
        problem = "it must be a package and a class, in English letters, digits and _, such as me.MyRobot"
    elif keywords := KEYWORDS.intersection(parts):
        problem = f"{min(keywords)} is a word of Java's"
    elif max(len(parts[0]), len(robot)) > MAX_NAME_LENGTH:
        problem = f"Robocode allows {MAX_NAME_LENGTH} characters for the package's first part, and for the class"
    elif len(name) > MAX_FULL_NAME_LENGTH:
        problem = f"it may have {MAX_FULL_NAME_LENGTH} characters in all"
    elif name.lower().startswith(_RESERVED_NAMES) or robot == PACKAGE.partition(".")[0]:
        problem = "Java, Robocode or the exported code uses that name. Choose another package or class"
    else:
        return name
    raise InputError(f"A robot cannot be called {name!r}: {problem}.")


def checked_version(version: object) -> str:
    """Return a version that Robocode's own packager would take, or refuse it."""
    if isinstance(version, str) and re.fullmatch(r"[A-Za-z0-9.]{0,9}[A-Za-z0-9]", version):
        return version
    raise InputError(
        f"A robot cannot have the version {version!r}. Robocode takes a text of up to 10 English letters, digits "
        "and dots that does not end in a dot, such as '1.2b'."
    )


def write_jar(
    player: TaskPlayer,
    onboard: Onboard,
    path: Path,
    name: str,
    version: str = DEFAULT_VERSION,
    author: str = "",
    colours: Sequence[int] = (),
    number: int = 0,
) -> None:
    """Write the jar of the robot `name`, which has this `number` in its team."""
    _write(_robot_files(player, onboard, name, version, author, colours, number), path)


def _write(files: Mapping[str, bytes], path: Path) -> None:
    """A file at `path` is replaced whole or not at all."""
    content = zipped(files)
    with write_for_user(path) as file:
        file.write(content)
    remember_export(content)


def _robot_files(
    player: TaskPlayer, onboard: Onboard, name: str, version: str, author: str, colours: Sequence[int], number: int
) -> dict[str, bytes]:
    translation = Translation(onboard._asdict(), whole=_SHELLS_RECORDS, taken=_USED_BY_SHELL)
    data = translation.data()
    if len(data) > MAX_DATA_BYTES:
        raise InputError(f"{player.name} holds {len(data):,} bytes of values, and a robot may hold {MAX_DATA_BYTES:,}.")
    packed = _packed(data)
    learning = player.learner if player.mode is Mode.LEARN else None
    learned = saving.arrays_of(learning) if learning else []
    saving.check_quota(player.name, learned, len(packed))

    sources = translation.sources() | {part: hand_written(part) for part in _SHELL}
    sources["Saved"] = saving.java_class(translation, learned, stamp=zlib.crc32(data))
    sources["Classes"] = _listing(sources)
    files = _built(sources, name, colours, number, player.is_droid)
    stem = name.replace(".", "/")
    files[f"{stem}.properties"] = _properties(name, player.name, version, author, code_size(files))
    files[f"{stem}.data/{DATA_FILE}"] = packed
    return files


def hand_written(name: str) -> str:
    """Return the source of one of our own classes in `PACKAGE`."""
    return (Path(__file__).parent / "java" / "exported" / f"{name}.java").read_text("utf-8")


def _listing(classes: Iterable[str]) -> str:
    """Return the source of `Classes`, which lists these for `Shell` to prepare."""
    members = ["static final Class<?>[] ALL = {", *(f"    {name}.class," for name in sorted(classes)), "};"]
    summary = comment("The robot's other classes.")
    return source_file(PACKAGE, [*summary, *braced("final class Classes", members)])


def _packed(data: bytes) -> bytes:
    """Gzip `data` for the checksum. Random floats are only stored: deflating them takes seconds and saves 4%."""
    sample = b"".join(data[start : start + 2**12] for start in range(0, len(data), 2**17))
    is_worth_deflating = len(data) < 2**20 or len(zlib.compress(sample, 1)) < 0.9 * len(sample)
    return gzip.compress(data, compresslevel=1 if is_worth_deflating else 0, mtime=0)


def _built(
    sources: Mapping[str, str], name: str, colours: Sequence[int], number: int, is_droid: bool
) -> dict[str, bytes]:
    """Compile the sources, and return each source and class file by its path in the jar."""
    home = f"{PACKAGE}{number + 1}" if number else PACKAGE  # so that the members of a team can share a jar
    sources = {part: text.replace(f"package {PACKAGE};", f"package {home};", 1) for part, text in sources.items()}
    package, _, robot = name.rpartition(".")
    summary = f"Exported by qarena. Its Python is translated in the package {home}: start at Shell and Program."
    paint = [
        f"set{part}Color(new java.awt.Color({colour:#08x}));"
        for part, colour in zip(PAINTED_PARTS, colours, strict=False)
    ]
    first = [*paint, f"number = {number};"] if number else paint
    body = braced("public void run()", [*first, "super.run();"]) if first else []
    droid = " implements robocode.Droid" if is_droid else ""
    main = [*comment(summary), *braced(f"public class {robot} extends {home}.Shell{droid}", body)]
    with tempfile.TemporaryDirectory(prefix="qarena-") as scratch:
        folder = Path(scratch)
        write_sources(sources, folder, home)
        write_sources({robot: source_file(package, main)}, folder, package)
        compile_java(folder, folder)
        files = (file for file in sorted(folder.rglob("*")) if file.is_file())
        return {file.relative_to(folder).as_posix(): file.read_bytes() for file in files}


def _properties(name: str, origin: str, version: str, author: str, size: int) -> bytes:
    properties = {
        "robot.classname": name,
        "robot.version": version,
        "robot.author.name": author.strip(),
        "robot.description": f"{origin}, exported by qarena",
        "robot.include.source": "true",
        "robot.codesize": str(size),
        "robocode.version": versions.OLDEST,
    }
    return properties_file(properties)
