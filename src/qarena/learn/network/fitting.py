"""Supervised training: fitting a network to the cells that a table has learned."""

import math

import numpy as np
from numpy.typing import NDArray

from qarena.compiler.kernels import library_kernel
from qarena.core.axes import Space
from qarena.core.links import call
from qarena.core.records import Buffer, Record, Single, as_array
from qarena.core.seat import Seat
from qarena.errors import DIVERGED, InputError
from qarena.learn.inputs import Encoder, encode
from qarena.learn.network.batches import Minibatch, add_gradient, copy_row, evaluate_all, new_batch
from qarena.learn.network.layers import Network
from qarena.learn.network.optimisers import Optimiser, descend, new_optimiser
from qarena.learn.network.settings import NetworkSettings
from qarena.learn.table_cells import cells_in

TOLERATED = 1000.0
"""An error this many times the largest value means that the fit has diverged."""


class Fitting(Record):
    """This holds the cells to fit, and the means to do it."""

    observations: Buffer[float]  # a row for each visited state
    inputs: Buffer[Single]  # the same, encoded
    states: Buffer[int]  # each cell's row
    actions: Buffer[int]
    values: Buffer[float]
    order: Buffer[int]  # of the cells, in this epoch
    rate: float
    batch: Minibatch
    optimiser: Optimiser
    scratch: Buffer[float]
    error: float  # root mean square, after the epoch


def encode_all(encoder: Encoder, fitting: Fitting, seat: Seat) -> None:
    """Turn the observation of each state into the network's inputs."""
    axes = len(encoder.features)
    for state in range(len(fitting.observations) // axes):
        copy_row(seat.observation, 0, fitting.observations, state, axes)
        encode(encoder, seat, fitting.scratch)
        copy_row(fitting.inputs, state, fitting.scratch, 0, encoder.width)


def take_batch(network: Network, fitting: Fitting, first: int) -> None:
    """Fill the minibatch with the cells from place `first` of this epoch's order."""
    batch = fitting.batch
    batch.size = min(batch.room, len(fitting.order) - first)
    for example in range(batch.size):
        cell = fitting.order[first + example]
        batch.rows[example], batch.actions[example] = fitting.states[cell], fitting.actions[cell]
        batch.targets[example] = fitting.values[cell] / network.scale[0]


def epoch(network: Network, fitting: Fitting) -> None:
    """Learn from each cell once, then measure the error."""
    batch, cells, squares = fitting.batch, len(fitting.order), 0.0
    for first in range(0, cells, batch.room):
        take_batch(network, fitting, first)
        add_gradient(network, batch, fitting.inputs, batch.size)
        descend(fitting.optimiser, fitting.rate, network.parameters, batch.gradient)
    for first in range(0, cells, batch.room):
        take_batch(network, fitting, first)
        evaluate_all(network, network.parameters, batch, fitting.inputs, fitting.scratch)
        for example in range(batch.size):
            value = fitting.scratch[example * network.actions + batch.actions[example]]
            squares += (value - batch.targets[example] * network.scale[0]) ** 2
    fitting.error = math.sqrt(squares / cells)


def fit(
    network: Network,
    settings: NetworkSettings,
    space: Space,
    values: NDArray[np.float64],
    visited: NDArray[np.bool_],
    seed: int,
) -> list[float]:
    """Fit `network` to a table over `space`, each state standing at the centres of its bins.

    Returns the RMS error over the visited cells after each epoch, in the units of the values.
    """
    cells = cells_in(space, values, visited)
    targets, order = cells.values, np.arange(len(cells.values))
    network.scale[0] = settings.value_scale or math.sqrt(np.mean(targets**2)) or 1.0
    fitting = Fitting(
        observations=Buffer[float](cells.observations),
        inputs=Buffer[Single].of(len(cells.observations) * network.encoder.width),
        states=Buffer[int](cells.rows),
        actions=Buffer[int](cells.actions),
        values=Buffer[float](targets),
        order=Buffer[int](order),
        rate=settings.rate,
        batch=new_batch(network, settings.batch, settings.huber),
        optimiser=new_optimiser(settings, len(network.parameters)),
        scratch=Buffer[float].of(max(network.encoder.width, settings.batch * network.actions)),
    )
    call(library_kernel(encode_all).bind(network.encoder, fitting, Seat()))
    run_epoch, rng, errors = library_kernel(epoch).bind(network, fitting), np.random.default_rng(seed), []
    worst = TOLERATED * max(np.abs(targets).max(), network.scale[0])
    for number in range(1, settings.epochs + 1):
        rng.shuffle(order)
        call(run_epoch)
        if not (fitting.error < worst and np.isfinite(as_array(network.parameters)).all()):
            raise InputError(f"{DIVERGED} in epoch {number}. Lower learner.network.rate or momentum.")
        errors.append(fitting.error)
    return errors
