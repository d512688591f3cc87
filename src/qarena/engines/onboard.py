"""What the loop does for a robot in the simulator, an exported robot does for itself. This is that code.

It knows no game. An engine's shell calls `begin_round` as a round starts. In each turn it writes what the game tells
into the robot's record, sets `seat.last` if the round is over for this robot, calls `take_turn`, and hands the
record's orders to the game.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple, cast

from qarena.compiler.kernels import Kernel, library_kernel
from qarena.core.links import Link, call
from qarena.core.primitives import clear
from qarena.core.random import derive
from qarena.core.records import Record
from qarena.core.seat import Seat
from qarena.errors import InputError
from qarena.games.game import Game
from qarena.lab.arena.lineup import Player, Seated, Side
from qarena.lab.arena.loop import ready_seat
from qarena.lab.arena.players import ScriptPlayer, TaskPlayer
from qarena.lab.opponents.league import LeaguePlayer
from qarena.lab.opponents.lookup import Found, Who, find, members_of, player_for, stored_player
from qarena.lab.opponents.robot_file import RobotFile
from qarena.lab.runs.run import Run
from qarena.lab.task.turn import Mind
from qarena.learn.learner import Mode


class Host(Record):
    """What a shell and the robot's code share, besides the robot and its seat."""

    seed: int  # drawn by the shell for each battle
    rounds: int  # begun in all of the robot's life, in training too
    playing: bool  # a round of this battle has begun
    turn: Link  # runs the task for one turn


def begin_round(host: Host, robot: Any, seat: Seat) -> None:
    """Forget the last round, and seed this one's random numbers."""
    clear(robot)
    ready_seat(seat, derive(host.seed, host.rounds), 0, not host.playing, host.rounds)
    host.rounds += 1
    host.playing = True


def take_turn(host: Host, seat: Seat) -> None:
    """Run the task. In the turn that is marked as the last, a learner makes its last update."""
    call(host.turn)
    seat.new_round = seat.new_battle = False


def wipe_sketch(mind: Any) -> None:
    """Forget what the task has drawn, once the shell has shown it."""
    mind.sketch.used = 0


class Onboard(NamedTuple):
    """All that an exported robot holds. A shell knows these by their names."""

    host: Host
    robot: Any
    seat: Seat
    mind: Mind
    begin_round: Link
    take_turn: Link
    wipe_sketch: Link


def to_export(who: Who, game: Game) -> Found:
    """Return the run, the robot in a .py file or the team that a user means. Only a team may have built-in players."""
    return who if isinstance(who, Run) else find(who, game) if len(members_of(who)) > 1 else stored_player(who)


def exported_player(robot: Found, game: Game, learn: bool) -> tuple[Side, int]:
    """Return the player or the team to export for `game`, and the rounds that it has trained for."""
    side, rounds = player_for(robot, game), robot.checkpoint.rounds if isinstance(robot, Run) else 0
    if not learn:
        return side, rounds
    if not isinstance(side, TaskPlayer):
        raise InputError(f"{side.name} is a team, and only a single robot can go on learning. Leave out --learn.")
    if isinstance(robot, RobotFile):
        raise InputError(f"{robot.files.main} has nothing to learn. Leave out --learn.")
    if isinstance(robot, Run) and not robot.learner.learns_when_exported:
        raise InputError(
            f"{robot.folder} cannot learn in the real game: only a table without learned cases can, or a learner of "
            "your own. Leave out --learn."
        )
    return replace(side, mode=Mode.LEARN), rounds


def linked(function: Callable[..., None], compiled: bool, *records: Any) -> Link:
    """Bind one of qarena's own functions. Unless it is `compiled` it stays plain Python, which can be translated."""
    return (library_kernel(function) if compiled else Kernel(function, interpreted=True)).bind(*records)


def turn_aboard(player: Player, robot: Record, seat: Seat, compiled: bool = False) -> Seated:
    """Seat a player as the simulator does, but compile nothing unless it is asked to."""
    if compiled:
        return player.sit(robot, seat)
    if isinstance(player, ScriptPlayer):
        memory = player.script.memory()
        return Seated(linked(player.script.turn, False, player.script.controls(robot), memory, seat), memory)
    player = cast(TaskPlayer, player.player if isinstance(player, LeaguePlayer) else player)
    mind = player.task.new_mind()
    if player.learner:
        decision = player.learner.decision_beside(mind, seat, player.mode)
        seat.decide = linked(decision.function, False, *decision.records)
    return Seated(linked(player.task.turn, False, robot, mind, seat), mind)


def board(player: TaskPlayer, robot: Record, rounds_done: int = 0, compiled: bool = False) -> Onboard:
    """Put `player` at the controls of `robot`, the record through which its game's robots sense and command."""
    host, seat = Host(rounds=rounds_done), Seat()
    seated = turn_aboard(player, robot, seat, compiled)
    host.turn, mind = seated.turn, cast(Mind, seated.memory)
    return Onboard(
        host,
        robot,
        seat,
        mind,
        linked(begin_round, compiled, host, robot, seat),
        linked(take_turn, compiled, host, seat),
        linked(wipe_sketch, compiled, mind),
    )
