import json
import os
import pkgutil
import shutil
import socket
import subprocess
import sys
import threading
from pathlib import Path
from typing import ClassVar

import numpy as np
import pandas as pd
import pytest
from command import json_of
from command import qarena as command

import qarena
from qarena import InputError
from qarena.lab.runs.folders import files_in
from qarena.lab.sweeps.cluster import finish_packed
from qarena.lab.training.setup import Setup
from qarena.lab.watcher import Watcher

GRID = {"learner.alpha": [0.0, 0.1]}
SMALL = {"rounds": 600, "evaluation_rounds": 100}
RATES = {"learner.network.rate": [0.0001, 1, 0.001]}
SGD = {"rounds": 100, "evaluation_rounds": 20, "learner.values": "network", "learner.network.optimiser": "sgd"}

pytestmark = pytest.mark.usefixtures("here")


def contents(sweep):
    return [(run.arrays["values"].tobytes(), (run.folder / "rounds.csv").read_bytes()) for run in sweep.runs]


class AfterFirstRun(Watcher):
    def __init__(self, action):
        super().__init__()
        self.action, self.once = action, threading.Lock()

    def advance(self, count):
        if self.once.acquire(blocking=False):
            self.action(self)


def test_a_sweep_ranks_its_settings_and_does_not_depend_on_the_number_of_jobs():
    one, two = (qarena.sweep("tank-classic", GRID, seeds=2, settings=SMALL, jobs=n, out=f"{n}") for n in (1, 2))
    assert contents(one) == contents(two)
    assert one.runs[3].arrays["values"].tobytes() == qarena.train(seed=1, settings=SMALL).arrays["values"].tobytes()
    ranking, each = pd.read_csv("1/ranking.csv"), pd.read_csv("1/runs.csv")
    assert ranking["learner.alpha"].tolist() == [0.1, 0.0]
    assert ranking["win_share"][0] == pytest.approx(each["win_share"][2:].mean())
    assert qarena.load("2").ranking() == one.ranking()


def test_repeating_an_interrupted_sweep_does_only_what_is_missing():
    def sweep(**options):
        return qarena.sweep("tank-classic", GRID, seeds=2, settings=SMALL, jobs=1, **options)

    with pytest.raises(KeyboardInterrupt, match="repeat the command"):
        sweep(watcher=AfterFirstRun(lambda watcher: watcher.stop.set()))
    (done,) = Path("runs").glob("*/*/values.npz")
    written = done.stat().st_mtime_ns
    assert contents(sweep()) == contents(sweep(out="unbroken"))
    assert done.stat().st_mtime_ns == written


def test_a_run_that_is_unfinished_or_trained_further_is_not_ranked():
    def sweep():
        return qarena.sweep("gridworld", rounds=5, settings={"evaluation_rounds": 5}, out="study")

    first, second, third = sweep().runs
    qarena.train(resume=first, rounds=100)
    with pytest.warns(UserWarning, match=rf"\(1\), such as study.{first.name}"):
        assert [row["run"] for row in sweep().results()] == [second.name, third.name]
    (third.folder / "evaluation.json").unlink()
    with pytest.warns(UserWarning, match=r"\(2\)"):
        assert qarena.load("study").ranking()[0]["seeds"] == 1


def test_a_robot_that_always_arrives_is_ranked_by_its_steps():
    shown = command("sweep", "gridworld", "--set", "rounds=0,500", "--seeds", 2).stdout.splitlines()
    assert "steps" in shown[1]
    assert [line.split()[0] for line in shown[3:5]] == ["500", "0"]


def test_an_edited_task_is_never_taken_for_a_finished_run():
    task, recipe = qarena.new("mine")
    tiny = {"rounds": 5, "evaluation_rounds": 0}
    before = qarena.sweep(recipe, seeds=1, settings=tiny, out="sweep")
    task.write_text(task.read_text() + "# a note\n")
    with pytest.warns(UserWarning, match=r"other settings or code \(1\)"):
        assert qarena.sweep(recipe, seeds=1, settings=tiny, out="sweep").runs[0].folder != before.runs[0].folder
    assert before.runs[0].folder.exists()


def test_a_sweep_follows_the_table_beside_its_recipe_when_that_learns_more():
    table = qarena.train("gridworld", rounds=5, out="study/table")
    recipe = Path("study/fit.toml")
    recipe.write_text(
        'rounds = 0\nevaluation_rounds = 0\ngame.name = "grid"\ntask.source = "gridworld"\n'
        'learner = { values = "network", network = { from_table = "table", epochs = 1 } }'
    )
    before = qarena.sweep(recipe, seeds=1).runs[0]
    qarena.train(resume=table, rounds=50)
    assert qarena.sweep(recipe, seeds=1).runs[0].arrays["fit_errors"] != before.arrays["fit_errors"]


