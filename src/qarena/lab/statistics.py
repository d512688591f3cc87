"""Every 95% interval that qarena gives. benchmarks/interval_coverage.py measures how often they hold the truth."""

import math
import statistics
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Z = statistics.NormalDist().inv_cdf(0.975)
SMALL_T = (12.706205, 4.302653, 3.182446, 2.776445, 2.570582, 2.446912, 2.364624, 2.306004, 2.262157)
"""Student's t for 1 to 9 degrees of freedom."""
RARE_COUNTS = {1: 0.0513, 2: 0.3554, 3: 0.8177}
"""For each small count, the mean of a Poisson variable that reaches it once in twenty times."""
ROUNDING = 1e-9
"""Values that differ by less than this part of their size are taken as equal."""

FEWEST_ROUNDS_FOR_WINS, FEWEST_ROUNDS = 20, 100
"""Fewer rounds often miss a rare kind of round altogether, and then their interval is too narrow."""

OTHER_SAMPLES = 19
"""How many more samples a single one needs beside it, to get an interval."""

Numbers = NDArray[np.float64]


class Unit(NamedTuple):
    """A stretch of play that is independent of the others, and how many of them an interval needs."""

    name: str
    rounds: int
    fewest: int
    fewest_for_wins: int


class Spread(NamedTuple):
    """How uncertain a figure is."""

    error: float  # the standard error
    interval: list[float]


class Figure(NamedTuple):
    """A measured figure, with what each independent unit adds to its error.

    The error is the sum of the means of the `samples`, which are independent of each other.
    """

    value: float
    samples: list[Numbers]
    scale: float  # the size of the numbers that it was worked out from

    @classmethod
    def of_ratio(cls, parts: Numbers, wholes: Numbers, neutral: float = 0.0) -> "Figure":
        """Return sum(parts) / sum(wholes), given both for each unit. Nothing out of nothing is `neutral`."""
        if wholes.sum() <= 0:
            return cls(neutral, [np.zeros(len(parts))], neutral)
        ratio = float(parts.sum() / wholes.sum())
        return cls(ratio, [(parts - ratio * wholes) / wholes.mean()], abs(ratio))

    @classmethod
    def mean(cls, figures: Sequence["Figure"], linked: bool) -> "Figure":
        """Return the mean of figures. If they are `linked`, their units of the same number shared some chance."""
        samples = [sample / len(figures) for figure in figures for sample in figure.samples]
        value, scale = statistics.fmean(each.value for each in figures), max(each.scale for each in figures)
        return cls(value, [np.sum(samples, axis=0)] if linked else samples, scale)

    def minus(self, other: "Figure") -> "Figure":
        """Return the difference from a figure whose units are paired with these."""
        samples = [ours - theirs for ours, theirs in zip(self.samples, other.samples, strict=True)]
        return Figure(self.value - other.value, samples, max(self.scale, other.scale))

    @property
    def units(self) -> int:
        """How many units a single sample would need to tell as much about the spread."""
        return 1 + sum(len(sample) - 1 for sample in self.samples)


def independent_unit(battle_rounds: int, shared_start: bool, remembered: bool) -> Unit:
    """Return the round, or else the battle if its rounds share a drawn start or a player's memory."""
    if battle_rounds == 1 or not (shared_start or remembered):
        return Unit("rounds", 1, FEWEST_ROUNDS, FEWEST_ROUNDS_FOR_WINS)
    enough = math.ceil(FEWEST_ROUNDS / battle_rounds)
    if shared_start:  # one start can decide a whole battle, so battles differ almost as much as single rounds do
        return Unit("battles", battle_rounds, max(25, enough), max(80, enough))
    return Unit("battles", battle_rounds, max(5, enough), max(5, enough))


def student_t(freedom: int) -> float:
    """Return the 97.5% quantile of Student's t. Importing SciPy for it would slow every command."""
    if freedom <= len(SMALL_T):
        return SMALL_T[freedom - 1]
    # Fisher's expansion in powers of 1 / freedom.
    terms = (
        Z,
        (Z**3 + Z) / 4,
        (5 * Z**5 + 16 * Z**3 + 3 * Z) / 96,
        (3 * Z**7 + 19 * Z**5 + 17 * Z**3 - 15 * Z) / 384,
        (79 * Z**9 + 776 * Z**7 + 1482 * Z**5 - 1920 * Z**3 - 945 * Z) / 92160,
    )
    return sum(term / freedom**power for power, term in enumerate(terms))


