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
    "firasim": "qarena.engines.firasim.engine",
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


def engine_for_robots(players: Sequence["Who"], game: str | None = None) -> str:
    """Return the name of the engine that has one of these players as a robot of its own, or else the simulator's."""
    from qarena.games import game_named
    from qarena.lab.opponents.lookup import is_java, is_path, is_stored, members_of
    from qarena.lab.opponents.real import MARK
    from qarena.lab.recipes import DEFAULT_GAME

    played = game_named(game or DEFAULT_GAME)
    if any(str(who).lower().startswith(MARK) for who in players):
        wanted = played.engine.partition(":")[0]
        return next((name for name, module in MODULES.items() if module == wanted), SIMULATOR)
    paths = [Path(who) for each in players for who in members_of(each) if is_path(who, played)]
    foreign = [path for path in paths if is_java(path) or (path.is_dir() and not is_stored(path))]
    return next((name for path in foreign for name in MODULES if engine_named(name).robots_at(path)), SIMULATOR)


def venue_named(name: str, trust: bool = False, debug: bool = False) -> "Venue":
    """Return the simulator or an engine as the place of a series."""
    from qarena.lab.series.venue import Simulator

    if name == SIMULATOR:
        return Simulator(debug)
    if (venue := engine_named(name).venue) is None:
        raise InputError(f"--engine {name} plays one pairing at a time. Name both players, and leave out --vs.")
    return venue(trust)


def engine_for_recording(path: Path) -> "Engine | None":
    """Return the engine whose recordings have the ending of `path`, if there is one."""
    return next((engine_named(name) for end, name in RECORDINGS.items() if path.name.lower().endswith(end)), None)
