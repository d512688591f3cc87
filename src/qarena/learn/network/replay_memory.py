"""The replay memory: a ring of the latest transitions, from all seats."""

from qarena.core.random import Rng, below
from qarena.core.records import Buffer, Record, Single
from qarena.core.seat import Seat
from qarena.errors import InputError
from qarena.learn.network.batches import Minibatch, copy_row
from qarena.learn.network.layers import Network
from qarena.learn.returns import PendingReturn

MAX_BYTES = 2 * 10**9


class ReplayMemory(Record):
    """This holds a row for each transition. A new one takes the place of the oldest."""

    stored: int  # ever
    rng: Rng
    inputs: Buffer[Single]
    actions: Buffer[int]
    returns: Buffer[float]
    discounts: Buffer[float]
    next_inputs: Buffer[Single]
    next_actions: Buffer[int]
    next_forbidden: Buffer[bool]


def check_replay(network: Network, capacity: int) -> None:
    """Refuse a replay memory that would be too large."""
    if (size := capacity * (8 * network.encoder.width + 32 + network.actions)) > MAX_BYTES:
        raise InputError(
            f"That replay memory takes {size:,} bytes, and the limit is {MAX_BYTES:,}. Lower learner.network.replay."
        )


def new_replay(network: Network, capacity: int, rng: Rng) -> ReplayMemory:
    return ReplayMemory(
        rng=rng,
        inputs=Buffer[Single].of(capacity * network.encoder.width),
        actions=Buffer[int].of(capacity),
        returns=Buffer[float].of(capacity),
        discounts=Buffer[float].of(capacity),
        next_inputs=Buffer[Single].of(capacity * network.encoder.width),
        next_actions=Buffer[int].of(capacity),
        next_forbidden=Buffer[bool].of(capacity * network.actions),
    )


def store(replay: ReplayMemory, network: Network, decision: PendingReturn, inputs: Buffer[float], seat: Seat) -> int:
    """Keep a decision whose return is complete, with `inputs` as its next state, and return its row."""
    row = replay.stored % len(replay.actions)
    replay.stored += 1
    replay.actions[row], replay.next_actions[row] = decision.action, seat.action
    replay.returns[row], replay.discounts[row] = decision.rewards, decision.discount
    copy_row(replay.next_inputs, row, inputs, 0, network.encoder.width)
    for action in range(network.actions):
        replay.next_forbidden[row * network.actions + action] = seat.masked and seat.forbidden[action]
    return row


def sample(replay: ReplayMemory, batch: Minibatch) -> None:
    """Fill the batch at random, or with every transition if there is room for all."""
    kept = min(replay.stored, len(replay.actions))
    batch.size = min(kept, batch.room)
    for example in range(batch.size):
        row = example if kept <= batch.room else below(replay.rng, kept)
        batch.rows[example], batch.actions[example] = row, replay.actions[row]