@pytest.mark.filterwarnings("ignore:Every round of training")
def test_numpy_numbers_paths_and_runs_are_the_same_as_plain_values():
    tiny = {"rounds": 2, "evaluation_rounds": 0}
    rival = qarena.train(settings=tiny, out="rival")
    grid = {
        "task.hold": np.arange(4, 6),
        "learner.alpha": [np.float32(0.5)],
        "opponents": [rival, [Path("rival"), "Fire"]],
    }
    rich = qarena.sweep("tank-classic", grid, seeds=np.int64(1), settings=tiny | {"game.field": np.array([600, 500])})
    grid = {"task.hold": [4, 5], "learner.alpha": [0.5], "opponents": ["./rival", ["./rival", "Fire"]]}
    assert rich.folder == qarena.sweep("tank-classic", grid, seeds=1, settings=tiny | {"game.field": "600x500"}).folder
    with pytest.raises(InputError, match=r"seeds = \[1, 2\]"):
        qarena.sweep("tank-classic", seeds=[1, 2])


def test_the_command_takes_lists_as_values():
    sets = ["--set", "task.bins.distance=[100],[200,400]", "--set", "learner.rule=sarsa,double-q"]
    result = json_of("sweep", "tank-classic", *sets, "--set", "evaluation_rounds=5", "--seeds", 1, "--rounds", 3)
    settings = [(run["settings"]["task.bins.distance"], run["settings"]["learner.rule"]) for run in result["runs"]]
    assert settings == [([100], "sarsa"), ([100], "double-q"), ([200, 400], "sarsa"), ([200, 400], "double-q")]
    assert {(run["rounds"], run["evaluation"]["rounds"]) for run in result["runs"]} == {(3, 5)}


@pytest.mark.parametrize(
    ("grid", "message"),
    [({"learner.alpha": [0.1, 7]}, "learner.alpha = 7"), ({"task.hold": range(10**10)}, "30,000,000,000 runs")],
)
def test_a_bad_sweep_is_refused_before_anything_runs(grid, message):
    with pytest.raises(InputError, match=message):
        qarena.sweep("tank-classic", grid)
    assert not Path("runs").exists()


@pytest.mark.parametrize(
    ("grid", "settings", "message"),
    [
        ({"learner.alpha": [0.1, 0.5]}, {"learner.values": "network"}, "learner.alpha does nothing"),
        ({"learner.alpha": [0.1, 0.5], "learner.values": ["network"]}, {}, "learner.alpha does nothing"),
        ({"learner.gamma": [1, 1.0]}, {}, "1 and 1.0 are equal"),
        ({"learner.alpha": [0.1, "0.1"]}, {}, "0.1 and '0.1' are equal"),
        ({"learner.alpha": [0.1, 0.1]}, {}, "learner.alpha = 0.1 comes twice"),
        ({"task.goal": [1, 1.0]}, {}, "are equal"),
        ({"name": ["a", "b"]}, {}, "name does nothing"),
        ({"evaluation_rounds": [5, 10]}, {}, "evaluation_rounds does nothing"),
        ({"melee": [True, False]}, {}, "melee does nothing"),
    ],
)
def test_equal_values_and_settings_that_do_nothing_are_refused(grid, settings, message):
    with pytest.raises(InputError, match=message):
        qarena.sweep("gridworld", grid, settings=settings)
    assert not Path("runs").exists()


def test_a_setting_that_the_task_never_reads_is_refused():
    source = Path(qarena.__file__).with_name("tasks").joinpath("gridworld.py").read_text()
    Path("mine.py").write_text(source.replace("    goal: float", "    spare: float = 1.0\n    goal: float"))
    with pytest.raises(InputError, match=r"task\.spare does nothing, since mine\.py never reads it"):
        qarena.sweep("gridworld", {"task.spare": [1, 2]}, task="mine.py")


def test_a_setting_that_turns_out_to_do_nothing_is_named():
    with pytest.warns(UserWarning, match=r"same with game\.step_limit = 1000 as with game\.step_limit = 2000"):
        qarena.sweep("gridworld", {"game.step_limit": [1000, 2000]}, rounds=5, seeds=2)


def test_a_run_that_diverges_is_one_row_and_the_rest_are_ranked():
    def sweep():
        return qarena.sweep("gridworld", RATES, seeds=1, settings=SGD, out="rates")

    rows = sweep().ranking()
    assert [(row["learner.network.rate"], row["diverged"]) for row in rows][2] == (1, 1)
    assert [row["win_share"] is None for row in rows] == [False, False, True]
    assert (rows[0]["place"], rows[2]["place"]) == (1, None)
    stamps = [path.stat().st_mtime_ns for path in sorted(Path("rates").glob("*/*"))]
    assert sweep().ranking() == qarena.load("rates").ranking() == rows
    assert [path.stat().st_mtime_ns for path in sorted(Path("rates").glob("*/*"))] == stamps
    assert pd.read_csv("rates/runs.csv")["diverged"].str.contains("learner.network.rate").tolist()[2]
    assert "because training diverged: learner.network.rate = 1." in qarena.report("rates").html


