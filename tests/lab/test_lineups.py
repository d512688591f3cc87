"""Teams of players, in any game."""

import shutil

import numpy as np
import pytest

import qarena
from qarena.errors import InputError
from qarena.lab.joining import members_named

SHORT = {"game.half_seconds": 5}
TRAINING = SHORT | {"evaluation_rounds": 1, "team": "keep_goal+self+self", "share_learner": False}


def without_names(result):
    return [{key: value for key, value in player.items() if key != "name"} for player in result["players"]]


def test_a_plus_joins_unless_it_is_part_of_a_path(tmp_path):
    (tmp_path / "c++" / "a+b").mkdir(parents=True)
    assert members_named("Fire + Walls") == ["Fire", "Walls"]
    assert members_named("c++/a+b", tmp_path) == ["c++/a+b"]
    assert members_named("Fire+c++/a+b+Walls", tmp_path) == ["Fire", "c++/a+b", "Walls"]
    with pytest.raises(InputError, match="a player on each side"):
        members_named("Fire+")


def test_a_lone_player_is_a_whole_soccer_team():
    whole, joined = (qarena.play(team, "scripted", rounds=2, settings=SHORT) for team in ("shoot", "shoot+shoot+shoot"))
    assert joined["players"][0]["name"] == "shoot+shoot+shoot"
    assert without_names(whole) == without_names(joined)


@pytest.mark.parametrize(
    ("team", "cause"),
    [("shoot+shoot", r"robots in shoot\+shoot is 2, but a team .* has 3"), ("shoot+Fire+shoot", "Fire plays tanks")],
)
def test_a_team_that_cannot_play_is_refused(team, cause):
    with pytest.raises(InputError, match=cause):
        qarena.play(team, "scripted")


def test_members_learn_apart_and_resume_and_play_as_a_team(tmp_path):
    def train(rounds, out):
        vs = "shoot+self+intercept"
        return qarena.train("soccer-classic", vs=vs, rounds=rounds, settings=TRAINING, out=tmp_path / out, jobs=1)

    whole, halves = train(4, "whole"), qarena.train(resume=train(2, "halves"), rounds=2, jobs=1)
    name = next(iter(whole.learner.member(0).arrays))
    assert not np.array_equal(whole.arrays[f"0/{name}"], whole.arrays[f"1/{name}"])
    assert all(np.array_equal(array, halves.arrays[name]) for name, array in whole.arrays.items())
    assert whole.history()["reward"].any()  # the keeper, who is first, earns none
    with pytest.raises(InputError, match="is 4, but"):
        qarena.play(whole + "shoot", "scripted")

    third = qarena.train("soccer-classic", rounds=1, settings=SHORT | {"evaluation_rounds": 0}, out=tmp_path / "third")
    mixed = TRAINING | {"team": f"self+{third.folder}+self"}
    run = qarena.train("soccer-classic", rounds=1, settings=mixed, out=tmp_path / "mixed", jobs=1)
    shutil.rmtree(third.folder)
    assert qarena.play(run, whole, rounds=1)["rounds"] == 1
