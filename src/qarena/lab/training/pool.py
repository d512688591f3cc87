"""The pool of past selves: who is in it, and who is met when."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from qarena.core.random import Rng, derive, uniform
from qarena.games.game import DRAW
from qarena.lab.runs.contents import restore
from qarena.lab.runs.store import PAST, PastSelf
from qarena.lab.runs.values import Values, named_under
from qarena.learn.learner import Learner
from qarena.learn.streams import POOL_STREAM

TOURS = 32
"""The opponents are gone through this many times, with new draws from the pool, before the order repeats."""


class Meeting(NamedTuple):
    """This is one of a recipe's line-ups, with a member of the pool in each place that is for a past self."""

    lineup: int
    members: tuple[tuple[int, int], ...] = ()  # the place in the line-up, and the member's number


class Pool:
    """Its members are frozen learners. Each has a record of how the learner has fared against it."""

    def __init__(self, size: int, new_learner: Callable[[], Learner]) -> None:
        self._size, self._new_learner = size, new_learner
        self.records: list[PastSelf] = []
        self.learners: list[Learner] = []

    def restore(self, values: Values) -> None:
        """Take the members that a run holds."""
        for record in values.checkpoint.pool:
            if values.has(prefix := _prefix(record)):  # a copy that is meant only for playing has none
                self.records.append(record)
                self.learners.append(self._new_learner())
                restore(self.learners[-1], values, prefix)

    def arrays(self) -> dict[str, NDArray[Any]]:
        """Return the arrays of all members, by the names under which a run stores them."""
        each = (named_under(_prefix(record), learner.arrays) for record, learner in self._members())
        return {name: array for arrays in each for name, array in arrays.items()}

    def add(self, learner: Learner, rounds: int) -> None:
        """Add a copy of the learner. Its elders' records count half from now on, since it has changed."""
        members = [(_aged(record), elder) for record, elder in self._members()]
        if len(members) == self._size:
            members.remove(min(members, key=lambda member: member[0].hardness))
        self.records = [*(record for record, _ in members), PastSelf(round=rounds)]
        self.learners = [*(elder for _, elder in members), self._new_learner()]
        self.learners[-1].take_over(learner)

    def rota(self, places: Sequence[Sequence[int]], seed: int) -> list[Meeting]:
        """Return the order of the battles, given the places for past selves in each line-up.

        A member's chance goes with the square of its hardness, as in AlphaStar's league (Vinyals et al., 2019).
        """
        if not any(places):
            return [Meeting(lineup) for lineup in range(len(places))]
        rng, sums = Rng(state=derive(seed, POOL_STREAM)), np.cumsum([record.hardness**2 for record in self.records])
        return [
            Meeting(lineup, tuple((place, int(np.searchsorted(sums, uniform(rng) * sums[-1]))) for place in own))
            for _ in range(TOURS)
            for lineup, own in enumerate(places)
        ]

    def count(self, rota: Sequence[Meeting], log: NDArray[Any]) -> None:
        """Add rounds to the records. Their line-ups are places in the rota."""
        losses = np.select([log["winner"] == 0, log["winner"] == DRAW], [0.0, 0.5], 1.0)
        for number in np.unique(log["lineup"]):
            lost = losses[log["lineup"] == number]
            for _, member in rota[number].members:
                old = self.records[member]
                sums = {"met": old.met + len(lost), "lost_to": old.lost_to + float(lost.sum())}
                self.records[member] = old.model_copy(update=sums)

    def _members(self) -> list[tuple[PastSelf, Learner]]:
        return list(zip(self.records, self.learners, strict=True))


def _prefix(record: PastSelf) -> str:
    return f"{PAST}{record.round}/"


def _aged(record: PastSelf) -> PastSelf:
    """The sums are rounded to 64ths, so that adding to them is exact however the rounds are grouped."""
    hardness = (record.lost_to + 1) / (record.met + 2)  # Laplace's rule, so that nobody is ever ruled out
    met, lost_to = (round(32 * total) / 64 for total in (record.met, record.lost_to))
    return PastSelf(round=record.round, hardness=hardness, met=met, lost_to=lost_to)
