"""`--engine firasim` over real UDP, against our own simulator and against packets of the real programs."""

import gzip
import json
import math
from pathlib import Path

import pytest
from firasim.stand_in import BadLeague, League, Server, Simulator, loopback
from soccer.soccer_scenes import Scene

import qarena
from qarena.engines.firasim import arena
from qarena.engines.firasim.messages import Environment, Packet, Placement, RefereeCommand
from qarena.engines.firasim.shell import FOULS
from qarena.games.soccer.physics.pitch import place_ball

DATA = Path(__file__).parents[1] / "data/firasim"
KINDS = {"vision": Environment, "referee": RefereeCommand, "placements": Placement, "replacements": Packet}
pytestmark = pytest.mark.filterwarnings("ignore:With FIRASim")  # a busy machine makes silences


def recorded(*names):
    """A match of placer.py against `scripted`, in FIRASim 8955749 with VSSReferee 2862742 and halves of 4 s."""
    lines = map(json.loads, gzip.decompress((DATA / "match.jsonl.gz").read_bytes()).splitlines())
    return [(name, bytes.fromhex(content)) for name, content in lines if name in names]


class Recording(Server):
    def serve(self):
        for name, content in recorded("vision", "referee"):
            self.exchange(content, name)


def play(server, *players, **settings):
    with server:
        return qarena.play(*players, engine="firasim", settings=server.settings | settings)


def goals(result):
    return [player["goals"] for player in result["players"]]


@pytest.mark.parametrize("name", KINDS)
def test_our_messages_are_those_of_the_real_programs(name):
    assert recorded(name)
    for _, content in recorded(name):
        message = KINDS[name].FromString(content)
        message.DiscardUnknownFields()
        assert message.SerializeToString() == content


def test_a_real_match_is_followed_to_its_end_and_our_places_are_those_that_the_referee_took():
    server = Recording()
    result = play(server, DATA / "placer.py", "scripted")
    assert goals(result) == [0, 4]
    assert (result["traffic"]["calls"], result["traffic"]["malformed"]) == (len(recorded("referee")), 0)
    assert set(server.asked) == {content for _, content in recorded("placements")}
    packets = recorded("vision", "referee")
    on = next(n for n, (name, each) in enumerate(packets) if name == "referee" and each[1] == FOULS.index("GAME_ON"))
    robot = Environment.FromString(packets[on - 1][1]).frame.robots_blue[1]
    assert (robot.x, robot.y, robot.orientation) == pytest.approx((-0.45, 0.3, 0.5), abs=0.01)


@pytest.mark.parametrize("colour", ["blue", "yellow"])
def test_a_match_under_the_referee_has_its_goals(colour):
    league = League(half_seconds=3)
    result = play(league, "scripted", DATA / "placer.py", **{"game.firasim.colour": colour})
    assert goals(result) == (league.goals if colour == "blue" else league.goals[::-1])
    assert league.goals[0] >= 2
    keeper = league.pitch.bodies[0 if colour == "blue" else 3]
    assert keeper.x == pytest.approx(-0.68 if colour == "blue" else 0.68, abs=0.06)
    assert result["players"][0]["possession"] + result["players"][1]["possession"] > 1
    assert not any(league.wheels())


def test_bad_packets_never_stop_a_match_and_silence_stops_the_wheels():
    league = BadLeague(half_seconds=3)
    with pytest.warns(UserWarning, match=r"malformed packets: \d\d"):
        result = play(league, "scripted", DATA / "placer.py")
    assert goals(result) == league.goals != [0, 0]
    assert min(result["traffic"][count] for count in ("late", "malformed", "silences")) > 0
    assert list(map(any, league.around_silence)) == [True, False]


def test_a_lone_player_drives_only_its_own_team():
    league = League(half_seconds=1)
    result = play(league, "scripted", **{"game.firasim.colour": "yellow"})
    assert [player["name"] for player in result["players"]] == ["scripted", "the other team"]
    assert {command.yellowteam for packet in league.packets for command in packet.cmd.robot_commands} == {True}


def test_a_team_trains_and_is_judged_under_our_own_referee_and_then_plays_in_the_simulator(tmp_path):
    own = {"game.firasim.referee": "own", "game.half_seconds": 2, "evaluation_rounds": 1}
    with Simulator() as simulator:
        run = qarena.train(
            "soccer-classic", rounds=2, engine="firasim", settings=simulator.settings | own, out=tmp_path / "run"
        )
    assert run.checkpoint.rounds == 2
    assert any(case["kind"] == "learned" for case in run.learner.cases())
    assert simulator.frames > 4 * 160
    placings = (packet.replace for packet in simulator.packets if packet.HasField("replace"))
    kick_off = next(each for each in placings if math.hypot(each.ball.x, each.ball.y) == 0)
    assert kick_off.robots[3].position.x == pytest.approx(0.675, abs=0.01)
    assert qarena.play(run, "scripted", rounds=1)["steps"] == 160  # the run passes on neither engine nor addresses


def test_our_own_referee_calls_a_free_ball_and_no_goal_when_the_ball_leaves_the_field():
    class Leaky(Simulator):
        def frame(self):
            if self.frames == 20:
                place_ball(self.pitch, 5.0, 5.0)
            super().frame()

    leaky = Leaky()
    result = play(leaky, "keep_goal", "keep_goal", **{"game.firasim.referee": "own", "game.half_seconds": 1})
    assert goals(result) == [0, 0]
    assert (0.375, 0.4) in [(packet.replace.ball.x, packet.replace.ball.y) for packet in leaky.packets]


def test_the_physics_of_firasim_moves_a_robot_as_the_real_one_did():
    """In the recording, yellow 1 drives straight at the ball from the first kick-off."""
    packets = recorded("vision", "referee")
    on = next(n for n, (name, each) in enumerate(packets) if name == "referee" and each[1] == FOULS.index("GAME_ON"))
    frames = [Environment.FromString(content).frame for _, content in packets[on + 5 : on + 21]]
    gain = abs(frames[-1].robots_yellow[1].vx - frames[0].robots_yellow[1].vx) / (15 * 0.016)
    scene = Scene(physics="firasim", acceleration=4.5).put((0.0, -0.5), {0: (-0.5, 0.0)})
    scene.robots[0].left = scene.robots[0].right = 1.0
    assert scene.run(20).pitch.bodies[0].vx / 0.5 == pytest.approx(gain, rel=0.03)
    scene.robots[0].left = scene.robots[0].right = 0.0
    assert scene.run(4).pitch.bodies[0].vx == pytest.approx(gain * 0.5 - 4.5 * 0.1, abs=0.03)


def test_what_cannot_be_played_is_refused_with_its_cause(monkeypatch):
    monkeypatch.setattr(arena, "FIRST_FRAME_SECONDS", 0.1)
    with Simulator() as simulator:
        settings = simulator.settings
    with loopback() as taken:
        for changed, cause in [
            ({}, "No frame has come to 127.0.0.1:.* Is FIRASim running?"),
            ({"game.firasim.vision": f"127.0.0.1:{taken.getsockname()[1]}"}, "vision = .*: cannot listen there"),
            ({"game.firasim.referee": "here"}, "referee = 'here': give an IPv4 address and a port"),
        ]:
            with pytest.raises(qarena.QarenaError, match=cause):
                qarena.play("scripted", "shoot", engine="firasim", settings=settings | changed)
    with pytest.raises(qarena.InputError, match="plays one pairing at a time"):
        qarena.play("scripted", vs="shoot", engine="firasim")
    with pytest.raises(qarena.InputError, match="plays the game soccer, and tank-classic is for tanks"):
        qarena.train(engine="firasim")
