import json
from pathlib import Path

import pytest
from tanks.battlefield import DATA
from tanks.talkers import MESSAGE, PRINTED, STARTS, write_talkers
from tanks.test_traces import lines_of, written

import qarena
from qarena.engines.royale.bots import team_members
from qarena.errors import InputError
from qarena.games.tanks.classic.recordings.verify import verify_trace

pytestmark = pytest.mark.usefixtures("here")


@pytest.mark.parametrize(("name", "turns"), [("sample_team", 218), ("scripted", 392)])
def test_team_rounds_of_the_real_engine_replay_exactly(name, turns):
    verdict = verify_trace(DATA / "teams" / f"{name}.jsonl.gz")
    assert (verdict.difference, verdict.turns) == (None, turns)


def test_a_message_that_arrived_otherwise_is_a_difference(tmp_path):
    lines = lines_of(DATA / "teams" / "scripted.jsonl.gz")
    robots = (robot for turn in lines[1:-1] for robot in turn["robots"] if robot)
    next(robot for robot in robots if "messages" in robot)["messages"][0]["numbers"][1] += 1e-6
    assert "messages.0.numbers.1" in verify_trace(written(tmp_path, lines)).difference


def heard(capsys, **asked):
    result = qarena.play(write_talkers(), "Target", rounds=1, debug=True, **asked)
    return result, capsys.readouterr().out.splitlines()


@pytest.mark.parametrize("game", ["tanks", "royale"])
def test_a_message_comes_in_the_next_turn_and_mates_are_no_enemies(game, capsys):
    result, lines = heard(capsys, game=game, settings=STARTS)
    assert lines == PRINTED
    assert [(player["name"], player["wins"]) for player in result["players"]] == [("leader+droid", 1), ("Target", 0)]


def test_messages_can_be_cut(capsys):
    _, lines = heard(capsys, settings=STARTS | {"game.messages": False})
    assert lines == ["sees 1 1 400 1 1", "sees 0 True 1 2 9"]


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (MESSAGE.replace("2]", "159]"), "Message has more than 160 numbers"),
        (MESSAGE + "    word: str = ''", "Message.word must be an int, a float"),
        (MESSAGE + "    more: int", "leader and other cannot be mates"),
        (MESSAGE + "DROID = 1", "DROID must be True or False"),
        ("from qarena import tanks", "has no `class Message"),
    ],
)
def test_what_cannot_be_sent_is_refused(source, cause):
    write_talkers()
    Path("other.py").write_text(f"{source}\ndef steer(robot):\n    tanks.send(robot)\n")
    with pytest.raises(InputError, match=cause):
        qarena.play("leader.py+other.py", "Target", debug=True)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"team": "MyFirstTeam+self+self+self+self"}, "11 members in all, and the field has room for 10"),
        ({"team": "self+scripted"}, "scripted plays soccer"),
        ({"team": "Fire+Walls"}, "one member at least must be the learner"),
        ({"team": "self+Fire", "share_learner": False}, "share_learner does nothing"),
        ({"opponents": ["Fire+Walls", "Fire"]}, "robots in Fire is 1, but the first opponent has 2"),
    ],
)
def test_teams_that_cannot_meet_are_refused_before_a_run_is_made(settings, cause):
    with pytest.raises(InputError, match=cause):
        qarena.train("tank-team", settings={"opponents": ["Fire+Walls"]} | settings, debug=True)
    assert not Path("runs").exists()


def test_a_team_for_tank_royale_names_its_members_and_they_lie_beside_it():
    for _ in range(2):  # an earlier export is replaced
        qarena.export(write_talkers(), "bots/Twins", to="royale")
    assert json.loads(Path("bots/Twins/Twins.json").read_text())["teamMembers"] == ["Twins1", "Twins2"]
    values = [(folder / "qarena_values.py").read_text() for folder in team_members(Path("bots/Twins"))]
    assert "NUMBER, IS_DROID = 0, False" in values[0]
    assert "NUMBER, IS_DROID = 1, True" in values[1]
    with pytest.raises(InputError, match="is a team, and only a bot will do"):
        qarena.train("tank-classic", vs="bots/Twins")


@pytest.mark.parametrize("members", ['["../Twins"]', '["Absent"]', "[1]", "["])
def test_a_team_of_tank_royale_with_strange_members_is_refused(members):
    Path("Twins").mkdir()
    Path("Twins/Twins.json").write_text(f'{{"teamMembers": {members}}}')
    with pytest.raises(InputError, match=r"Twins\.json"):
        qarena.play("Twins", "Target", engine="royale")
