"""Our own simulator and referee, serving the league's protocol on loopback. Each frame waits for an answer."""

import contextlib
import math
import select
import socket
import threading
import time
from random import Random

from soccer.soccer_scenes import Scene

from qarena.compiler.kernels import library_kernel
from qarena.core.links import call
from qarena.engines.firasim.messages import Environment, Packet, Placement, RefereeCommand
from qarena.engines.firasim.shell import FOULS
from qarena.games.soccer.physics.pitch import BALL, place_ball, place_robot
from qarena.games.soccer.physics.step import advance
from qarena.games.soccer.robot import CALLS, KICK_OFF
from qarena.games.soccer.rules.referee import judge, whistle
from qarena.games.soccer.rules.restarts import restart

FOUL_OF = {"kick-off": "KICKOFF", "free ball": "FREE_BALL", "penalty": "PENALTY_KICK", "goal kick": "GOAL_KICK"}
WHEEL_RADIUS, FRAME_SECONDS, NO_TEAM = 0.02, 0.025, 2
GOAL_STEP = 30


class StopError(Exception):
    pass


def loopback():
    opened = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
    opened.bind(("127.0.0.1", 0))
    return opened


class Server:
    """It runs `serve` in a thread while it is open. `settings` lead qarena to it."""

    def __init__(self):
        self.commands, self.placements = loopback(), loopback()
        with loopback() as vision, loopback() as referee:  # qarena will listen there
            sockets = {"vision": vision, "referee": referee, "commands": self.commands, "placements": self.placements}
            self.addresses = {name: each.getsockname() for name, each in sockets.items()}
        self.settings = {f"game.firasim.{name}": f"127.0.0.1:{port}" for name, (_, port) in self.addresses.items()}
        self.packets, self.asked = [], []
        self._is_open, self._thread = True, threading.Thread(target=self._run, daemon=True)

    def __enter__(self):
        self._thread.start()
        return self

    def __exit__(self, *_):
        self._is_open = False
        self._thread.join()
        self.listen(0)
        self.commands.close()
        self.placements.close()

    def _run(self):
        with contextlib.suppress(StopError):
            while self._is_open and not self.listen(0.05):  # qarena stops the wheels while it waits for a frame
                pass
            self.serve()

    def send(self, content, name):
        self.commands.sendto(content, self.addresses[name])

    def listen(self, seconds):
        """Take in all that has come, and return whether there was any."""
        heard = False
        while ready := select.select([self.commands, self.placements], [], [], 0 if heard else seconds)[0]:
            heard = True
            with contextlib.suppress(ConnectionResetError):  # on Windows, the echo of a packet to a closed port
                if self.placements in ready:
                    self.asked.append(self.placements.recv(65535))
                else:
                    self.packets.append(Packet.FromString(self.commands.recv(65535)))
                    self.obey(self.packets[-1])
        return heard

    def exchange(self, content, name):
        self.listen(0)
        self.send(content, name)
        while not self.listen(0.05):
            if not self._is_open:
                raise StopError

    def obey(self, packet):
        pass

    def wheels(self):
        """The latest speeds that it was sent."""
        latest = next(packet for packet in reversed(self.packets) if packet.HasField("cmd"))
        return [speed for each in latest.cmd.robot_commands for speed in (each.wheel_left, each.wheel_right)]


