"""`qarena tune`."""

import shutil
import sys
from pathlib import Path

import numpy as np
import pytest
from command import qarena as command
from hypothesis import given
from hypothesis import strategies as st

import qarena
from qarena.cli.options import ranges_from
from qarena.errors import Interrupted
from qarena.games.measures import LENGTH, WINS
from qarena.lab.tuning.search import search
from qarena.lab.tuning.spans import Span
from qarena.lab.tuning.trials import Outcome

RANGES = {"task.power": (0.1, 3), "task.distance": (100, 500)}
QUICK = {"vs": "Tracker", "settings": {"task.power": 0.1, "game.battle_rounds": 10}, "battles": 1, "trials": 16}
GRID = {"rounds": 30, "settings": {"evaluation_rounds": 20}, "trials": 8, "seeds": 3}


@pytest.fixture(autouse=True)
def wobbler(here):
    return Path(shutil.copy(Path(__file__).parents[2] / "examples/wobbler.py", "wobbler.py"))


def tune(ranges=RANGES, **options):
    return qarena.tune("wobbler.py", ranges, **QUICK | options)


def figures(result):
    return {key: value for key, value in result.items() if key not in ("tuning", "best")}


@pytest.mark.parametrize("trials", [80, 85])
def test_the_search_finds_a_noisy_peak_and_a_best_value_at_an_end(trials):
    spans = [Span("x", 0, 10, False), Span("rate", 1e-4, 1, False), Span("count", 1, 6, True)]
    dice = np.random.default_rng(0)

    def try_out(batch):
        outcomes = []
        for values, seed in batch:
            miss = (values["x"] - 7) ** 2 + 4 * (np.log10(values["rate"]) + 3) ** 2 - 3 * values["count"]
            luck = seed % 100 + dice.normal()  # what a generation shares is far larger than what is sought
            figures = {} if values["rate"] > 0.1 else {WINS.key: 1, LENGTH.key: miss + luck}
            outcomes.append(Outcome(key="", values=values, seed=seed, figures=figures))
        return outcomes

    best, history = search(spans, {"x": 1, "rate": 0.05, "count": None}, try_out, [WINS, LENGTH], trials, 8, 1)
    assert len(history) == trials
    assert best["x"] == pytest.approx(7, abs=1)
    assert 3e-4 < best["rate"] < 3e-3
    assert best["count"] == 6


@given(st.integers(-1000, 1000), st.integers(1, 10**6), st.booleans(), st.floats(-0.1, 1.1))
def test_every_value_lies_in_its_range_and_leads_back_to_itself(low, width, is_whole, position):
    span = Span("key", low, low + width, is_whole)
    value = span.value(position)
    assert low <= value <= low + width
    assert isinstance(value, int) == is_whole
    assert span.value(span.position(value)) == pytest.approx(value, abs=1e-9 * width)


def test_a_robot_with_nothing_to_learn_is_improved_and_its_winner_plays(wobbler):
    result = tune(jobs=1, out="one")
    assert result["start"]["settings"] == {"task.power": 0.1, "task.distance": 250}
    assert result["comparison"]["better"] == "winner"
    assert result["comparison"]["difference"] == pytest.approx(
        result["winner"]["score_share"] - result["start"]["score_share"]
    )
    lines = [Outcome.model_validate_json(line) for line in Path("one/trials.jsonl").read_text().splitlines()]
    searched, fresh = ({line.seed for line in part} for part in (lines[:16], lines[16:]))
    assert (len(searched), len(fresh), searched & fresh) == (2, 10, set())
    assert figures(tune(jobs=3, out="three")) == figures(result)

    power, distance = result["winner"]["settings"].values()
    wobbler.write_text(wobbler.read_text().replace("= 250", f"= {distance}").replace("= 2\n", f"= {power}\n"))
    scores = [qarena.play(robot, "Tracker", rounds=5)["players"][0]["score"] for robot in (result["best"], wobbler)]
    assert scores[0] == scores[1]


class Counter(qarena.Watcher):
    def __init__(self, patience):
        super().__init__()
        self.patience = patience

    def advance(self, count):
        self.patience -= count
        if self.patience <= 0:
            self.stop.set()


def test_a_stopped_tuning_goes_on_and_a_longer_one_keeps_the_earlier_winner():
    def done():
        return len(Path("t/trials.jsonl").read_text().splitlines())

    with pytest.raises(Interrupted, match="repeat the command"):
        tune(out="t", jobs=1, seeds=2, watcher=Counter(11))
    assert done() == 11
    resumed = tune(out="t", seeds=2)
    assert done() == 16 + 4
    assert figures(resumed) == figures(tune(out="whole", seeds=2))
    kept = Path("t/best/robot.json").read_text()
    assert tune(out="t", seeds=2, trials=24)["trials"][:16] == resumed["trials"]
    assert Path("t/earlier-1/robot.json").read_text() == kept != Path("t/best/robot.json").read_text()


def test_a_recipe_of_a_plain_robot_finds_its_files_beside_it(wobbler):
    Path("mine").mkdir()
    shutil.copy(wobbler, "mine/rival.py")
    wobbler.rename("mine/wobbler.py")
    Path("mine/w.toml").write_text('opponents = ["rival.py"]\n[task]\nsource = "wobbler.py"\npower = 0.5\n')
    result = qarena.tune("mine/w.toml", RANGES, trials=2, seeds=2, rounds=2)
    assert result["start"]["settings"]["task.power"] == 0.5
    assert Path(result["best"]).parent.name.startswith("w-tuning-")


