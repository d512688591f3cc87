"""How PQN acts: a shard's seats choose in batches, and leave a rollout of transitions to learn from."""

from qarena.core.links import Link, call
from qarena.core.random import Rng, below
from qarena.core.records import Buffer, Record, Single
from qarena.core.seat import Seat
from qarena.errors import InputError
from qarena.learn.exploration import Exploration, Options, choose
from qarena.learn.inputs import encode
from qarena.learn.network.batches import Minibatch, copy_row, evaluate_all
from qarena.learn.network.layers import Network
from qarena.learn.targets import next_state_value

NO_ROW = -1
MAX_BYTES = 2 * 10**9


class Questions(Record):
    """This holds the observations of the seats that wait, and then their values."""

    count: int
    encoded: Buffer[float]  # the latest
    inputs: Buffer[Single]
    batch: Minibatch
    values: Buffer[float]


class Rollout(Record):
    """This holds the transitions of one shard since the last merge, in the order in which they ended."""

    _scratch = (
        "questions",
        "inputs",
        "actions",
        "rewards",
        "discounts",
        "next_values",
        "rows_before",
        "returns",
        "order",
    )

    network: Network
    update_rule: int
    gamma: float
    questions: Questions
    options: Options  # of the latest choice
    rounds_done: int
    earlier_transitions: int  # in all the rollouts before this one
    count: int
    inputs: Buffer[Single]
    actions: Buffer[int]
    rewards: Buffer[float]
    discounts: Buffer[float]
    next_values: Buffer[float]
    rows_before: Buffer[int]  # of the same seat's transition before each. It is negative if this rollout has none
    # Learning.
    returns: Buffer[float]
    order: Buffer[int]
    rng: Rng
    batch: Minibatch
    squares: float  # of the errors
    learn: Link  # for seats that are in no shard


class Trail(Record):
    """This holds a seat's last decision, until the next one shows what it led to."""

    question: int  # its row, while the seat waits
    action: int
    inputs: Buffer[Single]
    transition: int = NO_ROW  # the number of its last one, among all of the shard's


def check_rollouts(network: Network, transitions: int) -> None:
    """Refuse rollouts that would be too large."""
    if (size := transitions * (4 * network.encoder.width + 56)) > MAX_BYTES:
        raise InputError(
            f"Those rollouts take {size:,} bytes, and the limit is {MAX_BYTES:,}. "
            "Lower learner.network.rollout or worlds."
        )


def ask(rollout: Rollout, trail: Trail, seat: Seat) -> None:
    """Add the seat's observation to the questions, and make the seat wait."""
    questions, encoder = rollout.questions, rollout.network.encoder
    encode(encoder, seat, questions.encoded)
    copy_row(questions.inputs, questions.count, questions.encoded, 0, encoder.width)
    trail.question, seat.waiting = questions.count, True
    questions.count += 1


def evaluate_questions(rollout: Rollout) -> None:
    """Work out the values for all the seats that wait."""
    network, questions = rollout.network, rollout.questions
    questions.batch.size, questions.count = questions.count, 0
    evaluate_all(network, network.parameters, questions.batch, questions.inputs, questions.values)


def answer(rollout: Rollout, exploration: Exploration, trail: Trail, seat: Seat) -> None:
    """Choose the seat's action, and keep the transition that has led here."""
    questions, options, width = rollout.questions, rollout.options, rollout.network.encoder.width
    options.count = rollout.network.actions
    copy_row(options.values, 0, questions.values, trail.question, options.count)
    seat.action = choose(exploration, options, seat)
    rollout.rounds_done = max(rollout.rounds_done, seat.rounds_done)
    if seat.first:
        trail.transition = NO_ROW
    else:
        row = rollout.count
        copy_row(rollout.inputs, row, trail.inputs, 0, width)
        rollout.actions[row], rollout.rewards[row] = trail.action, seat.reward
        rollout.discounts[row] = 0.0 if seat.terminated else rollout.gamma
        rollout.next_values[row] = next_state_value(rollout.update_rule, options, seat.action)
        rollout.rows_before[row] = trail.transition - rollout.earlier_transitions
        trail.transition, rollout.count = rollout.earlier_transitions + row, row + 1
    trail.action = seat.action
    copy_row(trail.inputs, 0, questions.inputs, trail.question, width)


def decide_alone(rollout: Rollout, exploration: Exploration, trail: Trail, seat: Seat) -> None:
    """Choose at once, for a seat that is in no shard, and learn when the rollout is full."""
    ask(rollout, trail, seat)
    seat.waiting = False
    evaluate_questions(rollout)
    answer(rollout, exploration, trail, seat)
    if rollout.count == len(rollout.actions):
        call(rollout.learn)


def set_returns(rollout: Rollout, trace_decay: float) -> None:
    """Give each transition its lambda-return, as in Peng's Q(lambda).

    That is its reward, plus a discounted blend of the next state's value and the next transition's return.
    """
    for row in range(rollout.count):
        rollout.returns[row] = rollout.rewards[row] + rollout.discounts[row] * rollout.next_values[row]
    for row in range(rollout.count - 1, -1, -1):
        before = rollout.rows_before[row]
        if before >= 0:
            surprise = rollout.returns[row] - rollout.next_values[before]
            rollout.returns[before] += rollout.discounts[before] * trace_decay * surprise


def shuffle(rollout: Rollout) -> None:
    """Put the rows in a random order."""
    for row in range(rollout.count):
        place = below(rollout.rng, row + 1)
        rollout.order[row] = rollout.order[place]
        rollout.order[place] = row
