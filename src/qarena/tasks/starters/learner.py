"""How this robot learns: a Q table with its update rule. Change any of it, and train again.

The manual's page docs/reference/own-learners.md lists all that each function may ask for.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from qarena import Rng, Sizes, any_action, best_action, uniform

Table = list[list[float]]


@dataclass
class Settings:
    """Numbers that you can set or sweep without touching the code, as in --set learner.alpha=0.2."""

    alpha: float = 0.05  # The learning rate.
    gamma: float = 0.9  # The discount from one decision to the next.
    epsilon: float = 0.1  # The chance of a random action.


def arrays(sizes: Sizes) -> dict[str, Any]:
    """Runs once, and makes all that the learner stores. The other functions ask for an array by its name."""
    return {"q": np.zeros((sizes.states, sizes.actions))}


def values(q: Table, state: int) -> list[float]:
    """Gives the value of each action. A trained robot takes the action with the highest."""
    return q[state]


def choose(values: list[float], settings: Settings, rng: Rng) -> int:
    """Runs at each decision in training, and gives the number of an action."""
    if uniform(rng) < settings.epsilon:
        return any_action(values, rng)
    return best_action(values, rng)


def learn(q: Table, state: int, action: int, reward: float, next_values: list[float], settings: Settings) -> float:
    """Runs once for each transition. After the last one of a round, `next_values` are all 0."""
    error = reward + settings.gamma * max(next_values) - q[state][action]
    q[state][action] += settings.alpha * error
    return error  # reports plot the mean of its square
