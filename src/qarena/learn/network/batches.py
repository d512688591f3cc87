"""Many observations at once: their values, and the gradient of their errors by backpropagation."""

import math
from typing import Any

import numpy as np

from qarena.core.links import Link
from qarena.core.records import Buffer, Record, Single, as_array
from qarena.learn.network.blas import PLAIN, TRANSPOSED, add_product, sgemm
from qarena.learn.network.layers import RELU, TANH, Layer, Network, activate


class Minibatch(Record):
    """A minibatch holds examples to learn from, and room to work on them."""

    sgemm: Link
    room: int
    size: int
    rows: Buffer[int]  # of each example, in whatever holds the inputs
    actions: Buffer[int]
    targets: Buffer[float]  # in the network's own scale
    huber: float
    members: Buffer[int]  # the examples that belong to one head
    activations: Buffer[Single]  # layer by layer, `room` rows each
    deltas: Buffer[Single]  # the gradient of the loss with respect to each activation
    gradient: Buffer[Single]  # of the loss, with respect to each parameter


def new_batch(network: Network, room: int, huber: float | None = None) -> Minibatch:
    """Make a minibatch with room for so many examples."""
    return Minibatch(
        sgemm=sgemm(),
        room=room,
        rows=Buffer[int].of(room),
        actions=Buffer[int].of(room),
        targets=Buffer[float].of(room),
        huber=huber or math.inf,
        members=Buffer[int].of(room),
        activations=Buffer[Single].of(room * network.units),
        deltas=Buffer[Single].of(room * network.units),
        gradient=Buffer[Single].of(len(network.parameters)),
    )


def copy_row(destination: Any, row: int, source: Any, source_row: int, width: int) -> None:
    """Copy one row between two flat lists whose rows are `width` long."""
    for column in range(width):
        destination[row * width + column] = source[source_row * width + column]


def forward(network: Network, parameters: Buffer[Single], head: int, batch: Minibatch, count: int) -> None:
    """Carry the first `count` rows of activations through one head."""
    activations = batch.activations
    for level in range(network.depth):
        layer = network.layers[head * network.depth + level]
        out, width = (layer.start + layer.inputs) * batch.room, layer.outputs
        for row in range(count):
            for unit in range(width):
                activations[out + row * width + unit] = parameters[layer.biases + unit]
        inputs, weights = as_array(activations)[layer.start * batch.room :], as_array(parameters)[layer.weights :]
        outputs = as_array(activations)[out:]
        add_product(batch.sgemm, outputs, inputs, PLAIN, weights, PLAIN, (count, layer.inputs, width))
        if level < network.depth - 1:
            activate(network.activation_function, activations, out, count * width)


def evaluate_all(
    network: Network, parameters: Buffer[Single], batch: Minibatch, inputs: Buffer[Single], values: Buffer[float]
) -> None:
    """Fill a row of `values` for each example, with `parameters` in place of the network's own."""
    each = network.actions // network.heads
    out = (network.units - each) * batch.room
    for example in range(batch.size):
        copy_row(batch.activations, example, inputs, batch.rows[example], network.encoder.width)
    for head in range(network.heads):
        forward(network, parameters, head, batch, batch.size)
        for example in range(batch.size):
            for output in range(each):
                value = network.scale[0] * batch.activations[out + example * each + output]
                values[example * network.actions + head * each + output] = value


def through_activation(function: int, deltas: Any, activations: Any, count: int) -> None:
    """Multiply each delta by the derivative of the activation function, which its output gives."""
    one, zero = np.float32(1.0), np.float32(0.0)
    for unit in range(count):
        y = activations[unit]
        if function == RELU:
            deltas[unit] = deltas[unit] if y > zero else zero
        else:
            deltas[unit] *= one - y * y if function == TANH else y * (one - y)


def backward(network: Network, layer: Layer, batch: Minibatch, count: int) -> None:
    """From the deltas of a layer's outputs, add to its gradient and set the deltas of its inputs."""
    start = layer.start * batch.room
    inputs, above = as_array(batch.activations)[start:], as_array(batch.deltas)[start + layer.inputs * batch.room :]
    shape = (layer.inputs, count, layer.outputs)
    add_product(batch.sgemm, as_array(batch.gradient)[layer.weights :], inputs, TRANSPOSED, above, PLAIN, shape)
    biases = as_array(batch.gradient)[layer.biases :]
    for row in range(count):
        deltas = above[row * layer.outputs :]
        for unit in range(layer.outputs):
            biases[unit] += deltas[unit]
    if layer.start > 0:
        below, weights = as_array(batch.deltas)[start:], as_array(network.parameters)[layer.weights :]
        for unit in range(count * layer.inputs):
            below[unit] = 0.0
        add_product(batch.sgemm, below, above, PLAIN, weights, TRANSPOSED, (count, layer.outputs, layer.inputs))
        through_activation(network.activation_function, below, inputs, count * layer.inputs)


def add_gradient(network: Network, batch: Minibatch, inputs: Buffer[Single]) -> float:
    """Add the gradient of half the mean squared error, or of Huber's loss, and return the sum of squared errors."""
    each, squares = network.actions // network.heads, 0.0
    out = (network.units - each) * batch.room
    for head in range(network.heads):
        count = 0
        for example in range(batch.size):
            if head * each <= batch.actions[example] < (head + 1) * each:
                copy_row(batch.activations, count, inputs, batch.rows[example], network.encoder.width)
                batch.members[count] = example
                count += 1
        if count == 0:
            continue
        forward(network, network.parameters, head, batch, count)
        for output in range(count * each):
            batch.deltas[out + output] = 0.0
        for member in range(count):
            example = batch.members[member]
            place = out + member * each + batch.actions[example] - head * each
            error = batch.activations[place] - batch.targets[example]
            batch.deltas[place] = max(-batch.huber, min(error, batch.huber)) / batch.size
            squares += error * error
        for level in range(network.depth - 1, -1, -1):
            backward(network, network.layers[head * network.depth + level], batch, count)
    return squares
