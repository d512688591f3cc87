import gzip
import json

import pytest
from robocode.real_game import needs_robocode

from qarena.engines.robocode.recorder import record
from qarena.errors import InputError
from qarena.games.tanks.classic.recordings.verify import verify_trace

pytestmark = needs_robocode


@pytest.fixture(scope="module")
def traces(tmp_path_factory):
    return record(tmp_path_factory.mktemp("traces") / "fresh café", 6, seed=5)


def lines(path):
    return [json.loads(line) for line in gzip.decompress(path.read_bytes()).splitlines()]


def test_duels_melees_and_samples_are_recorded_up_to_the_deciding_turn(traces):
    seats = []
    for path in traces:
        header, *turns, result = lines(path)
        seats.append([robot["scripted"] for robot in header["robots"]])
        assert [turn["turn"] for turn in turns] == list(range(1, result["turns"] + 1))
        alive = [sum(bool(robot and robot["state"]["alive"]) for robot in turn["robots"]) for turn in turns]
        assert alive[-1] <= 1 < alive[-2]
        assert len({tuple(turn["robot_order"]) for turn in turns}) > 1
    duel, melee, sample = seats[:3]
    assert (duel, all(melee), len(melee) > 2, sample) == ([True, True], True, True, [False, True])


def test_the_simulator_replays_fresh_rounds(traces):
    assert [verify_trace(path).difference for path in traces] == [None] * 6


def test_scripted_robots_make_all_fourteen_kinds_of_call(traces):
    robots = [robot for path in traces for turn in lines(path)[1:-1] for robot in turn["robots"] if robot]
    assert len({call[0] for robot in robots for call in robot.get("calls", ())}) == 14


def test_a_seed_gives_the_same_bytes_again(traces, tmp_path):
    again = record(tmp_path, 3, seed=5)
    assert [path.read_bytes() for path in again] == [path.read_bytes() for path in traces[:3]]


def test_a_trace_is_never_overwritten(traces):
    with pytest.raises(InputError, match="exists already"):
        record(traces[0].parent, 1, seed=6)
