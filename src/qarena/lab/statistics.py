"""95% intervals."""

import math
import statistics
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

QUANTILE = 0.975
Z = statistics.NormalDist().inv_cdf(QUANTILE)


def share_interval(successes: int, trials: int) -> list[float]:
    """Wilson's interval, which stays honest near 0 and 1."""
    centre = (successes + Z**2 / 2) / (trials + Z**2)
    reach = Z * math.sqrt(successes * (trials - successes) / trials + Z**2 / 4) / (trials + Z**2)
    return [max(0.0, centre - reach), min(1.0, centre + reach)]


def ratio_moments(parts: NDArray[np.float64], wholes: NDArray[np.float64]) -> NDArray[np.float64]:
    """Sums over rounds, for `ratio_error`. Those of separate batches add up."""
    return np.array(
        [(a * b).sum(axis=0) for a, b in ((parts, parts), (parts, wholes), (np.ones_like(parts), wholes**2))]
    )


def ratio_error(part: float, whole: float, moments: Sequence[float]) -> float:
    """The standard error of part / whole, two totals over independent rounds."""
    ratio = part / whole
    return math.sqrt(max(0.0, moments[0] - 2 * ratio * moments[1] + ratio**2 * moments[2])) / whole


def reach_of(deviation: Any, count: int) -> Any:
    """How far the interval of a mean of `count` values reaches, given their standard deviation or an array of such."""
    from scipy.special import stdtrit  # the quantile of Student's t

    return float(stdtrit(count - 1, QUANTILE)) * deviation / math.sqrt(count)


def mean_and_reach(values: Sequence[float]) -> tuple[float, float | None]:
    """The mean of independent values, and how far its interval reaches either side. One value has no interval."""
    return statistics.fmean(values), reach_of(statistics.stdev(values), len(values)) if len(values) > 1 else None
