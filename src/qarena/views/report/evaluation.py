"""The frozen evaluation against each opponent, beside the untrained control."""

import functools
import math
from collections.abc import Sequence
from typing import Any

from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from qarena.lab.statistics import mean_and_reach
from qarena.views.report.curves import MEASURES
from qarena.views.report.figure import COLOURS, GREY, Figure, legend_below, wrapped
from qarena.views.report.groups import Group, Judged

JUDGED_BY = ("wins", "points", "score_share", "length")
Row = dict[str, Any]


def _estimate(name: str, seeds: Sequence[Judged]) -> tuple[float, float | None, float | None]:
    """The mean and its interval: over seeds if there are several, and else over the one run's rounds."""
    mean, reach = mean_and_reach([seed.figures[name] for seed in seeds])
    if reach is None:
        low, high = seeds[0].intervals.get(name, (None, None))
        return mean, low, high
    return mean, max(mean - reach, 0), min(mean + reach, MEASURES[name].most)


def evaluation_rows(name: str, groups: Sequence[Group]) -> list[Row]:
    """A row for each group and opponent."""
    rows = []
    for group in groups:
        known = [judged for judged in group.judged if name in judged.figures]
        for opponent in dict.fromkeys(judged.opponent for judged in known):
            trained, control = ([j for j in known if (j.opponent, j.trained) == (opponent, t)] for t in (True, False))
            mean, low, high = _estimate(name, trained)
            figures = {name: mean, "low": low, "high": high, "untrained": _estimate(name, control)[0]}
            rows.append({"run": group.label, "opponent": opponent or "none", "seeds": len(trained), **figures})
    return rows


def _draw(name: str, rows: Sequence[Row], groups: Sequence[Group], axes: Axes) -> None:
    """A line for each opponent, with the coloured groups side by side; or against one opponent, a line for each."""
    looks, measure = {group.label: group for group in groups if group.marker}, MEASURES[name]
    rows = [row for row in rows if row["run"] in looks]
    by_run = len({row["opponent"] for row in rows}) == 1
    key, side_by_side = ("run", 1) if by_run else ("opponent", len(looks))
    lines, legend = list(dict.fromkeys(row[key] for row in rows)), {}
    for row in rows:
        group = looks[row["run"]]
        beside = [other["run"] for other in rows if other[key] == row[key]]
        offset = (beside.index(row["run"]) - (len(beside) - 1) / 2) / side_by_side
        y = lines.index(row[key]) + 0.8 * offset
        if row["low"] is not None:
            axes.plot([row["low"], row["high"]], [y, y], color=group.colour, clip_on=False)
        axes.plot(row["untrained"], y, "o", color=GREY, markerfacecolor="white", markersize=5, clip_on=False)
        (legend[row["run"]],) = axes.plot(row[name], y, group.marker, color=group.colour, markersize=5.5, clip_on=False)
    figure: Any = axes.figure
    figure.set_figheight(0.8 + len(lines) * max(0.42 if by_run else 0.3, 0.13 * side_by_side))
    axes.set_yticks(range(len(lines)), [wrapped(line, 26) for line in lines])
    against = f", against {wrapped(rows[0]['opponent'], 30)}" if by_run and rows[0]["opponent"] != "none" else ""
    axes.set(
        xlabel=measure.axis + against,
        xlim=(0, measure.most if math.isfinite(measure.most) else None),
        ylim=(len(lines) - 0.5, -0.5),
    )
    axes.xaxis.set_major_formatter("{x:.0%}" if measure.share else "{x:g}")
    axes.tick_params(axis="y", length=0, pad=7)
    axes.spines["left"].set_visible(False)
    axes.grid()
    control = Line2D([], [], marker="o", color=GREY, markerfacecolor="white", markersize=5, linestyle="")
    legend_below(axes, [*((mark, label) for label, mark in legend.items() if not by_run), (control, "untrained")])


def evaluation_figures(groups: Sequence[Group]) -> dict[str, Figure]:
    caption = "Frozen and greedy, on starts that training did not meet."
    caption += f" The best {len(COLOURS)} setups are drawn." * (len(groups) > len(COLOURS))
    return {
        f"evaluation_{name}": Figure(MEASURES[name].title, caption, rows, functools.partial(_draw, name, rows, groups))
        for name in JUDGED_BY
        if (rows := evaluation_rows(name, groups))
    }
