"""From what users call an opponent to the robots of a real game."""

import pkgutil
from collections.abc import Sequence
from itertools import chain
from pathlib import Path

from qarena.errors import InputError
from qarena.games import all_games
from qarena.games.game import Game, GameSettings
from qarena.lab.arena.lineup import Lineup, Team, players_in
from qarena.lab.arena.real_robots import RealRobot, Sparring, real_robots_in
from qarena.lab.opponents.lookup import SAMPLES, find_lone, is_java, is_path, is_stored, player_for

MARK = "real:"
"""Before the name of a built-in opponent, this asks for the original in the real game."""


def _sparring(game: Game) -> Sparring:
    sparring: Sparring = pkgutil.resolve_name(game.engine).sparring
    return sparring


def real_robots(name: str, game: Game, beside: Path) -> list[RealRobot]:
    """Return the real robots that a name or a path stands for, which may be none."""
    if not game.engine:
        return []
    if name.lower().startswith(MARK):
        wanted = name[len(MARK) :]
        names = list(game.scripts) if wanted.lower() == SAMPLES else [wanted]
        players = players_in([player_for(find_lone(each, game), game) for each in names])
        return list(map(_sparring(game).counterpart, players))
    path = _strangers_path(name, game, beside)
    return _sparring(game).robots_at(path) if path else []


def _strangers_path(name: str, game: Game, beside: Path) -> Path | None:
    """Return the path that a name stands for, unless it is one of qarena's own players."""
    path = beside / name if (beside / name).exists() else Path(name)
    if not (path.exists() or is_java(path)) or is_stored(path) or path.suffix.lower() == ".py":
        return None
    return path if is_path(name, game) else None


def game_of_robots(names: Sequence[str], game: Game, beside: Path) -> Game:
    """Return `game`, unless the first real robot among the opponents belongs to another with the same body."""
    path = next(filter(None, (_strangers_path(name, game, beside) for name in names)), None) if game.engine else None
    kin = (other for other in chain([game], all_games()) if other.engine and other.admits(game))
    return next((other for other in kin if pkgutil.resolve_name(other.engine).robots_at(path)), game) if path else game


def made_playable(lineup: Lineup, settings: GameSettings) -> Lineup:
    """Return the line-up as it can be played: if a real game runs one of the opponents, it must run them all."""
    if not (real := real_robots_in(lineup)):
        return lineup
    if team := next((side for side in lineup if isinstance(side, Team)), None):
        raise InputError(
            f"The team {team.name or 'of the learner'} cannot train beside real robots such as {real[0].name}. "
            "Train in the simulator, and then meet them with `qarena play --engine`."
        )
    if getattr(lineup[0], "is_droid", False):
        raise InputError(f"A droid cannot train against real robots such as {real[0].name}, since it needs a mate.")
    sparring, players = real[0].sparring, players_in(lineup)
    others: Sequence[RealRobot] = [p if isinstance(p, RealRobot) else sparring.counterpart(p) for p in players[1:]]
    sparring.check(others, settings)
    return [lineup[0], *others]
