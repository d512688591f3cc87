"""Curves over the rounds of training, with bands over seeds and the untrained control."""

import functools
import math
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple

import numpy as np
from matplotlib import ticker
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from numpy.typing import NDArray

from qarena.core.machine import cores
from qarena.games.game import Game
from qarena.games.measures import SCORE_SHARE, WINS, Measure
from qarena.lab.ranking import shown_measures
from qarena.lab.runs.history import WIN
from qarena.lab.runs.run import Run
from qarena.lab.statistics import Numbers, reach_over_seeds
from qarena.views.report.figure import FAINT, GREY, Figure, legend_below
from qarena.views.report.groups import Group

FEWEST_POINTS, MOST_POINTS, ROUNDS_A_POINT = 25, 100, 100
MARKS_A_LINE = 5
MOST_READERS = 4  # each holds a whole history in memory
WIDEST_LINEAR_SPAN = 100

REWARD = Measure("reward", "Reward", "reward a round", "The sum that the task paid, undiscounted.", least=-math.inf)
CHANGE = Measure("change", "Convergence", "squared change in Q a round", "The sum of squared changes of the values.")
LOSS = Measure("loss", "Loss", "loss", "The mean over each round's updates.")
CASES = Measure("cases", "Case base", "learned cases", "How many cases it holds.")
FIT_ERROR = Measure("fit_error", "Fit to the table", "RMS error", "Over the table's visited cells.")
LOGARITHMIC = (CHANGE, LOSS, FIT_ERROR)
"""These get a logarithmic axis if they span enough."""


class Curve(NamedTuple):
    group: Group
    rounds: NDArray[np.int64]  # the last of each point's rounds
    mean: Numbers
    low: Numbers  # NaN where there is no interval
    high: Numbers