def test_a_fit_that_diverges_is_one_row_too():
    table = qarena.train("gridworld", rounds=200)
    settings = SGD | {"rounds": 0, "learner.network.from_table": table, "learner.network.epochs": 200}
    sweep = qarena.sweep("gridworld", {"learner.network.rate": [1e-6, 10]}, seeds=1, settings=settings)
    assert [row["diverged"] for row in sweep.ranking()] == [0, 1]


def test_a_sweep_leaves_alone_what_it_did_not_write():
    def sweep(out):
        return qarena.sweep("gridworld", seeds=1, rounds=5, out=out)

    folder = sweep("study").runs[0].folder
    shutil.rmtree(folder)
    folder.mkdir()
    (folder / "notes.txt").write_text("mine")
    with pytest.raises(InputError, match="in use for something else"):
        sweep("study")
    assert (folder / "notes.txt").read_text() == "mine"

    Path("other").mkdir()
    for index, message in [({"method": "grid"}, "not qarena's"), ({"format": 99, "runs": []}, "a newer qarena")]:
        Path("other/sweep.json").write_text(json.dumps(index))
        for verb in (sweep, qarena.load):
            with pytest.raises(InputError, match=message):
                verb("other")
        assert [json.loads(path.read_text()) for path in Path("other").iterdir()] == [index]


def test_a_ranking_that_was_edited_is_kept_and_no_other():
    for seeds in (1, 2):
        qarena.sweep("gridworld", seeds=seeds, rounds=5, out="study")
    Path("study/ranking.csv").write_text("my notes")
    with pytest.warns(UserWarning, match="now ranking-edited-1.csv"):
        qarena.sweep("gridworld", seeds=3, rounds=5, out="study")
    assert [path.read_text() for path in Path("study").glob("*edited*")] == ["my notes"]


def test_a_sweep_leaves_nothing_among_the_parts_of_a_run():
    qarena.train("gridworld", rounds=0, out="run")
    with pytest.raises(InputError, match="part of the run"):
        qarena.sweep("gridworld", seeds=1, rounds=5, out="run/opponents")
    assert not Path("run/opponents").exists()


class Walk:
    """A task as a script or a notebook gives it, without a file of its own."""

    STATE: ClassVar = {"row": qarena.Choice(2)}
    ACTIONS = ("up", "right", "down", "left")

    class Settings(qarena.Record):
        prize: float = 1.0
        unread: float = 1.0

    def state(walker):
        return walker.row

    def act(walker, action):
        walker.move = action

    def reward(walker, settings):
        return settings.prize


def test_the_settings_of_a_task_from_a_script_can_be_swept():
    Path("grid.toml").write_text("game.name = 'grid'\nrounds = 2\nevaluation_rounds = 0")
    assert len(qarena.sweep("grid.toml", {"task.prize": [1, 2]}, task=Walk, seeds=1).runs) == 2
    with pytest.raises(InputError, match="never reads it"):
        qarena.sweep("grid.toml", {"task.unread": [1, 2]}, task=Walk, seeds=1)


def test_a_task_that_differs_each_time_it_loads_is_not_swept():
    source = Path(qarena.__file__).with_name("tasks").joinpath("gridworld.py").read_text()
    Path("mine.py").write_text(f"{source}import random\nLUCK = random.random()\ndef reward(walker):\n    return LUCK\n")
    with pytest.raises(InputError, match="other constants each time"):
        qarena.sweep("gridworld", {"learner.gamma": [0.5, 0.9]}, task="mine.py")


def test_the_folders_of_runs_have_short_names():
    grid = {"learner.exploration": ["epsilon-greedy"], "learner.rule": ["expected-sarsa"], "learner.decay_rounds": [10]}
    assert len(qarena.sweep("gridworld", grid, seeds=1, rounds=1).runs[0].name) <= 43


@pytest.mark.filterwarnings("ignore:.*may have been edited")  # it stored no checksums of its tables
def test_repeating_a_sweep_of_the_first_release_loses_nothing():
    old = shutil.copytree(Path(__file__).parents[1] / "data/runs/format-1/sweep", Path("old"))
    before, files = qarena.load(old), {path: path.read_bytes() for path in old.glob("*/**/*") if path.is_file()}
    grid, ranking = (
        {key: list(dict.fromkeys(each[key] for each in before.settings)) for key in before.keys},
        before.ranking(),
    )
    with pytest.warns(UserWarning, match="from an older qarena"):
        again = qarena.sweep("gridworld", grid, seeds=1, rounds=before.runs[0].recipe.rounds, out=old)
    assert again.ranking() == ranking
    assert {path: path.read_bytes() for path in files} == files


