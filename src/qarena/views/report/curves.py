"""What training has recorded, as curves over its rounds."""

import dataclasses
import functools
import math
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from numpy.typing import NDArray

from qarena.core.machine import cores
from qarena.games.game import Game
from qarena.games.measures import SCORE_SHARE, WINS, Measure
from qarena.lab.runs.history import WIN
from qarena.lab.runs.run import Run
from qarena.lab.statistics import Numbers, Z, reach_over_seeds
from qarena.views.report.chart import Chart, Curve
from qarena.views.report.contents import deciding_first
from qarena.views.report.figure import Figure, are_bunched
from qarena.views.report.groups import Group

FEWEST_POINTS, MOST_POINTS, ROUNDS_A_POINT = 25, 100, 100
MOST_READERS = 4  # each holds a whole history in memory

REWARD = Measure("reward", "Reward", "reward a round", "The sum that the task paid, undiscounted.", least=-math.inf)
CHANGE = Measure("change", "Convergence", "squared change in Q a round", "The sum of squared changes of the values.")
LOSS = Measure("loss", "Loss", "loss", "The mean over each round's updates.")
CASES = Measure("cases", "Case base", "learned cases", "How many cases it holds.")
FIT_ERROR = Measure("fit_error", "Fit to the table", "RMS error", "Over the table's visited cells.")
LOGARITHMIC = (CHANGE, LOSS, FIT_ERROR)
"""These get a logarithmic axis if they span enough."""