def _ends(rounds: int, tour: int = 1) -> NDArray[np.int64]:
    points = min(max(rounds // ROUNDS_A_POINT, FEWEST_POINTS), MOST_POINTS, rounds // tour)
    return np.arange(1, points + 1) * (rounds // tour) // points * tour


def _round_ends(run: Run) -> NDArray[np.int64]:
    return _ends(run.checkpoint.rounds, run.tour)


def _measures(game: Game) -> list[Measure]:
    return [*shown_measures(game), REWARD, *game.plotted, CHANGE, LOSS, CASES, FIT_ERROR]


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


def _curves(group: Group, ends: NDArray[np.int64], seeds: Sequence[Mapping[str, Numbers]]) -> dict[Measure, Curve]:
    curves = {}
    for measure in _measures(group.game):
        if all(measure.name in seed for seed in seeds):
            points = np.array([seed[measure.name] for seed in seeds], float)
            mean, reach = points.mean(axis=0), reach_over_seeds(points, measure.least, measure.most)
            low, high = np.maximum(mean - reach, measure.least), np.minimum(mean + reach, measure.most)
            curves[measure] = Curve(group, ends, mean, low, high)
    return curves


def _controls(measure: Measure, groups: Sequence[Group]) -> dict[str, float]:
    """Return the level of each group's untrained control, by the group's label."""
    if measure not in (*shown_measures(groups[0].game), *groups[0].game.plotted):
        return {}
    return {each.label: each.estimate(measure, each.conditions, "control").mean for each in groups if each.seeds}


def _draw(measure: Measure, curves: Sequence[Curve], controls: Mapping[str, float], axes: Axes) -> None:
    legend: list[tuple[Any, str]] = []
    shared_control = len({round(level, 9) for level in controls.values()}) == 1
    for number, curve in enumerate(curves):
        group, spacing = curve.group, max(1, len(curve.rounds) // MARKS_A_LINE)
        if not group.marker:
            axes.plot(curve.rounds, curve.mean, color=FAINT, linewidth=0.8, zorder=1)
            continue
        marks = {"marker": group.marker, "markevery": (number * spacing // len(curves), spacing), "markersize": 4.5}
        marked: dict[str, Any] = marks if len(curves) > 1 or len(curve.rounds) == 1 else {}
        (line,) = axes.plot(curve.rounds, curve.mean, color=group.colour, linewidth=1.5, zorder=3, **marked)
        legend.append((line, group.label))
        if group.label in controls:
            colour = GREY if shared_control else group.colour
            axes.axhline(controls[group.label], color=colour, linewidth=1, linestyle=(0, (4, 3)))
    positive = np.concatenate([curve.mean[curve.mean > 0] for curve in curves])
    if measure in LOGARITHMIC and len(positive) and positive.max() > WIDEST_LINEAR_SPAN * positive.min():
        axes.set_yscale("log", nonpositive="mask")
        axes.set_ylim(axes.get_ylim())  # or a band that reaches 0 would stretch the axis without end
        axes.minorticks_off()
    floor = axes.get_ylim()[0] if axes.get_yscale() == "log" else -np.inf
    for curve in (curve for curve in curves if curve.group.marker):
        low = np.maximum(curve.low, floor)
        axes.fill_between(curve.rounds, low, curve.high, color=curve.group.colour, alpha=0.16, linewidth=0)
    if others := len(curves) - len(legend):
        legend.append((Line2D([], [], color=FAINT), f"{others} more"))
    if controls:
        legend.append((Line2D([], [], color=GREY, linewidth=1, linestyle=(0, (4, 3))), "untrained"))
    _label(axes, measure, curves, controls)
    legend_below(axes, legend)


def _label(axes: Axes, measure: Measure, curves: Sequence[Curve], controls: Mapping[str, float]) -> None:
    along = "epochs" if measure is FIT_ERROR else "rounds trained"
    axes.set(xlabel=along, ylabel=measure.unit, xlim=(0, max(curve.rounds[-1] for curve in curves)))
    axes.grid(axis="y")
    axes.xaxis.set_major_locator(ticker.MaxNLocator(5, steps=(1, 2, 2.5, 5, 10), integer=True))
    axes.xaxis.set_major_formatter("{x:,.0f}")
    axes.yaxis.set_major_formatter("{x:.0%}" if measure.share else "{x:,.6g}")
    if measure.least == 0 and axes.get_yscale() == "linear":
        shown = np.concatenate([[0, *controls.values()], *(np.fmax(curve.mean, curve.high) for curve in curves)])
        top = measure.most if np.isfinite(measure.most) else shown[np.isfinite(shown)].max() or 1
        axes.set_ylim(-0.02 * top, 1.03 * top)


def _figure(measure: Measure, curves: Sequence[Curve]) -> Figure:
    controls, rows = _controls(measure, [curve.group for curve in curves]), []
    along = "epoch" if measure is FIT_ERROR else "round"
    for group, *columns in curves:
        for end, mean, low, high in zip(*(column.tolist() for column in columns), strict=True):
            if math.isnan(mean):
                continue
            row = {"run": group.label, "seeds": len(group.runs), along: end, measure.name: mean}
            if len(group.runs) > 1:
                row["low"], row["high"] = (None, None) if math.isnan(low) else (low, high)
            if group.label in controls:
                row["untrained"] = controls[group.label]
            rows.append(row)
    return Figure(measure.title, measure.caption, rows, functools.partial(_draw, measure, curves, controls))


def curve_figures(groups: Sequence[Group]) -> dict[str, Figure]:
    """Return a figure for each measure that any of the groups has recorded."""
    with ThreadPoolExecutor(min(cores(), MOST_READERS)) as pool:
        reading = [(group, pool.map(_points, group.runs)) for group in groups if group.runs[0].checkpoint.rounds]
        each = [_curves(group, _round_ends(group.runs[0]), list(seeds)) for group, seeds in reading]
    each += [_fit_curves(group) for group in groups if group.runs[0].recipe.learner.source_run()]
    found = {measure: [own[measure] for own in each if measure in own] for measure in _measures(groups[0].game)}
    return {measure.name: _figure(measure, curves) for measure, curves in found.items() if curves}
