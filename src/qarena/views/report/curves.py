"""Curves over the rounds of training, with bands over seeds and the untrained control."""

import functools
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple

import numpy as np
from matplotlib import ticker
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from numpy.typing import NDArray

from qarena.core.machine import cores
from qarena.lab.runs.history import WIN
from qarena.lab.runs.run import Run
from qarena.lab.statistics import reach_of
from qarena.views.report.figure import FAINT, GREY, Figure, legend_below
from qarena.views.report.groups import Group

Numbers = NDArray[np.float64]
FEWEST_POINTS, MOST_POINTS, ROUNDS_A_POINT = 25, 100, 100
MARKS_A_LINE = 5
MOST_READERS = 4  # each holds a whole history in memory
WIDEST_LINEAR_SPAN = 100


class Measure(NamedTuple):
    title: str
    axis: str
    caption: str
    share: bool = False
    most: float = np.inf
    signed: bool = False
    logarithmic: bool = False  # if it spans enough
    along: str = "rounds trained"


MEASURES = {
    "wins": Measure("Rounds won", "rounds won", "While training, so exploration is included.", share=True, most=1),
    "points": Measure("League points", "points a match", "3 for a win, 1 for a draw and 0 for a loss.", most=3),
    "score_share": Measure("Score share", "share of all score", "Its score over everyone's.", share=True, most=1),
    "reward": Measure("Reward", "reward a round", "The sum that the task paid, undiscounted.", signed=True),
    "goals": Measure("Goals", "goals a round", "Scored while training."),
    "collisions": Measure("Collisions", "collisions a round", "Counted while training."),
    "wall_hits": Measure("Wall hits", "wall hits a round", "Counted while training."),
    "length": Measure("Length of a round", "steps a round", "In steps of the simulator."),
    "change": Measure(
        "Convergence", "squared change in Q a round", "The sum of squared changes of the values.", logarithmic=True
    ),
    "loss": Measure("Network loss", "loss", "The mean over each round's updates.", logarithmic=True),
    "cases": Measure("Case base", "learned cases", "How many cases it holds."),
    "fit_error": Measure(
        "Fit to the table", "RMS error", "Over the table's visited cells.", logarithmic=True, along="epochs"
    ),
}


class Curve(NamedTuple):
    group: Group
    rounds: NDArray[np.int64]  # the last of each point's rounds
    mean: Numbers
    low: Numbers  # NaN for one seed
    high: Numbers


def _ends(rounds: int, tour: int = 1) -> NDArray[np.int64]:
    points = min(max(rounds // ROUNDS_A_POINT, FEWEST_POINTS), MOST_POINTS, rounds // tour)
    return np.arange(1, points + 1) * (rounds // tour) // points * tour


def _round_ends(run: Run) -> NDArray[np.int64]:
    return _ends(run.checkpoint.rounds, run.tour)


def _points(run: Run) -> dict[str, Numbers]:
    ends = _round_ends(run)
    history, counts = {name: column[: ends[-1]] for name, column in run.history().items()}, np.diff(ends, prepend=0)
    history["wins"] = history["outcome"] == WIN
    means = {name: np.add.reduceat(column, ends - counts, dtype=float) / counts for name, column in history.items()}
    if run.recipe.opponents:
        del means["length"]  # against an opponent, short rounds are neither good nor bad
    if run.recipe.opponents and "points" not in means:
        whole = means["score"] + means["opponent_score"]
        means["score_share"] = np.divide(means["score"], whole, out=np.full(len(ends), 0.5), where=whole != 0)
    return {name: values for name, values in means.items() if name in MEASURES}


def _fit_curves(group: Group) -> dict[str, Curve]:
    ends = _ends(len(group.runs[0].learner.fit_errors()))
    return _curves(group, ends, [{"fit_error": run.learner.fit_errors()[ends - 1]} for run in group.runs])


def _curves(group: Group, ends: NDArray[np.int64], seeds: Sequence[Mapping[str, Numbers]]) -> dict[str, Curve]:
    curves = {}
    for name in set.intersection(*map(set, seeds)):
        points = np.array([seed[name] for seed in seeds])
        mean, reach = points.mean(axis=0), reach_of(points.std(axis=0, ddof=1), len(seeds)) if seeds[1:] else np.nan
        lowest, highest = -np.inf if MEASURES[name].signed else 0, MEASURES[name].most
        curves[name] = Curve(group, ends, mean, np.maximum(mean - reach, lowest), np.minimum(mean + reach, highest))
    return curves


def _controls(name: str, curves: Sequence[Curve]) -> dict[str, float]:
    """The untrained control of each group, by its label."""
    return {c.group.label: level for c in curves if (level := c.group.mean(name, trained=False)) is not None}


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
    if measure.logarithmic and len(positive) and positive.max() > WIDEST_LINEAR_SPAN * positive.min():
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
    axes.set(xlabel=measure.along, ylabel=measure.axis, xlim=(0, max(curve.rounds[-1] for curve in curves)))
    axes.grid(axis="y")
    axes.xaxis.set_major_locator(ticker.MaxNLocator(5, steps=(1, 2, 2.5, 5, 10), integer=True))
    axes.xaxis.set_major_formatter("{x:,.0f}")
    axes.yaxis.set_major_formatter("{x:.0%}" if measure.share else "{x:,.6g}")
    if not measure.signed and axes.get_yscale() == "linear":
        shown = np.concatenate([[0, *controls.values()], *(np.fmax(curve.mean, curve.high) for curve in curves)])
        top = measure.most if np.isfinite(measure.most) else shown[np.isfinite(shown)].max() or 1
        axes.set_ylim(-0.02 * top, 1.03 * top)


def _figure(name: str, curves: Sequence[Curve]) -> Figure:
    controls, measure = _controls(name, curves), MEASURES[name]
    rows = [
        {"run": group.label, "seeds": len(group.runs), "epoch" if name == "fit_error" else "round": end, name: mean}
        | ({"low": low, "high": high} if len(group.runs) > 1 else {})
        | ({"untrained": controls[group.label]} if group.label in controls else {})
        for group, *columns in curves
        for end, mean, low, high in zip(*(column.tolist() for column in columns), strict=True)
    ]
    return Figure(measure.title, measure.caption, rows, functools.partial(_draw, measure, curves, controls))


def curve_figures(groups: Sequence[Group]) -> dict[str, Figure]:
    """A figure for each measure that any of the groups has recorded."""
    with ThreadPoolExecutor(min(cores(), MOST_READERS)) as pool:
        reading = [(group, pool.map(_points, group.runs)) for group in groups if group.runs[0].checkpoint.rounds]
        each = [_curves(group, _round_ends(group.runs[0]), list(seeds)) for group, seeds in reading]
    each += [_fit_curves(group) for group in groups if group.runs[0].recipe.learner.source_run()]
    by_name = {name: [curves[name] for curves in each if name in curves] for name in MEASURES}
    return {name: _figure(name, curves) for name, curves in by_name.items() if curves}
