"""Two ways to choose an action, for the `choose` of a user's learner."""

from collections.abc import Sequence

from qarena.core.random import Rng, below
from qarena.learn.exploration import FORBIDDEN


def best_action(values: Sequence[float], rng: Rng) -> int:
    """Return the action with the highest value. If several have that value, draw one of them."""
    best, highest, tied = 0, FORBIDDEN, 0
    for action in range(len(values)):
        best = action if values[action] > highest else best
        highest = values[action] if values[action] > highest else highest
    for value in values:
        tied += 1 if value == highest else 0
    return _drawn(values, highest, tied, rng) if tied > 1 else best


def any_action(values: Sequence[float], rng: Rng) -> int:
    """Draw one of the actions that the task allows, with equal chances. The others have the value minus infinity."""
    lowest, allowed = -FORBIDDEN, 0
    for value in values:
        if value > FORBIDDEN:
            lowest, allowed = min(lowest, value), allowed + 1
    return _drawn(values, lowest, allowed, rng)


def _drawn(values: Sequence[float], least: float, count: int, rng: Rng) -> int:
    """Draw one of the `count` actions whose value is `least` or more."""
    left, drawn = below(rng, count), 0
    for action in range(len(values)):
        if values[action] >= least:
            drawn = action if left == 0 else drawn
            left -= 1
    return drawn
