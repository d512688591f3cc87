"""What may be pooled and compared, in sweeps, reports and the terminal alike."""

import re
import shutil
import warnings
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from command import qarena as command

import qarena
from qarena.cli import pages, show
from qarena.lab.runs.store import shipped_runs

pytestmark = pytest.mark.usefixtures("here")

FEW = {"evaluation_rounds": 20}
PAIR = ["distance", "bearing"]
STORED = sorted(path.parent for path in Path(__file__).parents[1].glob("data/runs/*/*/run.json"))


def walker(**options):
    return qarena.train("gridworld", **{"rounds": 50, "settings": FEW} | options)


def tank(rounds=10, **options):
    return qarena.train("tank-classic", **{"rounds": rounds, "settings": FEW} | options)


def setups(*runs):
    return [(row["run"], row["seeds"]) for row in qarena.report(*runs).figures["evaluation_wins"].rows]


def best(report):
    found = re.search(r"Of (.*), seed \d+, the best setup", report.html)
    return found and found[1]


def test_runs_with_one_seed_are_one_sample():
    runs = [walker(), walker(), walker()]
    with pytest.warns(UserWarning, match="counts once"):
        assert setups(*runs) == [("gridworld-1", 1)]
    with pytest.warns(UserWarning, match="counts once"):
        assert setups(*runs, walker(seed=1)) == [("gridworld", 2)]


def test_different_imported_tables_are_different_robots():
    for name, sign in (("a", 1), ("b", -1)):
        np.save(f"{name}.npy", sign * np.arange(24.0).reshape(2, 3, 4))
        qarena.train(resume=qarena.import_table(f"{name}.npy", name, recipe="gridworld"))
    assert sorted(setups("a", "b")) == [("a", 1), ("b", 1)]


def test_runs_of_different_lengths_or_rivals_are_not_pooled():
    assert [seeds for _, seeds in setups(walker(), walker(seed=1, rounds=51))] == [1, 1]
    rivals = [tank(rounds, out=f"{rounds}/rival") for rounds in (1, 20)]
    report = qarena.report(*(tank(vs=rival, seed=seed) for seed, rival in enumerate(rivals)), features=PAIR)
    assert [row["seeds"] for row in report.figures["evaluation_wins"].rows] == [1, 1]
    assert best(report) is None


def test_the_sweep_the_report_and_the_terminal_rank_alike(capsys):
    sweep = qarena.sweep("gridworld", {"learner.gamma": [0.0, 0.9]}, seeds=2, rounds=500, settings=FEW)
    assert [(row["learner.gamma"], row["place"]) for row in sweep.ranking()] == [(0.9, 1), (0.0, 2)]
    assert best(qarena.report(sweep)) == "gamma = 0.9"
    show.swept(sweep)
    assert re.findall(r"(?m)^(0\.\d) ", capsys.readouterr().out) == ["0.9", "0.0"]
    assert sweep.ranking()[0]["win_share_reach"] is None  # each seed always arrives


def test_only_common_opponents_are_compared():
    duck, both = tank(vs="SittingDuck", out="duck"), tank(vs=["SittingDuck", "SpinBot"], out="both")
    poor, good = tank(0, vs="SpinBot", out="poor"), tank(1000, vs=["SpinBot", "Tracker"], out="good")
    apart = qarena.report(duck, good, features=PAIR)
    assert (best(apart), "Not ranked" in apart.html) == (None, True)
    together = qarena.report(both, poor, good, features=PAIR)
    assert "1000" in best(together)
    assert "only the opponents that all setups met: SpinBot." in together.html


def test_a_setup_without_a_rival_hides_no_leader():
    lone, poor, good = (
        tank(vs="SittingDuck", out="lone"),
        tank(0, vs="Fire", out="poor"),
        tank(300, vs="Fire", out="good"),
    )
    first, last = (qarena.report(*runs, features=PAIR).finding for runs in ((lone, poor, good), (poor, good, lone)))
    assert "leads the 2 setups that met the same conditions" in first
    assert "leads the 2 setups that met the same conditions" in last


def test_a_sweep_ranks_within_each_field():
    grid = {"game.field": ["600x600", "900x900"], "learner.alpha": [0.0, 0.1]}
    rows = qarena.sweep("tank-classic", grid, seeds=1, rounds=50, settings=FEW).ranking()
    assert [(row["game.field"], row["place"]) for row in rows] == [
        (field, place) for field in grid["game.field"] for place in (1, 2)
    ]


