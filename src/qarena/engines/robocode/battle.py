"""Play battles in the real Robocode engine, without its window."""

import json
import shutil
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from qarena.engines.engine import EngineError
from qarena.engines.robocode.battle_file import check_setting
from qarena.engines.robocode.entrants import Cast, Entrant, data_folder
from qarena.engines.robocode.harness import harness_with
from qarena.engines.robocode.packing import zipped
from qarena.engines.robocode.results import BattleResult, RoundResult, Scorekeeper
from qarena.engines.robocode.trust import refuse_strangers
from qarena.errors import InputError

MAX_ROBOTS = 100
GENEROUS_TURN_LIMIT = 0.1
"""Seconds. The limit is wall time, so a busy machine skips turns at the engine's own few milliseconds."""

Starts = Sequence[tuple[float | None, float | None, float | None]]


def play_battle(
    entrants: Sequence[Entrant],
    rounds: int,
    field: tuple[int, int] = (800, 600),
    cooling: float = 0.1,
    inactivity: int = 450,
    seed: int = 0,
    starts: Starts = (),
    home: Path | None = None,
    on_round: Callable[[RoundResult], object] | None = None,
    keep_console: bool = False,
    battle_rounds: int | None = None,
    turn_limit: float | None = None,
    trust: bool = False,
    film: Callable[[dict[str, Any]], object] | None = None,
) -> BattleResult:
    """Play one battle between samples (class names, such as "sample.Fire"), jars (paths) and teams (tuples).

    `seed` fixes the engine's randomness and `Utils.getRandom()`, but not a robot's `Math.random()`.
    `starts` holds (x, y, heading in degrees) for the first robots; a None is drawn once for the battle.
    With `home`, robots from jars start with the files in their `data_folder`, which gets what they saved
    once the battle has finished. Nothing else in `home` is touched.
    With `battle_rounds`, the rounds are split into battles of that many, whose results are added up.
    `turn_limit` replaces the engine's own estimate of the seconds that a robot may take for a turn.
    Where Java has no security manager, a jar that qarena did not export for this user plays only with `trust`.
    `film` is given each of the harness's reports, which then include the turns of each battle's last round.
    Any number of threads may call this. Within `keeping_engines_warm()`, their battles reuse running engines.

    Raises InputError if a robot does not load, and EngineError if the engine is missing, hangs or crashes.
    """
    request = battle_request(len(entrants), rounds, field, cooling, inactivity, seed, starts)
    cast = Cast()
    for entrant in entrants:
        cast.add(entrant)
    jars = cast.jars
    request |= {"robots": " ".join(cast.names), "battle_rounds": str(min(battle_rounds or rounds, rounds))}
    contents = {jar: jar.read_bytes() for jar in jars.values()}
    if not trust:
        refuse_strangers(contents)
    keeper = Scorekeeper(entrants, on_round, keep_console, cast.sizes)
    joined = [zipped(cast.teams)] if cast.teams else []
    with harness_with([*contents.values(), *joined], cast.has_samples, turn_limit) as harness:
        if home is not None:
            _copy_data(list(jars), home, harness.home.folder)
        harness.ask("film" if film else "play", request)
        for report in map(json.loads, harness.reports()):
            keeper.add(report)
            if film:
                film(report)
        harness.is_spoilt = bool(keeper.fault) or any(robot.errors for robot in keeper.robots)
        if len(keeper.rounds) != rounds:
            raise EngineError(f"Robocode gave up after {len(keeper.rounds)} of {rounds} rounds. {keeper.fault}")
        if home is not None:
            _copy_data(list(jars), harness.home.folder, home)
        limit = harness.home.turn_limit()
    return BattleResult(tuple(keeper.robots), tuple(keeper.rounds), keeper.turns, keeper.seconds, limit)


def battle_request(
    robots: int, rounds: int, field: tuple[int, int], cooling: float, inactivity: int, seed: int, starts: Starts
) -> dict[str, str]:
    """Return a battle's settings as the harness takes them, or refuse what the engine cannot play."""
    if not 2 <= robots <= MAX_ROBOTS:
        raise InputError(f"A battle takes 2 to {MAX_ROBOTS} robots, not {robots}.")
    width, height = field
    settings = {
        "rounds": rounds,
        "width": width,
        "height": height,
        "cooling": cooling,
        "inactivity": inactivity,
    }
    for setting, value in settings.items():
        check_setting(setting, value)
    if cooling < 0.1 or inactivity < 1:
        raise InputError("Without its window, Robocode needs a cooling rate from 0.1 and an inactivity from 1.")
    request = {setting: str(value) for setting, value in settings.items()}
    return request | {"battle_rounds": str(rounds), "seed": str(seed % 2**63), "starts": _positions(starts)}


def _positions(starts: Starts) -> str:
    """Write starts as the engine reads them. It drops all but digits and points, so: no signs, no exponents."""
    written = []
    for x, y, heading in starts:
        pose = (x, y, None if heading is None else heading % 360)
        if not all(part is None or 0 <= part < float("inf") for part in pose):
            raise InputError(f"A robot cannot start at {(x, y, heading)}.")
        written.append(",".join("?" if part is None else f"{part:.20f}" for part in pose))
    return ",".join(f"({pose})" for pose in written)


def _copy_data(class_names: Sequence[str], source_home: Path, target_home: Path) -> None:
    """Replace these robots' data folders in one home with those in another, each in one step."""
    for name in class_names:
        source, target = data_folder(source_home, name), data_folder(target_home, name)
        if not source.is_dir():
            continue
        try:
            target.parent.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
                copy = shutil.copytree(source, Path(scratch, "new"))
                if target.exists():
                    target.rename(Path(scratch, "old"))
                copy.rename(target)
        except OSError as error:
            raise InputError(f"Cannot copy the saved data of {name} to {target}: {error}") from None
