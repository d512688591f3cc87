"""Making a network: the layers that its settings ask for, and their first weights."""

import itertools
import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from qarena.core.axes import Space
from qarena.core.records import Buffer, Single, as_array
from qarena.errors import InputError
from qarena.learn.inputs import Encoder, encoder_for
from qarena.learn.network.layers import ACTIVATIONS, DENSE, IDENTITY, NORMALISE, Layer, Network
from qarena.learn.network.settings import NetworkSettings

MAX_PARAMETERS = 20_000_000


class Shape(NamedTuple):
    """This describes one layer. One that normalises has as many outputs as inputs."""

    kind: int
    outputs: int
    activation_function: int = IDENTITY
    epsilon: float = 1e-5
    is_fixed: bool = False
    reach: int = 0  # how many activations it reads besides the last layer's, from just before those. It cannot learn


def _rows_of_weights(layer: Layer) -> int:
    return layer.inputs if layer.kind == DENSE else 1


def network_of(encoder: Encoder, shapes: Sequence[Shape], stacks: int = 1, are_tied: bool = False) -> Network:
    """Make a network whose parameters are all 0. Stacks that `are_tied` differ only in their first biases."""
    sizes, depth, count = [encoder.width, *(shape.outputs for shape in shapes)], len(shapes), 0
    layers = Buffer[Layer].of(stacks * depth)
    for layer, (stack, level) in zip(layers, itertools.product(range(stacks), range(depth)), strict=True):
        layer.kind, layer.outputs, layer.activation_function, layer.epsilon, layer.is_fixed, reach = shapes[level]
        layer.inputs, layer.start, is_tied = sizes[level] + reach, sum(sizes[:level]) - reach, are_tied and stack > 0
        layer.weights, layer.biases = layers[level].weights, layers[level].biases
        if not is_tied:
            layer.weights, count = count, count + _rows_of_weights(layer) * layer.outputs
        if not is_tied or level == 0:
            layer.biases, count = count, count + layer.outputs
    if count > MAX_PARAMETERS:
        raise InputError(
            f"That network has {count:,} weights, and the limit is {MAX_PARAMETERS:,}. Lower learner.network.hidden."
        )
    return Network(
        encoder=encoder,
        actions=stacks * sizes[-1],
        stacks=stacks,
        depth=depth,
        units=sum(sizes),
        layers=layers,
        parameters=Buffer[Single].of(count),
        scale=Buffer[float](np.ones(1)),
    )


def matrices(network: Network) -> Iterator[tuple[NDArray[np.float32], NDArray[np.float32]]]:
    """Yield views of each layer's weights, as inputs by outputs, and of its biases, stack by stack."""
    parameters = as_array(network.parameters)
    for layer in network.layers:
        weights = parameters[layer.weights :][: _rows_of_weights(layer) * layer.outputs]
        yield weights.reshape(-1, layer.outputs), parameters[layer.biases :][: layer.outputs]


def parts_of(actions: Sequence[str]) -> list[tuple[str, ...]]:
    """Return each action's choice in each part. Unless the actions are all combinations of parts, there is one."""
    split = [tuple(action.split(", ")) for action in actions]
    combinations = itertools.product(*map(dict.fromkeys, zip(*split, strict=False)))
    is_factored = list(itertools.islice(combinations, len(split) + 1)) == split
    return split if is_factored else [(action,) for action in actions]


def combining_weights(choices: Sequence[tuple[str, ...]]) -> NDArray[np.float64]:
    """Return the weights that add up each action's value: that of the state, and an advantage for each of its choices.

    The advantages in each part have their mean taken away, as in the dueling network of Wang et al.
    """
    rows = [np.ones((1, len(choices)))]
    for part in zip(*choices, strict=True):
        is_chosen = np.array([[choice == each for choice in part] for each in dict.fromkeys(part)])
        rows.append(is_chosen - is_chosen.mean(axis=0))
    return np.vstack(rows)


def new_network(space: Space, settings: NetworkSettings, initial_value: float, seed: int) -> Network:
    """Make a network. Hidden weights are random. The next layer's are 0, so every value starts at `initial_value`."""
    function, actions, shapes = ACTIVATIONS.index(settings.activation), len(space.actions), []
    for units in settings.hidden:
        shapes.append(Shape(DENSE, units, IDENTITY if settings.normalise else function))
        shapes += [Shape(NORMALISE, units, function)] if settings.normalise else []
    hidden, stacks = len(shapes), 1 if settings.layout == "shared" else actions
    if settings.head == "plain":
        shapes.append(Shape(DENSE, actions // stacks))
    else:
        whole = [(action,) for action in space.actions]
        combining = combining_weights(parts_of(space.actions) if settings.head == "factored" else whole)
        shapes += [Shape(DENSE, len(combining)), Shape(DENSE, actions, is_fixed=True)]
    network = network_of(encoder_for(space, settings.inputs), shapes, stacks, settings.layout == "action-in")
    network.scale[0], rng = settings.value_scale or 1.0, np.random.default_rng(seed)
    for number, (layer, (weights, biases)) in enumerate(zip(network.layers, matrices(network), strict=True)):
        if layer.is_fixed:
            weights[:] = combining
        elif layer.kind == NORMALISE:
            weights[:] = 1.0
        elif number % network.depth == hidden:
            biases[:] = initial_value / network.scale[0]
        else:
            limit = math.sqrt(3 / len(weights))  # LeCun's: a sum of unit inputs has unit variance
            weights[:], biases[:] = rng.uniform(-limit, limit, weights.shape), rng.uniform(-limit, limit, len(biases))
    return network
