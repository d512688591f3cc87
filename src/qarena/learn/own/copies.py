"""A user's learner in shards. Each shard learns on a copy of its own, and the merge averages some of their arrays."""

from collections.abc import Callable, Sequence
from typing import Any

from numpy.typing import NDArray

from qarena.core.records import Buffer, Record
from qarena.core.seat import Seat
from qarena.definitions import Nothing
from qarena.learn.crew import Crew
from qarena.learn.procedures import Procedure, one_by_one
from qarena.learn.shards import SEVERAL_ROUNDS, Merger


class Copy(Record):
    numbers: Buffer[float]


class Copies(Record):
    """These are the shards' copies of one array."""

    each: Buffer[Copy]


def average(copies: Copies) -> None:
    """Give every copy the mean of them all."""
    first, count = copies.each[0].numbers, len(copies.each)
    for shard in range(1, count):
        numbers = copies.each[shard].numbers
        for place in range(len(first)):
            first[place] += numbers[place]
    for place in range(len(first)):
        first[place] /= count
    for shard in range(1, count):
        numbers = copies.each[shard].numbers
        for place in range(len(first)):
            numbers[place] = first[place]


class Averaging(Merger):
    """`train` gives the decision for a shard, a mind and a seat. `arrays` has the copies of each averaged array."""

    def __init__(
        self, ticks: int, train: Callable[[int, Record, Seat], Procedure], arrays: Sequence[Sequence[NDArray[Any]]]
    ) -> None:
        self.ticks, self.rounds, self._train, self._arrays = ticks, SEVERAL_ROUNDS, train, arrays

    def decision(self, shard: int, seat: Seat) -> Procedure:
        return self._train(shard, Nothing(), seat)

    def decision_beside(self, mind: Record, shard: int, seat: Seat) -> Procedure:
        return self._train(shard, mind, seat)

    def merge(self, crew: Crew) -> Procedure:
        procedures = []
        for arrays in self._arrays:
            copies = Copies(each=Buffer[Copy].of(len(arrays)))
            for copy, array in zip(copies.each, arrays, strict=True):
                copy.numbers = Buffer[float](array)
            procedures.append(Procedure(average, (copies,)))
        return one_by_one(procedures)
