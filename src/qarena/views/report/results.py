"""Results against opponents, as the lines of a table and as a figure of dots with their intervals."""

import functools
from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from qarena.games.measures import Measure
from qarena.lab.ranking import Estimate
from qarena.views.report.figure import GREY, Figure, Look, are_bunched, format_axis, legend_below, wrapped

MOST_OPPONENTS_DRAWN = 60
CONTROL: dict[str, Any] = {"marker": "|", "color": GREY, "markersize": 9, "markeredgewidth": 1.5, "linestyle": ""}


class Result(NamedTuple):
    """How one player did against one opponent, or over all of them."""

    look: Look
    opponent: str  # empty in a game that has none
    figures: Mapping[Measure, Estimate]
    controls: Mapping[Measure, float]  # of the untrained robot, where there is one
    seeds: int = 1


def _row(measure: Measure, result: Result) -> dict[str, Any]:
    estimate = result.figures[measure]
    low, high = estimate.interval or (None, None)
    names = {"run": result.look.label, "opponent": result.opponent or "none", "seeds": result.seeds}
    control = {"untrained": result.controls[measure]} if result.controls else {}
    return names | {measure.name: estimate.mean, "low": low, "high": high} | control


def _draw(measure: Measure, results: Sequence[Result], axes: Axes) -> None:
    """Draw a line for each opponent with the players side by side, or against one opponent a line for each player."""
    looks, opponents = dict.fromkeys(each.look for each in results), {each.opponent for each in results}
    lines: dict[str, list[Result]] = {}
    for result in results:
        lines.setdefault(result.opponent if len(opponents) > 1 else result.look.label, []).append(result)
    estimates = [each.figures[measure] for each in results]
    ends = [end for estimate in estimates for end in estimate.interval or [estimate.mean]]
    controls = [each.controls[measure] for each in results if each.controls]
    is_control_far = len(looks) > 1 and are_bunched(ends, np.ptp([*ends, *controls]))
    for number, beside in enumerate(lines.values()):
        for place, result in enumerate(beside):
            y, estimate = number + 0.8 * (place - (len(beside) - 1) / 2) / len(beside), result.figures[measure]
            axes.plot(estimate.mean, y, **result.look.dot())
            if estimate.interval:  # its ends stand out above and below the dot, however short it is
                axes.plot(estimate.interval, [y, y], marker="|", markersize=8, linewidth=1.2, color=result.look.colour)
            if result.controls and not is_control_far:
                axes.plot(result.controls[measure], y, **CONTROL)
    names, figure = [wrapped(name, 30) for name in lines], axes.get_figure(root=True)
    tallest = max(0.3, 0.15 * max(map(len, lines.values())), *(0.17 * len(name.splitlines()) + 0.08 for name in names))
    assert figure
    figure.set_figheight(1.1 + len(lines) * tallest)
    axes.set_yticks(range(len(lines)), names)
    against = f", against {results[0].opponent}" if len(opponents) == 1 and results[0].opponent else ""
    axes.set(xlabel=wrapped(measure.unit + against, 44), ylim=(len(lines) - 0.5, -0.5))
    left, right = axes.get_xlim()
    margin = (right - left) / 30
    axes.set_xlim(max(left, measure.least - margin), min(right, measure.most + margin))
    format_axis(axes.xaxis, measure)
    axes.tick_params(axis="y", length=0, pad=7)
    axes.spines["left"].set_visible(False)
    axes.grid()
    legend = [(Line2D([], [], **look.dot()), look.label) for look in looks if len(opponents) > 1]
    if is_control_far:
        legend.append((Line2D([], [], linestyle=""), f"untrained: {measure.text(fmean(controls))}, off the scale"))
    elif controls:
        legend.append((Line2D([], [], **CONTROL), "untrained"))
    legend_below(axes, legend)


def result_figures(
    measures: Sequence[Measure], results: Sequence[Result], where: str, caption: str
) -> dict[str, Figure]:
    """Return a figure for each measure, if there are any results. `where` ends each title."""
    opponents = set(list(dict.fromkeys(each.opponent for each in results))[:MOST_OPPONENTS_DRAWN])
    drawn = [each for each in results if each.look.marker and each.opponent in opponents]
    if len(drawn) < len(results):
        caption += " Only the first of the table's lines are drawn."
    return {
        f"evaluation_{measure.name}": Figure(
            f"{measure.title} {where}",
            caption,
            [_row(measure, each) for each in results],
            functools.partial(_draw, measure, drawn),
        )
        for measure in (measures if drawn else ())
    }
