"""From what users call a player to the player."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from qarena.errors import InputError, unknown
from qarena.games import all_games
from qarena.games.game import Game
from qarena.lab.arena.arena import Player
from qarena.lab.arena.players import ScriptPlayer
from qarena.lab.opponents.league import LeaguePlayer, league
from qarena.lab.opponents.robot_file import DESCRIPTION, RobotFile
from qarena.lab.recipes import plain
from qarena.lab.runs.run import Run
from qarena.lab.runs.store import is_run, shipped_runs

SELF = "self"
"""As an opponent in training: more seats for the learner itself."""
SAMPLES = "samples"
"""As an opponent in training: all of the game's scripts."""
LEAGUE = "league"
"""As an opponent in training: all of the game's sparring partners."""
JAVA_SUFFIXES = (".jar", ".java", ".class")

Who = str | Path | Run
BuiltIn = ScriptPlayer | LeaguePlayer
Found = BuiltIn | Run | RobotFile


def built_in(game: Game) -> list[BuiltIn]:
    """Return the game's scripts and its sparring partners."""
    return [*(ScriptPlayer(name, game, script) for name, script in game.scripts.items()), *league(game)]


def scripts(first: Game | None = None) -> Iterator[BuiltIn]:
    """Yield the built-in players of every game. Games are imported only as far as the caller reads."""
    if first:
        yield from built_in(first)
    for game in all_games():
        if game is not first:
            yield from built_in(game)


def is_java(who: Who) -> bool:
    """Return whether a player is a file that only Java can run."""
    return not isinstance(who, Run) and Path(who).suffix.lower() in JAVA_SUFFIXES and not Path(who).is_dir()


def is_stored(folder: Path) -> bool:
    """Return whether a folder holds a run, or a robot that qarena has kept."""
    return is_run(folder) or (folder / DESCRIPTION).is_file()


def is_path(who: Who, game: Game) -> bool:
    """Return whether a player may be a real game's own robot. A built-in name never leads to a stranger's code."""
    names = (*game.aliases, *(player.name for player in built_in(game)), *shipped_runs(), SELF, SAMPLES, LEAGUE)
    return not (isinstance(who, Run) or (isinstance(who, str) and who.lower() in map(str.lower, names)))


def find(who: Who, game: Game | None = None) -> Found:
    """Return the script, the run or the robot in a .py file that a user means.

    A script's name may be in any letter case, with or without `sample.`. A run goes by its folder or its shipped name.
    """
    if is_java(who):
        raise InputError(f"{who}: the simulator cannot run Java. It plays with `qarena play --engine robocode`.")
    if not isinstance(who, str):
        return who if isinstance(who, Run) else stored_player(who)
    wanted = who.strip().lower().removeprefix("sample.")
    if game and (meant := [name for alias, name in game.aliases.items() if alias.lower() == wanted]):
        wanted = meant[0].lower()
    if Path(who).name == who and (script := next((s for s in scripts(game) if s.name.lower() == wanted), None)):
        return script
    if wanted in shipped_runs():
        return Run(who)
    if Path(who).exists() or Path(who).name != who or wanted.endswith(".py"):
        return stored_player(who)
    nearby = [str(path) for path in (*Path().glob("*"), *Path("runs").glob("*")) if is_run(path)]
    known = [script.name for script in (built_in(game) if game else scripts())]
    raise unknown("player" if game is None else "opponent", who, [*known, *shipped_runs(), *nearby])


def stored_player(path: str | Path) -> Run | RobotFile:
    """Return the robot in a .py file, or the run in a folder."""
    return RobotFile.at(Path(path)) or Run(path)


def player_for(found: Found, game: Game, debug: bool = False) -> Player:
    """Return the player that takes a seat in `game`. A run that was trained in a game with the same body joins it."""
    if isinstance(found, RobotFile):
        return found.player(game, debug)
    return found.player(debug).joining(game) if isinstance(found, Run) else found


def named_settings(
    settings: Mapping[str, Any] | None,
    rounds: int | None = None,
    seed: int | None = None,
    field: Any = None,
    cooling: float | None = None,
    vs: Who | Sequence[Who] | None = None,
    game: str | None = None,
) -> dict[str, Any]:
    """`settings`, with those that callers may give by a short name."""
    opponents = None if vs is None else [vs] if isinstance(vs, Who) else list(vs) or None
    named = {"rounds": rounds, "seed": seed, "game.field": field, "game.cooling": cooling, "opponents": opponents}
    named["game.name"] = game
    return dict(plain({**(settings or {}), **{key: value for key, value in named.items() if value is not None}}))
