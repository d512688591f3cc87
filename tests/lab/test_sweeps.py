import socket
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from command import json_of
from command import qarena as command

import qarena
from qarena import InputError
from qarena.lab.runs.folders import files_in
from qarena.lab.runs.store import write_values
from qarena.lab.statistics import mean_and_reach, share_interval
from qarena.lab.sweeps.cluster import finish_packed
from qarena.lab.watcher import Watcher

GRID = {"learner.alpha": [0.0, 0.1]}
SMALL = {"rounds": 600, "evaluation_rounds": 100}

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
    with pytest.warns(UserWarning, match=rf"\(1\), such as {first.folder}"):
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


def test_numpy_numbers_paths_and_runs_are_the_same_as_plain_values():
    tiny = {"rounds": 2, "evaluation_rounds": 0}
    rival = qarena.train(settings=tiny, out="rival")
    grid = {"task.hold": np.arange(4, 6), "learner.alpha": [np.float32(0.5)], "opponents": [rival, [Path("rival")]]}
    rich = qarena.sweep("tank-classic", grid, seeds=np.int64(1), settings=tiny | {"game.field": np.array([600, 500])})
    grid = {"task.hold": [4, 5], "learner.alpha": [0.5], "opponents": ["./rival", ["./rival"]]}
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


@pytest.fixture
def cluster(tmp_path):
    """A real scheduler and two workers on loopback, each in a folder of its own."""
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
        yield address, processes[1:]
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_a_dask_cluster_gives_the_same_results_although_a_worker_is_killed(cluster):
    address, workers = cluster
    _, recipe = qarena.new("mine")
    request = {"seeds": 4, "settings": SMALL, "vs": qarena.train(rounds=10, settings={"evaluation_rounds": 0})}
    local = qarena.sweep(recipe, GRID, out="here", **request)
    killer = AfterFirstRun(lambda _: workers[0].kill())
    remote = qarena.sweep(recipe, GRID, out="there", cluster=address, watcher=killer, **request)
    assert workers[0].wait(10) != 0
    assert contents(remote) == contents(local)
    assert remote.ranking() == local.ranking()


def test_intervals_match_the_tables():
    assert mean_and_reach([1.0, 2.0, 3.0]) == pytest.approx((2, 4.302653 / 3**0.5))
    assert share_interval(81, 263) == pytest.approx([0.2553, 0.3662], abs=1e-4)


def test_a_mistake_on_a_worker_names_the_run_and_not_the_workers_folder():
    run = qarena.train("gridworld", rounds=0, settings={"evaluation_rounds": 0})
    write_values(run.folder, run.checkpoint.model_copy(update={"goal": 5}), run.arrays)
    files = {path.as_posix(): (run.folder / path).read_bytes() for path in files_in(run)}
    files["task/gridworld.py"] += b"\ndef reward(walker):\n    return 1 / (walker.row - walker.row)\n"
    with pytest.raises(InputError, match=r"division by zero\nThat was in the run third\.$"):
        finish_packed("third", files, run.description["versions"]["qarena"])
