"""A Q network with one hidden layer, trained by backpropagation with momentum.

The state goes in, and a value for each action comes out. The last weight of each unit is its bias.
"""

import math
from dataclasses import dataclass

import numpy as np

from qarena import any_action, below, best_action, uniform


@dataclass
class Settings:
    hidden: int = 16  # The number of hidden units.
    rate: float = 0.002  # The learning rate.
    momentum: float = 0.5  # The share of each change of a weight that is repeated in the next.
    gamma: float = 0.9  # The discount from one decision to the next.
    epsilon: float = 0.1  # The chance of a random action, at the start.
    decay_rounds: int = 0  # The rounds over which epsilon falls to 0. With 0 it stays as it is.
    replay: int = 5000  # How many of the latest transitions it keeps.
    batch: int = 4  # How many of them it learns from at each decision.
    scale: float = 100.0  # The value that an output of 1 stands for.


def arrays(sizes, settings):
    """What it stores: two layers of weights with their last changes, and the latest transitions."""
    lower, upper = (settings.hidden, sizes.inputs + 1), (sizes.actions, settings.hidden + 1)
    return {
        "w1": np.random.uniform(-0.5, 0.5, lower),
        "w2": np.random.uniform(-0.1, 0.1, upper),
        "dw1": np.zeros(lower),
        "dw2": np.zeros(upper),
        "hidden": np.zeros(settings.hidden),
        "outputs": np.zeros(sizes.actions),
        "before": np.zeros((settings.replay, sizes.inputs)),
        "after": np.zeros((settings.replay, sizes.inputs)),
        "actions": np.zeros(settings.replay, int),
        "rewards": np.zeros(settings.replay),
        "discounts": np.zeros(settings.replay),
        "count": np.zeros(1, int),
    }


def weighted_sum(weights, signals):
    total = weights[-1]
    for i in range(len(signals)):
        total += weights[i] * signals[i]
    return total


def values(stored, inputs, settings):
    """The value of each action. A trained robot takes the action with the highest."""
    for j in range(len(stored.hidden)):
        stored.hidden[j] = math.tanh(weighted_sum(stored.w1[j], inputs))
    for action in range(len(stored.outputs)):
        stored.outputs[action] = settings.scale * weighted_sum(stored.w2[action], stored.hidden)
    return stored.outputs


def descend(weights, changes, signals, delta, settings):
    """Change the weights of one unit, whose error is `delta`."""
    for i in range(len(weights)):
        signal = signals[i] if i < len(signals) else 1.0
        changes[i] = settings.momentum * changes[i] + settings.rate * delta * signal
        weights[i] += changes[i]


def fit(stored, inputs, action, target, settings):
    """Backpropagation: move the value of one action towards `target`, and return the error."""
    error = target - values(stored, inputs, settings)[action]
    delta = error / settings.scale
    for j, signal in enumerate(stored.hidden):
        descend(stored.w1[j], stored.dw1[j], inputs, delta * stored.w2[action][j] * (1 - signal * signal), settings)
    descend(stored.w2[action], stored.dw2[action], stored.hidden, delta, settings)
    return error


def choose(values, settings, rounds, rng):
    """How it chooses while it learns."""
    epsilon = settings.epsilon
    if settings.decay_rounds > 0:
        epsilon *= max(0.0, 1 - rounds / settings.decay_rounds)
    if uniform(rng) < epsilon:
        return any_action(values, rng)
    return best_action(values, rng)


def learn(stored, inputs, action, reward, next_inputs, terminated, settings, rng):
    """Keep this transition. Then make a Q-learning update for each of a batch, or for all if so few are kept."""
    row = stored.count[0] % settings.replay
    stored.count[0] += 1
    for i in range(len(inputs)):
        stored.before[row][i], stored.after[row][i] = inputs[i], next_inputs[i]
    stored.actions[row], stored.rewards[row] = action, reward
    stored.discounts[row] = 0.0 if terminated else settings.gamma

    kept, error = min(stored.count[0], settings.replay), 0.0
    for number in range(min(kept, settings.batch)):
        row = number if kept <= settings.batch else below(rng, kept)
        target = stored.rewards[row] + stored.discounts[row] * max(values(stored, stored.after[row], settings))
        error = fit(stored, stored.before[row], stored.actions[row], target, settings)
    return error
