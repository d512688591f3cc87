"""Adding up rounds, from the simulator or from a real engine, into the result that `play` returns."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from qarena.games.game import DRAW, Game, GameSettings
from qarena.games.measures import LENGTH, SCORE_SHARE, WINS, Measure
from qarena.lab.statistics import (
    Figure,
    Numbers,
    Spread,
    bounded_interval,
    independent_unit,
    ratio_spread,
    share_interval,
    spread_beside,
)

MOST_GROUPS = 1024
"""Beyond this many independent units, neighbours are summed together, so that memory does not grow with rounds."""


class Totals:
    """The sums over each independent group of a known number of rounds.

    `remembered` says whether any player carries something from one round of a battle to the next.
    """

    def __init__(self, game: Game, settings: GameSettings, rounds: int, remembered: bool) -> None:
        self.game, self.rounds = game, rounds
        self.unit = independent_unit(settings.battle_rounds, settings.links_rounds, remembered)
        self.group_rounds = self.unit.rounds * math.ceil(rounds / self.unit.rounds / MOST_GROUPS)
        self.sums: dict[str, Numbers] = {}  # a row for each group, and for players' figures a column for each player
        self.other_battles: list[Totals] = []
        """Battles like this one, if it is a single one. They count for nothing but the spread of the score share."""

    def add(
        self,
        first: int,
        winners: NDArray[Any],
        lengths: NDArray[Any],
        scores: NDArray[Any],
        tallies: NDArray[Any] | None = None,
    ) -> None:
        """Take consecutive rounds, of which the first has the number `first`, counted from 0."""
        each = {
            "rounds": np.ones(len(winners)),
            "draws": winners == DRAW,
            "length": lengths,
            "squared_length": lengths**2.0,
            "wins": winners[:, np.newaxis] == np.arange(scores.shape[1]),
            "score": scores,
        }
        if tallies is not None:
            each |= {name: tallies[:, :, number] for number, name in enumerate(self.game.tallies)}
        self.add_sums(first + np.arange(len(winners)), each)

    def add_log(self, first: int, log: NDArray[Any], players: int) -> None:
        """Take consecutive rounds as the simulator logs them."""
        results = log["results"][:, :players]
        self.add(first, log["winner"], log["length"], results["score"], results["tallies"])

    def add_sums(self, firsts: NDArray[Any], each: Mapping[str, NDArray[Any]]) -> None:
        """Take the sums over stretches of rounds that begin at `firsts`. A stretch lies within one independent unit."""
        groups = firsts // self.group_rounds
        starts = np.flatnonzero(np.diff(groups, prepend=-1))
        for name, values in each.items():
            if name not in self.sums:
                self.sums[name] = np.zeros((math.ceil(self.rounds / self.group_rounds), *values.shape[1:]))
            self.sums[name][groups[starts]] += np.add.reduceat(values, starts, dtype=float)

    def merge(self, other: "Totals") -> None:
        """Take the rounds that `other` holds."""
        self.sums = {name: self.sums.get(name, 0) + sums for name, sums in other.sums.items()}

    def summary(self, names: Sequence[str], seconds: float) -> dict[str, Any]:
        """Return what `qarena play --json` prints. An interval is None where the rounds cannot give a true one."""
        steps = int(self.sums["length"].sum())
        mean = steps / self.rounds
        result: dict[str, Any] = {
            "game": self.game.name,
            "rounds": self.rounds,
            "steps": steps,
            "seconds": seconds,
            "draws": int(self.sums["draws"].sum()),
            "independent": {"unit": self.unit.name, "count": self._units(), "needed": self.unit.fewest},
            "length_mean": mean,
            "length_sd": math.sqrt(max(0.0, self.sums["squared_length"].sum() / self.rounds - mean**2)),
            "players": [self._player(number, name) for number, name in enumerate(names)],
        }
        if LENGTH in self.game.judged_by:
            result["length_mean_interval"] = self._mean_interval(LENGTH, self.sums["length"])
        return result

    def figure(self, measure: Measure) -> Figure:
        """Return the first player's measure, with what is needed to pool it or to compare it."""
        if measure is SCORE_SHARE:
            scores = self.sums["score"]
            return Figure.of_ratio(scores[:, 0], scores.sum(axis=1), neutral=1 / scores.shape[1])
        sums = self.sums[measure.name]
        return Figure.of_ratio(sums[:, 0] if sums.ndim == 2 else sums, self.sums["rounds"])

    def _player(self, number: int, name: str) -> dict[str, Any]:
        own = {key: sums[:, number] for key, sums in self.sums.items() if sums.ndim == 2}
        wins, score = int(own["wins"].sum()), float(own["score"].sum())
        share, share_spread = self._score_share(number), self._score_share_spread(number)
        player = {
            "name": name,
            "wins": wins,
            "draws": int(self.sums["draws"].sum()),
            "win_share": wins / self.rounds,
            "win_share_interval": self._win_interval(own["wins"]),
            "score": score,
            "score_share": share,
            "score_share_se": share_spread.error if share_spread else None,
            "score_share_interval": share_spread.interval if share_spread else None,
        }
        for tally in self.game.tallies:
            if tally in own:  # a real engine counts none
                count = float(own[tally].sum())
                player[tally] = int(count) if count.is_integer() else count
        for measure in self.game.judged_by:
            if measure.name in own and measure.key not in player:
                player[measure.key] = float(own[measure.name].sum()) / self.rounds
                player[f"{measure.key}_interval"] = self._mean_interval(measure, own[measure.name])
        return player

    def _score_share(self, number: int) -> float:
        scores = self.sums["score"]
        return float(scores[:, number].sum() / scores.sum()) if scores.sum() else 1 / scores.shape[1]

    def _score_share_spread(self, number: int) -> Spread | None:
        if self.other_battles:
            others = np.array([battle._score_share(number) for battle in self.other_battles])
            return spread_beside(self._score_share(number), others, SCORE_SHARE.least, SCORE_SHARE.most)
        scores = self.sums["score"]
        return self._spread(SCORE_SHARE, scores[:, number], scores.sum(axis=1), self.unit.fewest)

    def _units(self) -> int:
        return self.rounds // self.unit.rounds

    def _spread(self, measure: Measure, parts: Numbers, wholes: Numbers, fewest: int) -> Spread | None:
        return ratio_spread(parts, wholes, measure.least, measure.most) if self._units() >= fewest else None

    def _mean_interval(self, measure: Measure, sums: Numbers) -> list[float] | None:
        if spread := self._spread(measure, sums, self.sums["rounds"], self.unit.fewest):
            return spread.interval
        is_bounded = math.isfinite(measure.most - measure.least)
        if is_bounded and self.unit.rounds == 1 and self.rounds >= self.unit.fewest_for_wins and self._varies():
            return bounded_interval(float(sums.sum()), self.rounds, measure.least, measure.most)
        return None

    def _win_interval(self, wins: Numbers) -> list[float] | None:
        if self.unit.rounds > 1:
            spread = self._spread(WINS, wins, self.sums["rounds"], self.unit.fewest_for_wins)
            return spread.interval if spread else None
        if self.rounds < self.unit.fewest_for_wins or not self._varies():
            return None
        return share_interval(int(wins.sum()), self.rounds)

    def _varies(self) -> bool:
        """Return whether chance played any part. From given starts, every round may be the same one."""
        figures = (column for sums in self.sums.values() for column in sums.reshape(len(sums), -1).T)
        return any(ratio_spread(each, self.sums["rounds"], -math.inf, math.inf) for each in figures)
