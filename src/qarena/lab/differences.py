"""Whether a setup is better than its untrained control, or than another setup, by more than the noise."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from qarena.games.measures import Measure
from qarena.lab.ranking import Conditions, Entry
from qarena.lab.statistics import Figure, spread_of


class Difference(NamedTuple):
    """One figure minus another, with its 95% interval if it has one."""

    measure: Measure
    amount: float
    interval: Sequence[float] | None

    @property
    def is_gain(self) -> bool:
        """Whether the first figure is the better one."""
        return self.amount < 0 if self.measure.lower_is_better else self.amount > 0

    @property
    def is_clear(self) -> bool:
        """Whether it is beyond the noise."""
        return self.interval is not None and not self.interval[0] <= 0 <= self.interval[1]


def _deciding(differences: Sequence[Difference]) -> Difference:
    """As in a ranking, a later measure counts only where the earlier ones are equal."""
    return next((each for each in differences if each.amount), differences[0])


def _mean_of(values: Sequence[float]) -> Figure:
    return Figure.of_ratio(np.array(values), np.ones(len(values)))


def _difference(measure: Measure, figure: Figure) -> Difference:
    spread = spread_of(figure, -math.inf, math.inf)
    return Difference(measure, figure.value, spread.interval if spread else None)


def gain(entry: Entry, conditions: Sequence[Conditions]) -> Difference:
    """Return how far a setup is ahead of its untrained control."""
    return _deciding([_gain_in(measure, entry, conditions) for measure in entry.game.judged_by])


def _gain_in(measure: Measure, entry: Entry, conditions: Sequence[Conditions]) -> Difference:
    if len(entry.seeds) > 1:  # each seed has a control of its own
        trained_means, control_means = (entry.means(measure, conditions, side) for side in ("trained", "control"))
        return _difference(measure, _mean_of(trained_means).minus(_mean_of(control_means)))
    trained, control = entry.estimate(measure, conditions), entry.estimate(measure, conditions, "control")
    amount = trained.mean - control.mean
    if not (trained.interval and control.interval):
        return Difference(measure, amount, None)
    # Newcombe's way of joining two intervals.
    below = math.hypot(trained.mean - trained.interval[0], control.interval[1] - control.mean)
    above = math.hypot(trained.interval[1] - trained.mean, control.mean - control.interval[0])
    return Difference(measure, amount, [amount - below, amount + above])


def lead(first: Entry, second: Entry, conditions: Sequence[Conditions]) -> Difference:
    """Return how far one setup is ahead of another. It has Welch's interval over seeds, so one seed gives none."""

    def lead_in(measure: Measure) -> Difference:
        ours, theirs = (_mean_of(entry.means(measure, conditions)) for entry in (first, second))
        samples = [*ours.samples, *(-sample for sample in theirs.samples)]
        return _difference(measure, Figure(ours.value - theirs.value, samples, max(ours.scale, theirs.scale)))

    return _deciding([lead_in(measure) for measure in first.game.judged_by])
