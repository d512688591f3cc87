"""Learning on several cores. Shards of worlds act on frozen values, and then all that they have met is merged.

A *cycle* has a fixed number of passes, and then one merge. In a *pass*, each world goes on until one of its seats
waits, or it has made a fixed number of steps or of rounds. No shard sees another's work before the merge, so the
result is the same on any number of threads.
"""

import abc

from qarena.core.records import Record
from qarena.core.seat import Seat
from qarena.learn.crew import Crew
from qarena.learn.procedures import Procedure, one_by_one

SEVERAL_ROUNDS = 3
"""With so many rounds in a pass, most worlds make all of their steps, and so take equally long."""


class Merger(abc.ABC):
    """A merger is a learner's way of learning in shards. It is asked for all seats' procedures before its others.

    A checkpoint holds all that its procedures can reach, but for the fields that a record names in `_scratch`.
    """

    passes = 1
    ticks: int
    rounds = 1
    """In one pass, a world makes at most so many steps, and ends at most so many rounds."""

    @abc.abstractmethod
    def decision(self, shard: int, seat: Seat) -> Procedure:
        """Return what `Learner.decision` does in `Mode.LEARN`, but one that writes only to what its shard owns."""

    def decision_beside(self, mind: Record, shard: int, seat: Seat) -> Procedure:
        """Return the decision for a robot whose task keeps its notes in `mind`. Most learners do without them."""
        return self.decision(shard, seat)

    def question(self, shard: int, seat: Seat) -> Procedure | None:
        """Return what runs first at each of the seat's decisions, if choices are made in batches.

        If it sets `seat.waiting`, the decision is put off until the pass has ended and `between_passes` has run.
        """
        return None

    def between_passes(self, shard: int) -> Procedure:
        """Return the procedure that prepares the answers for all of a shard's seats that wait."""
        return one_by_one([])

    @abc.abstractmethod
    def merge(self, crew: Crew) -> Procedure:
        """Return the procedure that learns from a cycle. It runs on one thread, and may share out work to the crew."""

    def member(self, number: int) -> "Merger":
        """Return the merger of `Learner.member(number)`."""
        return self

    @property
    def most_decisions(self) -> int:
        """How many decisions one seat can make in a cycle."""
        return self.passes * (self.ticks + self.rounds)


class NoteTaker(Merger):
    """With this merger, each seat notes its decisions. The merge learns from the notes, one seat after another."""

    def __init__(self, ticks: int) -> None:
        self.ticks, self.rounds = ticks, SEVERAL_ROUNDS
        self.lessons: list[Procedure] = []
        """For each seat, `decision` adds the procedure that learns from its notes."""

    def merge(self, crew: Crew) -> Procedure:
        return one_by_one(self.lessons)
