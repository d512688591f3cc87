"""A world whose battles against real robots are played in their own game. The loop cannot tell the difference."""

import threading
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from typing import Any

from qarena.compiler.kernels import Kernel, library_kernel
from qarena.core.links import Link, call
from qarena.core.random import derive
from qarena.core.records import Record
from qarena.errors import InputError, QarenaError
from qarena.games.game import Game
from qarena.lab.arena.arena import Stage
from qarena.lab.arena.conduct import Conduct
from qarena.lab.arena.lineup import Lineup
from qarena.lab.arena.loop import occupant
from qarena.lab.arena.real_robots import RealRobot, real_robots_in

MOST_FAILURES = 3
"""A line-up is left out when its engine has failed this many times with no round finished in between."""
ENGINE_STREAM = -1


class UnplayableError(InputError):
    """None of the opponents can be played any more."""


class Relay(Record):
    """What stands in the place of a world's step."""

    is_real: bool
    is_lost: bool  # the round was cut off, and does not count
    simulate: Link
    order: Link
    exchange: Link
    sense: Link


def step(relay: Relay) -> None:
    """Play one turn, in the real game or in the simulator."""
    if not relay.is_real:
        call(relay.simulate)
        return
    call(relay.order)
    call(relay.exchange)
    if not relay.is_lost:
        call(relay.sense)


class Card:
    """What the worlds of one arena share: their line-ups, and what has gone wrong with each."""

    def __init__(self, lineups: Sequence[Lineup]) -> None:
        self.others = list(map(real_robots_in, lineups))
        self.conduct: defaultdict[str, Conduct] = defaultdict(Conduct)
        self.failures: Counter[int] = Counter()
        self.left_out: dict[int, str] = {}
        self.restarts: list[tuple[int, str]] = []
        self.is_stopping = False
        self.turn = threading.Lock()
        """Whoever runs the loop holds this, and lets go of it only to wait. So a learner never has two callers."""
        self.turn.acquire()

    def names(self, lineup: int) -> str:
        """Return what the real robots of a line-up are called."""
        return " + ".join(robot.name for robot in self.others[lineup])

    def note_failure(self, lineup: int, error: QarenaError) -> None:
        """Count a failure, and leave the line-up out if there is no hope for it."""
        self.failures[lineup] += 1
        if isinstance(error, InputError):
            self.left_out[lineup] = str(error)
        elif self.failures[lineup] >= MOST_FAILURES:
            self.left_out[lineup] = f"Against {self.names(lineup)}, the engine failed again and again. {error}"
        else:
            self.restarts.append((lineup, str(error)))
        self.check_any_left()

    def check_any_left(self) -> None:
        """Raise an UnplayableError if every line-up has been left out."""
        if len(self.left_out) == len(self.others):
            raise UnplayableError("\n".join(dict.fromkeys(self.left_out.values())))


class Bout:
    """It takes over the `reset` and the `step` of one world."""

    def __init__(self, stage: Stage, game: Game, settings: Any, card: Card) -> None:
        self.world, self.card = stage.world, card
        status = self.world.status
        sparring = next(others for others in card.others if others)[0].sparring
        self.connection = sparring.connect(stage.bodies[0][0], status, settings)
        self.relay = Relay(order=self.connection.order, sense=self.connection.sense)
        self.relay.simulate = library_kernel(game.step).bind(stage.state, status)
        self.relay.exchange = Kernel(self._exchange, interpreted=True).bind()
        self._simulate_reset = library_kernel(game.reset).bind(stage.state, status)
        self.world.reset = Kernel(self._reset, interpreted=True).bind()
        self.world.step = library_kernel(step).bind(self.relay)
        self._status = status
        self._playing: Sequence[RealRobot] = ()
        self._is_between_rounds = False

    def _waiting(self, work: Callable[..., Any], *arguments: Any) -> Any:
        self.card.turn.release()
        try:
            return work(*arguments)
        finally:
            self.card.turn.acquire()

    def _reset(self) -> None:
        world, card = self.world, self.card
        self.relay.is_lost = False
        while True:
            if world.lineup in card.left_out:
                self._pass_on()
            elif self._begin_round():
                return

    def _pass_on(self) -> None:
        self.card.check_any_left()
        world, count = self.world, len(self.card.others)
        world.first_lineup, world.lineup = world.first_lineup + 1, (world.lineup + 1) % count
        self._status.new_battle = True

    def _begin_round(self) -> bool:
        """Return whether the round has begun. A real battle that was cut off goes on as a new one."""
        world, status, others = self.world, self._status, self.card.others[self.world.lineup]
        if status.new_battle or not self._is_between_rounds:
            self.leave()
        self.relay.is_real, self._is_between_rounds = bool(others), False
        if not others:
            self._waiting(lambda: None)  # the other worlds get their chance
            call(self._simulate_reset)
            return True
        try:
            if not self._playing:
                self._playing, status.new_battle = others, True
                rounds = world.battle_rounds - (world.rounds - 1) % world.battle_rounds
                self._waiting(self.connection.begin_battle, others, rounds, derive(status.rng.state, ENGINE_STREAM))
            self._waiting(self.connection.begin_round)
        except QarenaError as error:
            self.card.note_failure(world.lineup, error)
            return False
        call(self.connection.enter)
        return True

    def _exchange(self) -> None:
        card = self.card
        try:
            self._waiting(self.connection.exchange)
        except QarenaError as error:
            card.note_failure(self.world.lineup, error)
            self._lose_round()
        else:
            if self._status.over:
                self.world.steps = self.connection.round_length() - 1  # the loop has yet to count this turn
                self._is_between_rounds, card.failures[self.world.lineup] = True, 0
            elif card.is_stopping:
                self._lose_round()

    def _lose_round(self) -> None:
        """End the round without a last turn, so that nothing is learned from an end that never happened."""
        seat = occupant(self.world, 0).seat
        self.relay.is_lost = self._status.over = self._status.truncated = True
        seat.last, seat.truncated, seat.terminated = True, True, False

    def leave(self) -> None:
        """Give up the real battle, if there is one."""
        others, self._playing = self._playing, ()
        if others:
            for robot, conduct in zip(others, self._waiting(self.connection.end_battle), strict=False):
                self.card.conduct[robot.name].add(conduct)
