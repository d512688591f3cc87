"""An arena whose one world is a FIRASim that the user has started. Players, learners and logs know no difference."""

import math
import time
import warnings
from collections.abc import Iterator, Sequence
from types import SimpleNamespace
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from qarena.compiler.kernels import library_kernel
from qarena.core.links import call
from qarena.engines.firasim.following import following
from qarena.engines.firasim.messages import Packet, Placement
from qarena.engines.firasim.shell import BALL_NUMBER, FOULS, RESTARTS, SILENCE_SECONDS, Driver
from qarena.engines.firasim.wire import Traffic, Wire
from qarena.games.game import Game
from qarena.games.soccer.firasim import OWN_REFEREE
from qarena.games.soccer.rules.match import Match, MatchSettings
from qarena.lab.arena import loop
from qarena.lab.arena.arena import ROUND_DTYPE, STINT_SECONDS, Arena
from qarena.lab.arena.bout import UnplayableError
from qarena.lab.arena.lineup import Lineup
from qarena.learn.learner import Learner

FIRST_FRAME_SECONDS, LAST_FRAME_SECONDS = 5.0, 120.0
"""How long it waits for the first frame, and for any later one."""
FIELD_TOLERANCE = 0.1
AT_REST, IN_PLACE = 0.02, 0.02
"""In m/s and in metres."""
BRAKING_SECONDS, PLACING_SECONDS = 2.0, 4.0
"""After a call of our own referee, bodies are placed and play goes on by these times, whatever the frames show."""


