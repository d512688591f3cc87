"""What the loop does for a robot in the simulator, an exported robot does for itself. This is that code."""

from collections.abc import Callable
from typing import Any, NamedTuple

from qarena.compiler.kernels import Kernel
from qarena.core.links import Link, call
from qarena.core.primitives import clear
from qarena.core.random import derive
from qarena.core.records import Buffer, Record
from qarena.core.seat import Seat
from qarena.games.tanks.events import DEATH, WIN
from qarena.games.tanks.robot import Robot
from qarena.lab.arena.players import TaskPlayer


class Host(Record):
    """What the Java shell and the translated code share, besides the robot and its seat."""

    seed: int  # drawn for each battle
    rounds: int  # begun in all of the robot's life, in training too
    playing: bool  # a round of this battle has begun
    turn: Link  # the task's
    log: Buffer[float]  # in a logging build: the numbers of this turn, which the shell prints
    logged: int


Step = Callable[[Host, Robot, Seat], None]


def begin_round(host: Host, robot: Robot, seat: Seat) -> None:
    """Forget the last round, and seed this one's random numbers."""
    clear(robot)
    luck = derive(host.seed, host.rounds)
    seat.rng.state, seat.learner_rng.state = derive(luck, 0), derive(luck, 1)
    seat.new_round, seat.new_battle, seat.last = True, not host.playing, False
    seat.rounds_done = host.rounds
    host.rounds += 1
    host.playing = True


def take_turn(host: Host, robot: Robot, seat: Seat) -> None:
    """Run the task. A win or a death makes this the last turn, in which a learner makes its last update."""
    for index in range(robot.event_count):
        if robot.events[index].kind in (WIN, DEATH):
            seat.last = True
    call(host.turn)
    seat.new_round = seat.new_battle = False


class Onboard(NamedTuple):
    """All that an exported robot holds. The shell knows these by their names."""

    host: Host
    robot: Robot
    seat: Seat
    begin_round: Link
    take_turn: Link


def board(player: TaskPlayer, rounds_done: int, turn: Step = take_turn, compiled: bool = False) -> Onboard:
    """Seat `player` as its jar would. Translating it needs nothing `compiled`; running it does."""
    records = host, robot, seat = Host(rounds=rounds_done), Robot(), Seat()

    def link(function: Callable[..., None], *bound: Any) -> Link:
        return Kernel(function, interpreted=not compiled).bind(*bound)

    bound = robot, player.task.new_mind(), seat
    host.turn = player.task.kernel.bind(*bound) if compiled else link(player.task.turn, *bound)
    if player.learner:
        decision = player.learner.decision(seat, player.mode)
        seat.decide = link(decision.function, *decision.records)
    return Onboard(*records, link(begin_round, *records), link(turn, *records))
