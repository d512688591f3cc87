"""A run survives being stopped, killed, starved of disk and opened twice."""

import pickle
import shutil
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import numpy as np
import psutil
import pytest
from command import qarena as command
from command import start

import qarena
from qarena import InputError
from qarena.lab.runs.store import is_run
from qarena.lab.runs.values import open_values, write_values
from qarena.lab.training.setup import Setup
from qarena.lab.watcher import Watcher

NO_EVALUATION = {"evaluation_rounds": 0}

pytestmark = pytest.mark.usefixtures("here")


def contents(run):
    return {name: array.tobytes() for name, array in run.arrays.items()}, (run.folder / "rounds.csv").read_bytes()


def with_room_for(size):
    """As if the disk were full once a file reaches this size."""
    resource = pytest.importorskip("resource")
    return {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))}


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


def test_when_the_records_have_changed_a_run_resumes_with_its_replay_memory_and_optimiser():
    settings = NO_EVALUATION | {"learner.values": "network", "game.battle_rounds": 5, "learner.network.hidden": 8}
    settings["learner.network.method"] = "replay"
    run = qarena.train("gridworld", rounds=40, settings=settings)
    with open_values(run.folder) as values:
        experience = values.experience()
    write_values(run.folder, run.checkpoint.model_copy(update={"layout": "older"}), run.arrays, experience)
    whole = qarena.train("gridworld", rounds=45, settings=settings)
    assert contents(qarena.train(resume=run, rounds=5))[0] == contents(whole)[0]
    write_values(run.folder, run.checkpoint, run.arrays, experience | {"replay_actions": np.ones(3)})
    with pytest.raises(InputError, match="replay_actions does not fit"):
        qarena.train(resume=run, rounds=5)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows sends no signal to a single process")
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
from qarena.lab.training import trainer

trainer.CHECKPOINT_SECONDS = trainer.CHECKPOINT_PATIENCE = 0  # so that most kills land inside a write
qarena.train(rounds=0, settings={"evaluation_rounds": 0, "worlds": 2}, out="run")
qarena.train(resume="run", rounds=1)
random.seed(1)
for _ in range(50):
    ready, announce = os.pipe()
    if (child := os.fork()) == 0:
        class Announcer(qarena.Watcher):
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


@pytest.mark.skipif(sys.platform != "linux", reason="it forks")
def test_after_fifty_kills_the_run_goes_on_as_if_unbroken(here):
    subprocess.run([sys.executable, "-c", KILLED_AT_RANDOM], check=True, timeout=600)
    run = qarena.train(resume="run", rounds=2)
    assert run.checkpoint.steps > 50 * 256
    assert contents(run) == contents(qarena.train(rounds=run.checkpoint.rounds, settings={"worlds": 2} | NO_EVALUATION))
    assert not list(run.folder.glob("*.draft"))


@pytest.mark.parametrize(("room", "file"), [(60_000, "rounds.bin"), (20_000, "values.npz")])
def test_when_the_disk_fills_the_last_checkpoint_stands(room, file):
    settings = NO_EVALUATION | {"learner.initial_spread": 1 if file == "values.npz" else 0}
    run = qarena.train(rounds=30, settings=settings)
    done = command("train", "--resume", run.folder, "--rounds", 1000, **with_room_for(room))
    assert f"{file}: File too large" in done.stderr
    assert done.returncode == 1
    assert "saved as of round 30" in done.stderr
    assert "Traceback" not in done.stderr
    assert contents(qarena.train(resume=run, rounds=100)) == contents(qarena.train(rounds=130, settings=settings))


def test_reading_a_run_never_runs_its_code_or_unpickles(here):
    run = qarena.train("gridworld", rounds=10)
    (run.folder / "task" / "gridworld.py").write_text("open('ran', 'w')")
    opened = qarena.load(run.folder)
    assert opened.summary() == run.summary()
    assert opened.act((0, 0)) in range(4)
    assert len(opened.history()["reward"]) == 10
    assert not (here / "ran").exists()
    checkpoint = np.array(run.checkpoint.model_dump_json())
    np.savez(run.folder / "values.npz", checkpoint=checkpoint, values=np.array([print]), visits=run.arrays["visits"])
    with pytest.raises(InputError, match=r"values\.npz"):
        qarena.load(run.folder).arrays  # noqa: B018


