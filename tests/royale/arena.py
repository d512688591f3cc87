"""A round of the compiled game whose robots the test commands itself."""

from pathlib import Path

from tanks.battlefield import Battlefield

from qarena.games import game_named

TRACES = Path(__file__).parents[1] / "data" / "royale" / "traces"


class Arena(Battlefield):
    game = game_named("royale")

    @property
    def bots(self):
        return list(self.world.bots)
