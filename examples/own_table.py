"""A Q table with its update rule: Q-learning or SARSA, with epsilon-greedy exploration."""

from dataclasses import dataclass

import numpy as np

from qarena import any_action, best_action, uniform


@dataclass
class Settings:
    alpha: float = 0.1  # The learning rate.
    gamma: float = 0.9  # The discount from one decision to the next.
    epsilon: float = 0.1  # The chance of a random action, at the start.
    decay_rounds: int = 0  # The rounds over which epsilon falls to 0. With 0 it stays as it is.
    on_policy: bool = False  # SARSA in place of Q-learning.


def arrays(sizes):
    """What it stores: a row for each state, and in it a value for each action."""
    return {"q": np.zeros((sizes.states, sizes.actions))}


def values(q, state):
    """The value of each action. A trained robot takes the action with the highest."""
    return q[state]


def choose(values, settings, rounds, rng):
    """How it chooses while it learns."""
    epsilon = settings.epsilon
    if settings.decay_rounds > 0:
        epsilon *= max(0.0, 1 - rounds / settings.decay_rounds)
    if uniform(rng) < epsilon:
        return any_action(values, rng)
    return best_action(values, rng)


def learn(q, state, action, reward, next_values, next_action, settings):
    """How it learns from one transition. After the last one of a round, `next_values` are all 0."""
    next_value = next_values[next_action] if settings.on_policy else max(next_values)
    error = reward + settings.gamma * next_value - q[state][action]
    q[state][action] += settings.alpha * error
    return error