@pytest.mark.parametrize("itself", ["self", "past", "self+self"])
def test_seeds_that_met_themselves_are_pooled_but_not_ranked(itself):
    sweep = qarena.sweep("tank-classic", {"learner.alpha": [0.0, 0.1]}, vs=itself, seeds=2, rounds=5, settings=FEW)
    assert [(row["place"], row["against"]) for row in sweep.ranking()] == [(None, itself)] * 2
    assert [seeds for _, seeds in setups(sweep)] == [2, 2]


def test_no_caption_claims_new_starts_where_the_settings_fix_them():
    run = tank(settings=FEW | {"game.starts": [[100, 100, 0], [600, 400, 90]]})
    figure = qarena.report(run).figures["evaluation_wins"]
    assert "Rounds start as in training" in figure.caption
    assert "did not meet" not in figure.caption


def test_rounds_whose_history_was_lost_are_left_out_of_curves(capsys):
    run = walker()
    for path in run.folder.glob("rounds.*"):
        path.unlink()
    with warnings.catch_warnings(action="ignore"):
        run = qarena.train(resume=run, rounds=50)
    report = qarena.report(run)
    assert min(row["round"] for row in report.figures["wins"].rows) > 50
    assert {row["wins"] for row in report.figures["wins"].rows} == {1.0}
    assert "Rounds won" in report.html
    show.trained(run)
    assert "round 51" in capsys.readouterr().out


def test_a_bin_that_holds_near_enemies_and_unseen_ones_says_so():
    run = tank(settings=FEW | {"task.bins.distance": [100, 300]})
    rows = qarena.report(run, features=PAIR).figures["policy_distance_bearing"].rows
    assert rows[0]["distance bin"] == "unseen, or < 100"


def test_the_enemys_distance_is_known_by_its_source_whatever_its_name(here):
    (here / "names.py").write_text(
        "from qarena import Range, tanks\n"
        "STATE = {'Abstand': Range(0, 800, bins=[100]), 'distance': Range(0, 300, bins=[30], unit='px')}\n"
        "ACTIONS = ['ahead']\n"
        "def state(me):\n    foe = me.enemy\n    return foe.distance, tanks.wall_distance(me)\n"
        "def act(me):\n    tanks.set_ahead(me, 500)\n"
        "def reward(me):\n    return 0\n"
    )
    (here / "names.toml").write_text('task.source = "names.py"\nopponents = ["Fire"]\nevaluation_rounds = 0')
    run = qarena.train("names.toml", rounds=1, debug=True)
    rows = qarena.report(run, features=["Abstand", "distance"]).figures["visits_Abstand_distance"].rows
    assert rows[0]["Abstand bin"] == "unseen, or < 100"
    assert sum(row["visits"] for row in rows) == run.arrays["visits"].sum()
    assert run.arrays["visits"][:, 0].any()  # choices near the wall are not left out


@pytest.mark.parametrize("folder", [*shipped_runs().values(), *STORED], ids=lambda folder: folder.name)
def test_a_report_runs_no_code_of_any_run(folder, monkeypatch):
    def refuse(*_):
        pytest.fail("The report ran the code of a task.")

    monkeypatch.setattr("qarena.lab.task.files.TaskFiles.run", refuse)
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        report = qarena.report(shutil.copytree(folder, "copy"))
    assert report.figures or not qarena.load(folder).checkpoint.trained


def test_pages_that_are_saved_at_the_same_time_get_different_names():
    replay = qarena.watch(walker())
    with ThreadPoolExecutor(4) as pool:
        paths = list(pool.map(lambda _: pages.save_as_new(replay, "replay"), range(4)))
    assert sorted(map(str, paths)) == ["replay-2.html", "replay-3.html", "replay-4.html", "replay.html"]
    assert {path.read_bytes() for path in paths} == {replay.html.encode()}


def test_an_escape_character_stays_text_in_the_terminal(capsys):
    result = qarena.play(walker())
    result["players"][0] |= {"name": "a\x1b[2Jb", "messages": ["\x9b31m"]}
    show.played(result)
    refused = command("play", "a\x1b[2Jb.battle")
    for text in (capsys.readouterr().out, refused.stderr):
        assert r"a\x1b[2Jb" in text
        assert not {"\x1b", "\x9b"} & set(text)