def as_a_spreadsheet_saves_it(text):
    header, *rounds = (line.replace(",", ";").replace(".", ",") for line in text.splitlines())
    return "\ufeff" + "\r\n".join([f"{header};notes", *(f"{line};good" for line in reversed(rounds))])


@pytest.mark.parametrize("lost", [[], ["rounds.bin"]], ids=["format 2", "format 1"])
@pytest.mark.parametrize(
    ("edit", "is_kept"),
    [
        (lambda text: text.replace("\n", "\r\n"), False),
        (as_a_spreadsheet_saves_it, True),
        (lambda text: text + "total,,40\n", True),
        (lambda text: "My run\n\n" + text.replace("round,", "Round,").replace("\n3,", "\n,,,\n \n3,"), True),
    ],
)
def test_training_goes_on_after_the_history_was_saved_again_and_nothing_is_lost(edit, is_kept, lost, recwarn):
    run = qarena.train("gridworld", rounds=40, settings=NO_EVALUATION)
    rewards, path = run.history()["reward"].tolist(), run.folder / "rounds.csv"
    path.write_bytes(edited := edit(path.read_text()).encode())
    for name in lost:
        (run.folder / name).unlink()
    assert run.history(["reward"])["reward"].tolist() == rewards
    whole = qarena.train("gridworld", rounds=45, settings=NO_EVALUATION)
    assert contents(qarena.train(resume=run, rounds=5)) == contents(whole)
    assert [path.read_bytes() for path in run.folder.glob("rounds-edited-*")] == ([edited] if is_kept else [])
    assert len(recwarn) == is_kept


def test_a_deleted_history_is_written_again():
    run = qarena.train(rounds=40, vs=["Fire", "Walls"], settings=NO_EVALUATION)
    before = contents(run)
    (run.folder / "rounds.csv").unlink()
    assert contents(qarena.train(resume=run)) == before


def test_with_both_histories_gone_training_goes_on_and_says_what_is_lost():
    run = qarena.train("gridworld", rounds=40)
    for path in run.folder.glob("rounds.*"):
        path.unlink()
    with pytest.warns(UserWarning, match="start after round 40"):
        assert qarena.report(qarena.train(resume=run, rounds=5)).figures
    assert np.isnan(run.history()["reward"]).tolist() == [True] * 40 + [False] * 5
    assert (run.folder / "rounds.csv").read_text().splitlines()[1].startswith("41,")


def test_a_misspelt_column_is_not_blamed_on_the_file():
    with pytest.raises(InputError, match="Did you mean 'reward'"):
        qarena.train("gridworld", rounds=1, settings=NO_EVALUATION).history(["rewards"])


def test_a_run_that_could_not_be_made_leaves_its_folder_free():
    done = command("train", "--rounds", 1, "--set", "learner.initial_spread=1", "--out", "run", **with_room_for(20_000))
    assert (done.returncode, done.stderr) == (2, "qarena: run/values.npz: File too large.\n")
    assert qarena.train(rounds=1, settings=NO_EVALUATION, out="run").checkpoint.rounds == 1


def test_an_import_that_was_killed_can_be_repeated_unless_the_user_has_added_to_its_folder(here):
    qarena.export(qarena.train(rounds=1, settings=NO_EVALUATION), "table.csv")
    dying = "import os, qarena; from qarena.lab.runs import store; store.write_json = lambda *_: os._exit(9)\n"
    subprocess.run([sys.executable, "-c", dying + "qarena.import_table('table.csv', 'run')"], check=False)
    assert (here / "run/values.npz").exists()
    (here / "run/notes.txt").touch()
    with pytest.raises(InputError, match="in use for something else"):
        qarena.import_table("table.csv", "run")
    (here / "run/notes.txt").unlink()
    assert qarena.import_table("table.csv", "run").arrays["visits"].any()


def test_a_starter_that_met_a_full_disk_names_its_file_and_can_be_repeated(here):
    done = command("new", "mine", **with_room_for(1000))
    assert (done.returncode, done.stderr) == (2, "qarena: mine.py: File too large.\n")
    assert not list(here.iterdir())
    qarena.new("mine")[1].unlink()
    assert all(path.exists() for path in qarena.new("mine"))


