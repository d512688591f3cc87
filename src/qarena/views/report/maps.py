"""What a run does, and where it has been, over pairs of features."""

import functools
import itertools
import math
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib import colors, ticker
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.patches import Patch
from numpy.typing import NDArray

from qarena.core.axes import Axis, Choice
from qarena.errors import InputError, unknown
from qarena.lab.runs.run import Run
from qarena.views.report.figure import GREY, SHADES, Figure, legend_below, printable
from qarena.views.report.policies import NO_ACTION, Choices, policy_of

USUAL_FEATURES, MOST_FEATURES = 4, 8
MOST_CELLS, MOST_TICKS, MOST_NUMBERED_BINS, MOST_BINS_WITH_SHARES = 2500, 10, 24, 6
ACTION_COLOURS = (
    *("#77aadd", "#ee8866", "#eedd88", "#ffaabb", "#99ddff", "#44bb99", "#bbcc33", "#aaaa00", "#bbbbbb"),
    *("#b39ddb", "#ffb74d", "#c49c94", "#7fd6c2", "#e377c2", "#90a4ae", "#b5e8a0"),
)
"""The first nine are after Tol's light scheme. Cells are numbered too, since more actions than this share colours."""
UNFILLED = 0.3  # the strength of the colour in the rest of a cell
SLANT: dict[str, Any] = {"rotation": 35, "ha": "right", "rotation_mode": "anchor"}
Pair = tuple[str, str]


class Map(NamedTuple):
    """The choices over a pair of features."""

    names: Pair
    axes: tuple[Axis, Axis]
    labels: tuple[list[str], list[str]]  # of their bins
    choices: Choices


def _frame(axes: Axes, mapped: Map) -> None:
    for side, name, axis, bins in zip((axes.xaxis, axes.yaxis), mapped.names, mapped.axes, mapped.labels, strict=True):
        ticks = range(0, axis.size, math.ceil(axis.size / MOST_TICKS))
        labels = [printable(bins[tick], 18) for tick in ticks]
        slanted = side is axes.xaxis and len(labels) * max(map(len, labels)) > 56
        side.set_ticks(ticks, labels, **(SLANT if slanted else {}))
        side.set_label_text(printable(f"{name} ({axis.unit})" if axis.unit else name))
    axes.yaxis.set_inverted(isinstance(mapped.axes[1], Choice))  # cases read downwards, as in a list
    axes.tick_params(length=0, labelsize=8.5)
    axes.spines[:].set_visible(False)


def _draw_policy(mapped: Map, names: Sequence[str], palette: Mapping[int, str], axes: Axes) -> None:
    actions, shares, _ = mapped.choices
    cells = [(x, y) for x, y in np.argwhere(actions != NO_ACTION).tolist()]
    for strength, widths in ((UNFILLED, None), (1.0, shares)):
        boxes = [_box(x, y, 1.0 if widths is None else widths[x, y]) for x, y in cells]
        fills = [colors.to_rgba(palette[actions[cell]], strength) for cell in cells]
        axes.add_collection(PolyCollection(boxes, facecolors=fills, edgecolors="white", linewidths=0.8))
    for x, y in cells if max(actions.shape) <= MOST_NUMBERED_BINS else ():
        text = str(actions[x, y])
        if shares is not None and len(actions) <= MOST_BINS_WITH_SHARES:
            text += f" ({shares[x, y]:.0%})"
        axes.text(x, y, text, ha="center", va="center_baseline", fontsize=8, in_layout=False)
    axes.set(xlim=(-0.5, actions.shape[0] - 0.5), ylim=(-0.5, actions.shape[1] - 0.5))
    _frame(axes, mapped)
    shown = sorted({actions[cell] for cell in cells})
    legend_below(axes, [(Patch(color=palette[action]), f"{action}: {names[action]}") for action in shown])


def _box(x: int, y: int, width: float) -> list[tuple[float, float]]:
    left, right = x - 0.5, x - 0.5 + width
    return [(left, y - 0.5), (right, y - 0.5), (right, y + 0.5), (left, y + 0.5)]


def _draw_visits(mapped: Map, visits: NDArray[np.int64], axes: Axes) -> None:
    decades = np.ma.log10(visits)
    top = max(1, int(np.ceil(decades.max())))
    edges, bottom = (np.arange(size + 1) - 0.5 for size in visits.shape), min(np.floor(decades.min()), top - 1)
    cells = axes.pcolormesh(*edges, decades.T, cmap=SHADES, vmin=bottom, vmax=top, edgecolors="white", linewidth=0.8)
    ticks, numbers = ticker.MultipleLocator(1), ticker.FuncFormatter(lambda decade, _: f"{10**decade:,.0f}")
    bar = axes.figure.colorbar(cells, label="decisions", ticks=ticks, format=numbers, aspect=28)
    bar.ax.spines["outline"].set_visible(False)
    bar.ax.tick_params(color=GREY, labelsize=8.5)
    _frame(axes, mapped)


