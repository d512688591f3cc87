"""Driving a bot on the real server, turn by turn."""

import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path

from qarena.compiler.kernels import library_kernel
from qarena.core.primitives import clear
from qarena.engines.engine import EngineError
from qarena.engines.royale.bots import running_bot
from qarena.engines.royale.controller import Controller
from qarena.engines.royale.playing import Round, conduct_of, rounds_in
from qarena.engines.royale.processes import Program
from qarena.engines.royale.server import Message, server_command, serving
from qarena.engines.royale.ticks import intent_of, read_tick
from qarena.games.game import Status
from qarena.games.tanks.robot import Robot
from qarena.games.tanks.royale import edge
from qarena.games.tanks.royale.client import Client
from qarena.games.tanks.royale.game import RoyaleSettings
from qarena.lab.arena.conduct import Conduct
from qarena.lab.arena.real_robots import RealRobot
from qarena.lab.engine_pool import borrowed

TURN_LIMIT = 0.1
"""The seconds that the other bots have for a turn. The server waits for ours without a limit."""
HUNG_TURNS = 50
REMINDER_SECONDS = 2.0

_STARTED, _TICK, _ROUND_ENDED = "GameStartedEventForBot", "TickEventForBot", "RoundEndedEventForBot"


class Host:
    """A server with its controller and our own bot, which stay from battle to battle."""

    def __init__(self) -> None:
        with ExitStack() as stack:
            self.server = stack.enter_context(serving(given_starts=False))
            self.controller = Controller(self.server)
            # The server pauses for a bot that says it is being debugged, and so never skips its turn.
            self.bot, session = self.server.join("Bot", "qarena", debuggerAttached=True)
            self.session = self.controller.wait_for_bot(session)
            self.close = stack.pop_all().close
        self.is_busy = False

    def is_ready(self) -> bool:
        """Return whether it can start a battle."""
        return not self.is_busy and self.server.programs[0].process.poll() is None


def enter(client: Client, robot: Robot) -> None:
    """Start a round as an exported bot does."""
    clear(robot)
    edge.enter(client, robot)
    edge.sense(client, robot)


class RoyaleConnection:
    """It borrows a server for each battle, and starts the other bots in fresh copies of their folders."""

    def __init__(self, robot: Robot, status: Status, settings: RoyaleSettings) -> None:
        self._status, self._settings = status, settings
        self._client = client = Client(gun_cooling_rate=settings.cooling)
        client.arena_width, client.arena_height = settings.size
        self.enter = library_kernel(enter).bind(client, robot)
        self.order = library_kernel(edge.order).bind(client, robot)
        self.sense = library_kernel(edge.sense).bind(client, robot)
        self._stack = ExitStack()
        self._bots: list[Program] = []
        self._results: Iterator[Round] = iter(())
        self._own_id = self._rounds_left = self._late_turns = self._skipped_turns = self._length = 0
        self._asked_at = 0.0

    def begin_battle(self, others: Sequence[RealRobot], rounds: int, seed: int) -> None:
        """Start a battle. The server takes no seed."""
        self._rounds_left, self._late_turns, self._skipped_turns = rounds, 0, 0
        self._host = host = self._stack.enter_context(borrowed((Host, *server_command()), Host))
        host.is_busy, sessions = True, [host.session]
        for robot in others:
            self._bots.append(self._stack.enter_context(running_bot(robot.name, self._unpacked(robot), host.server)))
            host.server.programs[1:] = self._bots
            sessions.append(host.controller.wait_for_bot())
        host.controller.start(sessions, self._settings, rounds, TURN_LIMIT)
        self._own_id = host.server.receive(host.bot, [_STARTED])["myId"]
        host.server.send(host.bot, "BotReady")
        self._results = rounds_in(host.controller.follow())

    def _unpacked(self, robot: RealRobot) -> Path:
        scratch = Path(self._stack.enter_context(tempfile.TemporaryDirectory(prefix="qarena-")))
        for name, content in robot.files.items():
            (scratch / name).parent.mkdir(parents=True, exist_ok=True)
            (scratch / name).write_bytes(content)
            (scratch / name).chmod(0o700)  # a run's copy does not say which files are programs
        return scratch / robot.top

    def begin_round(self) -> None:
        """Wait for a round's first tick."""
        self._asked_at = time.monotonic()
        read_tick(self._receive(_TICK), self._own_id, self._client)

    def exchange(self) -> None:
        """Send the intent, and wait for what came of it."""
        client = self._client
        self._send(**intent_of(client))
        message = self._receive(_TICK, _ROUND_ENDED)
        self._note_lateness()
        if message["type"] == _ROUND_ENDED:  # no tick tells of a draw, and old servers send none for a death by the zap
            client.event_count = 0
            if client.turn < message["turnNumber"]:
                client.energy = -1.0
        else:
            read_tick(message, self._own_id, client)
            if client.energy >= 0 and client.enemy_count > 0:
                return
            if client.energy >= 0:
                self._send()  # the server awaits a survivor's answer before the next round too
            self._host.server.receive(self._host.bot, [_ROUND_ENDED], self._host.controller.nudge)
        self._end_round(next(self._results))

    def _send(self, **intent: object) -> None:
        self._host.server.send(self._host.bot, "BotIntent", **intent)
        self._asked_at = time.monotonic()

    def _receive(self, *kinds: str) -> Message:
        return self._host.server.receive(self._host.bot, kinds, self._remind)

    def _remind(self) -> None:
        """The server can pause for an intent that arrives in that very moment. An empty one changes no order."""
        self._host.controller.nudge()
        if time.monotonic() - self._asked_at > REMINDER_SECONDS:
            self._send()

    def _note_lateness(self) -> None:
        if time.monotonic() - self._asked_at < 0.9 * TURN_LIMIT:
            self._late_turns = 0
            return
        self._late_turns += 1
        self._skipped_turns += 1
        if self._late_turns == HUNG_TURNS:
            names = " or ".join(bot.name for bot in self._bots)
            raise EngineError(f"{names} has hung: it has not answered for {HUNG_TURNS} turns.")

    def _end_round(self, played: Round) -> None:
        self._status.over, self._status.winner, self._length = True, played.winner, played.length
        for result, score, tallies in zip(self._status.results, played.scores, played.tallies, strict=False):
            result.score, result.tallies[: len(tallies)] = score, [float(count) for count in tallies]
        self._rounds_left -= 1

    def round_length(self) -> int:
        """Return the turns of the round that has just ended. A dead bot hears nothing of a melee's later turns."""
        return self._length

    def end_battle(self) -> list[Conduct]:
        """End the other bots. The server is used again only if the battle was played to its end."""
        with self._stack, suppress(EngineError):
            if self._rounds_left == 0:
                next(self._results, None)
                self._host.is_busy, self._host.server.programs[1:] = False, []
        bots, self._bots = self._bots, []
        return [Conduct(self._skipped_turns, told["errors"], told["messages"]) for told in map(conduct_of, bots)]
