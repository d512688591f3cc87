"""Driving a seat in a real battle, turn by turn. `Spar.java` is the other end."""

import json
from collections.abc import Sequence
from contextlib import ExitStack, suppress

import numpy as np

from qarena.compiler.kernels import library_kernel
from qarena.core.primitives import clear
from qarena.core.records import Buffer, Record
from qarena.engines.engine import EngineError
from qarena.engines.robocode.battle import GENEROUS_TURN_LIMIT, battle_request
from qarena.engines.robocode.built import built_jar
from qarena.engines.robocode.harness import DONE, GIVE_UP, ORDERS, SENSES, Harness, harness_with
from qarena.engines.robocode.results import RoundResult, Scorekeeper
from qarena.errors import InputError
from qarena.games.game import Status
from qarena.games.tanks.classic.game import TankSettings
from qarena.games.tanks.events import MAX_EVENTS
from qarena.games.tanks.robot import Robot
from qarena.games.tanks.tallies import Tallies, hand_in, tally_senses
from qarena.games.tanks.tape import EVENT_NUMBERS, STATUS_NUMBERS, read_senses
from qarena.games.tape import Tape
from qarena.lab.arena.conduct import Conduct
from qarena.lab.arena.real_robots import RealRobot

DRIVEN = "qarena.Driven"
ORDER_NUMBERS, LONGEST_ROW = 11, STATUS_NUMBERS + MAX_EVENTS * EVENT_NUMBERS

_HARNESS = "class qarena.harness."


class Wire(Record):
    """What passes to and from the engine, and what the engine does not repeat in each turn."""

    senses: Tape
    orders: Buffer[float]
    tallies: Tallies
    width: float
    height: float
    cooling: float


def enter(wire: Wire, robot: Robot) -> None:
    """Start a round as an exported robot does."""
    clear(robot)
    clear(wire.tallies)
    robot.field_width, robot.field_height, robot.cooling_rate = wire.width, wire.height, wire.cooling
    wire.senses.at = 0
    read_senses(robot, wire.senses, wire.senses)


def write_orders(wire: Wire, robot: Robot) -> None:
    """Write a robot's orders as `Controls.java` reads them."""
    orders = wire.orders
    orders[0], orders[1] = robot.distance_remaining, robot.turn_remaining
    orders[2], orders[3] = robot.gun_turn_remaining, robot.radar_turn_remaining
    orders[4], orders[5] = robot.max_velocity, robot.max_turn_degrees
    orders[6], orders[7] = float(robot.adjust_gun_for_body), float(robot.adjust_radar_for_gun)
    orders[8], orders[9] = float(robot.adjust_radar_for_body), float(robot.force_scan)
    orders[10] = robot.fire_power


def sense(wire: Wire, robot: Robot, status: Status) -> None:
    """Give a robot the turn that the engine has sent."""
    wire.senses.at = 0
    read_senses(robot, wire.senses, wire.senses)
    if not status.out[0]:
        status.out[0] = tally_senses(wire.tallies, robot)
        hand_in(wire.tallies, status.results[0])


def request_for(others: Sequence[RealRobot], settings: TankSettings, rounds: int, seed: int) -> dict[str, str]:
    """Return what the harness is asked, or refuse a battle that Robocode cannot play."""
    names, has_samples = [DRIVEN, *(robot.known_as for robot in others)], not all(robot.files for robot in others)
    jars: dict[str, list[bytes]] = {}
    for name, robot in zip(names[1:], others, strict=True):
        own = list(robot.files.values())
        if name == DRIVEN or jars.setdefault(name, own) != own or (own and has_samples and name.startswith("sample.")):
            raise InputError(f"{robot.name} is called {name}, like another robot in its battle. Rename one of them.")
    rules = (settings.size, settings.cooling, settings.inactivity, seed, settings.starts)
    return battle_request(len(names), rounds, *rules) | {"robots": " ".join(names)}


class RobocodeConnection:
    """It borrows an engine for each battle."""

    def __init__(self, robot: Robot, status: Status, settings: TankSettings) -> None:
        self._status, self._settings = status, settings
        senses, self._orders = np.zeros(LONGEST_ROW, "<f8"), np.zeros(ORDER_NUMBERS, "<f8")
        self._senses = senses.data.cast("B")
        wire = Wire(orders=Buffer[float](self._orders), cooling=settings.cooling)
        wire.senses.numbers, (wire.width, wire.height) = Buffer[float](senses), settings.size
        self.enter = library_kernel(enter).bind(wire, robot)
        self.order = library_kernel(write_orders).bind(wire, robot)
        self.sense = library_kernel(sense).bind(wire, robot, status)
        self._loan, self._rounds = ExitStack(), 0
        self._harness: Harness | None = None
        self._keeper = Scorekeeper([], None, keep_console=False)

    def begin_battle(self, others: Sequence[RealRobot], rounds: int, seed: int) -> None:
        """Start a battle."""
        self._keeper = Scorekeeper([DRIVEN, *(robot.name for robot in others)], self._decide, keep_console=False)
        jars = [built_jar("driven").read_bytes(), *(jar for robot in others for jar in robot.files.values())]
        with_samples = not all(robot.files for robot in others)
        self._harness = self._loan.enter_context(harness_with(jars, with_samples, GENEROUS_TURN_LIMIT))
        self._rounds = rounds
        self._harness.ask("spar", request_for(others, self._settings, rounds, seed))

    def begin_round(self) -> None:
        """Wait for a round's first senses."""
        self._receive()

    def exchange(self) -> None:
        """Send the orders, and wait for what came of them."""
        assert self._harness
        self._harness.send(ORDERS, self._orders.tobytes())
        self._receive()

    def _receive(self) -> None:
        assert self._harness
        try:
            while (message := self._harness.receive())[0] != SENSES:
                if message[0] == DONE:
                    raise EngineError(f"Robocode gave up the battle. {self._keeper.fault}")
                self._keeper.add(json.loads(message[1]))
                if _HARNESS in self._keeper.fault:  # the engine goes on after a listener's exception, but we cannot
                    raise EngineError(f"Robocode could not be driven. {self._keeper.fault}")
        except BaseException:
            self._harness.is_spoilt = True
            raise
        self._senses[: len(message[1])] = message[1]

    def _decide(self, played: RoundResult) -> None:
        self._status.over, self._status.winner = True, played.winner
        for result, score in zip(self._status.results, played.scores, strict=False):
            result.score = score

    def round_length(self) -> int:
        """Return the turn that decided the last round."""
        return self._keeper.rounds[-1].turns

    def end_battle(self) -> list[Conduct]:
        """Let the engine finish, so that it can be used again."""
        harness, self._harness, robots = self._harness, None, self._keeper.robots
        with self._loan, suppress(EngineError):
            if harness and any(robot.errors for robot in robots):
                harness.is_spoilt = True
            elif harness and not harness.is_spoilt:
                if len(self._keeper.rounds) < self._rounds:
                    harness.send(GIVE_UP)
                for _ in harness.reports():
                    pass
        return [Conduct(robot.skipped_turns, robot.errors, robot.messages) for robot in robots[1:]]