def test_a_learner_is_trained_for_each_trial_and_its_winner_is_a_run():
    result = qarena.tune("gridworld", {"learner.alpha": (0.01, 1), "task.hold": (1, 3)}, **GRID)
    assert {type(trial["values"]["task.hold"]) for trial in result["trials"]} == {int}
    assert len({str(trial["figures"]) for trial in result["trials"]}) > 2
    run = qarena.load(result["best"])
    assert {key: run.settings[key] for key in result["winner"]["settings"]} == result["winner"]["settings"]
    assert (run.checkpoint.rounds, len(run.evaluations)) == (30, 1)


def test_a_trial_that_diverges_comes_last_and_a_mistake_names_its_values(wobbler):
    settings = {"learner.values": "network", "learner.network.optimiser": "sgd", "learner.network.rate": 0.03}
    options = GRID | {"rounds": 100, "settings": GRID["settings"] | settings}
    result = qarena.tune("gridworld", {"learner.network.rate": (0.0001, 10)}, **options)
    diverged = [trial["values"]["learner.network.rate"] for trial in result["trials"] if trial["diverged"]]
    assert result["winner"]["settings"]["learner.network.rate"] < min(diverged)

    wobbler.write_text(wobbler.read_text().replace("settings.power)", "math.sqrt(settings.power))"))
    with pytest.raises(qarena.InputError, match=r"wobbler\.py:\d+: .*\nThat was in the trial with task\.power = -"):
        tune({"task.power": (-3, -1)})


def test_dask_gives_the_same_results(wobbler):
    import distributed

    local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "protocol": "tcp://", "processes": False}
    requests = [
        ("wobbler.py", RANGES, QUICK | {"vs": ["Tracker", "wobbler.py"], "trials": 4, "seeds": 2}),
        ("gridworld", {"learner.alpha": (0.01, 1)}, GRID),
    ]
    with distributed.LocalCluster(n_workers=1, threads_per_worker=2, **local) as cluster:
        for recipe, ranges, options in requests:
            there = qarena.tune(recipe, ranges, cluster=cluster.scheduler_address, out=f"{recipe}-there", **options)
            assert figures(there) == figures(qarena.tune(recipe, ranges, **options))


@pytest.mark.parametrize(
    ("ranges", "options", "message"),
    [
        ({}, {}, "Say what to tune"),
        ({"task.power": (3, 1)}, {}, "from a low number to a higher one"),
        ({"task.power": (1, float("inf"))}, {}, "from a low number to a higher one"),
        ({"task.power": 2}, {}, "from a low number to a higher one"),
        ({"task.powr": (1, 3)}, {}, "Did you mean 'task.power'"),
        ({"task.spare": (1, 3)}, {}, "never reads it"),
        ({"learner.alpha": (0.1, 1)}, {}, "only its Settings can be tuned"),
        ({"seed": (1, 9)}, {}, "lucky seed"),
        (RANGES, {"vs": None}, "Choose the opponents with --vs"),
        (RANGES, {"settings": {"learner.alpha": 0.1}}, "nothing to learn"),
        (RANGES, {"trials": 0}, "trials = 0"),
        (RANGES, {"rounds": 5}, "not with both"),
    ],
)
def test_bad_requests_are_refused_and_leave_nothing(wobbler, ranges, options, message):
    wobbler.write_text(wobbler.read_text().replace("    power:", "    spare: int = 1\n    power:"))
    with pytest.raises(qarena.InputError, match=message):
        tune(ranges, **options)
    assert not Path("runs").exists()


def test_a_setting_that_does_nothing_for_the_learner_is_refused():
    with pytest.raises(qarena.InputError, match="does nothing"):
        qarena.tune("gridworld", {"learner.network.rate": (0.001, 0.1)})


def test_without_the_extra_the_message_names_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "cmaes", None)
    with pytest.raises(qarena.QarenaError, match='"tune" extra'):
        tune()


def test_ranges_are_read_as_people_type_them():
    typed = ["a=0.1..0.5", "b = -3 .. -1", "c=1e-4..1e-2", "d=.5..0.75", "e=1...3", "f=../x.py", "g=2"]
    ranges = {"a": (0.1, 0.5), "b": (-3, -1), "c": (1e-4, 1e-2), "d": (0.5, 0.75)}
    assert ranges_from(typed[:4] + typed[5:]) == (ranges, {"f": "../x.py", "g": 2})
    with pytest.raises(qarena.InputError, match=r"LOW\.\.HIGH"):
        ranges_from(typed[4:5])


def test_the_command_prints_the_settings_and_the_verdict():
    printed = command(
        "tune", "wobbler.py", "--vs", "Tracker", "--set", "task.power=0.1..0.3", "--rounds", 10, "--trials", 4
    )
    assert "The start is better in score share, by more than the noise." in printed.stdout
    assert printed.stdout.splitlines()[3].split()[:3] == ["task.power", "0.1..0.3", "2.0"]
