"""Proof that an export plays as its Python does: log its turns in the real engine, and replay them here.

A logging build notes all that the game told it, and then all that it made of that. The compiled task is told
the same, and must note the same.
"""

import base64
import functools
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from unittest import mock

import numpy as np
from numpy.typing import NDArray

from qarena.compiler.checker.kinds import NUMBERS, is_record, kind_in
from qarena.compiler.kernels import Kernel
from qarena.compiler.source import run_source
from qarena.core.links import call
from qarena.core.records import Buffer, Record, as_array, fields
from qarena.core.seat import MAX_AXES
from qarena.engines.onboard import Onboard, board, take_turn
from qarena.engines.robocode import export
from qarena.engines.robocode.battle import GENEROUS_TURN_LIMIT, play_battle
from qarena.engines.robocode.entrants import Entrant
from qarena.errors import QarenaError
from qarena.games.tanks.events import DEATH, MAX_EVENTS, WIN, Event
from qarena.games.tanks.robot import Robot
from qarena.lab.arena.players import TaskPlayer

TOLERANCE = 1e-9
"""Java and the C library round sines, logarithms and their kin differently in the last bit."""
MARK = "LOG "
TAKE_TURN = "program.take_turn.run();"
PRINT_NOTES = f"""
    java.nio.ByteBuffer bytes = java.nio.ByteBuffer.allocate((int) program.notes.count * Double.BYTES);
    bytes.asDoubleBuffer().put(program.notes.numbers, 0, (int) program.notes.count);
    out.println("{MARK}" + java.util.Base64.getEncoder().encodeToString(bytes.array()));
"""

Log = Sequence[NDArray[np.float64]]
"""The numbers that a robot has noted in each of its turns."""


def _numbers_in(record: Any, prefix: str = "") -> list[str]:
    """The path to each number in a record, apart from those in lists."""
    paths = []
    for name, memory in fields(record).items():
        if is_record(memory):
            paths += _numbers_in(memory, f"{prefix}{name}.")
        elif kind_in(memory) in NUMBERS:
            paths.append(prefix + name)
    return paths


_STATUS = list(fields(Robot))[: list(fields(Robot)).index("radar_turn_remaining") + 1]
TOLD = [f"robot.{name}" for name in (*_STATUS, "fire_power", "force_scan", "event_count")]
ROUND = ["seat.new_round", "host.seed"]
EVENT = _numbers_in(Event)
MADE = [*_numbers_in(Robot, "robot."), *(f"seat.{name}" for name in ("action", "reward", "paid", "duration", "last"))]
MOVES = ["robot.last_turn.distance", *(path for path in MADE if path.endswith("_remaining"))]
"""The amounts to drive and turn. Where two ways round are equally short, the last bit picks one."""


class Notes(Record):
    """The numbers of one turn."""

    numbers: Buffer[float]
    count: int


def note(notes: Notes, number: float) -> None:
    notes.numbers[notes.count] = number
    notes.count += 1


@functools.cache
def _logged_turn(axes: int) -> Callable[..., None]:
    """`take_turn`, noting ROUND, TOLD and each EVENT before it, and MADE and the observation after it."""
    lines = [
        "notes.count = 0",
        *(f"note(notes, float({path}))" for path in (*ROUND, *TOLD)),
        "for index in range(robot.event_count):",
        *(f"    note(notes, float(robot.events[index].{path}))" for path in EVENT),
        "take_turn(host, seat)",
        *(f"note(notes, float({path}))" for path in _made(axes)),
    ]
    text = "\n    ".join(["def logged_turn(host, robot, seat, notes):", *lines])
    names = {"__name__": __name__, "note": note, "take_turn": take_turn}
    return run_source(text, "logged_turn", names)["logged_turn"]


def _made(axes: int) -> list[str]:
    return [*MADE, *(f"seat.observation[{axis}]" for axis in range(axes))]


def _logging(player: TaskPlayer, compiled: bool) -> tuple[Onboard, Notes]:
    onboard = board(player, Robot(), compiled=compiled)
    notes = Notes(numbers=Buffer[float].of(len([*ROUND, *TOLD, *MADE]) + MAX_EVENTS * len(EVENT) + MAX_AXES))
    turn = Kernel(_logged_turn(len(player.task.space.axes)), interpreted=not compiled)
    return onboard._replace(take_turn=turn.bind(onboard.host, onboard.robot, onboard.seat, notes)), notes


