"""What happened in a battle in the real engine, added up from the harness's reports."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from qarena.engines.robocode.entrants import Entrant, label_of
from qarena.errors import InputError

_MESSAGES_KEPT = 10

# The engine reports on a robot only in that robot's console.
_SKIPPED_TURN = re.compile(r"SYSTEM: .* skipped turn \d+$")
_NOT_LOADED = re.compile(r"SYSTEM: (Could not load|Skipping robot|Unable to instantiate|An error occurred)")
_ERROR = re.compile(
    r"([\w$]+\.)+[\w$]*(Exception|Error|ThreadDeath)\b"
    r"|SYSTEM: (Robot disabled|Preventing|You cannot|You have reached|This robot|No score)"
)


@dataclass(frozen=True)
class RoundResult:
    """One round. `winner` is the surviving robot's or team's index or -1, and `turns` is the turn that decided it."""

    winner: int
    turns: int
    scores: tuple[float, ...]


@dataclass
class RobotResult:
    """One robot's or team's battle. `name` is the engine's: with the version, and numbered if it plays twice.

    `errors` counts its exceptions and the engine's refusals and punishments; `messages` has the first few
    different ones. `console` is all that it printed, line by line, if that was asked for.
    """

    name: str
    wins: int = 0
    score: float = 0.0
    skipped_turns: int = 0
    errors: int = 0
    messages: list[str] = field(default_factory=list)
    console: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class BattleResult:
    """A whole battle, with robots in the order given.

    `turns` includes the 150 that the engine plays for show after each round is decided. `seconds` leaves out
    Java's start. `turn_limit` is the seconds that a robot had for a turn.
    """

    robots: tuple[RobotResult, ...]
    rounds: tuple[RoundResult, ...]
    turns: int
    seconds: float
    turn_limit: float


class Scorekeeper:
    """It takes the harness's reports one by one, and keeps the results so far."""

    def __init__(
        self,
        entrants: Sequence[Entrant],
        on_round: Callable[[RoundResult], object] | None,
        keep_console: bool,
        sizes: Sequence[int] = (),
    ) -> None:
        self.entrants, self.on_round, self.keep_console = entrants, on_round, keep_console
        self.sizes = sizes
        self.robots: list[RobotResult] = []
        self.rounds: list[RoundResult] = []
        self.turns, self.seconds = 0, 0.0
        self.fault = ""

    def add(self, report: dict[str, Any]) -> None:
        match report["type"]:
            case "engine_error":
                self.fault = report["text"]
            case "not_found":
                hint = "It must be a public robot class, compiled for no newer a Java than the one installed."
                raise self._not_loaded(report["robot"], f"{hint}\n{self.fault}")
            case "stuck":
                self._count_error(report["robot"], f"It stopped acting after turn {report['turn']} of a round.")
            case "start":
                self._check_members(report["teams"])
                self.robots = self.robots or [RobotResult(name) for name in report["names"]]
            case "console":
                self._read_console(report["robot"], report["text"].splitlines())
            case "round":
                self._count_round(RoundResult(report["winner"], report["turns"], tuple(report["scores"])))
            case "end":
                self.turns, self.seconds = self.turns + report["turns"], self.seconds + report["seconds"]

    def _check_members(self, teams: list[int]) -> None:
        """The engine plays on without a member that it cannot find."""
        for team, size in enumerate(self.sizes):
            if teams.count(team) != size:
                raise self._not_loaded(team, f"Of its {size} members, {teams.count(team)} were found.\n{self.fault}")

    def _count_round(self, played: RoundResult) -> None:
        self.rounds.append(played)
        for index, robot in enumerate(self.robots):
            robot.score += played.scores[index]
            if index == played.winner:
                robot.wins += 1
        if self.on_round:
            self.on_round(played)

    def _read_console(self, index: int, lines: list[str]) -> None:
        robot = self.robots[index]
        if self.keep_console:
            robot.console += lines
        for number, line in enumerate(lines):
            if _NOT_LOADED.match(line):
                cause = "\n".join(told for told in lines[number:] if not told.startswith("\t"))
                raise self._not_loaded(index, cause)
            if _SKIPPED_TURN.match(line):
                robot.skipped_turns += 1
            elif _ERROR.match(line):
                self._count_error(index, line)

    def _count_error(self, index: int, message: str) -> None:
        robot = self.robots[index]
        robot.errors += 1
        if message not in robot.messages and len(robot.messages) < _MESSAGES_KEPT:
            robot.messages.append(message)

    def _not_loaded(self, index: int, cause: str) -> InputError:
        return InputError(f"{label_of(self.entrants[index])}: Robocode did not load this robot.\n{cause}".strip())
