"""Tasks, runs and commands in Tank Royale."""

from pathlib import Path

import command
import gymnasium
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import parallel_api_test

import qarena
import qarena.envs
from qarena.errors import InputError

QUICK = {"evaluation_rounds": 100}


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    return qarena.train(
        "tank-classic", game="royale", rounds=1500, settings=QUICK, out=tmp_path_factory.mktemp("royale") / "run"
    )


def names(result):
    return result["game"], *(player["name"] for player in result["players"])


def test_a_classic_recipe_learns_unchanged(run):
    assert (run.recipe.game["name"], run.recipe.opponents) == ("royale", ["MyFirstBot"])
    summary = run.summary()
    trained, control = (summary[key]["players"][0] for key in ("evaluation", "control"))
    assert trained["score_share"] > control["score_share"] + 0.05


def test_the_players_tell_which_game_is_meant(run):
    assert names(qarena.play("Fire", "MyFirstRobot", rounds=1)) == ("tanks", "Fire", "MyFirstRobot")
    assert names(qarena.play("Fire", "myfirstbot", rounds=1)) == ("royale", "Fire", "MyFirstBot")
    assert names(qarena.play("Fire", run, rounds=1)) == ("royale", "Fire", "run")
    assert names(qarena.play("Fire", "MyFirstRobot", game="royale", rounds=1)) == ("royale", "Fire", "MyFirstBot")


def test_a_run_plays_the_other_game_with_its_field_but_not_its_version(tmp_path):
    settings = {"evaluation_rounds": 0, "game.version": "1.9.3.9"}
    classic = qarena.train("tank-classic", rounds=5, field="500x400", settings=settings, out=tmp_path / "run")
    result = qarena.play(classic, "Fire", game="royale", rounds=20)
    assert result["players"] == qarena.play(classic, "Fire", game="royale", rounds=20, field="500x400")["players"]
    assert sum(player["first_places"] for player in result["players"]) >= 20


def test_a_run_is_an_opponent_in_the_other_game(run, tmp_path):
    other = qarena.train("tank-classic", vs=run, rounds=5, settings={"evaluation_rounds": 5}, out=tmp_path / "run")
    assert other.summary()["evaluation"]["game"] == "tanks"


@pytest.mark.parametrize(
    ("players", "options", "message"),
    [
        (("SittingDuck", "Fire"), {}, "SittingDuck plays tanks, so it cannot join a game of royale"),
        (("striker", "Fire"), {}, "striker plays vss, so it cannot join a game of royale"),
        (("Fire", "Walls"), {"cooling": 0.05}, "game.cooling = 0.05"),
        (("Fire", "Walls"), {"settings": {"game.version": "1.9.3.9"}}, "game.version = '1.9.3.9'"),
    ],
)
def test_what_does_not_belong_in_the_game_is_refused(players, options, message):
    with pytest.raises(InputError, match=message):
        qarena.play(*players, game="royale", **options)


def test_a_melee_of_all_samples_does_not_depend_on_the_cores():
    players = [
        "Fire",
        "Walls",
        "Crazy",
        "SpinBot",
        "RamFire",
        "Tracker",
        "Corners",
        "TrackFire",
        "VelociBot",
        "MyFirstBot",
    ]
    one, two = (qarena.play(*players, game="royale", rounds=210, cooling=3, jobs=jobs) for jobs in (1, 2))
    assert one["players"] == two["players"]
    assert sum(player["wins"] for player in one["players"]) + one["draws"] == 210


def test_the_champion_and_the_league_play_it():
    result = qarena.play("champion", "Apprentice", game="royale", rounds=5)
    assert result["players"][0]["score_share"] > 0.55


def test_training_resumes_exactly(tmp_path):
    def train(name, rounds):
        return qarena.train(
            "tank-classic",
            game="royale",
            vs="Corners",
            rounds=rounds,
            settings={"evaluation_rounds": 0},
            out=tmp_path / name,
        )

    resumed = qarena.train(resume=train("half", 20), rounds=20)
    assert (resumed.arrays["values"] == train("whole", 40).arrays["values"]).all()


def test_the_commands_take_the_game(here):
    assert command.qarena("new", "mine", "--game", "royale").returncode == 0
    assert 'name = "royale"' in Path("mine.toml").read_text()
    assert command.json_of("play", "Fire", "Walls", "--game", "royale", "--rounds", 3)["game"] == "royale"


def test_a_replay_shows_the_round_that_was_played(run):
    replay, result = qarena.watch(run, "Walls", seed=3), qarena.play(run, "Walls", seed=3, rounds=1)
    assert len(replay.recording.frames) == result["steps"] + 1
    assert replay.recording.frames[-1].standings.count("destroyed") == 1
    assert "royale" in qarena.report(run).html


def test_gymnasium_and_pettingzoo_accept_it():
    check_env(gymnasium.make("qarena/Tank-v0", game="royale", render_mode="rgb_array").unwrapped)
    melee = qarena.envs.parallel_env(learners=3, game="royale")
    assert melee.metadata["name"] == "qarena_royale_v0"
    parallel_api_test(melee, num_cycles=300)
