"""Q-learning for options that have senses of their own.

For each question, a network reads the state and says what each sense is worth there. An option's value is the sum of
its senses, each times its worth. So all options share the weights, and what one teaches holds for the others.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from qarena import Rng, Sizes, any_action, best_action, copy, uniform

from .questions import AIM, FIRST_ACTION, MOVE, OPTIONS, POWER, SENSES, SHOTS, Option, Questions

MOMENTUM, SQUARES_KEPT = 0.9, 0.999
"""Of Adam."""


@dataclass
class Settings:
    hidden: int = 24  # The hidden units of each network.
    rate: float = 0.001  # The learning rate of Adam, at the start.
    batch: int = 32  # The answers whose errors make one step.
    decay_rounds: int = 8400  # The rounds over which the rate and epsilon fall.
    decay_to: float = 0.02  # The share of them that is then left.
    epsilon: float = 0.2  # The chance of a random move, at the start.
    move_gamma: float = 0.97  # The discount of moves, for each turn.
    power_gamma: float = 0.9985  # The same for powers.


def arrays(sizes: Sizes, settings: Settings) -> dict[str, Any]:
    """Two layers for each question, with Adam's notes on them. The last row of a layer is its biases."""
    lower = len(OPTIONS), sizes.inputs + 1, settings.hidden
    upper = len(OPTIONS), settings.hidden + 1, max(SENSES)
    return {
        "lower": np.random.normal(0.0, 1.0 / math.sqrt(sizes.inputs), lower),
        "upper": np.zeros(upper),
        "lower_notes": np.zeros((*lower, 3)),
        "upper_notes": np.zeros((*upper, 3)),
        "answers": np.zeros(len(OPTIONS), int),
        "hidden": np.zeros(settings.hidden),
        "worths": np.zeros(max(SENSES)),
        "errors": np.zeros(max(SENSES)),
    }


def find_worths(stored: Any, question: int, inputs: Sequence[float]) -> None:
    """Run a question's network, which fills `hidden` and `worths`."""
    lower, upper, hidden, worths = stored.lower[question], stored.upper[question], stored.hidden, stored.worths
    for unit in range(len(hidden)):
        hidden[unit] = lower[-1][unit]
    for row in range(len(lower) - 1):
        for unit in range(len(hidden)):
            hidden[unit] += inputs[row] * lower[row][unit]
    for sense in range(len(worths)):
        worths[sense] = upper[-1][sense]
    for unit in range(len(hidden)):
        if hidden[unit] > 0.0:
            for sense in range(len(worths)):
                worths[sense] += hidden[unit] * upper[unit][sense]


def value_of(stored: Any, question: int, option: Option) -> float:
    return float(sum(stored.worths[sense] * option.senses[sense] for sense in range(SENSES[question])))


def values(stored: Any, inputs: Sequence[float], task_memory: Questions) -> list[float]:
    question, found = task_memory.asked, [0.0] * (FIRST_ACTION[POWER] + OPTIONS[POWER])
    find_worths(stored, question, inputs)
    for number in range(OPTIONS[question]):
        found[FIRST_ACTION[question] + number] = value_of(stored, question, task_memory.offer.options[number])
    return found


def fading(settings: Settings, rounds: int) -> float:
    return max(1.0 - rounds / max(settings.decay_rounds, 1), settings.decay_to)


def choose(values: Sequence[float], task_memory: Questions, settings: Settings, rounds: int, rng: Rng) -> int:
    """Aims need no exploring, as each wave judges them all. Powers differ so little that it tries them evenly."""
    epsilon = (settings.epsilon * fading(settings, rounds), 0.0, 1.0)[task_memory.asked]
    return any_action(values, rng) if uniform(rng) < epsilon else best_action(values, rng)


def note_error(stored: Any, question: int, option: Option, target: float) -> float:
    """Share out among the worths how far an option's value is from its target, and return that."""
    error = target - value_of(stored, question, option)
    for sense in range(SENSES[question]):
        stored.errors[sense] += error * option.senses[sense]
    return error


def propagate(stored: Any, question: int, inputs: Sequence[float], settings: Settings, rounds: int) -> None:
    """Add the errors of the worths to the gradients of the weights. After a whole batch, take a step."""
    lower, upper, errors = stored.lower_notes[question], stored.upper_notes[question], stored.errors
    for unit in range(len(stored.hidden)):
        if stored.hidden[unit] > 0.0:
            error = 0.0
            for sense in range(SENSES[question]):
                error += errors[sense] * stored.upper[question][unit][sense]
                upper[unit][sense][0] += errors[sense] * stored.hidden[unit]
            for row in range(len(lower) - 1):
                lower[row][unit][0] += error * inputs[row]
            lower[-1][unit][0] += error
    for sense in range(len(errors)):
        upper[-1][sense][0] += errors[sense]
        errors[sense] = 0.0
    stored.answers[question] += 1
    if stored.answers[question] % settings.batch == 0:
        steps = stored.answers[question] // settings.batch
        rate = settings.rate * fading(settings, rounds) * math.sqrt(1.0 - SQUARES_KEPT**steps)
        step(stored.lower[question], lower, rate)
        step(stored.upper[question], upper, rate)


def step(weights: Any, notes: Any, rate: float) -> None:
    """Take a step of Adam. The notes on a weight are its gradient, and the running means of that and of its square."""
    for row in range(len(weights)):
        for column in range(len(weights[row])):
            note = notes[row][column]
            note[1] = MOMENTUM * note[1] + (1.0 - MOMENTUM) * note[0]
            note[2] = SQUARES_KEPT * note[2] + (1.0 - SQUARES_KEPT) * note[0] ** 2
            note[0] = 0.0
            weights[row][column] += rate * note[1] / (math.sqrt(note[2]) + 1e-8)


def learn(
    stored: Any,
    settings: Settings,
    task_memory: Questions,
    next_inputs: Sequence[float],
    next_values: Sequence[float],
    next_action: int,
    terminated: bool,
    rounds: int,
) -> float:
    """Learn from the shots that have ended, and from the last answer to the question that has come up again."""
    asked, error = task_memory.asked, 0.0
    for shot in task_memory.shots:
        if shot.ended:
            shot.ended = False
            find_worths(stored, AIM, shot.inputs)
            for number in range(OPTIONS[AIM]):
                note_error(stored, AIM, shot.offer.options[number], shot.hits[number])
            propagate(stored, AIM, shot.inputs, settings, rounds)
    for question, gamma in ((MOVE, settings.move_gamma), (POWER, settings.power_gamma)):
        choice = task_memory.choices[question]
        if choice.made and (terminated or question == asked):
            find_worths(stored, question, choice.inputs)
            error = note_error(stored, question, choice.option, choice.reward + gamma**choice.turns * max(next_values))
            propagate(stored, question, choice.inputs, settings, rounds)

    if not terminated:
        choice, shot = task_memory.choices[asked], task_memory.shots[task_memory.aimed % SHOTS]
        choice.made = True
        copy(choice.option, task_memory.offer.options[next_action - FIRST_ACTION[asked]])
        kept = shot.inputs if asked == AIM else choice.inputs
        for number in range(len(next_inputs)):
            kept[number] = next_inputs[number]
    return error
