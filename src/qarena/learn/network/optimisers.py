"""Moving weights down a gradient: SGD with momentum, and Adam (Kingma and Ba)."""

import math
from typing import Any

import numpy as np

from qarena.core.records import Buffer, Record, Single, as_array
from qarena.learn.network.settings import NetworkSettings

SQUARES_DECAY = 0.999
EPSILON = 1e-8
NEGLIGIBLE = 1e-25
"""The moments of an idle unit are kept from decaying into subnormal numbers, which some processors crawl through."""


class Optimiser(Record):
    """This holds what an optimiser remembers from one step to the next."""

    adam: bool
    momentum: float
    steps: int
    means: Buffer[Single]  # of recent gradients
    squares: Buffer[Single]  # Adam's mean of their squares


def new_optimiser(settings: NetworkSettings, parameters: int) -> Optimiser:
    is_adam = settings.optimiser == "adam"
    means, squares = Buffer[Single].of(parameters), Buffer[Single].of(parameters if is_adam else 0)
    return Optimiser(adam=is_adam, momentum=settings.momentum, means=means, squares=squares)


def flushed(moment: Any) -> Any:
    """Return a moment, or 0 if it is negligible."""
    return np.float32(0.0) if abs(moment) < np.float32(NEGLIGIBLE) else moment


def sgd(optimiser: Optimiser, rate: float, parameters: Any, gradient: Any, means: Any) -> None:
    """Take a step of stochastic gradient descent with momentum."""
    momentum, step = np.float32(optimiser.momentum), np.float32(rate)
    for i in range(len(parameters)):
        mean = flushed(momentum * means[i] + gradient[i])
        means[i], gradient[i] = mean, 0.0
        parameters[i] -= step * mean


def adam(optimiser: Optimiser, rate: float, parameters: Any, gradient: Any, means: Any, squares: Any) -> None:
    """Take a step of Adam, which scales each parameter's step by the size of its recent gradients."""
    steps = float(optimiser.steps)
    unbiased = math.sqrt(1.0 - math.pow(SQUARES_DECAY, steps)) / (1.0 - math.pow(optimiser.momentum, steps))
    step, mean_share = np.float32(rate * unbiased), np.float32(1.0 - optimiser.momentum)
    for i in range(len(parameters)):
        derivative = gradient[i]
        mean = flushed(means[i] + mean_share * (derivative - means[i]))
        square = flushed(squares[i] + np.float32(1.0 - SQUARES_DECAY) * (derivative * derivative - squares[i]))
        means[i], squares[i], gradient[i] = mean, square, 0.0
        parameters[i] -= step * mean / (np.sqrt(square) + np.float32(EPSILON))


def descend_part(optimiser: Optimiser, rate: float, parameters: Any, gradient: Any, first: int) -> None:
    """Move some parameters, which start at place `first` among all, and set their gradient back to 0."""
    means = as_array(optimiser.means)[first:]
    if optimiser.adam:
        adam(optimiser, rate, parameters, gradient, means, as_array(optimiser.squares)[first:])
    else:
        sgd(optimiser, rate, parameters, gradient, means)


def descend(optimiser: Optimiser, rate: float, parameters: Buffer[Single], gradient: Buffer[Single]) -> None:
    """Take one step, and set the gradient back to 0."""
    optimiser.steps += 1
    descend_part(optimiser, rate, as_array(parameters), as_array(gradient), 0)