def _ends(rounds: int, tour: int = 1) -> NDArray[np.int64]:
    points = min(max(rounds // ROUNDS_A_POINT, FEWEST_POINTS), MOST_POINTS, rounds // tour)
    return np.arange(1, points + 1) * (rounds // tour) // points * tour


def _round_ends(run: Run) -> NDArray[np.int64]:
    return _ends(run.checkpoint.rounds, run.tour)


def _measures(game: Game) -> list[Measure]:
    return [*deciding_first(game), REWARD, *game.plotted, CHANGE, LOSS, CASES, FIT_ERROR]


def _frozen(measure: Measure) -> Measure:
    caption = "Checks during training, with learning and exploration off. Each has the same starts."
    return dataclasses.replace(
        measure, name=f"frozen_{measure.name}", title=f"{measure.title}, frozen", caption=caption
    )


def _points(run: Run) -> dict[str, Numbers]:
    """Return the points of each column of the run's history. They are NaN where its rounds were lost."""
    ends = _round_ends(run)
    history, counts = {name: column[: ends[-1]] for name, column in run.history().items()}, np.diff(ends, prepend=0)
    history[WINS.name] = np.where(np.isnan(history["outcome"]), np.nan, history["outcome"] == WIN)
    means = {name: np.add.reduceat(column, ends - counts, dtype=float) / counts for name, column in history.items()}
    whole = means["score"] + means["opponent_score"]
    means[SCORE_SHARE.name] = np.divide(means["score"], whole, out=np.full(len(ends), 0.5), where=whole != 0)
    return means


def _fit_curves(group: Group) -> dict[Measure, Curve]:
    ends = _ends(len(group.runs[0].learner.fit_errors()))
    return _curves(group, ends, [{FIT_ERROR.name: run.learner.fit_errors()[ends - 1]} for run in group.runs])


def _check_curves(group: Group) -> dict[Measure, Curve]:
    """Return the curves of the checks that all its seeds have made."""
    checks = [{check.round: check for check in run.checks} for run in group.runs]
    ends, curves = sorted(set(checks[0]).intersection(*checks)), {}
    kept = [run.checkpoint.kept for run in group.runs if run.checkpoint.kept is not None]
    for measure in deciding_first(group.game) if ends else ():
        points = np.array([[seed[end].means.get(measure.name, math.nan) for end in ends] for seed in checks])
        errors = np.array([checks[0][end].errors.get(measure.name, math.nan) for end in ends])
        reach = reach_over_seeds(points, measure.least, measure.most) if checks[1:] else Z * errors
        curves[_frozen(measure)] = _curve(group, measure, np.array(ends), points, reach)._replace(kept=kept)
    return curves


def _curves(group: Group, ends: NDArray[np.int64], seeds: Sequence[Mapping[str, Numbers]]) -> dict[Measure, Curve]:
    curves = {}
    for measure in _measures(group.game):
        if all(measure.name in seed for seed in seeds):
            points = np.array([seed[measure.name] for seed in seeds], float)
            curves[measure] = _curve(
                group, measure, ends, points, reach_over_seeds(points, measure.least, measure.most)
            )
    return curves


def _curve(group: Group, measure: Measure, ends: NDArray[np.int64], points: Numbers, reach: Numbers) -> Curve:
    mean = points.mean(axis=0)
    low, high = np.maximum(mean - reach, measure.least), np.minimum(mean + reach, measure.most)
    return Curve(group.look, len(group.runs), ends, mean, low, high)


def _controls(measure: Measure, groups: Sequence[Group]) -> dict[str, float]:
    """Return the level of each group's untrained control, by the group's label."""
    judged = [group for group in groups if group.seeds]
    if measure not in deciding_first(groups[0].game):
        judged = [group for group in judged if measure in group.game.plotted and group.has_figure(measure)]
    return {group.label: group.estimate(measure, group.conditions, "control").mean for group in judged}


def _figure(measure: Measure, curves: Sequence[Curve], chart: Chart) -> Figure:
    rows = []
    for look, seeds, *columns, kept in curves:
        for end, mean, low, high in zip(*(column.tolist() for column in columns), strict=True):
            if math.isnan(mean):
                continue
            row = {"run": look.label, "seeds": seeds, "epoch" if measure is FIT_ERROR else "round": end}
            row[measure.name] = mean
            if seeds > 1 or not math.isnan(low):
                row["low"], row["high"] = (None, None) if math.isnan(low) else (low, high)
            if look.label in chart.controls:
                row["untrained"] = chart.controls[look.label]
            if kept:
                row["kept"] = kept.count(end)
            rows.append(row)
    return Figure(measure.title, measure.caption, rows, functools.partial(chart.draw, measure, curves))


def measure_figures(measure: Measure, curves: Sequence[Curve], chart: Chart, is_judged: bool) -> dict[str, Figure]:
    """Return a measure's figure. If setups are judged by it, and end too near each other, a close-up follows."""
    figures = {measure.name: _figure(measure, curves, chart)}
    late = [curve.second_half() for curve in curves]
    means = [mean for curve in late for mean in curve.mean.tolist() if not math.isnan(mean)]
    if curves[1:] and means and is_judged:
        tallest = measure.most if math.isfinite(measure.most) else max(np.nanmax(curve.mean) for curve in curves)
        if are_bunched(means, tallest):
            caption = "The second half of training, on a scale that tells the curves apart."
            close = dataclasses.replace(measure, title=f"{measure.title}, close up", caption=caption)
            figures[f"{measure.name}_close_up"] = _figure(close, late, Chart(chart.along, {}, starts_at_zero=False))
    return figures


def curve_figures(groups: Sequence[Group]) -> dict[str, Figure]:
    """Return a figure for each measure that any of the groups has recorded, beside that of its checks."""
    with ThreadPoolExecutor(min(cores(), MOST_READERS)) as pool:
        reading = [(group, pool.map(_points, group.runs)) for group in groups if group.runs[0].checkpoint.rounds]
        each = [_curves(group, _round_ends(group.runs[0]), list(seeds)) for group, seeds in reading]
    each += [_fit_curves(group) for group in groups if group.runs[0].recipe.learner.source_run()]
    each += map(_check_curves, groups)
    game, figures = groups[0].game, dict[str, Figure]()
    stage_ends = {stage.until for group in groups for stage in group.runs[0].recipe.stages}
    for measure in _measures(game):
        chart = Chart("rounds trained", _controls(measure, groups), measure in LOGARITHMIC, stage_ends=stage_ends)
        if measure is FIT_ERROR:
            chart = Chart("epochs", {}, may_be_logarithmic=True)
        for shown in (_frozen(measure), measure):
            if curves := [own[shown] for own in each if shown in own]:
                figures |= measure_figures(shown, curves, chart, is_judged=measure in game.judged_by)
    return figures
