"""A learner for each member of a team, held together as one so that a run stores and resumes them as it does any."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from numpy.typing import NDArray

from qarena.core.links import Link, call
from qarena.core.records import Buffer, Record
from qarena.core.seat import Seat
from qarena.learn.learner import Learner, Mode, Procedure, Progress, report_nothing


class _Report(Record):
    link: Link


class _Reports(Record):
    each: Buffer[_Report]


def _report_all(reports: _Reports) -> None:
    for number in range(len(reports.each)):
        call(reports.each[number].link)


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
        procedures = [self.member(number).report(progress) for number in reversed(range(len(self.members)))]
        reports = _Reports(each=Buffer[_Report].of(len(procedures)))
        for report, procedure in zip(reports.each, procedures, strict=True):
            report.link = procedure.link()
        records = tuple(record for procedure in procedures for record in procedure.all_records())
        return Procedure(_report_all, (reports,), inner=Procedure(report_nothing, records))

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
