"""The running totals of a battle, rounded and ranked as the server publishes them."""

import math
from collections.abc import Sequence

from pydantic.alias_generators import to_camel

from qarena.games.tanks.royale.recordings.traces import Data, RecordedBot
from qarena.games.tanks.royale.scoring import total
from qarena.games.tanks.royale.world import Score

PARTS = ("survival", "last_survivor_bonus", "bullet_damage", "bullet_kill_bonus", "ram_damage", "ram_kill_bonus")
PLACES = ("firstPlaces", "secondPlaces", "thirdPlaces")


class Standings:
    """Adds up the rounds of a battle among `bots`, which are in the server's order."""

    def __init__(self, bots: Sequence[RecordedBot]) -> None:
        self._bots = bots
        self._rounds: list[list[Score]] = []

    def add(self, scores: Sequence[Score]) -> None:
        """Count a round, given each bot's score in it."""
        self._rounds.append([_sum([score], rank=score.rank) for score in scores])

    def for_bots(self) -> list[Data]:
        """Return what each bot is told. Its rank is its position after round 1, which the server never updates."""
        numbers = range(len(self._bots))
        order = sorted(numbers, key=lambda number: -total(self._rounds[0][number]))
        return [self._row([number]) | {"rank": order.index(number) + 1} for number in numbers]

    def for_observers(self) -> list[Data]:
        """Return a row for each team and each lone bot, the best first."""
        sides: dict[tuple[int, bool], list[int]] = {}
        for number, bot in enumerate(self._bots):
            sides.setdefault((bot.id, False) if bot.team_id is None else (bot.team_id, True), []).append(number)
        totals = {side: total(self._score(members)) for side, members in sides.items()}
        rows = []
        for side in sorted(sides, key=lambda side: (-totals[side], side)):
            rank = 1 + sum(other > totals[side] for other in totals.values()) if any(totals.values()) else 0
            rows.append(self._row(sides[side]) | {"id": side[0], "isTeam": side[1], "rank": rank})
        return rows

    def _score(self, members: Sequence[int]) -> Score:
        return _sum([_sum([scores[member] for scores in self._rounds]) for member in members])

    def _row(self, members: Sequence[int]) -> Data:
        score, ranks = self._score(members), [scores[member].rank for scores in self._rounds for member in members]
        row = {to_camel(part): math.floor(getattr(score, part) + 0.5) for part in PARTS}
        row |= {"bulletKillBonus": int(score.bullet_kill_bonus), "totalScore": math.floor(total(score) + 0.5)}
        return row | {key: ranks.count(rank) for rank, key in enumerate(PLACES, 1)}


def _sum(scores: Sequence[Score], rank: int = 0) -> Score:
    """Added one by one, as the server does. Python's own `sum` rounds differently."""
    whole = Score(rank=rank)
    for score in scores:
        for part in PARTS:
            setattr(whole, part, getattr(whole, part) + getattr(score, part))
    return whole
