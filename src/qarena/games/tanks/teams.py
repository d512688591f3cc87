"""Who is in which team, in every tank game."""

from collections.abc import Iterable, Sequence
from typing import Annotated, Any

from qarena.core.records import Record
from qarena.games.post import EVERYONE, add_letter
from qarena.games.tanks.robot import Robot
from qarena.games.tanks.rules import MAX_ROBOTS

DROID_ENERGY = 20.0
"""What a droid starts with, more than others."""

# The subjects of the sample team's messages.
COLOURS, POINT = 1, 2
SAMPLE_TEAMS = {"MyFirstTeam": ("MyFirstLeader", *["MyFirstDroid"] * 4)}


class Roster(Record):
    """A world's teams."""

    has_teams: bool  # some robot has a mate
    is_radio_on: bool = True
    has_post: bool  # some inbox may hold a letter
    teams: Annotated[list[int], MAX_ROBOTS]  # of each robot


def join(world: Any, sizes: Sequence[int]) -> None:
    """Join a world's robots into teams of these sizes."""
    enrol(world.roster, [team for team, size in enumerate(sizes) for _ in range(size)])


def enrol(roster: Roster, teams: Sequence[int]) -> None:
    """Put each robot into the team with its number."""
    roster.teams[: len(teams)] = teams
    roster.has_teams = len(set(teams)) < len(teams)


def by_team(roster: Roster, robots: Iterable[Robot]) -> list[list[Robot]]:
    """Return the robots of each team."""
    teams: dict[int, list[Robot]] = {}
    for team, robot in zip(roster.teams, robots, strict=False):
        teams.setdefault(team, []).append(robot)
    return list(teams.values())


def introduce(roster: Roster, count: int, index: int, robot: Robot) -> None:
    """Tell one of `count` new robots who its mates are."""
    for other in range(count if roster.has_teams else 0):
        if other != index and roster.teams[other] == roster.teams[index]:
            robot.is_mate[other] = True
            robot.team_size += 1
            robot.mates_alive += 1
            if other < index:
                robot.number += 1


def tell_colours(robot: Robot) -> None:
    """Send what the sample leader sends first. It changes only how its droids look."""
    if robot.team_size > 1:
        add_letter(robot.outbox, EVERYONE, COLOURS, 0)


def tell_point(robot: Robot, x: float, y: float) -> None:
    """Send a place for the sample droids to shoot at."""
    if robot.team_size > 1:
        start = add_letter(robot.outbox, EVERYONE, POINT, 2)
        robot.outbox.numbers[start], robot.outbox.numbers[start + 1] = x, y
