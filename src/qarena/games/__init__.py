"""The games. Each is imported only when it is asked for."""

import importlib

from qarena.errors import unknown
from qarena.games.game import Game

MODULES = {
    "tanks": "qarena.games.tanks.classic.game",
    "grid": "qarena.games.grid",
    "soccer": "qarena.games.soccer.game",
    "avoid": "qarena.games.soccer.game",
    "vss": "qarena.games.soccer.game",
}


def game_named(name: str) -> Game:
    if name not in MODULES:
        raise unknown("game", name, MODULES)
    game: Game = importlib.import_module(MODULES[name]).GAMES[name]
    return game