@pytest.fixture
def cluster(tmp_path):
    """A real scheduler and two workers on loopback, each in a folder of its own, and a way to start more."""
    import distributed

    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    address, processes = f"tcp://127.0.0.1:{port}", []
    local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    worker = ["worker", address, "--nthreads", "1", "--no-nanny"]
    try:
        for number, arguments in enumerate([["scheduler", "--port", str(port)], worker, worker]):
            (folder := tmp_path / f"node{number}").mkdir()
            command = [sys.executable, "-m", "dask", *arguments, *local]
            processes.append(subprocess.Popen(command, cwd=folder, stderr=subprocess.DEVNULL))
        with distributed.Client(address, timeout=120) as client:
            client.wait_for_workers(2, timeout=120)

            def add_worker(folder):
                command, env = [sys.executable, "-m", "dask", *worker, *local], os.environ | {"PYTHONPATH": str(folder)}
                count = len(client.nthreads())
                processes.append(subprocess.Popen(command, cwd=folder, env=env, stderr=subprocess.DEVNULL))
                client.wait_for_workers(count + 1, timeout=120)

            yield address, processes[1:], add_worker
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_a_dask_cluster_gives_the_same_results_although_a_worker_is_killed(cluster):
    address, workers, add_worker = cluster
    _, recipe = qarena.new("mine")
    request = {"seeds": 4, "settings": SMALL, "vs": qarena.train(rounds=10, settings={"evaluation_rounds": 0})}
    local = qarena.sweep(recipe, GRID, out="here", **request)
    killer = AfterFirstRun(lambda _: workers[0].kill())
    remote = qarena.sweep(recipe, GRID, out="there", cluster=address, watcher=killer, **request)
    assert workers[0].wait(10) != 0
    assert contents(remote) == contents(local)
    assert remote.ranking() == local.ranking()

    rates = qarena.sweep("gridworld", RATES, seeds=1, settings=SGD, cluster=address)
    assert [row["diverged"] for row in rates.ranking()] == [0, 0, 1]

    Path("bare/qarena").mkdir(parents=True)  # it hides the real one from a worker
    Path("bare/qarena/__init__.py").write_text("raise ModuleNotFoundError('No module named qarena')")
    add_worker(Path("bare").resolve())
    with pytest.raises(qarena.QarenaError, match=r"The worker tcp://127\.0\.0\.1:\d+ cannot load this qarena"):
        qarena.sweep("gridworld", rounds=5, cluster=address)
    with pytest.MonkeyPatch.context() as patch, pytest.raises(qarena.QarenaError, match=r"Install qarena 99 on every"):
        patch.setattr("qarena.lab.sweeps.cluster.VERSION", "99")
        qarena.sweep("gridworld", rounds=5, cluster=address)


def test_a_scheduler_without_this_qarena_is_named(monkeypatch):
    import distributed

    monkeypatch.setattr("qarena.lab.sweeps.cluster.ASK_VERSION", (pkgutil.resolve_name, "absent_qarena:VERSION"))
    local = {"host": "127.0.0.1", "scheduler_port": 0, "dashboard_address": "127.0.0.1:0", "protocol": "tcp://"}
    with (
        distributed.LocalCluster(n_workers=0, processes=False, **local) as cluster,
        pytest.raises(qarena.QarenaError, match=r"The scheduler .* cannot load this qarena"),
    ):
        qarena.sweep("gridworld", rounds=5, cluster=cluster.scheduler_address)


def test_a_mistake_on_a_worker_names_the_run_and_not_the_workers_folder():
    source = Path(qarena.__file__).with_name("tasks").joinpath("gridworld.py").read_text()
    Path("mine.py").write_text(source.replace("return settings.goal if", "return 1 / (walker.row - walker.row) if"))
    setup = Setup.of("gridworld", {"rounds": 5}, "mine.py")
    run = setup.create(Path("run"), setup.new_learner())
    files = {path.as_posix(): (run.folder / path).read_bytes() for path in files_in(run)}
    with pytest.raises(InputError, match=r"division by zero\nThat was in the run third\.$"):
        finish_packed("third", files)


def test_merges_cannot_be_swept_in_one_shard():
    with pytest.raises(InputError, match="merge_every does nothing with one shard"):
        qarena.sweep("gridworld", {"learner.merge_every": [8, 64]}, rounds=5)