class FirasimArena(Arena):
    """Its `stints` go at the pace of the real game. Until they begin, `run` tries the players out in the simulator."""

    can_be_restored = False

    def __init__(
        self,
        game: Game,
        settings: MatchSettings,
        lineups: Sequence[Lineup],
        seed: int,
        worlds: int = 1,
        learner: Learner | None = None,
    ) -> None:
        super().__init__(game, settings, lineups, seed, 1, learner)
        self.settings, self.traffic, self._seed = settings.firasim, Traffic(), seed
        self._teams = range(2 if self.settings.both_teams else 1)
        self._wire: Wire | None = None
        self._lines: list[bytes] = []
        self._seconds = 0.0  # of the latest frame
        self._paused_at: float | None = None  # by our own referee
        self._is_placing = self._is_silent = False

    def _open(self) -> Wire:
        world, line = self.stages[0].world, cast(Any, loop.Round())
        links = following(world, cast(Match, self.stages[0].state), compiled=True)
        log_round = library_kernel(loop.log_round).bind(self.record, world, line)
        self._feed, settings = links.feed, self.settings
        self._feed.seed, self._feed.has_own_referee = self._seed, settings.referee == OWN_REFEREE

        def take_step() -> None:
            self._feed.rounds_done = self.record.rounds
            call(links.take_step)
            self.record.steps += 1
            if not world.running:
                call(log_round)
                self._lines.append(bytes(line))
                self.record.rounds += 1

        program = SimpleNamespace(feed=self._feed, take_step=take_step, choose_places=links.choose_places.run)
        self._driver = Driver(program, settings.colour, settings.side, settings.wheel_radius)
        self._heard_at = time.monotonic()
        return Wire(settings, self.traffic)

    def stints(self, rounds: int) -> Iterator[NDArray[Any]]:
        """Follow the game until `rounds` have ended in all."""
        while self.record.rounds < rounds:
            wire = self._wire = self._wire or self._open()
            started = time.perf_counter()
            while time.perf_counter() - started < STINT_SECONDS and not self._lines:
                self._exchange(wire)
            self.seconds += time.perf_counter() - started
            lines, self._lines = self._lines, []
            yield np.frombuffer(b"".join(lines), ROUND_DTYPE)

    def _exchange(self, wire: Wire) -> None:
        environment, calls = wire.receive(STINT_SECONDS)
        if environment is None:
            self._bear_silence()
        else:
            if self._seconds == 0.0:
                self._check_field(environment.field.length)
            self._seconds, self._heard_at, self._is_silent = environment.step / 1000, time.monotonic(), False
            self._driver.step(environment.frame, None, self._seconds)
        for heard in calls:
            self._driver.step(None, heard, self._seconds)
            self._is_placing = FOULS[heard.foul] in RESTARTS
        if environment is not None and self._feed.has_own_referee and not (self._driver.is_playing or self._lines):
            self._restart(wire)
        elif self._is_placing:  # again with every frame, since a packet may be lost
            self._ask_for_places(wire)
        self._send_wheels(wire)

    def _check_field(self, length: float) -> None:
        if length and abs(length - 2 * self._feed.goal_line) > FIELD_TOLERANCE:
            raise UnplayableError(
                f"FIRASim's field is {length:g} m long, and that for game.team_size = {self._feed.team_size} is "
                f"{2 * self._feed.goal_line:g} m. FIRASim plays five a side when it is started with --5v5."
            )

    def _bear_silence(self) -> None:
        waited = time.monotonic() - self._heard_at
        if waited > (LAST_FRAME_SECONDS if self.traffic.frames else FIRST_FRAME_SECONDS):
            raise UnplayableError(
                f"No frame has come to {self.settings.vision} for {waited:.0f} s. Is FIRASim running? Set "
                "game.firasim.vision to where it sends its frames, which is 224.0.0.1:10002 unless that was changed."
            )
        if waited > SILENCE_SECONDS and self.traffic.frames and not self._is_silent:
            self._is_silent = True
            self.traffic.silences += 1

    def _is_yellow(self, team: int) -> bool:
        return (self.settings.colour == "yellow") == (team == 0)

    def _send_wheels(self, wire: Wire) -> None:
        packet = Packet()
        for team in self._teams:
            for number, speeds in enumerate(self._driver.wheels(team)):
                left, right = (0.0, 0.0) if self._is_silent else speeds
                packet.cmd.robot_commands.add(
                    id=number, yellowteam=self._is_yellow(team), wheel_left=left, wheel_right=right
                )
        wire.send(packet, self.settings.commands)

    def _ask_for_places(self, wire: Wire) -> None:
        for team in self._teams:
            if places := self._driver.placement(team):
                robots = [_pose(number, *place) for number, place in enumerate(places)]
                colour = 1 if self._is_yellow(team) else 0
                wire.send(Placement(world={"teamColor": colour, "robots": robots}), self.settings.placements)

    def _restart(self, wire: Wire) -> None:
        """Do what the league's referee does after a call. FIRASim places a robot without stopping it."""
        driver, size, bodies = self._driver, self._feed.team_size, self._feed.bodies
        if self._paused_at is None:
            self._paused_at = self._seconds
            if not self._feed.is_running:
                driver.step(None, "FREE_BALL", self._seconds)  # any call begins a match, with our referee's kick-off
            driver.placement()
        waited = abs(self._seconds - self._paused_at)
        if waited < BRAKING_SECONDS and any(math.hypot(body.vx, body.vy) > AT_REST for body in bodies[: 2 * size]):
            return
        placed = [bodies[number] for number in (*range(2 * size), BALL_NUMBER)]
        if waited > PLACING_SECONDS or all(math.dist((b.x, b.y), (b.place_x, b.place_y)) < IN_PLACE for b in placed):
            self._paused_at = None
            driver.step(None, "GAME_ON", self._seconds)
            return
        robots = [
            {"position": _pose(n % size, *driver.place_of(n)), "yellowteam": self._is_yellow(n // size), "turnon": True}
            for n in range(2 * size)
        ]
        x, y, _ = driver.place_of(BALL_NUMBER)
        wire.send(Packet(replace={"ball": {"x": x, "y": y}, "robots": robots}), self.settings.commands)

    def close(self) -> None:
        """Stop the wheels, which would otherwise keep their last speeds, and close the sockets."""
        wire, self._wire, self._is_silent = self._wire, None, True
        if wire:
            with wire:
                self._send_wheels(wire)

    def warn_of_trouble(self) -> None:
        """Say if packets were malformed or could not be sent, or if frames failed to come."""
        traffic = self.traffic
        if traffic.malformed or traffic.unsent or traffic.silences:
            warnings.warn(
                f"With FIRASim, malformed packets: {traffic.malformed:,}; packets that could not be sent: "
                f"{traffic.unsent:,}; stops for want of frames: {traffic.silences:,}.",
                stacklevel=1,
            )


def _pose(robot_id: int, x: float, y: float, heading: float) -> dict[str, float]:
    """FIRASim and its referee take a place's heading in degrees, though frames give it in radians."""
    return {"robot_id": robot_id, "x": x, "y": y, "orientation": math.degrees(heading)}
