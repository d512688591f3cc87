"""Senses as rows of numbers. A real engine sends such rows, and a recording keeps them."""

from collections.abc import Callable
from typing import Any, NamedTuple

from qarena.core.primitives import fail
from qarena.core.records import Buffer, Record

FAR = 1e9
"""No place, angle or energy is this large."""


class Tape(Record):
    """Numbers that are read or written in order."""

    numbers: Buffer[float]
    at: int


class Taping(NamedTuple):
    """How a body's senses are recorded: a row for each turn on one tape, and a row for each event on another."""

    write: Callable[[Any, Tape, Tape], None]
    """Compiled: (body, turns, events). It runs before the robot's turn."""
    read: Callable[[Any, Tape, Tape], None]
    """Compiled: it makes a body sense again what `write` saw."""
    turn_numbers: int
    event_numbers: int
    most_events: int  # in one turn


def put(tape: Tape, number: float) -> None:
    """Write the next number. The caller has made room for it."""
    tape.numbers[tape.at] = number
    tape.at += 1


def take(tape: Tape, limit: float) -> float:
    """Return the next number, which must be no further from zero than `limit`."""
    if tape.at >= len(tape.numbers):
        fail("The senses end in the middle of a turn.")
    number = tape.numbers[tape.at]
    if not abs(number) <= limit:
        fail("The senses hold a number that no robot can sense.")
    tape.at += 1
    return number


def take_count(tape: Tape, most: int) -> int:
    """Return the next number as a count or an index, which compiled code would trust."""
    number = take(tape, float(most))
    if number < 0.0:
        fail("The senses hold a count below zero.")
    return int(number)


def take_flag(tape: Tape) -> bool:
    """Return the next number as True or False."""
    return take_count(tape, 1) == 1
