"""A network's shape, and its values for one observation. This is all that a frozen or exported robot runs.

Every layout is a set of heads, and a head is a stack of layers. "shared" has one head with an output for each
action. "separate" has a head for each action. So has "action-in", but its heads share everything except their
first biases, which are exactly the weights of a one-hot action input.
"""

import itertools
import math
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from qarena.core.axes import Space
from qarena.core.records import Buffer, Record, Single, as_array
from qarena.core.seat import Seat
from qarena.errors import InputError
from qarena.learn.exploration import Exploration, Options, choose
from qarena.learn.inputs import Encoder, encode, encoder_for
from qarena.learn.network.settings import NetworkSettings

ACTIVATIONS = ("relu", "tanh", "sigmoid")
RELU, TANH, SIGMOID = range(3)
MAX_PARAMETERS = 20_000_000
TANH_LIMIT = 6.29


class Layer(Record):
    """A layer says where its weights, biases and activations lie in the network's flat lists."""

    inputs: int
    outputs: int
    weights: int  # where they start among the parameters: a row for each input
    biases: int
    start: int  # of its inputs among the activations. Its outputs follow them


class Network(Record):
    """This holds a network's shape and parameters."""

    encoder: Encoder
    activation_function: int
    actions: int
    heads: int
    depth: int
    units: int  # activations of one head, inputs included
    layers: Buffer[Layer]  # by head * depth + level
    parameters: Buffer[Single]
    scale: Buffer[float]  # one number: a value is an output times this


class ForwardPass(Record):
    """This holds the activations and the values that a seat's last observation gave."""

    options: Options
    activations: Buffer[float]


def tanh(x: float) -> float:
    """Return tanh within 0.00001, by Lambert's continued fraction. It vectorises, and Java gets the same bits."""
    x = -TANH_LIMIT if x < -TANH_LIMIT else TANH_LIMIT if x > TANH_LIMIT else x
    s = x * x
    above = 34459425.0 + s * (4729725.0 + s * (135135.0 + s * (990.0 + s)))
    below = 34459425.0 + s * (16216200.0 + s * (945945.0 + s * (13860.0 + s * 45.0)))
    return x * above / below


def activate(function: int, activations: Any, start: int, count: int) -> None:
    """Apply the activation function to `count` units, in place."""
    if function == RELU:
        for unit in range(start, start + count):
            activations[unit] = 0.0 if activations[unit] < 0.0 else activations[unit]
    elif function == TANH:
        for unit in range(start, start + count):
            activations[unit] = tanh(activations[unit])
    else:
        for unit in range(start, start + count):
            activations[unit] = 0.5 + 0.5 * tanh(0.5 * activations[unit])


def weigh_inputs(layer: Layer, parameters: Buffer[Single], activations: Buffer[float]) -> None:
    """Sum each output in the order of the inputs, so that the loops vectorise and still give Java's result."""
    start, out, count = layer.start, layer.start + layer.inputs, layer.outputs
    for unit in range(count):
        activations[out + unit] = parameters[layer.biases + unit]
    for source in range(layer.inputs):
        activation, row = activations[start + source], layer.weights + source * count
        if activation != 0.0:
            for unit in range(count):
                activations[out + unit] += activation * parameters[row + unit]


def evaluate(network: Network, forward_pass: ForwardPass, seat: Seat) -> None:
    """Set the values of the seat's observation."""
    activations, options, each = forward_pass.activations, forward_pass.options, network.actions // network.heads
    encode(network.encoder, seat, activations)
    for head in range(network.heads):
        for level in range(network.depth):
            layer = network.layers[head * network.depth + level]
            weigh_inputs(layer, network.parameters, activations)
            if level < network.depth - 1:
                activate(network.activation_function, activations, layer.start + layer.inputs, layer.outputs)
        for output in range(each):
            options.values[head * each + output] = network.scale[0] * activations[network.units - each + output]
    options.count = network.actions


def play(network: Network, exploration: Exploration, forward_pass: ForwardPass, seat: Seat) -> None:
    """Choose an action without learning."""
    evaluate(network, forward_pass, seat)
    seat.action = choose(exploration, forward_pass.options, seat)


def new_network(space: Space, settings: NetworkSettings, initial_value: float, seed: int) -> Network:
    """Make a network. Hidden weights are random. The last layer's are 0, so every value starts at `initial_value`."""
    encoder, actions = encoder_for(space, settings.inputs), len(space.actions)
    heads = 1 if settings.layout == "shared" else actions
    sizes = [encoder.width, *settings.hidden, actions // heads]
    depth, count = len(sizes) - 1, 0
    layers = Buffer[Layer].of(heads * depth)
    for number, (head, level) in enumerate(itertools.product(range(heads), range(depth))):
        layer, is_tied = layers[number], head > 0 and settings.layout == "action-in"
        layer.inputs, layer.outputs, layer.start = sizes[level], sizes[level + 1], sum(sizes[:level])
        layer.weights, layer.biases = layers[level].weights, layers[level].biases
        if not is_tied:
            layer.weights, count = count, count + layer.inputs * layer.outputs
        if not is_tied or level == 0:
            layer.biases, count = count, count + layer.outputs
    if count > MAX_PARAMETERS:
        raise InputError(
            f"That network has {count:,} weights, and the limit is {MAX_PARAMETERS:,}. Lower learner.network.hidden."
        )
    network = Network(
        encoder=encoder,
        activation_function=ACTIVATIONS.index(settings.activation),
        actions=actions,
        heads=heads,
        depth=depth,
        units=sum(sizes),
        layers=layers,
        parameters=Buffer[Single].of(count),
        scale=Buffer[float](np.array([settings.value_scale or 1.0])),
    )
    rng = np.random.default_rng(seed)
    for number, (weights, biases) in enumerate(matrices(network)):
        if number % depth == depth - 1:
            biases[:] = initial_value / network.scale[0]
        else:
            limit = math.sqrt(3 / len(weights))  # LeCun's: a sum of unit inputs has unit variance
            weights[:], biases[:] = rng.uniform(-limit, limit, weights.shape), rng.uniform(-limit, limit, len(biases))
    return network


def matrices(network: Network) -> Iterator[tuple[NDArray[np.float32], NDArray[np.float32]]]:
    """Yield views of each layer's weights, as inputs by outputs, and of its biases, head by head."""
    parameters = as_array(network.parameters)
    for layer in network.layers:
        weights = parameters[layer.weights :][: layer.inputs * layer.outputs]
        yield weights.reshape(layer.inputs, layer.outputs), parameters[layer.biases :][: layer.outputs]
