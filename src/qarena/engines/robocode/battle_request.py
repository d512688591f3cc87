"""A .battle file as a request to play."""

import contextlib
import warnings
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from qarena.engines.engine import EngineError
from qarena.engines.robocode.battle_file import ListedRobot, read_battle
from qarena.engines.robocode.install import find_robocode
from qarena.engines.robocode.packing import described, robots_at
from qarena.errors import InputError
from qarena.games import game_named
from qarena.lab.opponents.lookup import Who, is_java, is_path


class _Candidate(NamedTuple):
    who: Who
    class_name: str
    version: str | None

    @classmethod
    def in_file(cls, robot: Path) -> "_Candidate":
        properties = described(robot)
        return cls(robot, properties["robot.classname"].strip(), properties.get("robot.version", "").strip() or None)


def players_and_settings(path: Path, given: Sequence[Who] = ()) -> tuple[list[Who], dict[str, Any]]:
    """Return the players that a battle file names, and its settings by their dotted names.

    A robot that is no sample is looked for among the players `given`, then near the file, then in the game's folder.
    """
    battle = read_battle(path)
    for warning in battle.warnings:
        warnings.warn(warning, stacklevel=3)
    samples = {f"sample.{name}" for name in game_named("tanks").scripts}
    wanted = [robot for robot in dict.fromkeys(battle.robots) if robot.class_name not in samples]
    found = _among_given(path, wanted, given)
    found |= {robot: who for robot in wanted if robot not in found and (who := _on_disk(path, robot))}
    if missing := [str(robot) for robot in wanted if robot not in found]:
        raise InputError(
            f"{path}: qarena does not have {', '.join(missing)}. It looked beside the file and in Robocode's folder. "
            "Name the robot's jar, .java file or class folder after the battle file, or a run that takes its place."
        )
    players = [found.get(robot, robot.class_name) for robot in battle.robots]
    if len(players) < 2:
        raise InputError(f"{path}: the battle has only {battle.robots[0].class_name}. It needs at least two robots.")
    return players, {
        "rounds": battle.rounds,
        "game.battle_rounds": battle.rounds,
        "game.field": f"{battle.width}x{battle.height}",
        "game.cooling": battle.cooling,
        "game.inactivity": battle.inactivity,
        "game.starts": [list(start) for start in battle.starts],
    }


def _among_given(path: Path, wanted: Sequence[ListedRobot], given: Sequence[Who]) -> dict[ListedRobot, Who]:
    """A Java robot goes by its class. One of qarena's goes by its name, or else takes the one place that is left."""
    own_robots = [robots_at(Path(who)) if is_path(who, game_named("tanks")) else [] for who in given]
    java = [_Candidate.in_file(robot) for robots in own_robots for robot in robots]
    found = {robot: who for robot in wanted if (who := _best(robot, java))}
    spare = []
    for who, robots in zip(given, own_robots, strict=True):
        left = [robot for robot in wanted if robot not in found]
        named = [each for each in left if each.class_name.rpartition(".")[2].lower() == Path(who).stem.lower()]
        if named and not robots:
            found[named[0]] = who
        elif not any(robot in found.values() for robot in robots):
            spare.append(who)
    left = [robot for robot in wanted if robot not in found]
    if len(spare) == len(left) == 1:
        found[left[0]] = spare.pop()
    if spare:
        names = ", ".join(map(str, wanted)) or "only samples"
        raise InputError(f"{path}: it is not clear whose place {Path(spare[0])} should take. The file names {names}.")
    return found


def _best(robot: ListedRobot, candidates: Sequence[_Candidate]) -> Who | None:
    """Prefer the version that is named, and then a jar unless a star asks for the development build."""
    same = [each for each in candidates if each.class_name == robot.class_name]
    if not same:
        return None

    def unlikeness(each: _Candidate) -> tuple[bool, bool]:
        is_packed = Path(each.who).suffix.lower() == ".jar"
        return robot.version not in (None, each.version), is_packed == robot.development

    best = min(same, key=unlikeness)
    if robot.version not in (None, best.version):
        warnings.warn(f"The battle names {robot}, but only {best.who} was found. It plays instead.", stacklevel=1)
    return best.who


def _on_disk(path: Path, robot: ListedRobot) -> Who | None:
    for folder in _folders(path):
        parts = robot.class_name.split(".")
        if not all(part.replace("$", "_").isidentifier() for part in parts):
            return None
        stems = (folder.joinpath(*parts), folder / parts[-1])
        loose = [stem.with_suffix(suffix) for suffix in (".class", ".java") for stem in stems]
        candidates = []
        for file in (*loose, *sorted(folder.glob("*.jar"))):
            with contextlib.suppress(InputError):  # a jar that is no robot is not our business
                candidates += [_Candidate.in_file(file)] if is_java(file) and file.is_file() else []
        if best := _best(robot, candidates):
            return best
    return None


def _folders(path: Path) -> Iterator[Path]:
    """Robocode keeps battles/ beside robots/, and so do most people's projects."""
    yield from (path.parent, path.parent / "robots", path.resolve().parent.parent / "robots")
    with contextlib.suppress(EngineError):
        yield find_robocode().samples.parent
