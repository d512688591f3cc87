"""Learning in play. With a replay memory of 1 and no target network, this is plain online neural Q-learning."""

import math

from qarena.core.links import Link, call
from qarena.core.primitives import fail
from qarena.core.random import uniform
from qarena.core.records import Buffer, Record, Single
from qarena.core.seat import Seat
from qarena.learn.exploration import FORBIDDEN, Exploration, Options, Schedule, find_best, level, weigh
from qarena.learn.learner import Progress
from qarena.learn.network.batches import Batch, add_gradient, copy_row, evaluate_all
from qarena.learn.network.layers import Glance, Network, play
from qarena.learn.network.optimisers import Optimiser, descend
from qarena.learn.network.replay_memory import Replay, sample, store
from qarena.learn.returns import Trail, credit, has_ripe, take_oldest, wait
from qarena.learn.targets import DOUBLE_Q, EXPECTED_SARSA, double_q, next_worth

PROBES = 16
PROBE_EVERY = 25
TOLERATED = 100.0
"""Errors this many times the largest return that the rewards could add up to mean that training has diverged."""
LONGEST_HORIZON = 1000.0
DIVERGED = (
    "The network has diverged: its values are off by {}. Lower learner.network.rate, or raise "
    "learner.network.value_scale, replay or target_every."
)


class Probes(Record):
    """A few early states, on which the change of the values is watched."""

    batch: Batch
    inputs: Buffer[Single]
    values: Buffer[float]
    earlier: Buffer[float]
    compared: int  # how many had values at the end of the last round


class Training(Record):
    """What a network needs only while it learns."""

    network: Network
    update: Link  # compiled apart, since it is large and runs seldom
    rule: int
    gamma: float
    rate: Schedule
    keep: float
    update_every: int
    warm_up: int
    target_every: int
    rounds_done: int
    largest_return: float
    replay: Replay
    batch: Batch
    optimiser: Optimiser
    target: Buffer[Single]  # the target network's parameters, which without one are the network's own
    next_values: Buffer[float]  # by the target network
    own_next_values: Buffer[float]  # by the network itself, for Double Q
    judge: Options
    chooser: Options
    # Figures for the round.
    squares: float
    examples: int
    probes: Probes


class Thought(Record):
    """One seat's latest decisions."""

    glance: Glance
    trail: Trail
    inputs: Buffer[Single]  # by the trail's slots


def train(training: Training, exploration: Exploration, thought: Thought, seat: Seat) -> None:
    """Choose the next action, then learn from the decisions whose returns are now known."""
    network, replay, trail = training.network, training.replay, thought.trail
    inputs, width = thought.glance.signals, network.encoder.width
    play(network, exploration, thought.glance, seat)
    credit(trail, training.gamma, seat)
    while has_ripe(trail, seat):
        slot = take_oldest(trail)
        if training.keep < 1.0 and uniform(replay.rng) >= training.keep:
            continue
        row = store(replay, network, trail.slots[slot], inputs, seat)
        copy_row(replay.inputs, row, thought.inputs, slot, width)
        training.largest_return = max(training.largest_return, abs(replay.returns[row]))
        if training.probes.batch.size < PROBES and replay.stored % PROBE_EVERY == 1:
            copy_row(training.probes.inputs, training.probes.batch.size, thought.inputs, slot, width)
            training.probes.batch.size += 1
        if replay.stored >= training.warm_up and replay.stored % training.update_every == 0:
            training.rounds_done = seat.rounds_done
            call(training.update)
    copy_row(thought.inputs, wait(trail, seat.action), inputs, 0, width)


def offer(options: Options, values: Buffer[float], training: Training, example: int) -> None:
    """Make `options` of one example's next state."""
    count, forbidden = training.network.actions, training.replay.next_forbidden
    row = training.batch.rows[example]
    options.count = count
    for action in range(count):
        value = values[example * count + action]
        options.values[action] = FORBIDDEN if forbidden[row * count + action] else value


def set_targets(training: Training, exploration: Exploration) -> None:
    network, replay, batch, judge = training.network, training.replay, training.batch, training.judge
    evaluate_all(network, training.target, batch, replay.next_inputs, training.next_values)
    if training.rule == DOUBLE_Q:
        evaluate_all(network, network.parameters, batch, replay.next_inputs, training.own_next_values)
    for example in range(batch.size):
        row = batch.rows[example]
        offer(judge, training.next_values, training, example)
        if training.rule == DOUBLE_Q:
            offer(training.chooser, training.own_next_values, training, example)
            worth = double_q(training.chooser, judge)
        else:
            find_best(judge)
            if training.rule == EXPECTED_SARSA:
                weigh(exploration, judge, training.rounds_done)
            worth = next_worth(training.rule, judge, replay.next_actions[row])
        batch.targets[example] = (replay.returns[row] + replay.discounts[row] * worth) / network.scale[0]


def update(training: Training, exploration: Exploration) -> None:
    """One gradient step on a batch from the replay memory."""
    network, batch, scale = training.network, training.batch, training.network.scale[0]
    sample(training.replay, batch)
    set_targets(training, exploration)
    squares = add_gradient(network, batch, training.replay.inputs) * scale * scale
    error, horizon = math.sqrt(squares / batch.size), 1.0 / max(1.0 - training.gamma, 1.0 / LONGEST_HORIZON)
    if not error < TOLERATED * horizon * max(training.largest_return, scale):
        fail(DIVERGED, error)
    training.squares += squares
    training.examples += batch.size
    descend(training.optimiser, level(training.rate, training.rounds_done), network.parameters, batch.gradient)
    if training.target_every > 0 and training.optimiser.steps % training.target_every == 0:
        copy_row(training.target, 0, network.parameters, 0, len(network.parameters))


def end_round(training: Training, progress: Progress) -> None:
    network, probes = training.network, training.probes
    if training.examples > 0:  # a round without an update repeats the last loss
        progress.loss = training.squares / training.examples
    training.squares, training.examples, progress.change = 0.0, 0, 0.0
    evaluate_all(network, network.parameters, probes.batch, probes.inputs, probes.values)
    for cell in range(probes.compared * network.actions):
        progress.change += (probes.values[cell] - probes.earlier[cell]) ** 2
    probes.compared = probes.batch.size
    copy_row(probes.earlier, 0, probes.values, 0, len(probes.values))
