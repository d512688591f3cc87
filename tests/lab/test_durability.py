"""A run survives being stopped, killed, starved of disk and opened twice."""

import pickle
import resource
import shutil
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from command import qarena as command
from command import start

import qarena
from qarena import InputError
from qarena.lab.runs.store import is_run, write_values
from qarena.lab.watcher import Watcher

NO_EVALUATION = {"evaluation_rounds": 0}

pytestmark = pytest.mark.usefixtures("here")


def contents(run):
    return {name: array.tobytes() for name, array in run.arrays.items()}, (run.folder / "rounds.csv").read_bytes()


def wait_for(condition, process):
    deadline = time.monotonic() + 300
    while not condition():
        assert process.poll() is None, process.communicate()
        assert time.monotonic() < deadline
        time.sleep(0.005)


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"worlds": 3, "opponents": ["Corners", "Fire"], "game.battle_rounds": 7, "learner.decay_rounds": 50},
        {"worlds": 2, "opponents": ["self"], "learner.rule": "double-q", "learner.trace_decay": 0.7},
    ],
)
def test_stopping_and_resuming_gives_the_bytes_of_an_unbroken_run(settings):
    whole = qarena.train(rounds=60, settings=settings | NO_EVALUATION)
    run = qarena.train(rounds=0, settings=settings | NO_EVALUATION)
    for rounds in (1, 22, 37):
        run = qarena.train(resume=run, rounds=rounds)
    assert contents(run) == contents(whole)


def test_a_run_from_a_version_with_other_records_resumes_with_all_that_it_learned():
    run = qarena.train(rounds=40, settings=NO_EVALUATION)
    checkpoint, arrays = run.read_values()
    write_values(run.folder, checkpoint.model_copy(update={"layout": "older"}), run.arrays | {"snapshot": np.zeros(3)})
    resumed = qarena.train(resume=run, rounds=5)
    assert resumed.history()["round"].tolist() == list(range(1, 46))
    assert (resumed.arrays["visits"] >= arrays["visits"]).all()


def test_ctrl_c_saves_and_a_second_writer_is_refused(here):
    process = start("train", "--rounds", 10**8, "--set", "evaluation_rounds=0", "--out", "run")
    try:
        wait_for(lambda: is_run(here / "run") and qarena.load("run").checkpoint.rounds, process)
        second = command("train", "--resume", "run")
        assert (second.returncode, "being written by another process" in second.stderr) == (2, True)
        process.send_signal(signal.SIGINT)
        _, message = process.communicate(timeout=60)
    finally:
        process.kill()
    run = qarena.load("run")
    assert process.returncode == 130
    assert f"saved after {run.checkpoint.rounds:,} rounds" in message
    assert "Traceback" not in message
    whole = qarena.train(rounds=run.checkpoint.rounds + 3, settings=NO_EVALUATION)
    assert contents(qarena.train(resume=run, rounds=3)) == contents(whole)


KILLED_AT_RANDOM = """
import os, random, signal, sys, time
import qarena
from qarena.lab import training

training.CHECKPOINT_SECONDS = training.CHECKPOINT_PATIENCE = 0  # so that most kills land inside a write
qarena.train(rounds=0, settings={"evaluation_rounds": 0, "worlds": 2}, out="run")
qarena.train(resume="run", rounds=1)
random.seed(1)
for _ in range(50):
    ready, announce = os.pipe()
    if (child := os.fork()) == 0:
        class Announcer(training.Watcher):
            stints = 0
            def advance(self, count):
                self.stints += 1
                if self.stints == 2:  # one checkpoint is behind it, and the next is about to be written
                    os.write(announce, b".")
        qarena.train(resume="run", rounds=10**8, watcher=Announcer())
    os.close(announce)
    os.read(ready, 1)
    time.sleep(random.uniform(0, 0.02))
    os.kill(child, signal.SIGKILL)
    assert os.waitpid(child, 0)[1] == signal.SIGKILL
    run = qarena.load("run")
    assert len(run.history()["outcome"]) == run.checkpoint.rounds and run.arrays
"""


def test_after_fifty_kills_the_run_goes_on_as_if_unbroken(here):
    subprocess.run([sys.executable, "-c", KILLED_AT_RANDOM], check=True, timeout=600)
    run = qarena.train(resume="run", rounds=2)
    assert run.checkpoint.steps > 50 * 256
    assert contents(run) == contents(qarena.train(rounds=run.checkpoint.rounds, settings={"worlds": 2} | NO_EVALUATION))
    assert not list(run.folder.glob("*.draft"))


