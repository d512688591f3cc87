"""The real games: playing in them, exporting to them and recording them. Each is imported only when it is asked for."""

import importlib
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from qarena.errors import InputError, unknown

if TYPE_CHECKING:
    from qarena.engines.engine import Engine
    from qarena.lab.opponents.lookup import Who
    from qarena.lab.series.venue import Venue

SIMULATOR = "sim"
"""The name by which users ask for qarena's own simulator in place of an engine."""

MODULES = {
    "robocode": "qarena.engines.robocode.engine",
    "royale": "qarena.engines.royale.engine",
}
"""Every engine by its name, with the module that holds its `ENGINE`. The first is the default."""
RECORDINGS = {".battle.gz": "royale"}
"""The endings of real games' own recordings, with the engine that opens each."""


def engine_named(name: str | None = None) -> "Engine":
    """Return the engine of this name, or the default one."""
    if name is None:
        name = next(iter(MODULES))
    if name not in MODULES:
        raise unknown("engine", name, MODULES)
    engine: Engine = importlib.import_module(MODULES[name]).ENGINE
    return engine


def engine_for_export(path: Path, name: str | None) -> "Engine | None":
    """Return the engine of this name, or else the one whose robots have the ending of `path`, if there is one."""
    suffix = path.suffix.lower()
    if path.is_dir() and suffix not in (".jar", ".csv", ".dat"):  # a robot that is a file gets its usual name there
        return engine_named(name)
    if name is None:
        return next((engine for engine in map(engine_named, MODULES) if engine.suffix == suffix), None)
    engine = engine_named(name)
    if engine.suffix not in (None, suffix):
        raise InputError(f"{path}: the file of a robot for {name} must end in {engine.suffix}.")
    return engine


def engine_for_robots(players: Sequence["Who"], game: str | None = None) -> str:
    """Return the name of the engine that has one of these players as a robot of its own, or else the simulator's."""
    from qarena.games import game_named
    from qarena.lab.opponents.lookup import is_java, is_path, is_stored
    from qarena.lab.opponents.real import MARK

    if any(str(who).lower().startswith(MARK) for who in players):
        wanted = game_named(game or "tanks").engine.partition(":")[0]
        return next((name for name, module in MODULES.items() if module == wanted), SIMULATOR)
    paths = [Path(who) for who in players if is_path(who, game_named("tanks"))]
    foreign = [path for path in paths if is_java(path) or (path.is_dir() and not is_stored(path))]
    return next((name for path in foreign for name in MODULES if engine_named(name).robots_at(path)), SIMULATOR)


def venue_named(name: str, trust: bool = False, debug: bool = False) -> "Venue":
    """Return the simulator or an engine as the place of a series."""
    from qarena.lab.series.venue import Simulator

    return Simulator(debug) if name == SIMULATOR else engine_named(name).venue(trust)


def engine_for_recording(path: Path) -> "Engine | None":
    """Return the engine whose recordings have the ending of `path`, if there is one."""
    return next((engine_named(name) for end, name in RECORDINGS.items() if path.name.lower().endswith(end)), None)
