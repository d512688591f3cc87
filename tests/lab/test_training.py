import csv

import numpy as np
import pandas as pd
import pytest

import qarena
from qarena.core.random import derive
from qarena.lab.arena.arena import Arena
from qarena.lab.arena.players import TaskPlayer
from qarena.lab.arena.playing import play
from qarena.lab.opponents.request import PlayRequest
from qarena.lab.training.setup import Setup
from qarena.learn.learner import Mode
from qarena.learn.streams import EVALUATION_STREAM

NO_EVALUATION = {"evaluation_rounds": 0}

pytestmark = pytest.mark.usefixtures("here")


def test_the_grid_world_reaches_its_six_values_and_the_shortest_paths():
    run = qarena.train("gridworld")
    np.testing.assert_allclose(run.arrays["values"].max(axis=-1), [[90, 100, 0], [81, 90, 100]], atol=1e-9)
    moves = [run.space.actions[run.act(cell)] for cell in [(0, 0), (0, 1), (1, 2)]]
    assert moves == ["right", "right", "up"]
    assert {run.space.actions[run.act((1, 0))] for _ in range(30)} <= {"up", "right"}


@pytest.mark.parametrize("seed", range(1, 6))
def test_the_classic_tank_learns_to_beat_my_first_robot(seed):
    run = qarena.train("tank-classic", vs="MyFirstRobot", rounds=5000, seed=seed)
    assert (run.history()["outcome"][-500:] == 1).mean() >= 0.95
    summary = run.summary()
    assert summary["evaluation"]["rounds"] == 1000
    assert summary["evaluation"]["players"][0]["wins"] >= 900
    assert summary["control"]["players"][0]["wins"] < 750


def table_after(**arguments):
    return qarena.train(rounds=60, settings=NO_EVALUATION, **arguments).arrays["values"].tobytes()


def test_the_same_seed_gives_the_same_table_and_another_does_not():
    assert table_after(seed=3) == table_after(seed=3) != table_after(seed=4)


def test_an_uncompiled_task_learns_the_same_table():
    assert table_after(debug=True) == table_after()


def test_two_worlds_with_two_learning_seats_each_feed_one_table_however_the_work_is_cut():
    setup = Setup.of("tank-classic", {"opponents": ["self"], "task.hold": 1})

    def trained(steps):
        learner = setup.new_learner()
        lineups = setup.lineups(TaskPlayer("both", setup.task, learner, Mode.LEARN))
        arena = Arena(setup.game, setup.game_settings, lineups, seed=1, worlds=2, learner=learner)
        while arena.record.rounds < 6:
            arena.run(6, steps)
        return arena, learner

    arena, learner = trained(10**9)
    assert [world.rounds >= 2 for world in arena.record.worlds] == [True, True]
    assert learner.arrays["visits"].sum() == 2 * arena.record.steps  # each seat learns from each step, the last too
    assert trained(37)[1].arrays["values"].tobytes() == learner.arrays["values"].tobytes()


def test_each_round_is_recorded_for_pandas():
    run = qarena.train(vs=["Fire", "sample.walls"], rounds=12, settings={"game.battle_rounds": 3} | NO_EVALUATION)
    rounds = pd.read_csv(run.folder / "rounds.csv")
    assert rounds["round"].tolist() == list(range(1, 13))
    assert rounds["opponent"].tolist() == (["Fire"] * 3 + ["Walls"] * 3) * 2
    assert rounds["length"].sum() == run.checkpoint.steps
    assert (rounds["score"][rounds["outcome"] == 1] >= 60).all()  # a winner has the survival points
    assert (rounds["change"] > 0).all()
    assert run.history(["reward"])["reward"].tolist() == pytest.approx(rounds["reward"].tolist())


def test_a_melee_meets_all_opponents_at_once():
    run = qarena.train(vs=["Fire", "Walls", "Fire"], rounds=5, settings={"melee": True, "evaluation_rounds": 10})
    assert [player["name"] for player in run.summary()["evaluation"]["players"][1:]] == ["Fire", "Walls", "Fire"]


def test_an_earlier_run_can_be_the_opponent_and_is_kept_with_the_new_one(here):
    earlier = qarena.train(rounds=20, settings=NO_EVALUATION, out="=old, one")
    whole = qarena.train(vs=earlier, rounds=20, settings=NO_EVALUATION)
    half = qarena.train(vs=earlier, rounds=10, settings=NO_EVALUATION)
    qarena.train(resume=earlier, rounds=20)
    half.folder.rename(here / "moved")
    assert qarena.train(resume="moved", rounds=10).arrays["values"].tobytes() == whole.arrays["values"].tobytes()
    with (whole.folder / "rounds.csv").open() as file:
        assert {row["opponent"] for row in csv.DictReader(file)} == {"'=old, one"}
    assert len(whole.history()["outcome"]) == 20


def test_an_untrained_run_picks_uniformly_although_its_values_start_at_random():
    run = qarena.train(rounds=0, settings={"evaluation_rounds": 50})
    assert np.bincount([run.act(0) for _ in range(600)]).min() > 65
    summary = run.summary()
    assert summary["evaluation"]["players"][0]["score"] == summary["control"]["players"][0]["score"]


def test_playing_changes_nothing_and_does_not_depend_on_the_number_of_cores():
    run = qarena.train(rounds=50, settings=NO_EVALUATION)
    before = {path: path.read_bytes() for path in run.folder.rglob("*") if path.is_file()}
    one, two = (qarena.play(run.folder, "Fire", rounds=320, seed=5, jobs=jobs) for jobs in (1, 2))
    assert one["players"] == two["players"]
    assert one["steps"] == two["steps"]
    assert sum(player["wins"] for player in one["players"]) + one["draws"] == 320
    assert sum(player["score_share"] for player in one["players"]) == pytest.approx(1)
    assert before == {path: path.read_bytes() for path in run.folder.rglob("*") if path.is_file()}


def test_a_crash_into_a_wall_costs_the_true_damage():
    only_walls = {f"task.{name}": 0 for name in ("hit", "damage", "collision")}
    history = qarena.train(vs="Fire", rounds=30, settings=only_walls | NO_EVALUATION).history()
    assert history["reward"].sum() < 0
    assert (history["reward"] <= 0).all()
    assert (history["reward"] >= -3 * history["wall_hits"]).all()


def test_the_evaluation_lets_opponents_learn_for_whole_battles_however_short_they_were_in_training():
    run = qarena.train(vs="Corners", rounds=20, settings={"game.battle_rounds": 1, "evaluation_rounds": 70})
    seed = derive(run.recipe.seed, EVALUATION_STREAM)
    whole, short = (PlayRequest.of([run, "Corners"], {"game.battle_rounds": rounds}).settings for rounds in (35, 1))
    lineup = PlayRequest.of([run, "Corners"], {}).lineup
    steps = [play(lineup[0].game, settings, lineup, 70, seed)["steps"] for settings in (whole, short)]
    assert run.evaluations[0]["trained"]["steps"] == steps[0] != steps[1]


@pytest.mark.parametrize("observation", [-1, 6, "a", {"row": 0}, [0], [0, np.nan]])
def test_a_run_refuses_what_is_no_observation(observation):
    with pytest.raises(qarena.InputError):
        qarena.train("gridworld", rounds=0).act(observation)


def test_a_file_may_have_the_longest_name():
    assert qarena.export(qarena.train("gridworld", rounds=1), f"{'x' * 251}.csv").is_file()
