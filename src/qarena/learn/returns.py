"""n-step returns: a seat's latest decisions wait in a queue, and gather rewards until their returns are complete."""

from typing import Annotated

from qarena.core.records import Record
from qarena.core.seat import Seat

MAX_STEPS = 64


class PendingReturn(Record):
    """This is a decision whose return is still being summed."""

    action: int
    rewards: float  # the discounted rewards since
    discount: float  # of whatever comes next. It is 0 once the episode has terminated


class ReturnQueue(Record):
    """This is a ring of slots. Its owner keeps what else it must know of each decision by the same slot numbers."""

    steps: int
    oldest: int
    count: int
    slots: Annotated[list[PendingReturn], MAX_STEPS]


def add_reward(queue: ReturnQueue, gamma: float, seat: Seat) -> None:
    """Give the seat's reward to every waiting decision."""
    if seat.first:
        queue.count = 0
    for age in range(queue.count):
        pending = queue.slots[(queue.oldest + age) % queue.steps]
        pending.rewards += pending.discount * seat.reward
        pending.discount *= 0.0 if seat.terminated else gamma


def has_complete_return(queue: ReturnQueue, seat: Seat) -> bool:
    """Say whether the oldest decision has waited its steps, or no more rewards can come."""
    return queue.count == queue.steps or (queue.count > 0 and (seat.last or seat.terminated))


def take_oldest(queue: ReturnQueue) -> int:
    """Free the oldest decision's slot, and return its number."""
    slot = queue.oldest
    queue.oldest, queue.count = (slot + 1) % queue.steps, queue.count - 1
    return slot


def enqueue(queue: ReturnQueue, action: int) -> int:
    """Queue a decision, and return the number of its slot."""
    slot = (queue.oldest + queue.count) % queue.steps
    pending = queue.slots[slot]
    pending.action, pending.rewards, pending.discount = action, 0.0, 1.0
    queue.count += 1
    return slot
