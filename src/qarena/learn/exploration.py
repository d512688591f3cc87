"""Turning action values into a choice: Boltzmann or epsilon-greedy, on a schedule."""

import math
from typing import Annotated

from qarena.kernel.random import uniform
from qarena.kernel.records import Record
from qarena.kernel.seat import MAX_ACTIONS, Seat
from qarena.learn.settings import LearnerSettings

FORBIDDEN = -math.inf
"""The value of an action that may not be taken. No choice and no maximum ever picks it."""
NEVER = 2**62


class Options(Record):
    """The actions of one decision."""

    count: int
    best: float  # the highest value
    total: float  # of the weights
    values: Annotated[list[float], MAX_ACTIONS]
    weights: Annotated[list[float], MAX_ACTIONS]  # an action's chance is its share of the total


class Exploration(Record):
    """As it starts, this is the greedy choice."""

    boltzmann: bool
    start: float  # epsilon, or the temperature
    decay_rounds: int
    decay_to: float
    exponential: bool
    cutoff_round: int = NEVER


def exploration_for(settings: LearnerSettings) -> Exploration:
    boltzmann = settings.exploration == "boltzmann"
    return Exploration(
        boltzmann=boltzmann,
        start=settings.temperature if boltzmann else settings.epsilon,
        decay_rounds=settings.decay_rounds,
        decay_to=settings.decay_to,
        exponential=settings.schedule == "exponential",
        cutoff_round=NEVER if settings.cutoff_round is None else settings.cutoff_round,
    )


def level(exploration: Exploration, rounds_done: int) -> float:
    """Epsilon or the temperature, after so many rounds."""
    if rounds_done >= exploration.cutoff_round:
        return 0.0
    if exploration.decay_rounds == 0:
        return exploration.start
    progress = min(1.0, rounds_done / exploration.decay_rounds)
    if exploration.exponential:
        return exploration.start * math.pow(exploration.decay_to, progress)
    return exploration.start * (1.0 - progress * (1.0 - exploration.decay_to))


def find_best(options: Options) -> None:
    best = FORBIDDEN
    for action in range(options.count):
        best = options.values[action] if options.values[action] > best else best
    options.best = best


def boltzmann(options: Options, temperature: float) -> None:
    """Weigh each action by exp(value / temperature), less the best value so that nothing overflows."""
    total = 0.0
    for action in range(options.count):
        options.weights[action] = math.exp((options.values[action] - options.best) / temperature)
        total += options.weights[action]
    options.total = total


def epsilon_greedy(options: Options, epsilon: float) -> None:
    """Share epsilon among all allowed actions, and the rest among those tied for best."""
    allowed, tied = 0, 0
    for action in range(options.count):
        allowed += options.values[action] > FORBIDDEN
        tied += options.values[action] == options.best
    for_any, for_best = epsilon / allowed, (1.0 - epsilon) / tied
    for action in range(options.count):
        weight = for_any if options.values[action] > FORBIDDEN else 0.0
        options.weights[action] = weight + for_best if options.values[action] == options.best else weight
    options.total = 1.0


def pick(options: Options, draw: float) -> int:
    """The action at which the running sum of chances passes `draw`, a number in [0, 1)."""
    goal, passed, picked = draw * options.total, 0.0, 0
    for action in range(options.count):
        # No early exit: where it would fall is random, and a mispredicted branch costs more than the loop.
        picked = action if (passed <= goal) & (options.weights[action] > 0.0) else picked
        passed += options.weights[action]
    return picked


def choose(exploration: Exploration, options: Options, seat: Seat) -> int:
    """Draw one of the actions that the seat allows, given their values."""
    if seat.masked:
        for action in range(options.count):
            if seat.forbidden[action]:
                options.values[action] = FORBIDDEN
    find_best(options)
    amount = level(exploration, seat.rounds_done)
    if exploration.boltzmann and amount > 0.0:
        boltzmann(options, amount)
    else:
        epsilon_greedy(options, amount)
    return pick(options, uniform(seat.dice))
