"""Messages between the members of a team, as any game carries them: each is a letter with a few numbers."""

from collections.abc import Sequence
from typing import Annotated

from qarena.core.primitives import fail
from qarena.core.records import Record

MAX_NUMBERS = 160
"""Of one message. Written out in full, so many fit in the 4,096 characters that Tank Royale allows."""
MAX_LETTERS = 32
EVERYONE = -1
DROID = 1
"""The variant of a robot that senses no others, and so lives on what it is told."""
FROM_A_TASK = 0
"""The subject of a task's `Message`. Scripts have others, so that neither reads what was meant for the other."""


class Letter(Record):
    """One message, whose numbers are in the box that holds it."""

    member: int  # the number in its team of the receiver, or in an inbox of the sender
    subject: int
    start: int
    size: int


class _Box(Record):
    _read_only = True

    count: int
    used: int  # of the numbers
    letters: Annotated[list[Letter], MAX_LETTERS]


class Outbox(_Box):
    """What a robot sends in this turn."""

    is_due: bool  # a task has asked for its `Message` to be sent
    receiver: int
    numbers: Annotated[list[float], MAX_NUMBERS]


class Inbox(_Box):
    """What has come in this turn."""

    numbers: Annotated[list[float], 4 * MAX_NUMBERS]


def empty(box: Inbox | Outbox) -> None:
    """Throw away the letters in a box."""
    box.count, box.used = 0, 0


def add_letter(box: Inbox | Outbox, member: int, subject: int, size: int) -> int:
    """Add a letter, and return where the caller must write its numbers."""
    if box.count == MAX_LETTERS or box.used + size > len(box.numbers):
        fail("A robot has room for {} messages a turn, with {} numbers in all.", MAX_LETTERS, len(box.numbers))
    letter = box.letters[box.count]
    letter.member, letter.subject, letter.start, letter.size = member, subject, box.used, size
    box.count += 1
    box.used += size
    return letter.start


def deliver(outbox: Outbox, sender: int, inbox: Inbox, receiver: int) -> None:
    """Copy the letters that are meant for one member. A letter to everyone does not come back to its sender."""
    for index in range(outbox.count):
        letter = outbox.letters[index]
        if letter.member == receiver or (letter.member == EVERYONE and receiver != sender):
            start = add_letter(inbox, sender, letter.subject, letter.size)
            for offset in range(letter.size):
                inbox.numbers[start + offset] = outbox.numbers[letter.start + offset]


def letters_in(box: Inbox | Outbox) -> list[tuple[int, int, list[float]]]:
    """Return the member, the subject and the numbers of each letter. This is not compiled."""
    letters = box.letters[: box.count]
    return [(each.member, each.subject, list(box.numbers[each.start : each.start + each.size])) for each in letters]


def write_letter(box: Inbox | Outbox, member: int, subject: int, numbers: Sequence[float]) -> None:
    """Add a letter with these numbers. This is not compiled."""
    start = add_letter(box, member, subject, len(numbers))
    box.numbers[start : start + len(numbers)] = numbers
