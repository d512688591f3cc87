"""Runs as each format stored them. Every later version must open them whole, so they are never made again."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

import qarena
from qarena.lab.runs.store import shipped_runs

STORED = Path(__file__).parents[1] / "data" / "runs"
RUNS = sorted(path for path in STORED.glob("format-*/*") if (path / "run.json").exists())


@pytest.mark.parametrize("folder", RUNS, ids=lambda path: f"{path.parent.name}/{path.name}")
def test_a_stored_run_opens_plays_and_trains_on(folder, here):
    run = qarena.load(shutil.copytree(folder, here / "run"))
    with np.load(folder / "values.npz") as stored:
        assert set(run.arrays) == set(stored) - {"checkpoint", "snapshot"}
        assert all(np.array_equal(array, stored[name]) for name, array in run.arrays.items())
    rounds, recipe = run.checkpoint.rounds, json.loads((folder / "run.json").read_text())["recipe"]
    assert len(run.history()["outcome"]) == rounds == recipe["rounds"]
    assert run.settings["learner.gamma"] == recipe["learner"]["gamma"]
    then = run.summary()["evaluation"]
    now = qarena.play(run, *run.recipe.opponents, rounds=then["rounds"])
    assert now["length_mean"] == pytest.approx(then["length_mean"], rel=0.2)
    assert qarena.train(resume=run, rounds=2).checkpoint.rounds == rounds + 2


def test_a_stored_sweep_opens():
    ranking = qarena.load(STORED / "format-1" / "sweep").ranking()
    assert {(row["learner.gamma"], row["seeds"]) for row in ranking} == {(0.5, 1), (0.9, 1)}


def test_resuming_a_shipped_robot_trains_a_copy(here):
    shipped = qarena.load("striker")
    resumed = qarena.train(resume="striker", rounds=3)
    assert resumed.folder == Path("runs/striker-1")
    assert len(resumed.history()["outcome"]) == shipped.checkpoint.rounds + 3
    assert qarena.load("striker").checkpoint == shipped.checkpoint


@pytest.mark.parametrize("name", shipped_runs())
def test_a_shipped_run_opens_whole(name):
    run = qarena.load(name)
    assert len(run.history()["round"]) == run.checkpoint.rounds
    assert run.evaluations[0]["trained"]["players"][0]["name"] == name
