"""A .battle file as a request to play."""

import warnings
from pathlib import Path
from typing import Any

from qarena.engines.robocode.battle_file import read_battle
from qarena.errors import InputError
from qarena.games import game_named


def players_and_settings(path: Path) -> tuple[list[str], dict[str, Any]]:
    """Return the players that a battle file names, and its settings by their dotted names."""
    battle = read_battle(path)
    for warning in battle.warnings:
        warnings.warn(warning, stacklevel=3)
    players = [robot.class_name for robot in battle.robots]
    known = {f"sample.{name}" for name in game_named("tanks").scripts}
    if missing := [str(robot) for robot in battle.robots if robot.class_name not in known]:
        raise InputError(f"{path}: qarena does not have {', '.join(missing)}. It has the twelve sample robots.")
    if len(players) < 2:
        raise InputError(f"{path}: the battle has only {players[0]}. It needs at least two robots.")
    return players, {
        "rounds": battle.rounds,
        "game.battle_rounds": battle.rounds,
        "game.field": f"{battle.width}x{battle.height}",
        "game.cooling": battle.cooling,
        "game.inactivity": battle.inactivity,
        "game.starts": [list(start) for start in battle.starts],
    }