def _rows(mapped: Map, names: Sequence[str]) -> list[dict[str, Any]]:
    (x, y), (actions, shares, visits) = mapped.names, mapped.choices
    x_labels, y_labels = ([_plain(label) for label in labels] for labels in mapped.labels)
    return [
        {f"{x} bin": x_labels[i], f"{y} bin": y_labels[j], "action": "" if action == NO_ACTION else names[int(action)]}
        | ({} if shares is None else {"share": None if action == NO_ACTION else float(shares[i, j])})
        | ({} if visits is None else {"visits": int(visits[i, j])})
        for (i, j), action in np.ndenumerate(actions)
    ]


def _plain(label: str) -> str:
    """A spreadsheet would take "-45 to 45" for a formula, and the mark that prevents that would trip up a script."""
    return f"from {label.removesuffix(' or more')}" if label.startswith("-") else label


def _figures(run: Run, mapped: Map, palette: Mapping[int, str], caption: str) -> dict[str, Figure]:
    names, over = run.space.actions, "over {} and {}".format(*mapped.names)
    rows, draw = _rows(mapped, names), functools.partial(_draw_policy, mapped, names, palette)
    figures = {"policy": Figure(f"Policy {over}", caption, rows, draw)}
    if mapped.choices.visits is not None:
        draw = functools.partial(_draw_visits, mapped, mapped.choices.visits)
        figures["visits"] = Figure(f"Visits {over}", "The decisions that training made in each cell.", rows, draw)
    return figures


def _check(run: Run, features: Sequence[str]) -> None:
    axes = run.space.axes
    if strange := [name for name in features if name not in axes]:
        raise unknown("feature", strange[0], axes)
    if not 2 <= len(set(features)) == len(features) <= MOST_FEATURES:
        raise InputError(f"Maps take from 2 to {MOST_FEATURES} different features, of: {', '.join(axes)}.")
    if any(axes[x].size * axes[y].size > MOST_CELLS for x, y in itertools.combinations(features, 2)):
        raise InputError(f"Those features make a map of more than the limit of {MOST_CELLS:,} cells.")


def _usual_pairs(strongest_first: Sequence[str], axes: Mapping[str, Axis]) -> list[Sequence[str]]:
    """Pair the strongest features with each other, and the next few with the strongest of all."""
    pairs = list(itertools.combinations(strongest_first[:USUAL_FEATURES], 2))
    pairs += [(strongest_first[0], other) for other in strongest_first[USUAL_FEATURES:MOST_FEATURES]]
    return [sorted(pair, key=lambda name: -axes[name].size) for pair in pairs]  # the page is wider than tall


def _palette(maps: Sequence[Map], actions: int) -> dict[int, str]:
    """Give each action one colour for all maps. Where they run out, those that seldom meet share one."""
    if actions <= len(ACTION_COLOURS):
        return dict(enumerate(ACTION_COLOURS))
    shown = [set(mapped.choices.actions.ravel().tolist()) - {NO_ACTION} for mapped in maps]
    palette: dict[int, str] = {}
    for action, _ in Counter(itertools.chain(*map(sorted, shown))).most_common():
        taken = Counter(palette.get(other) for together in shown if action in together for other in together)
        palette[action] = min(ACTION_COLOURS, key=taken.__getitem__)
    return palette


def map_figures(run: Run, features: Sequence[str] | None) -> dict[Pair, dict[str, Figure]]:
    """Return figures for each pair of `features`, or else for pairs of those that sway the choice most."""
    axes = run.space.axes
    if features is not None:
        _check(run, features)
    if not (policy := policy_of(run)):
        return {}
    if features:
        pairs: Sequence[Sequence[str]] = list(itertools.combinations(features, 2))
    else:
        pairs = _usual_pairs(sorted(axes, key=policy.sway, reverse=True), axes)
    maps = [
        Map((x, y), (axes[x], axes[y]), (policy.labels[x], policy.labels[y]), policy.over(x, y))
        for x, y in pairs
        if axes[x].size * axes[y].size <= MOST_CELLS
    ]
    palette, shown = _palette(maps, len(run.space.actions)), (m for m in maps if (m.choices.actions != NO_ACTION).any())
    return {mapped.names: _figures(run, mapped, palette, policy.caption) for mapped in shown}