@pytest.mark.parametrize("room", [4_000, 100_000], ids=["in the history", "in the values"])
def test_when_the_disk_fills_the_last_checkpoint_stands(room):
    run = qarena.train(rounds=30, settings=NO_EVALUATION)
    done = command(
        *("train", "--resume", run.folder, "--rounds", 100),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)),
    )
    assert done.returncode == 1
    assert "saved as of round 30" in done.stderr
    assert "Traceback" not in done.stderr
    assert contents(qarena.train(resume=run, rounds=100)) == contents(qarena.train(rounds=130, settings=NO_EVALUATION))


def test_reading_a_run_never_runs_its_code_or_unpickles(here):
    run = qarena.train("gridworld", rounds=10)
    (run.folder / "task" / "gridworld.py").write_text("open('ran', 'w')")
    opened = qarena.load(run.folder)
    assert opened.summary() == run.summary()
    assert opened.act((0, 0)) in range(4)
    assert len(opened.history()["reward"]) == 10
    assert not (here / "ran").exists()
    write_values(run.folder, run.checkpoint, {"values": np.array([print], object), "visits": run.arrays["visits"]})
    with pytest.raises(InputError, match=r"values\.npz"):
        qarena.load(run.folder).arrays  # noqa: B018


def test_a_history_with_the_line_ends_of_windows_is_resumed_whole():
    run = qarena.train("gridworld", rounds=40, settings=NO_EVALUATION)
    path = run.folder / "rounds.csv"
    path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    whole = qarena.train("gridworld", rounds=45, settings=NO_EVALUATION)
    assert contents(qarena.train(resume=run, rounds=5)) == contents(whole)


def test_a_history_that_a_spreadsheet_has_changed_is_neither_misread_nor_written_into():
    run = qarena.train("gridworld", rounds=40, settings=NO_EVALUATION)
    path = run.folder / "rounds.csv"
    header, *rounds = path.read_text().splitlines(keepends=True)
    path.write_text("".join([header, *reversed(rounds)]))
    with pytest.raises(InputError, match="not the rounds from 1 to 40, in order"):
        run.history()
    path.write_text(edited := "".join([header, *rounds]).replace(",", ", "))
    with pytest.raises(InputError, match="training cannot add to it"):
        qarena.train(resume=run, rounds=5)
    assert path.read_text() == edited


def test_a_misspelt_column_is_not_blamed_on_the_file():
    with pytest.raises(InputError, match="Did you mean 'reward'"):
        qarena.train("gridworld", rounds=1, settings=NO_EVALUATION).history(["rewards"])


def test_a_run_that_could_not_be_made_leaves_its_folder_free():
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))

    done = command("train", "--rounds", 1, "--out", "run", preexec_fn=limit)
    assert (done.returncode, done.stderr) == (1, "qarena: File too large.\n")
    assert qarena.train(rounds=1, settings=NO_EVALUATION, out="run").checkpoint.rounds == 1


def test_only_an_opponents_own_files_are_copied():
    rival = qarena.train(rounds=0, settings=NO_EVALUATION, out="rival")
    sweep = qarena.sweep("tank-classic", vs=rival, rounds=0, settings=NO_EVALUATION, jobs=1, out="rival/study")
    copied = sweep.runs[-1].folder / "opponents/0/rival"
    assert {path.name for path in copied.iterdir()} == {"run.json", "values.npz", "task"}


def test_the_advice_after_ctrl_c_can_be_pasted():
    watcher = Watcher()
    watcher.stop.set()
    with pytest.raises(KeyboardInterrupt, match="--resume 'my run'"):
        qarena.train("gridworld", out="my run", watcher=watcher)


def test_a_run_with_a_built_in_name_is_met_as_itself_and_missed_by_its_place():
    rival = qarena.train(rounds=0, settings=NO_EVALUATION, out="surfer")
    run = qarena.train(vs=[rival, "surfer"], rounds=0, settings=NO_EVALUATION, out="run")
    assert run.recipe.opponents == ["opponents/0/surfer", "Surfer"]
    shutil.rmtree("run/opponents")
    with pytest.raises(InputError, match="run/opponents/0/surfer: there is no such run"):
        qarena.train(resume=run, rounds=1)


def test_a_run_can_be_shared_by_threads_and_sent_to_other_processes():
    run = qarena.train(rounds=100, settings=NO_EVALUATION)
    best = run.arrays["values"].argmax(axis=-1).ravel().tolist()
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(run.act, [*range(len(best))] * 5)) == best * 5
    assert contents(pickle.loads(pickle.dumps(run))) == contents(run)
