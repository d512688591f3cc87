"""Turning action values into a choice: Boltzmann or epsilon-greedy, on a schedule."""

import math
from typing import Annotated

from qarena.core.geometry import nearest_whole
from qarena.core.random import uniform
from qarena.core.records import Record
from qarena.core.seat import MAX_ACTIONS, Seat

FORBIDDEN = -math.inf
"""The value of an action that may not be taken. No choice and no maximum ever picks it."""
NEVER = 2**62
NO_ORDER = -1
COLDEST = 1e-300
EXP_STEP = 1 / 16
SERIES = tuple(EXP_STEP**power / math.factorial(power) for power in range(8))
EXP_TABLE = (*(math.exp(-steps * EXP_STEP) for steps in range(640)), 0.0)
"""A weight below exp(-40) is too small for any draw to pick."""


class Advice(Record):
    """This is what a case base recalls. It sways the choice, and never the values that are learned."""

    given: bool
    order: int  # an action that must be taken, or NO_ORDER
    values: Annotated[list[float], MAX_ACTIONS]
    shares: Annotated[list[float], MAX_ACTIONS]  # how far each action's value moves towards the advised one
    blended: Annotated[list[float], MAX_ACTIONS]  # the result


class Options(Record):
    """This holds the value and the chance of each action in one decision."""

    count: int
    best: float  # the highest value
    total: float  # of the weights
    values: Annotated[list[float], MAX_ACTIONS]
    weights: Annotated[list[float], MAX_ACTIONS]  # an action's chance is its share of the total
    advice: Advice


class Schedule(Record):
    """A schedule is a number that falls as rounds go by."""

    start: float
    decay_rounds: int
    decay_to: float
    exponential: bool
    cutoff_round: int = NEVER


class Exploration(Schedule):
    """This is the schedule of epsilon or of the temperature. With every field at its default, it chooses greedily."""

    boltzmann: bool


def scheduled(schedule: Schedule, rounds_done: int) -> float:
    """Return the schedule's number after so many rounds."""
    if rounds_done >= schedule.cutoff_round:
        return 0.0
    if schedule.decay_rounds == 0:
        return schedule.start
    progress = min(1.0, rounds_done / schedule.decay_rounds)
    if schedule.exponential:
        return schedule.start * math.pow(schedule.decay_to, progress)
    return schedule.start * (1.0 - progress * (1.0 - schedule.decay_to))


def find_best(options: Options) -> None:
    """Set `best` to the highest of the values."""
    best = FORBIDDEN
    for action in range(options.count):
        best = options.values[action] if options.values[action] > best else best
    options.best = best


def negative_exp(steps: float) -> float:
    """Return exp(-steps * EXP_STEP). This is faster than the C library, and gives the same bits in Java."""
    steps = steps if steps < len(EXP_TABLE) - 1.0 else len(EXP_TABLE) - 1.0  # NaN too, as from a network that diverges
    whole = nearest_whole(steps)
    rest = whole - steps
    square = rest * rest
    low = (SERIES[0] + rest * SERIES[1]) + square * (SERIES[2] + rest * SERIES[3])
    high = (SERIES[4] + rest * SERIES[5]) + square * (SERIES[6] + rest * SERIES[7])
    return EXP_TABLE[int(whole)] * (low + square * square * high)


def boltzmann(options: Options, temperature: float) -> None:
    """Weigh each action by exp(value / temperature), less the best value so that nothing overflows."""
    total, steps_per_value = 0.0, 1.0 / (EXP_STEP * max(temperature, COLDEST))
    for action in range(options.count):
        options.weights[action] = negative_exp((options.best - options.values[action]) * steps_per_value)
        total += options.weights[action]
    options.total = total


def epsilon_greedy(options: Options, epsilon: float) -> None:
    """Share epsilon among all allowed actions, and the rest among those tied for best."""
    allowed, tied = 0, 0
    for action in range(options.count):
        allowed += 1 if options.values[action] > FORBIDDEN else 0
        tied += 1 if options.values[action] == options.best else 0
    for_any, for_best = epsilon / allowed, (1.0 - epsilon) / tied
    for action in range(options.count):
        weight = for_any if options.values[action] > FORBIDDEN else 0.0
        options.weights[action] = weight + for_best if options.values[action] == options.best else weight
    options.total = 1.0


def pick(options: Options, draw: float) -> int:
    """Return the action at which the running sum of chances passes `draw`, a number in [0, 1)."""
    goal, passed, picked = draw * options.total, 0.0, 0
    for action in range(options.count):
        # No early exit: where it would fall is random, and a mispredicted branch costs more than the loop.
        picked = action if (passed <= goal) & (options.weights[action] > 0.0) else picked
        passed += options.weights[action]
    return picked


def weigh(exploration: Exploration, options: Options, rounds_done: int) -> None:
    """Set the chances of the actions, whose best value has been found."""
    amount = scheduled(exploration, rounds_done)
    if exploration.boltzmann and amount > 0.0:
        boltzmann(options, amount)
    else:
        epsilon_greedy(options, amount)


def heed_advice(options: Options) -> None:
    """Put the blended values in place of the learner's own, which `blended` keeps meanwhile."""
    advice = options.advice
    for action in range(options.count):
        own = advice.blended[action] = options.values[action]
        if own > FORBIDDEN:
            options.values[action] = own + advice.shares[action] * (advice.values[action] - own)


def set_advice_aside(options: Options) -> None:
    """Put the learner's own values back, and give all the weight to an action that was ordered."""
    advice = options.advice
    for action in range(options.count):
        options.values[action], advice.blended[action] = advice.blended[action], options.values[action]
        if advice.order != NO_ORDER:
            options.weights[action] = options.total if action == advice.order else 0.0
    find_best(options)


def choose(exploration: Exploration, options: Options, seat: Seat) -> int:
    """Draw one of the actions that the seat allows, given their values."""
    if seat.masked:
        for action in range(options.count):
            if seat.forbidden[action]:
                options.values[action] = FORBIDDEN
    if options.advice.given:
        heed_advice(options)
    find_best(options)
    weigh(exploration, options, seat.rounds_done)
    if options.advice.given:
        set_advice_aside(options)
    return pick(options, uniform(seat.learner_rng))
