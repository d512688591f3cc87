"""Damaged packets of the league's programs never stop a team, nor make it send a speed that cannot be."""

import gzip
import json
from pathlib import Path

from firasim.stand_in import Server
from fuzz.fuzzing import capped, dice, mangled

import qarena
from qarena.engines.firasim.wire import Traffic, Wire
from qarena.games.soccer.field import TOP_WHEEL_SPEED
from qarena.games.soccer.firasim import FirasimSettings

RECORDING = Path(__file__).parents[1] / "data/firasim/match.jsonl.gz"


def test_damaged_packets():
    packets = {"vision": [], "referee": []}
    for name, content in map(json.loads, gzip.decompress(RECORDING.read_bytes()).splitlines()):
        packets.get(name, []).append(bytes.fromhex(content))
    server, team, traffic, moves = Server(), qarena.team("keep_goal+intercept+striker"), Traffic(), 0
    settings = FirasimSettings(**{key.rpartition(".")[2]: value for key, value in server.settings.items()})
    with server.commands, server.placements, Wire(settings, traffic) as wire, capped():
        for draws in dice(1500):
            name = "vision" if draws.random() < 0.8 else "referee"
            content = bytearray(draws.choice(packets[name]))
            if draws.random() < 0.5:  # a changed byte mostly leaves a message with a wrong number in it
                content[draws.randrange(len(content))] = draws.choice([0, 0x7F, 0xFF, draws.randrange(256)])
            server.send(mangled(bytes(content), draws) if draws.random() < 0.3 else content, name)
            environment, calls = wire.receive(5)
            wheels = team.step(environment and environment.frame, calls[0] if calls else None)
            team.placement()
            assert all(abs(speed) <= TOP_WHEEL_SPEED + 1e-9 for pair in wheels for speed in pair)
            moves += any(map(any, wheels))
    assert min(moves, traffic.malformed) > 100
