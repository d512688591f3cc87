"""From what users call a player to the player."""

from collections.abc import Iterator
from pathlib import Path

from qarena.errors import unknown
from qarena.games import MODULES, game_named
from qarena.games.game import Game
from qarena.lab.arena import Player
from qarena.lab.players import ScriptPlayer
from qarena.lab.runs import Run, is_run, shipped_runs

SELF = "self"
"""As an opponent in training: more seats for the learner itself."""
SAMPLES = "samples"
"""As an opponent in training: all of the game's scripts."""

Who = str | Path | Run


def scripts(first: Game | None = None) -> Iterator[ScriptPlayer]:
    """Every built-in script. Games are imported only as far as the caller reads."""
    for name in sorted(MODULES, key=lambda name: first is None or name != first.name):
        game = game_named(name)
        yield from (ScriptPlayer(called, game, script) for called, script in game.scripts.items())


def find(who: Who, game: Game | None = None) -> ScriptPlayer | Run:
    """A script, in any letter case and with or without `sample.`; or a run, by its folder or its shipped name."""
    if not isinstance(who, str):
        return who if isinstance(who, Run) else Run(who)
    wanted = who.strip().lower().removeprefix("sample.")
    if Path(who).name == who and (script := next((s for s in scripts(game) if s.name.lower() == wanted), None)):
        return script
    if Path(who).exists() or wanted in shipped_runs() or Path(who).name != who:
        return Run(who)
    nearby = [str(path) for path in (*Path().glob("*"), *Path("runs").glob("*")) if is_run(path)]
    known = [script.name for script in scripts(game) if game is None or script.game.name == game.name]
    raise unknown("player" if game is None else "opponent", who, [*known, *shipped_runs(), *nearby])


def player_for(found: ScriptPlayer | Run, debug: bool = False) -> Player:
    return found.player(debug) if isinstance(found, Run) else found
