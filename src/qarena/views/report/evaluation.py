"""The frozen evaluation against each opponent, beside the untrained control."""

import functools
import math
from collections.abc import Sequence
from typing import Any

from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from qarena.games.measures import Measure
from qarena.lab.ranking import shown_measures
from qarena.views.report.figure import COLOURS, GREY, Figure, legend_below, wrapped
from qarena.views.report.groups import Group

Row = dict[str, Any]


def evaluation_rows(measure: Measure, groups: Sequence[Group]) -> list[Row]:
    """Return a row for each group and opponent."""
    rows = []
    for group in groups:
        for conditions in group.conditions:
            trained, control = (group.estimate(measure, [conditions], side) for side in ("trained", "control"))
            low, high = trained.interval or (None, None)
            names = {"run": group.label, "opponent": group.opponent_name(conditions), "seeds": len(group.seeds)}
            rows.append({**names, measure.name: trained.mean, "low": low, "high": high, "untrained": control.mean})
    return rows


def _draw(measure: Measure, rows: Sequence[Row], groups: Sequence[Group], axes: Axes) -> None:
    """Draw a line for each opponent with the groups side by side, or against one opponent a line for each group."""
    looks, name = {group.label: group for group in groups if group.marker}, measure.name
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
        xlabel=measure.unit + against,
        xlim=[limit if math.isfinite(limit) else None for limit in (measure.least, measure.most)],
        ylim=(len(lines) - 0.5, -0.5),
    )
    axes.xaxis.set_major_formatter("{x:.0%}" if measure.share else "{x:g}")
    axes.tick_params(axis="y", length=0, pad=7)
    axes.spines["left"].set_visible(False)
    axes.grid()
    control = Line2D([], [], marker="o", color=GREY, markerfacecolor="white", markersize=5, linestyle="")
    legend_below(axes, [*((mark, label) for label, mark in legend.items() if not by_run), (control, "untrained")])


def evaluation_figures(groups: Sequence[Group]) -> dict[str, Figure]:
    """Return a figure for each of the game's measures, if any group has been evaluated."""
    caption = "With learning and exploration off. Rounds start as in training: at random, unless the settings fix it."
    if len(groups) > len(COLOURS):
        caption += f" The first {len(COLOURS)} setups of the table are drawn."
    figures = {}
    for measure in shown_measures(groups[0].game):
        if rows := evaluation_rows(measure, groups):
            draw = functools.partial(_draw, measure, rows, groups)
            figures[f"evaluation_{measure.name}"] = Figure(measure.title, caption, rows, draw)
    return figures
