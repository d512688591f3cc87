"""What a series keeps of each battle, and adding battles up."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pydantic

from qarena.games.game import Game, GameSettings
from qarena.lab.arena.totals import Totals
from qarena.lab.series.ledger import Line

MESSAGES_KEPT = 10
ENGINE_FACTS = ("engine_version", "turn_limit")


class Conduct(pydantic.BaseModel):
    """How a robot behaved in a real engine."""

    model_config = pydantic.ConfigDict(defer_build=True)

    skipped_turns: int | None  # None if the engine cannot tell
    errors: int
    messages: list[str]


class Battle(Line):
    """One battle. The lists have an entry for each player."""

    players: list[str]
    rounds: pydantic.PositiveInt
    draws: int
    length: int
    squared_length: float
    seconds: float
    counts: dict[str, list[float]]  # the wins, the score, and the game's tallies
    conduct: list[Conduct] = pydantic.Field([])
    engine: dict[str, str | float] = pydantic.Field({})

    @pydantic.model_validator(mode="after")
    def _is_whole(self) -> "Battle":
        sizes = {len(each) for each in (*self.counts.values(), self.conduct or self.players)}
        if sizes != {len(self.players)} or not {"wins", "score"} <= self.counts.keys():
            raise ValueError("a player's figures are missing")
        return self

    @classmethod
    def of(cls, key: str, names: Sequence[str], game: Game, result: dict[str, Any]) -> "Battle":
        """Keep what matters of the result that `play` gives for a single battle."""
        players = result["players"]
        counted = [name for name in ("wins", "score", *game.tallies) if name in players[0]]
        return cls(
            key=key,
            players=list(names),
            rounds=result["rounds"],
            draws=result["draws"],
            length=result["steps"],
            squared_length=result["rounds"] * (result["length_sd"] ** 2 + result["length_mean"] ** 2),
            seconds=result["seconds"],
            counts={name: [player[name] for player in players] for name in counted},
            conduct=[Conduct.model_validate(player) for player in players if "errors" in player],
            engine={name: result[name] for name in ENGINE_FACTS if name in result},
        )

    def troubled(self) -> list[str]:
        """Return the players that had errors or skipped turns."""
        pairs = zip(self.players, self.conduct, strict=False)
        return [name for name, conduct in pairs if conduct.errors or conduct.skipped_turns]

    def between(self, *seats: int) -> "Battle":
        """Return the part of a melee that concerns the players in these seats."""
        return self.model_copy(
            update={
                "players": [self.players[seat] for seat in seats],
                "counts": {name: [counts[seat] for seat in seats] for name, counts in self.counts.items()},
                "conduct": [self.conduct[seat] for seat in seats if self.conduct],
            }
        )


def totals_of(battles: Sequence[Battle], game: Game, settings: GameSettings) -> Totals:
    """Add up battles, each of which is one independent unit. Only the last may be shorter than the others."""
    names = ("rounds", "draws", "length", "squared_length")
    sums = {name: np.array([getattr(battle, name) for battle in battles]) for name in names}
    sums |= {name: np.array([battle.counts[name] for battle in battles]) for name in battles[0].counts}
    totals = Totals(game, settings, int(sums["rounds"].sum()), remembered=True)
    totals.add_sums(np.cumsum(sums["rounds"]) - sums["rounds"], sums)
    return totals


def as_played(battles: Sequence[Battle], names: Sequence[str], totals: Totals) -> dict[str, Any]:
    """Return what `play` would for these battles."""
    result = totals.summary(names, sum(battle.seconds for battle in battles))
    for seat, player in enumerate(result["players"]):
        if conduct := [battle.conduct[seat] for battle in battles if battle.conduct]:
            skipped = [each.skipped_turns for each in conduct if each.skipped_turns is not None]
            player["skipped_turns"] = sum(skipped) if skipped else None
            player["errors"] = sum(each.errors for each in conduct)
            player["messages"] = list(dict.fromkeys(text for each in conduct for text in each.messages))[:MESSAGES_KEPT]
    return result | battles[0].engine
