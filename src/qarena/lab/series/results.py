"""What the battles of a series amount to: each pairing, the mean over them, and the comparison of two versions."""

import math
from collections.abc import Sequence
from typing import Any

from qarena.games.measures import SCORE_SHARE, WINS, Measure
from qarena.lab.series.battles import Battle, as_played, totals_of
from qarena.lab.series.schedule import Fixture, Schedule
from qarena.lab.statistics import Figure, Spread, independent_unit, spread_of

Played = Sequence[Sequence[tuple[Fixture, Battle]]]
"""A player's fixtures as the schedule lists them, each with its result."""


class Showing:
    """How one player did in a series."""

    def __init__(self, schedule: Schedule, played: Played) -> None:
        self.schedule, self.played, self.name = schedule, played, played[0][0][0].lineup[0].name
        self.totals = [totals_of([battle for _, battle in each], schedule.game, schedule.settings) for each in played]

    def pooled(self, measure: Measure) -> Figure:
        """Return the mean over the opponents, each of which counts alike."""
        return Figure.mean([totals.figure(measure) for totals in self.totals], self.schedule.venue.shares_starts)

    def spread(self, measure: Measure) -> Spread | None:
        """Return the spread of the pooled figure, if there are enough battles to tell."""
        return _spread(self.schedule, self.pooled(measure), measure, measure.least, measure.most)

    def summary(self) -> dict[str, Any]:
        """Return its pooled figures, and `pairings` with a result for each opponent that it met."""
        summary: dict[str, Any] = {"player": self.name}
        for measure in dict.fromkeys([SCORE_SHARE, WINS, *self.schedule.game.judged_by]):
            summary[measure.key] = self.pooled(measure).value
            summary[f"{measure.key}_se"], summary[f"{measure.key}_interval"] = self.spread(measure) or (None, None)
        return summary | {"pairings": self._pairings()}

    def _pairings(self) -> list[dict[str, Any]]:
        schedule = self.schedule
        met: dict[object, list[Battle]] = {opponent: [] for opponent in schedule.opponents}
        for fixture, battle in (pair for each in self.played for pair in each):
            for seat, opponent in enumerate(fixture.lineup[1:], 1):
                met[opponent].append(battle.between(0, seat))
        return [
            as_played(battles, [self.name, opponent.name], totals_of(battles, schedule.game, schedule.settings))
            for opponent, battles in zip(schedule.opponents, met.values(), strict=True)
            if battles
        ]


def _spread(schedule: Schedule, figure: Figure, measure: Measure, least: float, most: float) -> Spread | None:
    unit = independent_unit(schedule.settings.battle_rounds, schedule.settings.links_rounds, remembered=True)
    fewest = unit.fewest_for_wins if measure is WINS and unit.rounds > 1 else unit.fewest
    return spread_of(figure, least, most) if figure.units >= fewest else None


def verdict(measure: Measure, difference: float, spread: Spread | None, names: Sequence[str]) -> dict[str, Any]:
    """Say whether a difference, which is the second's figure minus the first's, is beyond the noise."""
    is_clear = spread is not None and not spread.interval[0] <= 0 <= spread.interval[1]
    first, second = names
    return {
        "measure": measure.key,
        "difference": difference,
        "interval": spread and spread.interval,
        "beyond_noise": is_clear,
        "better": (first if (difference > 0) == measure.lower_is_better else second) if is_clear else None,
    }


def compared(first: Showing, second: Showing) -> dict[str, Any]:
    """Compare two players on their paired battles, by the measure that decides in their game."""
    schedule, measure = first.schedule, first.schedule.game.judged_by[0]

    def judged(difference: Figure) -> dict[str, Any]:
        spread = _spread(schedule, difference, measure, -math.inf, math.inf)
        return verdict(measure, difference.value, spread, [first.name, second.name])

    pairs = () if schedule.melee else zip(first.totals, second.totals, strict=True)
    by_opponent = [judged(new.figure(measure).minus(old.figure(measure))) for old, new in pairs]
    # Among many opponents some would pass the test by chance, so only the mean gets a verdict.
    rows = [{"difference": each["difference"], "interval": each["interval"]} for each in by_opponent]
    return judged(second.pooled(measure).minus(first.pooled(measure))) | {"pairings": rows}
