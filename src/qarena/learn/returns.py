"""n-step returns: a seat's latest decisions wait in a queue, and gather rewards until they are ripe."""

from typing import Annotated

from qarena.core.records import Record
from qarena.core.seat import Seat

MAX_STEPS = 64


class Waiting(Record):
    action: int
    gathered: float  # the discounted rewards since
    discount: float  # of whatever comes next. It is 0 once the episode has terminated


class Trail(Record):
    """A ring of slots. Its owner keeps what else it must know of each decision by the same slot numbers."""

    steps: int
    oldest: int
    count: int
    slots: Annotated[list[Waiting], MAX_STEPS]


def credit(trail: Trail, gamma: float, seat: Seat) -> None:
    """Give the seat's reward to every waiting decision."""
    if seat.first:
        trail.count = 0
    for age in range(trail.count):
        waiting = trail.slots[(trail.oldest + age) % trail.steps]
        waiting.gathered += waiting.discount * seat.reward
        waiting.discount *= 0.0 if seat.terminated else gamma


def has_ripe(trail: Trail, seat: Seat) -> bool:
    """Whether the oldest decision has waited its steps, or no more rewards can come."""
    return trail.count == trail.steps or (trail.count > 0 and (seat.last or seat.terminated))


def take_oldest(trail: Trail) -> int:
    """Free the oldest decision's slot, and return its number."""
    slot = trail.oldest
    trail.oldest, trail.count = (slot + 1) % trail.steps, trail.count - 1
    return slot


def wait(trail: Trail, action: int) -> int:
    """Queue a decision, and return the number of its slot."""
    slot = (trail.oldest + trail.count) % trail.steps
    waiting = trail.slots[slot]
    waiting.action, waiting.gathered, waiting.discount = action, 0.0, 1.0
    trail.count += 1
    return slot