def share_interval(successes: int, trials: int) -> list[float]:
    """Return Wilson's interval for independent trials, widened for counts up to 3, where it is too narrow."""

    def lowest(count: int) -> float:
        if count == 0:
            return 0.0
        if count in RARE_COUNTS:
            return RARE_COUNTS[count] / trials
        reach = Z * math.sqrt(count * (trials - count) / trials + Z**2 / 4)
        return (count + Z**2 / 2 - reach) / (trials + Z**2)

    return [lowest(successes), 1 - lowest(trials - successes)]


def bounded_interval(total: float, trials: int, least: float, most: float) -> list[float]:
    """Return an interval for the mean of independent values that lie between two limits, given their sum.

    No such values vary more than those that are always at one limit or the other. So it is that of a share.
    """
    span = most - least
    count = (total - least * trials) / span
    low, high = share_interval(math.floor(count), trials)[0], share_interval(math.ceil(count), trials)[1]
    return [least + span * low, least + span * high]


def ratio_spread(parts: Numbers, wholes: Numbers, least: float, most: float) -> Spread | None:
    """Return the spread of sum(parts) / sum(wholes), given both for each independent unit.

    It is Student's interval, stretched towards the side on which rare outcomes lie by Johnson's correction for
    skewness. Units that are all alike say nothing of the spread, and give None.
    """
    return spread_of(Figure.of_ratio(parts, wholes), least, most) if wholes.sum() > 0 else None


def spread_of(figure: Figure, least: float, most: float) -> Spread | None:
    """Return the spread that `ratio_spread` describes. Several samples have Welch's degrees of freedom."""
    if any(len(sample) < 2 for sample in figure.samples):
        return None
    variances = [float(sample.var(ddof=1)) / len(sample) for sample in figure.samples]
    error = math.sqrt(sum(variances))
    if error * math.sqrt(figure.units) <= ROUNDING * figure.scale:
        return None
    weights = (variance**2 / (len(sample) - 1) for variance, sample in zip(variances, figure.samples, strict=True))
    t = student_t(int(error**4 / sum(weights) + 1e-6))
    skew = sum(float(np.mean((sample / error) ** 3)) / len(sample) ** 2 for sample in figure.samples) / 3
    stretch = skew * (t**2 + 0.5)
    below, above = t + max(0.0, -stretch), t + max(0.0, stretch)
    return Spread(error, [max(least, figure.value - below * error), min(most, figure.value + above * error)])


def spread_beside(value: float, others: Numbers, least: float, most: float) -> Spread | None:
    """Return the spread of a figure that is a single sample, given `OTHER_SAMPLES` more of its kind.

    Of 20 samples, each is as likely as any other to lie furthest from the truth. So 19 times in 20, the figure is no
    further from it than the furthest of the others, however they are distributed.
    """
    reach = float(np.abs(others - others.mean()).max())
    if reach <= ROUNDING * abs(value):
        return None
    return Spread(float(others.std(ddof=1)), [max(least, value - reach), min(most, value + reach)])


def reach_over_seeds(values: Numbers, least: float = -math.inf, most: float = math.inf) -> Any:
    """Return the half-width of the interval for the mean along the first axis, or NaN where there is none.

    It is Student's interval. Near a limit, such as 100%, seeds differ less than they do further from it, so a lucky
    few look too alike. Wilson's formula allows for that, and the reach is to the further end of his interval.
    """
    if len(values) < 2:
        return np.full(values.shape[1:], np.nan)
    mean, deviation = values.mean(axis=0), values.std(axis=0, ddof=1)
    reach = student_t(len(values) - 1) * deviation / math.sqrt(len(values))
    reach = np.where(deviation > ROUNDING * np.abs(mean), reach, np.nan)
    if not math.isfinite(most - least):
        return reach
    pull = reach**2 / ((mean - least) * (most - mean))
    return (pull * np.abs((least + most) / 2 - mean) + np.hypot(reach, pull * (most - least) / 2)) / (1 + pull)


def mean_and_reach(
    values: Sequence[float], least: float = -math.inf, most: float = math.inf
) -> tuple[float, float | None]:
    """Return the mean of independent values and the half-width of its interval. Equal values have no interval."""
    reach = float(reach_over_seeds(np.array(values, float), least, most))
    return statistics.fmean(values), None if math.isnan(reach) else reach
