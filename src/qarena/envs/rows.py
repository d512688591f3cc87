"""How the robots that are driven from outside are grouped into agents."""

from collections.abc import Sequence
from typing import NamedTuple

from qarena.errors import unknown

TEAMS = ("joined", "shared", "apart")


class Rows(NamedTuple):
    """Compiled code has a row for each seat. A trainer has one for each agent, which may stand for a whole team."""

    worlds: int = 1
    agents: int = 1  # in each world
    seats: int = 1  # of each agent
    parts: int = 1  # of an agent's observation or action: one for each of its seats, or one that they share

    @classmethod
    def of(cls, worlds: int, teams: Sequence[int], grouping: str) -> "Rows":
        """Group seats, given the team of each."""
        if grouping not in TEAMS:
            raise unknown("value of team", str(grouping), TEAMS)
        size = 1 if grouping == "apart" else teams.count(teams[0])
        return cls(worlds, len(teams) // size, size, size if grouping == "joined" else 1)

    @property
    def shape(self) -> tuple[int, int, int]:
        """The shape of an array with a number for each seat."""
        return self.worlds, self.agents, self.seats
