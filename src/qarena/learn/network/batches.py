"""Many observations at once: their values, and the gradient of their errors by backpropagation."""

import math
from typing import Any

import numpy as np

from qarena.core.arithmetic import PANEL_SIZE, add_in_any_order, add_product
from qarena.core.records import Buffer, Record, Single, as_array
from qarena.learn.network.layers import DENSE, IDENTITY, RELU, TANH, Layer, Network, activate, normalise, standardiser


class Minibatch(Record):
    """A minibatch holds examples to learn from, and room to work on them."""

    _scratch = ("rows", "actions", "targets", "members", "activations", "deltas", "gradient", "panel")

    room: int
    size: int
    rows: Buffer[int]  # of each example, in whatever holds the inputs
    actions: Buffer[int]
    targets: Buffer[float]  # in the network's own scale
    huber: float
    members: Buffer[int]  # the examples that belong to one stack
    activations: Buffer[Single]  # layer by layer, `room` rows each
    deltas: Buffer[Single]  # the gradient of the loss with respect to each activation
    gradient: Buffer[Single]  # of the loss, with respect to each parameter
    panel: Buffer[Single]  # for matrix products


def new_batch(network: Network, room: int, huber: float | None = None) -> Minibatch:
    """Make a minibatch with room for so many examples. It takes its rows in order."""
    batch = Minibatch(
        room=room,
        rows=Buffer[int].of(room),
        actions=Buffer[int].of(room),
        targets=Buffer[float].of(room),
        huber=huber or math.inf,
        members=Buffer[int].of(room),
        activations=Buffer[Single].of(room * network.units),
        deltas=Buffer[Single].of(room * network.units),
        gradient=Buffer[Single].of(len(network.parameters)),
        panel=Buffer[Single].of(PANEL_SIZE),
    )
    as_array(batch.rows)[:] = np.arange(room)
    return batch


def copy_row(destination: Any, row: int, source: Any, source_row: int, width: int) -> None:
    """Copy one row between two flat lists whose rows are `width` long."""
    for column in range(width):
        destination[row * width + column] = source[source_row * width + column]


def forward(network: Network, parameters: Buffer[Single], stack: int, batch: Minibatch, count: int) -> None:
    """Carry the first `count` rows of activations through one stack."""
    activations = batch.activations
    for level in range(network.depth):
        layer = network.layers[stack * network.depth + level]
        start, out, width = layer.start * batch.room, (layer.start + layer.inputs) * batch.room, layer.outputs
        if layer.kind == DENSE:
            for row in range(count):
                for unit in range(width):
                    activations[out + row * width + unit] = parameters[layer.biases + unit]
            inputs, weights = as_array(activations)[start:], as_array(parameters)[layer.weights :]
            outputs, shape = as_array(activations)[out:], (count, layer.inputs, width)
            add_product(outputs, inputs, (layer.inputs, 1), weights, (width, 1), shape, as_array(batch.panel))
        else:
            for row in range(count):
                normalise(layer, parameters, activations, start + row * width, out + row * width)
        activate(layer.activation_function, activations, out, count * width)


def evaluate_all(
    network: Network, parameters: Buffer[Single], batch: Minibatch, inputs: Buffer[Single], values: Buffer[float]
) -> None:
    """Fill a row of `values` for each example, with `parameters` in place of the network's own."""
    each = network.actions // network.stacks
    out = (network.units - each) * batch.room
    for example in range(batch.size):
        copy_row(batch.activations, example, inputs, batch.rows[example], network.encoder.width)
    for stack in range(network.stacks):
        forward(network, parameters, stack, batch, batch.size)
        for example in range(batch.size):
            for output in range(each):
                value = network.scale[0] * batch.activations[out + example * each + output]
                values[example * network.actions + stack * each + output] = value


