"""What a report claims at its top."""

import json
import re
import shutil

import pytest
from fuzz.fuzzing import alter, dice, read_or_refused
from scipy import stats

import qarena
from qarena.errors import InputError
from qarena.lab.differences import gain, lead
from qarena.lab.ranking import Entry

FEW = {"evaluation_rounds": 20}
PAIR = ["distance", "bearing"]


def shares(runs, side="trained"):
    return [run.evaluations[0][side]["players"][0]["score_share"] for run in runs]


@pytest.fixture(scope="module")
def rates(tmp_path_factory):
    out, grid = tmp_path_factory.mktemp("rates") / "rates", {"learner.alpha": [0.0, 0.1]}
    return qarena.sweep("tank-classic", grid, vs="Fire", seeds=4, rounds=500, settings=FEW, out=out)


def test_differences_have_the_intervals_of_the_textbook(rates):
    idle, learning = Entry(rates.runs[:4]), Entry(rates.runs[4:])
    ahead, welch = (
        lead(learning, idle, idle.conditions),
        stats.ttest_ind(*map(shares, (learning.runs, idle.runs)), equal_var=False),
    )
    gained, paired = (
        gain(learning, idle.conditions),
        stats.ttest_rel(shares(learning.runs), shares(learning.runs, "control")),
    )
    for ours, (low, high) in ((ahead, welch.confidence_interval()), (gained, paired.confidence_interval())):
        assert ours.amount == pytest.approx((low + high) / 2)
        # Ours is stretched for skewness, and rounds its degrees of freedom down.
        assert ours.interval[0] <= low + 1e-6 and high - 1e-6 <= ours.interval[1]
        assert ours.interval[1] - ours.interval[0] < 1.5 * (high - low)


def test_a_sweep_says_who_leads_and_has_one_order(visit, rates):
    report = qarena.report(rates, features=PAIR)
    best, worst = (f"{sum(shares(runs)) / 4:.1%}" for runs in (rates.runs[4:], rates.runs[:4]))
    assert report.finding.startswith(
        f"“alpha = 0.1” leads the 2 setups. It averages {best} score share, against {worst}"
    )
    assert "is beyond the noise. That leader has learned." in report.finding
    order = ["alpha = 0.1", "alpha = 0.0"]
    for name in ("wins", "evaluation_wins"):
        assert list(dict.fromkeys(row["run"] for row in report.figures[name].rows)) == order
    page = visit(report.html)
    assert " ".join(page.inner_text("#finding").split()) == report.finding
    assert page.locator("#results tbody th").all_inner_texts() == [f"{name} against Fire" for name in order]
    assert page.locator("#differences tbody th").all_inner_texts() == order


def test_nothing_is_claimed_that_may_be_noise(rates):
    assert "has learned" not in qarena.report(*rates.runs[:4], features=PAIR).finding
    one_seed_each = qarena.report(rates.runs[0], rates.runs[4], features=PAIR).finding
    assert re.match("“alpha = 0.1” leads the 2 setups, but that may be luck.* has no interval", one_seed_each)


def test_a_single_run_is_judged_by_its_rounds_and_by_the_first_measure_that_differs(here):
    run = qarena.train("gridworld", rounds=250, settings={"evaluation_rounds": 100})
    trained, control = (run.evaluations[0][side]["length_mean"] for side in ("trained", "control"))
    finding = qarena.report(run).finding
    assert finding.startswith(
        f"The robot has learned. It averages {trained:.2f} steps, against {control:.2f} untrained."
    )
    low, high = map(float, re.search(r"interval ([\d.]+) to ([\d.]+)", finding).groups())
    assert 0 < low < control - trained < high
    assert qarena.report(qarena.train("gridworld", rounds=0)).finding.startswith("The robot has not been trained.")
    assert (
        "not been evaluated"
        in qarena.report(qarena.train("gridworld", rounds=5, settings={"evaluation_rounds": 0})).finding
    )


@pytest.fixture(scope="module")
def series(tmp_path_factory, tank):
    return qarena.play(tank, "SittingDuck", vs=["Walls", "Fire"], battles=5, out=tmp_path_factory.mktemp("series"))


@pytest.fixture(scope="module")
def tuning(tmp_path_factory):
    out, ranges = tmp_path_factory.mktemp("tuning"), {"learner.alpha": (0.01, 0.5)}
    return qarena.tune("gridworld", ranges, trials=4, population=4, seeds=2, rounds=3, battles=1, jobs=1, out=out)


def test_a_series_says_which_version_is_better(visit, series):
    report = qarena.report(series["series"])
    assert report.finding.startswith(f"pupil is better than SittingDuck. pupil averages {series['score_share']:.1%}")
    shown = {row["opponent"]: row["score_share"] for row in report.figures["evaluation_score_share"].rows[::2]}
    assert shown == {each["players"][1]["name"]: each["players"][0]["score_share"] for each in series["pairings"]}
    assert list(shown.values()) == sorted(shown.values(), reverse=True)
    assert visit(report.html).locator("#opponents tbody tr").count() == 4


def test_a_tuning_shows_its_winner_and_its_trials(visit, tuning):
    report = qarena.report(tuning["tuning"])
    assert report.finding.startswith("Tuning found no clear gain. On 2 fresh seeds")
    tried = [row["learner.alpha"] for row in report.figures["by_learner.alpha"].rows]
    assert tried == [trial["values"]["learner.alpha"] for trial in tuning["trials"]]
    assert float(visit(report.html).inner_text("#tuned b")) == tuning["winner"]["settings"]["learner.alpha"]


def test_a_series_is_reported_alone_and_only_when_it_has_finished(series, tank, here):
    with pytest.raises(InputError, match="report it alone"):
        qarena.report(tank, series["series"])
    shutil.copytree(series["series"], "copy", ignore=shutil.ignore_patterns("series.json"))
    with pytest.raises(InputError, match="copy has not finished"):
        qarena.report("copy")


@pytest.mark.parametrize("kind", ["series", "tuning"])
def test_a_damaged_summary_is_read_or_refused(kind, request, here, monkeypatch):
    monkeypatch.setattr(qarena.Figure, "image", lambda *_: b"")  # drawing is slow, and gets only checked numbers
    path = shutil.copytree(request.getfixturevalue(kind)[kind], here / "copy") / f"{kind}.json"
    whole, pages = path.read_text("utf-8"), []
    for draws in dice(60):
        path.write_text(json.dumps(alter(json.loads(whole), draws)))
        pages.append(read_or_refused(lambda: qarena.report(path.parent).html, naming=path.name))
    assert any(pages) and not all(pages)