@pytest.mark.parametrize("name", ["rounds.csv", "ROUNDS.CSV", "task/../rounds.csv", "task/table.dat", "page.html"])
def test_nothing_but_training_writes_into_a_run(name):
    run = qarena.train("gridworld", rounds=10, settings=NO_EVALUATION)
    before = {path: path.read_bytes() for path in run.folder.rglob("*.*")}
    with pytest.raises(InputError, match="is inside the run"):
        qarena.report(run, out=run.folder / name) if "html" in name else qarena.export(run, run.folder / name)
    with pytest.raises(InputError, match="would be part of the run"):
        qarena.train("gridworld", out=run.folder / "evaluation.json")
    assert {path: path.read_bytes() for path in run.folder.rglob("*.*")} == before


def test_a_run_object_follows_its_folder(here, monkeypatch):
    run = qarena.train("gridworld", rounds=0, out="run")
    untrained = run.identity(), run.act(0)
    qarena.train(resume="run", rounds=300)
    fresh = qarena.load("run")
    (here / "elsewhere").mkdir()
    monkeypatch.chdir("elsewhere")
    qarena.train("gridworld", rounds=1, out="run")
    assert run.identity() == fresh.identity() != untrained[0]
    assert run.summary() == fresh.summary() and len(run.history()["round"]) == 300
    assert qarena.play(run)["steps"] == qarena.play(here / "run")["steps"]
    assert qarena.export(run, "a.csv").read_bytes() == qarena.export(here / "run", "b.csv").read_bytes()


def test_a_calculation_on_a_runs_arrays_cannot_change_its_robot():
    values = qarena.train("gridworld", rounds=1, settings=NO_EVALUATION).arrays["values"]
    with pytest.raises(ValueError, match="read-only"):
        values -= values.mean()


def test_a_folder_never_stands_in_for_a_shipped_robot(here):
    own = qarena.train(rounds=0, settings=NO_EVALUATION, out="champion")
    with pytest.warns(UserWarning, match="Write ./champion"):
        assert qarena.load("champion").recipe.name == "tank-champion"
        assert Setup.of("tank-classic", {"opponents": "champion"}).opponents[0].recipe.name == "tank-champion"
    assert qarena.load(own.summary()["run"]).recipe.name == qarena.load(own.folder).recipe.name == "tank-classic"


def test_nothing_empty_is_stored():
    settings = {"learner.values": "network", "learner.network.replay": 10**7, "learner.cases.learn": True}
    run = qarena.train("gridworld", rounds=1, settings=NO_EVALUATION | settings)
    assert (run.folder / "values.npz").stat().st_size < 200_000
    assert qarena.train(resume=run, rounds=1).checkpoint.rounds == 2


def test_work_that_cannot_fit_in_memory_is_refused_before_a_folder_is_made(here, monkeypatch):
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(available=10**8))
    with pytest.raises(InputError, match=r"That learner needs 0.\d GB of memory, and 0.1 GB are free"):
        qarena.train("gridworld", settings={"learner.values": "network", "learner.network.replay": 10**7})
    assert not (here / "runs").exists()


def test_only_an_opponents_own_files_are_copied():
    rival = qarena.train(rounds=0, settings=NO_EVALUATION, out="rival")
    sweep = qarena.sweep("tank-classic", vs=rival, rounds=0, settings=NO_EVALUATION, jobs=1, out="rival/study")
    copied = sweep.runs[-1].folder / "opponents/0/rival"
    assert {path.name for path in copied.iterdir()} == {"run.json", "values.npz", "task"}


def test_the_advice_after_ctrl_c_can_be_pasted():
    watcher = Watcher()
    watcher.stop.set()
    with pytest.raises(KeyboardInterrupt, match=r"""--resume ('my run'|"my run")"""):
        qarena.train("gridworld", out="my run", watcher=watcher)


def test_a_run_with_a_built_in_name_is_met_as_itself_and_missed_by_its_place():
    rival = qarena.train(rounds=0, settings=NO_EVALUATION, out="surfer")
    run = qarena.train(vs=[rival, "surfer"], rounds=0, settings=NO_EVALUATION, out="run")
    assert run.recipe.opponents == ["opponents/0/surfer", "Surfer"]
    shutil.rmtree("run/opponents")
    with pytest.raises(InputError, match=r"run.opponents.0.surfer: there is no such run"):
        qarena.train(resume=run, rounds=1)


def test_a_run_can_be_shared_by_threads_and_sent_to_other_processes():
    run = qarena.train(rounds=100, settings=NO_EVALUATION)
    best = run.arrays["values"].argmax(axis=-1).ravel().tolist()
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(run.act, [*range(len(best))] * 5)) == best * 5
    assert contents(pickle.loads(pickle.dumps(run))) == contents(run)
