"""Read Robocode's .battle files as the game reads them."""

import codecs
import re
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import javaproperties

from qarena.errors import InputError, most_similar
from qarena.files.disk import read_limited
from qarena.games.tanks.classic.game import MAX_COOLING
from qarena.games.tanks.game import MAX_SIDE, MIN_SIDE

MAX_FILE_BYTES = 100_000

_KEYS = {
    "width": "robocode.battleField.width",
    "height": "robocode.battleField.height",
    "rounds": "robocode.battle.numRounds",
    "cooling": "robocode.battle.gunCoolingRate",
    "inactivity": "robocode.battle.rules.inactivityTime",
    # Robocode reads these two, but they change nothing for robots that are no sentries and read no names.
    "sentry_border": "robocode.battle.sentryBorderSize",
    "hide_names": "robocode.battle.hideEnemyNames",
    "robots": "robocode.battle.selectedRobots",
    "starts": "robocode.battle.initialPositions",
}
_WHOLE_NUMBERS = [_KEYS[name] for name in ("width", "height", "rounds", "inactivity", "sentry_border")]
_OBSOLETE_KEYS = {
    "robocode.battle.rules.gunCoolingRate": _KEYS["cooling"],
    "robocode.sentryBorderSize": _KEYS["sentry_border"],
}

# What the game's New Battle dialog accepts.
_JAVA_INT_MAX = 2**31 - 1
_RANGES: dict[str, tuple[float, float]] = {
    "width": (MIN_SIDE, MAX_SIDE),
    "height": (MIN_SIDE, MAX_SIDE),
    "rounds": (1, _JAVA_INT_MAX),
    "cooling": (0, MAX_COOLING),
    "inactivity": (0, _JAVA_INT_MAX),
}


class ListedRobot(NamedTuple):
    """A robot as a battle file names it. A development build is one that is not packed in a jar."""

    class_name: str
    version: str | None = None
    development: bool = False

    def __str__(self) -> str:
        name = f"{self.class_name} {self.version}" if self.version else self.class_name
        return f"{name}*" if self.development else name


class ListedStart(NamedTuple):
    """Where a robot starts every round, with its heading in degrees. A None is drawn once for the battle."""

    x: float | None = None
    y: float | None = None
    heading: float | None = None


@dataclass(frozen=True)
class BattleFile:
    """A battle file's settings, with the game's defaults.

    `starts` belongs to the first robots; any others are placed anew each round. `warnings` tells where the
    game, and so this reading, ignores something that the file says.
    """

    robots: tuple[ListedRobot, ...]
    starts: tuple[ListedStart, ...] = ()
    width: int = 800
    height: int = 600
    rounds: int = 10
    cooling: float = 0.1
    inactivity: int = 450
    warnings: tuple[str, ...] = ()


def check_setting(name: str, value: float) -> None:
    """Refuse a value that the game does not allow for the numeric field `name` of a BattleFile."""
    low, high = _RANGES[name]
    if name == "cooling" and not low < value <= high:
        raise InputError(f"The cooling rate must be above {low} and at most {high}, not {value}.")
    if not low <= value <= high:
        raise InputError(f"The {name.replace('_', ' ')} must be from {low:,} to {high:,}, not {value}.")


def read_battle(path: Path) -> BattleFile:
    """Read a battle file. Its robots need not exist: that matters only when the battle is played."""
    content = read_limited(path, MAX_FILE_BYTES)
    try:
        return _battle(_properties(content))
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _properties(content: bytes) -> dict[str, str]:
    if b"\0" in content:
        raise InputError("This is not plain text. If it was saved as UTF-16, save it as Latin-1 or UTF-8.")
    try:
        return javaproperties.loads(content.removeprefix(codecs.BOM_UTF8))
    except javaproperties.InvalidUEscapeError as error:
        raise InputError(f"{error}. A \\u must be followed by four hexadecimal digits.") from None


def _battle(written: dict[str, str]) -> BattleFile:
    entries = {key: value.strip() for key, value in written.items()}
    warnings = [_ignored(key) for key in entries if key not in _KEYS.values()]
    for key in _WHOLE_NUMBERS:
        if written.get(key) != entries.get(key):
            warnings.append(f"{key} ends in a blank. qarena drops it, but Robocode itself cannot open such a file.")
    numbers = {name: _number(name, entries[_KEYS[name]]) for name in _RANGES if _KEYS[name] in entries}
    robots = tuple(_robot(text) for text in entries.get(_KEYS["robots"], "").split(",") if text.strip())
    if not robots:
        raise InputError(f"The battle has no robots. List them as {_KEYS['robots']}=sample.Fire,sample.Walls")

    # Commas part the robots, except inside brackets.
    poses = re.findall(r"(?=.)((?:[^,(]*+\([^)]*+\))?[^,]*),?", entries.get(_KEYS["starts"], ""))
    if len(poses) > len(robots):
        warnings.append(f"{_KEYS['starts']} has {len(poses)} starts for {len(robots)} robots.")
    starts = tuple(
        ListedStart(*(_coordinate(text, warnings) for text in pose.split(",")[:3])) for pose in poses[: len(robots)]
    )
    return BattleFile(
        robots,
        starts,
        width=int(numbers.get("width", BattleFile.width)),
        height=int(numbers.get("height", BattleFile.height)),
        rounds=int(numbers.get("rounds", BattleFile.rounds)),
        cooling=numbers.get("cooling", BattleFile.cooling),
        inactivity=int(numbers.get("inactivity", BattleFile.inactivity)),
        warnings=tuple(warnings),
    )


def _ignored(key: str) -> str:
    if key in _OBSOLETE_KEYS:
        return f"{key} is obsolete, and Robocode ignores it. The key is now {_OBSOLETE_KEYS[key]}."
    nearest = most_similar(key, _KEYS.values())
    return f"Robocode ignores the key {key!r}." + (f" Did you mean {nearest}?" if nearest else "")


def _number(name: str, text: str) -> float:
    whole = name != "cooling"
    try:
        value = int(text) if whole else float(text)
        check_setting(name, value)
    except InputError as error:
        raise InputError(f"{_KEYS[name]}: {error}") from None
    except ValueError:
        kind = "a whole number" if whole else "a number with a decimal point"
        raise InputError(f"{_KEYS[name]} must be {kind}, not {text!r}.") from None
    return value


def _robot(text: str) -> ListedRobot:
    text = text.strip()
    class_name, *version = text.removesuffix("*").split() or [text]
    return ListedRobot(class_name, " ".join(version) or None, text.endswith("*"))


def _coordinate(text: str, warnings: list[str]) -> float | None:
    """Read one number of a start. The game drops all but digits and points, so it takes -90 for 90."""
    written = text.strip("() \t")
    kept = re.sub(r"[^0-9.]", "", written)
    value = float(kept) if re.fullmatch(r"\d{1,9}(\.\d*)?|\.\d+", kept) else None
    if written not in ("", "?") and (value is None or kept != written):
        reading = "?" if value is None else kept
        warnings.append(f"{_KEYS['starts']} holds {written!r}, which Robocode takes for {reading}.")
    return value