class Simulator(Server):
    """FIRASim alone."""

    def __init__(self):
        super().__init__()
        self.scene, self.frames = Scene(), 0
        self.pitch = self.scene.pitch
        self._advance = library_kernel(advance).bind(self.pitch)

    def serve(self):
        while True:
            self.frame()

    def obey(self, packet):
        for command in packet.cmd.robot_commands:
            wheels = self.pitch.wheels[3 * command.yellowteam + command.id]
            wheels.left, wheels.right = WHEEL_RADIUS * command.wheel_left, WHEEL_RADIUS * command.wheel_right
        for robot in packet.replace.robots:
            assert robot.turnon
            self.place(robot.yellowteam, robot.position)
        if packet.replace.HasField("ball"):
            place_ball(self.pitch, packet.replace.ball.x, packet.replace.ball.y)

    def place(self, team, robot):
        place_robot(self.pitch, 3 * team + robot.robot_id, robot.x, robot.y, math.radians(robot.orientation))

    def frame(self):
        call(self._advance)
        self.frames += 1
        environment, ball = Environment(step=25 * self.frames, field={"length": 1.5}), self.pitch.bodies[BALL]
        seen = environment.frame
        seen.ball.x, seen.ball.y, seen.ball.vx, seen.ball.vy = ball.x, ball.y, ball.vx, ball.vy
        for index, body in enumerate(self.pitch.bodies[:6]):
            robot = (seen.robots_yellow if index >= 3 else seen.robots_blue).add(robot_id=index % 3, x=body.x, y=body.y)
            robot.orientation, robot.vx, robot.vy = math.atan2(body.sin, body.cos), body.vx, body.vy
            robot.vorientation = body.omega
        self.send_frame(environment.SerializeToString())

    def send_frame(self, content):
        self.exchange(content, "vision")


class League(Simulator):
    """FIRASim and the referee, for one match."""

    def __init__(self, half_seconds):
        super().__init__()
        self.half_seconds, self.goals = half_seconds, [0, 0]
        self.referee = self.scene.world.referee

    def serve(self):
        for self.half in (1, 2):
            self.clock = 0.0
            self.whistle("STOP")
            whistle(self.referee, KICK_OFF, self.half - 1)
            while self.clock < self.half_seconds:
                if self.referee.call:
                    self.restart()
                if round(self.clock / FRAME_SECONDS) == GOAL_STEP:  # so that even a short half has a goal
                    place_ball(self.pitch, 0.8, 0.17)
                self.frame()
                self.clock += FRAME_SECONDS
                judge(self.referee, self.pitch)
                if self.referee.scorer >= 0 and self.clock < self.half_seconds:
                    self.goals[self.referee.scorer] += 1
        self.clock = 0.0
        self.whistle("HALT")

    def whistle(self, foul, team=NO_TEAM):
        command = RefereeCommand(foul=FOULS.index(foul), teamcolor=team, timestamp=self.clock, gameHalf=self.half)
        self.exchange(command.SerializeToString(), "referee")
        self.frame()

    def restart(self):
        foul, self.asked = FOUL_OF[CALLS[self.referee.call]], []
        self.whistle(foul, NO_TEAM if foul == "FREE_BALL" else self.referee.taker)
        restart(self.pitch, self.scene.world.restarts, self.referee, self.scene.status.rng)
        for world in (Placement.FromString(content).world for content in self.asked):
            for robot in world.robots:
                self.place(world.teamColor, robot)
        self.whistle("STOP")
        self.whistle("GAME_ON")


class BadLeague(League):
    """It loses, repeats and delays frames, sends rubbish, loses the call of each goal, and falls silent once."""

    def __init__(self, half_seconds):
        super().__init__(half_seconds)
        self.draws, self.earlier, self.around_silence = Random(0), b"", []

    def send_frame(self, content):
        if self.draws.random() < 0.1:
            self.send(self.earlier, "vision")
            self.send(content[:-30], "vision")
            self.send(self.draws.randbytes(self.draws.randrange(20)), "referee")
        if self.draws.random() < 0.9:
            super().send_frame(content)
            self.earlier = content
        if self.clock > 0.5 and not self.around_silence:
            self.around_silence.append(self.wheels())
            given_up = time.monotonic() + 10
            while any(self.wheels()) and time.monotonic() < given_up:
                self.listen(0.05)
            self.around_silence.append(self.wheels())

    def whistle(self, foul, team=NO_TEAM):
        if foul != "KICKOFF" or self.clock == 0.0:
            super().whistle(foul, team)
