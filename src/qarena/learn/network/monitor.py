"""Watching a network learn: its loss, how far its values move, and whether it has diverged."""

import math

from qarena.core.primitives import fail
from qarena.core.records import Buffer, Record, Single
from qarena.errors import DIVERGED
from qarena.learn.learner import Progress
from qarena.learn.network.batches import Minibatch, copy_row, evaluate_all, new_batch
from qarena.learn.network.layers import Network

PROBES = 16
PROBE_EVERY = 25
TOLERATED = 100.0
"""Errors this many times the largest return that the rewards could add up to mean that training has diverged."""
LONGEST_HORIZON = 1000.0
VALUES_OFF = (
    f"{DIVERGED}: the network's values are off by {{}}. Lower learner.network.rate, or raise "
    "learner.network.value_scale. With a replay memory, a larger replay or target_every helps too."
)


class Monitor(Record):
    """This holds the figures of the round. Its probes are a few early states, whose values it follows."""

    horizon: float  # of the discount, in decisions
    largest_return: float
    squares: float
    examples: int
    transitions: int  # seen while the probes were picked
    probes: Minibatch
    inputs: Buffer[Single]
    values: Buffer[float]
    earlier: Buffer[float]
    compared: int  # how many probes had values at the end of the last round


def new_monitor(network: Network, gamma: float, initial_value: float) -> Monitor:
    """Make a monitor that has seen nothing yet."""
    return Monitor(
        horizon=1.0 / max(1.0 - gamma, 1.0 / LONGEST_HORIZON),
        largest_return=abs(initial_value),
        probes=new_batch(network, PROBES),
        inputs=Buffer[Single].of(PROBES * network.encoder.width),
        values=Buffer[float].of(PROBES * network.actions),
        earlier=Buffer[float].of(PROBES * network.actions),
    )


def note_transition(monitor: Monitor, network: Network, reward: float, inputs: Buffer[Single], row: int) -> None:
    """Take note of a transition that is learned from, whose state is in that row of `inputs`."""
    monitor.largest_return = max(monitor.largest_return, abs(reward))
    if monitor.probes.size < PROBES:
        if monitor.transitions % PROBE_EVERY == 0:
            copy_row(monitor.inputs, monitor.probes.size, inputs, row, network.encoder.width)
            monitor.probes.size += 1
        monitor.transitions += 1


def note_errors(monitor: Monitor, network: Network, squares: float, examples: int) -> None:
    """Add squared errors, in the network's own scale, to the round's. Stop if they show that it has diverged."""
    scale = network.scale[0]
    error = scale * math.sqrt(squares / examples)
    if not error < TOLERATED * monitor.horizon * max(monitor.largest_return, scale):
        fail(VALUES_OFF, error)
    monitor.squares += squares * scale * scale
    monitor.examples += examples


def end_round(monitor: Monitor, network: Network, progress: Progress) -> None:
    """Report the round's loss, and how far the values of the probes have moved."""
    if monitor.examples > 0:  # a round without an update repeats the last loss
        progress.loss = monitor.squares / monitor.examples
    monitor.squares, monitor.examples, progress.change = 0.0, 0, 0.0
    evaluate_all(network, network.parameters, monitor.probes, monitor.inputs, monitor.values)
    for cell in range(monitor.compared * network.actions):
        progress.change += (monitor.values[cell] - monitor.earlier[cell]) ** 2
    monitor.compared = monitor.probes.size
    copy_row(monitor.earlier, 0, monitor.values, 0, len(monitor.values))
