"""Learning from a replay memory, as DQN does. With a memory of 1 and no target network, this is online Q-learning."""

from qarena.core.links import Link, call
from qarena.core.random import uniform
from qarena.core.records import Buffer, Record, Single
from qarena.core.seat import Seat
from qarena.learn.exploration import FORBIDDEN, Exploration, Options, Schedule, find_best, scheduled, weigh
from qarena.learn.network.batches import Minibatch, add_gradient, copy_row, evaluate_all
from qarena.learn.network.layers import ForwardPass, Network, play
from qarena.learn.network.monitor import Monitor, note_errors, note_transition
from qarena.learn.network.optimisers import Optimiser, descend
from qarena.learn.network.replay_memory import ReplayMemory, sample, store
from qarena.learn.returns import ReturnQueue, add_reward, enqueue, has_complete_return, take_oldest
from qarena.learn.targets import DOUBLE_Q, EXPECTED_SARSA, double_q, next_state_value


class ReplayTraining(Record):
    """This holds what a network needs only while it learns from a replay memory."""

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
    replay: ReplayMemory
    batch: Minibatch
    target_parameters: Buffer[Single]  # without a target network, these are the network's own
    next_values: Buffer[float]  # by the target network
    own_next_values: Buffer[float]  # by the network itself, for Double Q
    evaluator: Options
    selector: Options


class PendingDecisions(Record):
    """This holds one seat's decisions whose returns are not yet complete."""

    forward_pass: ForwardPass
    queue: ReturnQueue
    inputs: Buffer[Single]  # by the queue's slots


def train(training: ReplayTraining, exploration: Exploration, pending: PendingDecisions, seat: Seat) -> None:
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
        if replay.stored >= training.warm_up and replay.stored % training.update_every == 0:
            training.rounds_done = seat.rounds_done
            call(training.update)
    copy_row(pending.inputs, enqueue(queue, seat.action), inputs, 0, width)


def load_options(options: Options, values: Buffer[float], training: ReplayTraining, example: int) -> None:
    """Fill `options` with the values of one example's next state."""
    count, forbidden = training.network.actions, training.replay.next_forbidden
    row = training.batch.rows[example]
    options.count = count
    for action in range(count):
        value = values[example * count + action]
        options.values[action] = FORBIDDEN if forbidden[row * count + action] else value


def set_targets(training: ReplayTraining, exploration: Exploration) -> None:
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


def update(training: ReplayTraining, exploration: Exploration, optimiser: Optimiser, monitor: Monitor) -> None:
    """Take one gradient step on a batch from the replay memory."""
    network, batch = training.network, training.batch
    sample(training.replay, batch)
    set_targets(training, exploration)
    for example in range(batch.size):
        row = batch.rows[example]
        note_transition(monitor, network, training.replay.returns[row], training.replay.inputs, row)
    note_errors(monitor, network, add_gradient(network, batch, training.replay.inputs, batch.size), batch.size)
    descend(optimiser, scheduled(training.rate, training.rounds_done), network.parameters, batch.gradient)
    if training.target_every > 0 and optimiser.steps % training.target_every == 0:
        copy_row(training.target_parameters, 0, network.parameters, 0, len(network.parameters))
