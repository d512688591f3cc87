"""The games, and all that it takes to add one. Each built-in game is imported only when it is asked for."""

import importlib.metadata
from collections.abc import Iterator

from qarena.errors import InputError, unknown
from qarena.games.game import DRAW, Game, GameSettings, Script, Status
from qarena.games.measures import LENGTH, SCORE_SHARE, WINS, Measure
from qarena.pictures.shapes import Frame, Piece, Scene, box, circle

__all__ = [
    "DRAW",
    "LENGTH",
    "SCORE_SHARE",
    "WINS",
    "Frame",
    "Game",
    "GameSettings",
    "Measure",
    "Piece",
    "Scene",
    "Script",
    "Status",
    "add_game",
    "box",
    "circle",
]

MODULES = {
    "tanks": "qarena.games.tanks.classic.game",
    "royale": "qarena.games.tanks.royale.game",
    "grid": "qarena.games.grid",
    "soccer": "qarena.games.soccer.game",
    "drill": "qarena.games.soccer.game",
    "avoid": "qarena.games.soccer.game",
    "vss": "qarena.games.soccer.game",
}
ENTRY_POINTS = "qarena.games"

_added: dict[str, Game] = {}


def add_game(game: Game) -> None:
    """Let recipes name `game` for as long as this program runs. Adding a name again replaces its game.

    For the `qarena` command and for clusters, install a package that offers the game as an entry point instead.
    The entry point's group is "qarena.games", and its name is the game's.
    """
    if game.name in MODULES:
        raise InputError(f"qarena has a game called {game.name} already. Choose another name.")
    _added[game.name] = game


def game_names() -> Iterator[str]:
    """Yield the name of every game, the built-in ones first."""
    yield from MODULES
    yield from _added
    yield from sorted(importlib.metadata.entry_points(group=ENTRY_POINTS).names - {*MODULES, *_added})


def game_named(name: str) -> Game:
    """Return the game that is built in, added or installed under this name."""
    game: Game
    if name in MODULES:
        game = importlib.import_module(MODULES[name]).GAMES[name]
    elif name in _added:
        game = _added[name]
    elif installed := importlib.metadata.entry_points(group=ENTRY_POINTS, name=name):
        game = installed[name].load()
    else:
        raise unknown("game", name, game_names())
    return game


def all_games() -> Iterator[Game]:
    """Yield every game. Games are imported only as far as the caller reads."""
    return map(game_named, game_names())