def through_activation(function: int, deltas: Any, activations: Any, count: int) -> None:
    """Multiply each delta by the derivative of the activation function, which its output gives."""
    one, zero = np.float32(1.0), np.float32(0.0)
    for unit in range(count):
        y = activations[unit]
        if function == RELU:
            deltas[unit] = deltas[unit] if y > zero else zero
        else:
            deltas[unit] *= one - y * y if function == TANH else y * (one - y)


def through_normalisation(layer: Layer, parameters: Buffer[Single], batch: Minibatch, start: int, out: int) -> None:
    """For one example, add to the gradient of the gains and set the deltas of the inputs, which lie at `start`."""
    inputs, deltas, gradient = batch.activations, batch.deltas, batch.gradient
    mean, factor = standardiser(layer, inputs, start)
    by_mean, by_variance = 0.0, 0.0  # each input also acts on all outputs through these two
    for unit in range(layer.inputs):
        standard, delta = (inputs[start + unit] - mean) * factor, deltas[out + unit] * parameters[layer.weights + unit]
        by_mean, by_variance = add_in_any_order(by_mean, delta), add_in_any_order(by_variance, delta * standard)
    by_mean, by_variance = by_mean / layer.inputs, by_variance / layer.inputs
    for unit in range(layer.inputs):
        standard, delta = (inputs[start + unit] - mean) * factor, deltas[out + unit]
        gradient[layer.weights + unit] += delta * standard
        deltas[start + unit] = factor * (delta * parameters[layer.weights + unit] - by_mean - by_variance * standard)


def backward(network: Network, layer: Layer, batch: Minibatch, count: int) -> None:
    """From the deltas of a layer's outputs, add to its gradient and set the deltas of its inputs."""
    start, out, width = layer.start * batch.room, (layer.start + layer.inputs) * batch.room, layer.outputs
    above, gradient, panel = as_array(batch.deltas)[out:], as_array(batch.gradient), as_array(batch.panel)
    if layer.activation_function != IDENTITY:
        through_activation(layer.activation_function, above, as_array(batch.activations)[out:], count * width)
    biases = gradient[layer.biases :]
    for row in range(0 if layer.is_fixed else count):
        deltas = above[row * width :]
        for unit in range(width):
            biases[unit] += deltas[unit]
    if layer.kind != DENSE:
        for row in range(count):
            through_normalisation(layer, network.parameters, batch, start + row * width, out + row * width)
        return
    if not layer.is_fixed:
        inputs, shape = as_array(batch.activations)[start:], (layer.inputs, count, width)
        add_product(gradient[layer.weights :], inputs, (1, layer.inputs), above, (width, 1), shape, panel)
    if layer.start > 0:
        below, weights = as_array(batch.deltas)[start:], as_array(network.parameters)[layer.weights :]
        for unit in range(count * layer.inputs):
            below[unit] = 0.0
        add_product(below, above, (width, 1), weights, (1, width), (count, width, layer.inputs), panel)


def add_gradient(network: Network, batch: Minibatch, inputs: Buffer[Single], examples: float) -> float:
    """Add the gradient of half the squared error, or of Huber's loss, and return the sum of squared errors.

    The loss is a mean over so many `examples`, of which the batch may hold only a part.
    """
    each, squares = network.actions // network.stacks, 0.0
    out = (network.units - each) * batch.room
    for stack in range(network.stacks):
        count = 0
        for example in range(batch.size):
            if stack * each <= batch.actions[example] < (stack + 1) * each:
                copy_row(batch.activations, count, inputs, batch.rows[example], network.encoder.width)
                batch.members[count] = example
                count += 1
        if count == 0:
            continue
        forward(network, network.parameters, stack, batch, count)
        for output in range(count * each):
            batch.deltas[out + output] = 0.0
        for member in range(count):
            example = batch.members[member]
            place = out + member * each + batch.actions[example] - stack * each
            error = batch.activations[place] - batch.targets[example]
            batch.deltas[place] = max(-batch.huber, min(error, batch.huber)) / examples
            squares += error * error
        for level in range(network.depth - 1, -1, -1):
            backward(network, network.layers[stack * network.depth + level], batch, count)
    return squares
