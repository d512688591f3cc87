"""What each game looks like, in plain shapes. Rendering, GIFs and the replay page all draw from this."""

import pkgutil
from collections.abc import Callable
from typing import Any

from qarena.games.game import Game
from qarena.pictures.shapes import Picture

__all__ = ["Picture", "picture_of"]

PICTURES = {
    "grid": "grid:GridPicture",
    "tanks": "tanks:TankPicture",
    "soccer": "soccer:MatchPicture",
    "avoid": "soccer:DrillPicture",
    "vss": "soccer:DrillPicture",
}


def picture_of(game: Game, world: Any) -> Picture:
    """A live picture of one of the game's worlds."""
    kind: Callable[[Any], Picture] = pkgutil.resolve_name(f"{__name__}.{PICTURES[game.name]}")
    return kind(world)
