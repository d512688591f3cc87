"""The main jobs, each once and briefly. These are the tests to run first on another system or processor."""

import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import pytest

import qarena

BRIEF = {"evaluation_rounds": 2}
DATA = Path(__file__).parent.parent / "data"

pytestmark = pytest.mark.usefixtures("here")


def learned(run):
    return {name: array.tobytes() for name, array in run.arrays.items()}


@pytest.mark.parametrize(
    ("recipe", "changes"),
    [
        ("gridworld", {}),
        ("tank-classic", {}),
        ("tank-classic", {"game.name": "royale"}),
        ("tank-neural", {}),
        ("soccer-avoid", {}),
        ("soccer-classic", {}),
        ("vss-striker", {"worlds": 2}),
    ],
)
def test_each_game_and_learner_trains_resumes_and_reports(recipe, changes, here):
    settings = BRIEF | changes
    half = qarena.train(recipe, rounds=5, settings=settings, out="my café/run")
    before = learned(half)
    run = qarena.train(resume=half.folder, rounds=5)
    assert before != learned(run) == learned(qarena.train(recipe, rounds=10, settings=settings))
    qarena.report(run).save("report.html")
    assert "data:image" in (here / "report.html").read_text("utf-8")


def test_recorded_rounds_are_played_exactly():
    verdicts = qarena.verify(*sorted((DATA / "tanks/traces").glob("0[1-4]*")))
    assert [verdict.ok for verdict in verdicts] == [True] * 4


def test_training_resumes_while_its_files_are_held_open():
    folder = qarena.train("gridworld", rounds=10, settings=BRIEF).folder
    with (folder / "rounds.csv").open("rb"), np.load(folder / "values.npz") as values:
        threading.Timer(1.0, values.close).start()
        run = qarena.train(resume=folder, rounds=10)
    assert learned(run) == learned(qarena.train("gridworld", rounds=20, settings=BRIEF))


ENDLESS_SWEEP = """
import pathlib, signal, threading, time
from qarena.cli.main import main

def press_ctrl_c():
    while not list(pathlib.Path().glob("study/*/run.json")):
        time.sleep(0.05)
    signal.raise_signal(signal.SIGINT)  # this wakes no wait of the main thread, just as on Windows

threading.Thread(target=press_ctrl_c, daemon=True).start()
main()
"""


def test_one_ctrl_c_stops_a_sweep_in_the_middle_of_a_run():
    arguments = ["sweep", "gridworld", "--set", "learner.alpha=0.1,0.2", "--rounds", str(10**9), "--out", "study"]
    done = subprocess.run(
        [sys.executable, "-c", ENDLESS_SWEEP, *arguments], capture_output=True, text=True, timeout=120
    )
    assert done.returncode == 130
    assert "repeat the command" in done.stderr
