"""A learner for each member of a team, held together as one so that a run stores and resumes them as it does any."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, cast

from numpy.typing import NDArray

from qarena.core.seat import Seat
from qarena.learn.crew import Crew
from qarena.learn.learner import Learner, Mode, Progress
from qarena.learn.procedures import Procedure, one_by_one
from qarena.learn.shards import Merger


class SeveralLearners(Learner):
    """Its arrays are its members', with names such as "1/values". Asked as a whole, it answers as its first member."""

    def __init__(self, members: Sequence[Learner]) -> None:
        first, self.members = members[0], members
        self.space, self.settings, self.seed = first.space, first.settings, first.seed
        self.figures, self.reads_bins, self.runs_users_code = first.figures, first.reads_bins, first.runs_users_code
        self.learns_when_exported = first.learns_when_exported
        self.optional_arrays = tuple(self._joined(lambda member: dict.fromkeys(member.optional_arrays)))

    def _joined(self, part: Callable[[Learner], Mapping[str, Any]]) -> dict[str, Any]:
        return {f"{n}/{name}": each for n, member in enumerate(self.members) for name, each in part(member).items()}

    @property
    def arrays(self) -> dict[str, NDArray[Any]]:  # type: ignore[override]
        """What each member has learned."""
        return self._joined(lambda member: member.arrays)

    def member(self, number: int) -> Learner:
        """Return the learner of the member with this number."""
        member = self.members[number % len(self.members)]
        member.debug = self.debug
        return member

    def decision(self, seat: Seat, mode: Mode) -> Procedure:
        """Return the first member's decision."""
        return self.member(0).decision(seat, mode)

    def explain(self, decision: Procedure) -> dict[str, Any]:
        """Say why the first member chose as it did."""
        return self.member(0).explain(decision)

    def report(self, progress: Progress) -> Procedure:
        """End the round for every member. The first goes last, so that the history shows its figures."""
        return one_by_one([self.member(number).report(progress) for number in reversed(range(len(self.members)))])

    def merger(self, shards: int, worlds: int) -> Merger | None:
        """Return the mergers of all members as one."""
        mergers = [self.member(number).merger(shards, worlds) for number in range(len(self.members))]
        return _SeveralMergers(cast(list[Merger], mergers)) if all(mergers) else None

    def experience(self) -> dict[str, NDArray[Any]]:
        """Return what each member has gathered besides its arrays."""
        return self._joined(lambda member: member.experience())

    def prepare_to_store(self) -> None:
        """Bring each member's arrays up to date."""
        for member in self.members:
            member.prepare_to_store()

    def outline(self) -> dict[str, Any]:
        """Return the outline that all members share."""
        return self.members[0].outline()

    def start_from(self, other: Learner) -> None:
        """Start each member from the other run's member of the same number, or from its only learner."""
        for number, member in enumerate(self.members):
            member.start_from(other.member(number))

    def take_over(self, other: Learner) -> None:
        """Give each member the values of the other run's member of the same number, or of its only learner."""
        for number, member in enumerate(self.members):
            member.take_over(other.member(number))

    def fit_errors(self) -> NDArray[Any]:
        """Return the errors of the first member's fit."""
        return self.members[0].fit_errors()

    def cases(self) -> list[dict[str, Any]]:
        """Return the first member's cases."""
        return self.members[0].cases()

    def restore(self, stored: dict[str, NDArray[Any]]) -> None:
        """Give each member its own of the stored arrays."""
        for number, member in enumerate(self.members):
            mark = f"{number}/"
            member.restore({name.removeprefix(mark): each for name, each in stored.items() if name.startswith(mark)})


class _SeveralMergers(Merger):
    def __init__(self, members: Sequence[Merger]) -> None:
        self.members, first = members, members[0]
        self.passes, self.ticks, self.rounds = first.passes, first.ticks, first.rounds

    def member(self, number: int) -> Merger:
        return self.members[number % len(self.members)]

    def decision(self, shard: int, seat: Seat) -> Procedure:
        return self.members[0].decision(shard, seat)

    def question(self, shard: int, seat: Seat) -> Procedure | None:
        return self.members[0].question(shard, seat)

    def between_passes(self, shard: int) -> Procedure:
        return one_by_one([member.between_passes(shard) for member in self.members])

    def merge(self, crew: Crew) -> Procedure:
        return one_by_one([member.merge(crew) for member in self.members])
