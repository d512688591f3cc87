"""Learned cases in shards. Seats search a frozen case base and take notes, from which it learns at the merge."""

from qarena.core.records import Buffer, Record
from qarena.core.seat import Seat
from qarena.learn.cases.base import CaseBase, Recall, blended_value, is_known, learn, play
from qarena.learn.cases.neighbours import find_within
from qarena.learn.exploration import Options
from qarena.learn.inputs import encode

NO_CASE = -1


class Note(Record):
    """This is what the case base needs to know of one decision."""

    first: bool
    last: bool
    terminated: bool
    reward: float
    action: int
    next_value: float
    case: int  # that had the same situation, if any


class Notebook(Recall):
    """This holds one seat's decisions since the last merge."""

    _scratch = ("notes", "observations")

    count: int
    clock: int  # of the base while it was frozen
    notes: Buffer[Note]
    observations: Buffer[float]  # a row for each note


def act(base: CaseBase, book: Notebook, options: Options, seat: Seat) -> None:
    """Choose, and note what the cases should learn."""
    play(base, book, options, seat)
    note, axes = book.notes[book.count], len(book.observations) // len(book.notes)
    note.first, note.last, note.terminated = seat.first, seat.last, seat.terminated
    note.reward, note.action = seat.reward, seat.action
    note.next_value = blended_value(base, book.blended, options, seat) if base.bootstrap else 0.0
    note.case = book.found.cases[0] if is_known(base, book) else NO_CASE
    for axis in range(axes):
        book.observations[book.count * axes + axis] = seat.observation[axis]
    book.count, book.clock = book.count + 1, base.clock


def learn_from_notes(base: CaseBase, book: Notebook, seat: Seat) -> None:
    """Go through the decisions again, in a spare seat."""
    found, axes = book.found, len(book.observations) // len(book.notes)
    for number in range(book.count):
        note = book.notes[number]
        seat.first, seat.last, seat.terminated = note.first, note.last, note.terminated
        seat.reward, seat.action = note.reward, note.action
        if note.case != NO_CASE and base.born[note.case] <= book.clock:
            found.count, found.cases[0], found.distances[0] = 1, note.case, 0.0
        else:  # this merge may have stored the situation already, or evicted its case
            for axis in range(axes):
                seat.observation[axis] = book.observations[number * axes + axis]
            encode(base.encoder, seat, book.point)
            find_within(base.situations, book.point, base.weights, 1, min(base.merge, base.radius), found)
        learn(base, book, note.next_value, seat)
    book.count = 0
