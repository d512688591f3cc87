"""Learning in play. With a replay memory of 1 and no target network, this is plain online neural Q-learning."""

import math

from qarena.core.links import Link, call
from qarena.core.primitives import fail
from qarena.core.random import uniform
from qarena.core.records import Buffer, Record, Single
from qarena.core.seat import Seat
from qarena.errors import DIVERGED
from qarena.learn.exploration import FORBIDDEN, Exploration, Options, Schedule, find_best, scheduled, weigh
from qarena.learn.learner import Progress
from qarena.learn.network.batches import Minibatch, add_gradient, copy_row, evaluate_all
from qarena.learn.network.layers import ForwardPass, Network, play
from qarena.learn.network.optimisers import Optimiser, descend
from qarena.learn.network.replay_memory import ReplayMemory, sample, store
from qarena.learn.returns import ReturnQueue, add_reward, enqueue, has_complete_return, take_oldest
from qarena.learn.targets import DOUBLE_Q, EXPECTED_SARSA, double_q, next_state_value

PROBES = 16
PROBE_EVERY = 25
TOLERATED = 100.0
"""Errors this many times the largest return that the rewards could add up to mean that training has diverged."""
LONGEST_HORIZON = 1000.0
VALUES_OFF = (
    f"{DIVERGED}: the network's values are off by {{}}. Lower learner.network.rate, or raise "
    "learner.network.value_scale, replay or target_every."
)


class Probes(Record):
    """Probes are a few early states, on which the change of the values is watched."""

    batch: Minibatch
    inputs: Buffer[Single]
    values: Buffer[float]
    earlier: Buffer[float]
    compared: int  # how many had values at the end of the last round


class NetworkTraining(Record):
    """This holds what a network needs only while it learns."""

    network: Network
    update: Link  # compiled apart, since it is large and runs seldom
    update_rule: int
    gamma: float
    rate: Schedule
    keep: float
    update_every: int
    warm_up: int
    target_every: int
    rounds_done: int
    largest_return: float
    replay: ReplayMemory
    batch: Minibatch
    optimiser: Optimiser
    target_parameters: Buffer[Single]  # without a target network, these are the network's own
    next_values: Buffer[float]  # by the target network
    own_next_values: Buffer[float]  # by the network itself, for Double Q
    evaluator: Options
    selector: Options
    # Figures for the round.
    squares: float
    examples: int
    probes: Probes


class PendingDecisions(Record):
    """This holds one seat's decisions whose returns are not yet complete."""

    forward_pass: ForwardPass
    queue: ReturnQueue
    inputs: Buffer[Single]  # by the queue's slots


def train(training: NetworkTraining, exploration: Exploration, pending: PendingDecisions, seat: Seat) -> None:
    """Choose the next action, then learn from the decisions whose returns are now known."""
    network, replay, queue = training.network, training.replay, pending.queue
    inputs, width = pending.forward_pass.activations, network.encoder.width
    play(network, exploration, pending.forward_pass, seat)
    add_reward(queue, training.gamma, seat)
    while has_complete_return(queue, seat):
        slot = take_oldest(queue)
        if training.keep < 1.0 and uniform(replay.rng) >= training.keep:
            continue
        row = store(replay, network, queue.slots[slot], inputs, seat)
        copy_row(replay.inputs, row, pending.inputs, slot, width)
        training.largest_return = max(training.largest_return, abs(replay.returns[row]))
        if training.probes.batch.size < PROBES and replay.stored % PROBE_EVERY == 1:
            copy_row(training.probes.inputs, training.probes.batch.size, pending.inputs, slot, width)
            training.probes.batch.size += 1
        if replay.stored >= training.warm_up and replay.stored % training.update_every == 0:
            training.rounds_done = seat.rounds_done
            call(training.update)
    copy_row(pending.inputs, enqueue(queue, seat.action), inputs, 0, width)


def load_options(options: Options, values: Buffer[float], training: NetworkTraining, example: int) -> None:
    """Fill `options` with the values of one example's next state."""
    count, forbidden = training.network.actions, training.replay.next_forbidden
    row = training.batch.rows[example]
    options.count = count
    for action in range(count):
        value = values[example * count + action]
        options.values[action] = FORBIDDEN if forbidden[row * count + action] else value


def set_targets(training: NetworkTraining, exploration: Exploration) -> None:
    """Give each example its target: its return, plus the discounted value of its next state."""
    network, replay, batch, evaluator = training.network, training.replay, training.batch, training.evaluator
    evaluate_all(network, training.target_parameters, batch, replay.next_inputs, training.next_values)
    if training.update_rule == DOUBLE_Q:
        evaluate_all(network, network.parameters, batch, replay.next_inputs, training.own_next_values)
    for example in range(batch.size):
        row = batch.rows[example]
        load_options(evaluator, training.next_values, training, example)
        if training.update_rule == DOUBLE_Q:
            load_options(training.selector, training.own_next_values, training, example)
            next_value = double_q(training.selector, evaluator)
        else:
            find_best(evaluator)
            if training.update_rule == EXPECTED_SARSA:
                weigh(exploration, evaluator, training.rounds_done)
            next_value = next_state_value(training.update_rule, evaluator, replay.next_actions[row])
        batch.targets[example] = (replay.returns[row] + replay.discounts[row] * next_value) / network.scale[0]


def update(training: NetworkTraining, exploration: Exploration) -> None:
    """Take one gradient step on a batch from the replay memory."""
    network, batch, scale = training.network, training.batch, training.network.scale[0]
    sample(training.replay, batch)
    set_targets(training, exploration)
    squares = add_gradient(network, batch, training.replay.inputs) * scale * scale
    error, horizon = math.sqrt(squares / batch.size), 1.0 / max(1.0 - training.gamma, 1.0 / LONGEST_HORIZON)
    if not error < TOLERATED * horizon * max(training.largest_return, scale):
        fail(VALUES_OFF, error)
    training.squares += squares
    training.examples += batch.size
    descend(training.optimiser, scheduled(training.rate, training.rounds_done), network.parameters, batch.gradient)
    if training.target_every > 0 and training.optimiser.steps % training.target_every == 0:
        copy_row(training.target_parameters, 0, network.parameters, 0, len(network.parameters))


def end_round(training: NetworkTraining, progress: Progress) -> None:
    """Report the round's loss, and how far the values of the probes have moved."""
    network, probes = training.network, training.probes
    if training.examples > 0:  # a round without an update repeats the last loss
        progress.loss = training.squares / training.examples
    training.squares, training.examples, progress.change = 0.0, 0, 0.0
    evaluate_all(network, network.parameters, probes.batch, probes.inputs, probes.values)
    for cell in range(probes.compared * network.actions):
        progress.change += (probes.values[cell] - probes.earlier[cell]) ** 2
    probes.compared = probes.batch.size
    copy_row(probes.earlier, 0, probes.values, 0, len(probes.values))
