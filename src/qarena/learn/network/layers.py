"""A network, and its values for one observation. This is all that a frozen or exported robot runs.

Every layout is a set of stacks of layers. "shared" has one stack with an output for each action. "separate" has a stack
for each action. So has "action-in", but its stacks share everything except their first biases, which are exactly the
weights of a one-hot action input.
"""

import math
from typing import Any

from qarena.core.arithmetic import add_in_any_order
from qarena.core.geometry import clamp
from qarena.core.records import Buffer, Record, Single
from qarena.core.seat import Seat
from qarena.learn.exploration import Exploration, Options, choose
from qarena.learn.inputs import Encoder, encode

DENSE, NORMALISE = range(2)
ACTIVATIONS = ("relu", "tanh", "sigmoid", "identity")
RELU, TANH, SIGMOID, IDENTITY = range(4)
CLAMP, ELU, SOFTPLUS, ERF, SQUARE = range(4, 9)
"""Only imported policies have these, so nothing needs their slopes."""
TANH_LIMIT = 6.29


class Layer(Record):
    """A layer says what it does, and where its weights, biases and activations lie in the network's flat lists."""

    kind: int
    activation_function: int  # of its outputs
    epsilon: float  # added to the variance by which it normalises
    is_fixed: bool  # its weights never learn
    inputs: int
    outputs: int
    weights: int  # where they start among the parameters: a row for each input, or one row of gains if it normalises
    biases: int
    start: int  # of its inputs among the activations. Its outputs follow them


class Network(Record):
    """This holds a network's shape and parameters."""

    encoder: Encoder
    actions: int
    stacks: int
    depth: int
    units: int  # activations of one stack, inputs included
    layers: Buffer[Layer]  # by stack * depth + level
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


def erf(x: float) -> float:
    """Return the error function within 0.0000002 (Abramowitz and Stegun, 7.1.26). Java has none of its own."""
    t = 1.0 / (1.0 + 0.3275911 * abs(x))
    series = t * (0.254829592 + t * (-0.284496736 + t * (1.421413741 + t * (-1.453152027 + t * 1.061405429))))
    return math.copysign(1.0 - series * math.exp(-x * x), x)


def rare_activation(function: int, x: float) -> float:
    if function == CLAMP:
        return clamp(x, -1.0, 1.0)
    if function == ELU:
        return x if x > 0.0 else math.expm1(x)
    if function == SOFTPLUS:
        return max(x, 0.0) + math.log1p(math.exp(-abs(x)))
    return erf(x) if function == ERF else x * x


def activate(function: int, activations: Any, start: int, count: int) -> None:
    """Apply the activation function to `count` units, in place."""
    if function == RELU:
        for unit in range(start, start + count):
            activations[unit] = 0.0 if activations[unit] < 0.0 else activations[unit]
    elif function == TANH:
        for unit in range(start, start + count):
            activations[unit] = tanh(activations[unit])
    elif function == SIGMOID:
        for unit in range(start, start + count):
            activations[unit] = 0.5 + 0.5 * tanh(0.5 * activations[unit])
    elif function != IDENTITY:
        for unit in range(start, start + count):
            activations[unit] = rare_activation(function, activations[unit])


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


def standardiser(layer: Layer, activations: Any, start: int) -> tuple[float, float]:
    """Return the mean of the layer's inputs, which lie at `start`, and 1 / their standard deviation."""
    total, squares = 0.0, 0.0
    for unit in range(start, start + layer.inputs):
        total = add_in_any_order(total, activations[unit])
        squares = add_in_any_order(squares, activations[unit] * activations[unit])
    mean = total / layer.inputs
    return mean, 1.0 / math.sqrt(max(squares / layer.inputs - mean * mean, 0.0) + layer.epsilon)


def normalise(layer: Layer, parameters: Buffer[Single], activations: Any, start: int, out: int) -> None:
    """Apply layer normalisation (Ba, Kiros and Hinton): standardise the inputs, then scale and shift each."""
    mean, factor = standardiser(layer, activations, start)
    for unit in range(layer.inputs):
        standard = (activations[start + unit] - mean) * factor
        activations[out + unit] = standard * parameters[layer.weights + unit] + parameters[layer.biases + unit]


def propagate(network: Network, forward_pass: ForwardPass) -> None:
    """Set the values of the inputs, which stand at the start of the activations."""
    activations, options, each = forward_pass.activations, forward_pass.options, network.actions // network.stacks
    for stack in range(network.stacks):
        for level in range(network.depth):
            layer = network.layers[stack * network.depth + level]
            out = layer.start + layer.inputs
            if layer.kind == DENSE:
                weigh_inputs(layer, network.parameters, activations)
            else:
                normalise(layer, network.parameters, activations, layer.start, out)
            activate(layer.activation_function, activations, out, layer.outputs)
        for output in range(each):
            options.values[stack * each + output] = network.scale[0] * activations[network.units - each + output]
    options.count = network.actions


def evaluate(network: Network, forward_pass: ForwardPass, seat: Seat) -> None:
    """Set the values of the seat's observation."""
    encode(network.encoder, seat, forward_pass.activations)
    propagate(network, forward_pass)


def play(network: Network, exploration: Exploration, forward_pass: ForwardPass, seat: Seat) -> None:
    """Choose an action without learning."""
    evaluate(network, forward_pass, seat)
    seat.action = choose(exploration, forward_pass.options, seat)
