"""The league's traffic over UDP. Whatever is wrong with a packet is counted, and never raised."""

import contextlib
import ipaddress
import select
import socket
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from qarena.engines.engine import EngineError
from qarena.engines.firasim.messages import DecodeError, Environment, RefereeCommand
from qarena.engines.firasim.shell import COLOURS, FOULS, HALVES, RESTARTS
from qarena.games.soccer.firasim import OWN_REFEREE, FirasimSettings, host_and_port

LARGEST_PACKET = 65535
MOST_AT_ONCE = 1000
"""No more packets are read from one socket before the robots get their turn, so that a flood cannot hold them up."""
LATE_MILLISECONDS = 500
"""A frame that is older than the last by more than this shows that the simulator has been started again."""


@dataclass
class Traffic:
    """What has come over the wire."""

    frames: int = 0
    calls: int = 0
    late: int = 0  # frames that came twice, or after a newer one
    malformed: int = 0
    unsent: int = 0
    silences: int = 0  # times that the wheels were stopped for want of frames


def _is_call(call: Any) -> bool:
    if not (call.foul in range(len(FOULS)) and call.teamcolor in range(len(COLOURS))):
        return False
    lacks_taker = FOULS[call.foul] in RESTARTS.keys() - {"FREE_BALL"} and COLOURS[call.teamcolor] == "NONE"
    return call.gameHalf in range(1, len(HALVES)) and not lacks_taker


class Wire(contextlib.ExitStack):
    """The sockets of one match or many. Close it after use."""

    def __init__(self, settings: FirasimSettings, traffic: Traffic) -> None:
        super().__init__()
        self.traffic, self._last_step = traffic, -LATE_MILLISECONDS
        with contextlib.ExitStack() as opened:
            self._out = opened.enter_context(socket.socket(socket.AF_INET, socket.SOCK_DGRAM))
            names = ["vision"] if settings.referee == OWN_REFEREE else ["vision", "referee"]
            self._ins = [_listening(opened, name, getattr(settings, name)) for name in names]
            self.push(opened.pop_all())

    def receive(self, seconds: float) -> tuple[Any, list[Any]]:
        """Wait at most so long. Return the newest `Environment`, or None if there is no new one, and all new calls."""
        newest, calls = None, []
        ready = select.select(self._ins, [], [], seconds)[0]
        for environment in self._read(self._ins[0], Environment):
            if not (environment.frame.robots_blue or environment.frame.robots_yellow):
                self.traffic.malformed += 1
            elif 0 <= self._last_step - environment.step < LATE_MILLISECONDS:
                self.traffic.late += 1
            else:
                newest, self._last_step = environment, environment.step
                self.traffic.frames += 1
        for source in set(ready) - {self._ins[0]}:
            heard = list(self._read(source, RefereeCommand))
            calls = list(filter(_is_call, heard))
            self.traffic.calls += len(calls)
            self.traffic.malformed += len(heard) - len(calls)
        return newest, calls

    def _read(self, source: socket.socket, kind: Any) -> Iterator[Any]:
        for _ in range(MOST_AT_ONCE):
            try:
                yield kind.FromString(source.recv(LARGEST_PACKET))
            except DecodeError:
                self.traffic.malformed += 1
            except OSError:  # nothing is left
                return

    def send(self, message: Any, address: str) -> None:
        """Send a message. If that fails, it is as good as lost."""
        try:
            self._out.sendto(message.SerializeToString(), host_and_port(address))
        except OSError:
            self.traffic.unsent += 1


def _listening(opened: contextlib.ExitStack, name: str, address: str) -> socket.socket:
    listener = opened.enter_context(socket.socket(socket.AF_INET, socket.SOCK_DGRAM))
    listener.setblocking(False)
    host, port = host_and_port(address)
    try:
        if ipaddress.IPv4Address(host).is_multicast:
            listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)  # the other programs listen there too
            listener.bind(("" if sys.platform == "win32" else host, port))
            listener.setsockopt(socket.IPPROTO_IP, socket.IP_ADD_MEMBERSHIP, socket.inet_aton(host) + bytes(4))
        else:
            listener.bind((host, port))
    except OSError as error:
        raise EngineError(f"game.firasim.{name} = {address!r}: cannot listen there. {error.strerror}.") from None
    return listener