def _printing_notes(name: str, shipped: Callable[[str], str] = export.hand_written) -> str:
    """The Java that every jar has, except that the shell prints the notes after each turn."""
    return shipped(name).replace(TAKE_TURN, TAKE_TURN + PRINT_NOTES)


@dataclass(frozen=True)
class Comparison:
    turns: int
    decisions: int
    differing_turns: int
    differing_moves: int  # those of them in which only MOVES differ, and so no sense, state or action
    first_difference: str | None
    largest_error: float  # among the turns that agree


def log_battle(
    players: Sequence[TaskPlayer], others: Sequence[Entrant], rounds: int, seed: int, home: Path | None = None
) -> list[Log]:
    """Play one battle in the real engine, and return each player's log. They are called qarena.Logging0 and so on."""
    with tempfile.TemporaryDirectory(prefix="qarena-") as scratch:
        jars = [Path(scratch, f"Logging{number}.jar") for number in range(len(players))]
        for player, jar in zip(players, jars, strict=True):
            with mock.patch.object(export, "hand_written", _printing_notes):
                export.write_jar(player, _logging(player, compiled=False)[0], jar, f"qarena.{jar.stem}")
        battle = play_battle(
            [*jars, *others], rounds, seed=seed, home=home, keep_console=True, turn_limit=GENEROUS_TURN_LIMIT
        )
    logs: list[Log] = []
    for player, robot in zip(players, battle.robots, strict=False):
        if robot.errors:
            raise QarenaError(f"{player.name} failed in the real engine: {robot.messages[0]}")
        lines = (line.removeprefix(MARK) for line in robot.console if line.startswith(MARK))
        logs.append([np.frombuffer(base64.b64decode(line), ">f8").astype(float) for line in lines])
    return logs


def replay(player: TaskPlayer, turns: Log) -> Comparison:
    """Tell the compiled `player` what was logged. If it is learning, its values change as the robot's did."""
    (onboard, notes), names = _logging(player, compiled=True), _made(len(player.task.space.axes))
    host, robot, seat = onboard[:3]
    tell_status = _teller(robot, [path.removeprefix("robot.") for path in TOLD])
    tell_events = [_teller(event, EVENT) for event in robot.events]
    log, is_move = as_array(notes.numbers), np.isin(names, MOVES)
    decisions, differing, moves, first, largest = 0, 0, 0, None, 0.0
    for logged in turns:
        new_round, seed, *told = logged.tolist()
        if new_round:
            host.seed = int(seed)
            call(onboard.begin_round)
        tell_status(told)
        for index in range(robot.event_count):
            tell_events[index](told[len(TOLD) + index * len(EVENT) :])
        seat.last = any(event.kind in (WIN, DEATH) for event in robot.events[: robot.event_count])
        call(onboard.take_turn)
        decisions += seat.duration == 0

        theirs, ours = logged[-len(names) :], log[: notes.count][-len(names) :]
        errors = _errors(theirs, ours)
        if (error := errors.max()) <= TOLERANCE:
            largest = max(largest, error)
        else:
            differing, at = differing + 1, int(np.argmin(errors <= TOLERANCE))
            moves += bool((errors[~is_move] <= TOLERANCE).all())
            where = f"round {host.rounds}, turn {robot.time}"
            first = first or f"{where}: {names[at]} is {theirs[at]} in Java and {ours[at]} here"
    return Comparison(len(turns), decisions, differing, moves, first, float(largest))


def _errors(theirs: NDArray[Any], ours: NDArray[Any]) -> NDArray[Any]:
    """Relative for large numbers, absolute for small ones, and 0 for equal infinities."""
    with np.errstate(invalid="ignore"):
        return np.where(theirs == ours, 0.0, np.abs(theirs - ours) / np.maximum(1.0, np.abs(ours)))


def _teller(record: Any, paths: Sequence[str]) -> Callable[[Sequence[float]], None]:
    """A function that stores the first numbers of a list at these paths."""
    spots = []
    for path in paths:
        *inner, name = path.split(".")
        owner = functools.reduce(getattr, inner, record)
        spots.append((owner, name, type(getattr(owner, name))))

    def tell(numbers: Sequence[float]) -> None:
        for (owner, name, kind), number in zip(spots, numbers, strict=False):
            setattr(owner, name, kind(number))

    return tell
