"""That a figure shows what it holds, and can be read without its page."""

import io

import numpy as np
import pandas
import pytest
from matplotlib.figure import Figure
from views.reading import texts

import qarena
from qarena.games.measures import WINS
from qarena.lab.ranking import Estimate
from qarena.views.report import maps
from qarena.views.report.cells import Map
from qarena.views.report.chart import Chart, Curve
from qarena.views.report.curves import CHANGE, measure_figures
from qarena.views.report.figure import look_of
from qarena.views.report.policies import Choices
from qarena.views.report.results import Result, result_figures

NEAR_THE_TOP = 0.985 + 0.002 * np.arange(6)


def drawn(draw):
    draw(axes := Figure().add_subplot())
    return axes


def curve(place, mean):
    return Curve(look_of(str(place), place), 1, np.arange(1, len(mean) + 1), mean, mean * np.nan, mean * np.nan)


def test_a_convergence_curve_keeps_its_zeros_and_marks_its_few_points():
    changes = np.array([0.0] * 18 + [1e-4, 5.0])
    axes = drawn(lambda axes: Chart("rounds", {}, may_be_logarithmic=True).draw(CHANGE, [curve(0, changes)], axes))
    (line,) = axes.lines
    heights = (axes.transData + axes.transAxes.inverted()).transform(line.get_xydata())[:, 1]
    assert 0 < heights[0] < heights[18] - 0.05 < heights[19] < 1
    assert (line.get_marker(), line.get_markevery()) == ("o", None)


def test_setups_near_the_top_can_be_told_apart():
    curves = [curve(place, np.minimum(np.linspace(0.3, 3, 50), top)) for place, top in enumerate(NEAR_THE_TOP)]
    close_up = measure_figures(WINS, curves, Chart("rounds", {}), is_judged=True)["wins_close_up"]
    assert np.ptp(drawn(close_up.draw).get_ylim()) < 0.02

    estimates = (Estimate(top, [top - 0.001, top + 0.001]) for top in NEAR_THE_TOP)
    results = [Result(look_of(str(n), n), "Fire", {WINS: each}, {WINS: 0.3}) for n, each in enumerate(estimates)]
    dots = result_figures([WINS], results, "", "")["evaluation_wins"]
    assert np.ptp(drawn(dots.draw).get_xlim()) < 0.02
    assert "untrained: 30.0%, off the scale" in texts(dots)


def test_each_curve_of_a_sweep_of_four_settings_names_them_all(here):
    grid = {"alpha": [0.1, 0.5], "gamma": [0.5, 0.9], "initial_value": [0, 50], "rule": ["q-learning", "sarsa"]}
    grid = {f"learner.{key}": values for key, values in grid.items()}
    sweep = qarena.sweep("gridworld", grid, seeds=1, rounds=2, settings={"evaluation_rounds": 0})
    written = " ".join(texts(qarena.report(sweep).figures["length"]))
    assert "Length of a round" in written
    assert [written.count(f"{key[8:]} = {value}") for key, values in grid.items() for value in values] == [8] * 8


def test_a_map_gives_the_share_of_its_action(tank, tank_report):
    values, visits = tank.arrays["values"], tank.arrays["visits"]
    greedy, figure = np.where(visits > 0, values, -np.inf).argmax(-1), tank_report.figures["policy_bearing_hit_wall"]
    action, met = tank.space.actions.index(figure.rows[0]["action"]), visits.sum(-1)[:, 1:, 0, 0]
    share = met[greedy[:, 1:, 0, 0] == action].sum() / met.sum()
    assert figure.rows[0]["share"] == pytest.approx(share)
    assert f"{action} ({share:.0%})" in texts(figure)


def test_a_script_reads_the_labels_of_a_map_plainly(tank_report):
    saved = pandas.read_csv(io.BytesIO(tank_report.figures["policy_bearing_hit_wall"].csv()))
    assert saved["bearing bin"].unique().tolist() == ["from -45 to 45", "45 to 135", "135 to 225", "225 to 315"]


def test_a_case_whose_name_starts_with_a_minus_is_no_range():
    axes = (qarena.Choice(["-1", "1"]), qarena.Range(-2, 2, bins=[-1]))
    mapped = Map(("side", "x"), axes, [axis.labels for axis in axes], Choices(np.zeros((2, 2), int)))
    row = maps._rows(mapped, ["wait"])[1]
    assert (row["side bin"], row["x bin"]) == ("-1", "from -1")


def test_each_feature_is_in_some_map_and_an_action_keeps_its_colour(here):
    run = qarena.train("tank-samples", vs="Fire", rounds=30, settings={"evaluation_rounds": 0})
    maps = [figure for name, figure in qarena.report(run).figures.items() if name.startswith("policy_")]
    assert {f"{name} bin" for name in run.space.axes} <= {key for figure in maps for key in figure.rows[0]}
    legends = [drawn(figure.draw).figure.legends[0] for figure in maps]
    looks = [
        (t.get_text(), p.get_facecolor())
        for each in legends
        for t, p in zip(each.texts, each.get_patches(), strict=True)
    ]
    assert len(looks) > len(set(looks)) == len(dict(looks))


def test_the_frozen_curve_has_the_checks_and_marks_the_values_that_are_kept(here):
    settings = {"checks.keep_best": True, "stages": [{"until": 20, "learner": {"alpha": 0.5}}], "evaluation_rounds": 20}
    runs = [
        qarena.train("gridworld", rounds=100, seed=seed, settings=settings | {"checks.rounds": 30}) for seed in (0, 1)
    ]
    figure, checks = qarena.report(runs[0]).figures["frozen_length"], runs[0].checks
    assert [(row["round"], row["frozen_length"]) for row in figure.rows] == [
        (c.round, c.means["length"]) for c in checks
    ]
    assert figure.rows[-1]["high"] == pytest.approx(
        checks[-1].means["length"] + 1.96 * checks[-1].errors["length"], 1e-4
    )
    assert [row["round"] for row in figure.rows if row["kept"]] == [runs[0].checkpoint.kept]
    assert {"the values that it keeps", "end of a stage", "untrained"} <= set(texts(figure))
    pooled = qarena.report(*runs).figures["frozen_length"].rows[-1]["frozen_length"]
    assert pooled == pytest.approx(np.mean([run.checks[-1].means["length"] for run in runs]))
