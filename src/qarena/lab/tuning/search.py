"""The search itself, which is CMA-ES.

The trials of one generation share a seed, so luck hardly changes their order, and that order is all that CMA-ES uses.
The winner is the centre at which the search ends. The trial with the best figure would mostly be the luckiest one.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from qarena.core.random import derive
from qarena.errors import QarenaError
from qarena.games.measures import Measure
from qarena.lab.recipes import MAX_SEED
from qarena.lab.tuning.spans import Span
from qarena.lab.tuning.trials import Outcome, Trial

SMALLEST_POPULATION = 8
FIRST_SPREAD = 0.3
"""Of the first generation around the starting point, as a part of each range."""
OVERHANG = 0.1
"""Positions may lie this far outside a range, where they mean its end. The best value is often an end."""


def usual_population(settings: int) -> int:
    """Return the trials in a generation. It is Hansen's rule, but no fewer than noisy results need."""
    return max(SMALLEST_POPULATION, 4 + int(3 * math.log(settings)))


def strategy_class() -> Any:
    """Import the library, which is an extra."""
    try:
        from cmaes import CMA
    except ImportError:
        raise QarenaError('Tuning needs the package cmaes. Install qarena with its "tune" extra.') from None
    return CMA


def _badness(outcome: Outcome, measures: Sequence[Measure]) -> list[float]:
    if not outcome.figures:
        return [math.inf]
    return [outcome.figures[each.key] if each.lower_is_better else -outcome.figures[each.key] for each in measures]


def search(
    spans: Sequence[Span],
    start: Mapping[str, Any],
    try_out: Callable[[Sequence[Trial]], list[Outcome]],
    measures: Sequence[Measure],
    trials: int,
    population: int,
    seed: int,
) -> tuple[dict[str, float], list[Outcome]]:
    """Return the winning values, and the outcome of every trial. The same outcomes always lead to the same trials."""

    def values_at(point: Any) -> dict[str, float]:
        return {span.key: span.value(position) for span, position in zip(spans, point, strict=True)}

    centre = np.array([span.position(start.get(span.key)) for span in spans])
    bounds = np.tile([-OVERHANG, 1 + OVERHANG], (len(spans), 1))
    strategy = strategy_class()(centre, FIRST_SPREAD, bounds, seed=derive(seed, 0) % 2**32, population_size=population)
    history: list[Outcome] = []
    for generation, done in enumerate(range(0, trials, population), 1):
        points = [strategy.ask() for _ in range(min(population, trials - done))]
        outcomes = try_out([Trial(values_at(point), derive(seed, generation) & MAX_SEED) for point in points])
        history += outcomes
        badness = [_badness(outcome, measures) for outcome in outcomes]
        ranked = [points[number] for number in sorted(range(len(points)), key=badness.__getitem__)]
        if len(points) == population:
            strategy.tell([(point, place) for place, point in enumerate(ranked)])
            centre = strategy.mean
        elif better_half := ranked[: len(ranked) // 2]:  # the last few trials count for their part of a generation
            centre = centre + (np.mean(better_half, axis=0) - centre) * len(points) / population
    return values_at(centre), history
