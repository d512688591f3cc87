"""A task's `Message`, as the numbers that a game carries, and whether the task is a droid."""

import ctypes
from collections.abc import Iterator, Mapping
from typing import Any

from qarena.core.records import SCALARS, Record, fields
from qarena.definitions import record_from
from qarena.errors import CodeError
from qarena.games.post import FROM_A_TASK, MAX_NUMBERS, add_letter, empty

GIVEN_WITH_MESSAGE = {"message": "mind.message", "outbox": "mind.outbox"}
"""What the functions of a task with a `Message` may also ask for: the last one that came, and the one to send."""
HELPERS = {"add_letter": add_letter, "empty": empty}
_NUMBER_TYPES = {stored: kind.__name__ for kind, stored in SCALARS.items()}


def message_from(declared: Any, where: str, names: Mapping[str, Any]) -> type[Record]:
    """Return the record for a task's `Message`, or refuse one that cannot be sent."""
    record = record_from("Message", declared, where, names)
    for count, (path, kind) in enumerate(numbers_in(record), 1):
        if not kind:
            raise CodeError(f"{where}: Message{path} must be an int, a float, a bool, or a list or record of those.")
        if count > MAX_NUMBERS:
            raise CodeError(
                f"{where}: Message has more than {MAX_NUMBERS} numbers. That is the most that always fit in the 4,096 "
                "characters of a message in Tank Royale, and a task must be able to play in both tank games."
            )
    return record


def numbers_in(kind: Any, path: str = "") -> Iterator[tuple[str, str | None]]:
    """Yield the path to each number in a record, with the name of its type. What is no number has none."""
    if issubclass(kind, ctypes.Array):
        for index in range(kind._length_):
            yield from numbers_in(kind._type_, f"{path}[{index}]")
    elif issubclass(kind, Record) and not (hasattr(kind, "_coding") or hasattr(kind, "_is_ring")):
        for name, member in fields(kind).items():
            yield from numbers_in(member, f"{path}.{name}")
    else:
        yield path, _NUMBER_TYPES.get(kind)


def receiving(message: type[Record], handler: list[str]) -> list[str]:
    """Return the lines that read each of a turn's messages. `handler` has the lines that then run, with `sender`."""
    numbers = list(numbers_in(message))
    reads = (f"mind.message{path} = {kind}(body.inbox.numbers[start + {n}])" for n, (path, kind) in enumerate(numbers))
    return [
        "body.heard = False",
        "body.silence += 1",
        "if seat.new_round:",
        "    body.silence = 0",
        "    clear(mind.message)",
        "    clear(mind.outbox)",
        "for index in range(body.inbox.count):",
        "    letter = body.inbox.letters[index]",
        f"    if letter.subject == {FROM_A_TASK} and letter.size == {len(numbers)}:",
        "        start, sender = letter.start, letter.member",
        "        body.heard, body.silence = True, 0",
        *(f"        {line}" for line in (*reads, *handler)),
    ]


def sending(message: type[Record]) -> list[str]:
    """Return the lines that post the task's `outbox`, if it has asked for that in this turn."""
    paths = [path for path, _ in numbers_in(message)]
    return [
        "if body.outbox.is_due and body.team_size > 1:",
        "    body.outbox.is_due = False",
        "    empty(body.outbox)",
        f"    add_letter(body.outbox, body.outbox.receiver, {FROM_A_TASK}, {len(paths)})",
        *(f"    body.outbox.numbers[{number}] = float(mind.outbox{path})" for number, path in enumerate(paths)),
    ]


def droids_from(declared: Any, where: str) -> tuple[bool, ...]:
    """Return whether each member that follows the task is a droid. The last answer holds for any further members."""
    answers = tuple(declared) if isinstance(declared, list | tuple) else (declared,)
    if not answers or not all(isinstance(answer, bool) for answer in answers):
        raise CodeError(f"{where}: DROID must be True or False, or one of those for each member, as in (False, True).")
    return answers
