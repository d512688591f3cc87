"""Drawing a map: a cell for each pair of bins of two features."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib import colors, ticker
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.patches import Patch
from numpy.typing import NDArray

from qarena.core.axes import Axis, Choice, Range
from qarena.views.report.figure import GREY, SHADES, legend_below, printable
from qarena.views.report.policies import NO_ACTION, Choices

MOST_TICKS, MOST_NUMBERED_BINS, MOST_BINS_WITH_SHARES = 10, 24, 6
UNFILLED = 0.3  # the strength of the colour in the rest of a cell
SLANT: dict[str, Any] = {"rotation": 35, "ha": "right", "rotation_mode": "anchor"}


class Map(NamedTuple):
    """The choices over a pair of features."""

    names: tuple[str, str]
    axes: tuple[Axis, Axis]
    labels: tuple[list[str], list[str]]  # of their bins
    choices: Choices


def _frame(axes: Axes, mapped: Map) -> None:
    for side, name, axis, bins in zip((axes.xaxis, axes.yaxis), mapped.names, mapped.axes, mapped.labels, strict=True):
        ticks = range(0, axis.size, math.ceil(axis.size / MOST_TICKS))
        labels = [printable(bins[tick], 18) for tick in ticks]
        slanted = side is axes.xaxis and len(labels) * max(map(len, labels)) > 56
        side.set_ticks(ticks, labels, **(SLANT if slanted else {}))
        side.set_label_text(_with_unit(name, axis))
    axes.yaxis.set_inverted(isinstance(mapped.axes[1], Choice))  # cases read downwards, as in a list
    axes.tick_params(length=0, labelsize=8.5)
    axes.spines[:].set_visible(False)


def draw_policy(mapped: Map, names: Sequence[str], palette: Mapping[int, str], axes: Axes) -> None:
    """Colour each cell by its action, as far as that action's share reaches."""
    actions, shares = mapped.choices.actions, mapped.choices.shares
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


def draw_visits(mapped: Map, visits: NDArray[np.int64], axes: Axes) -> None:
    """Shade each cell by its visits, on a logarithmic scale."""
    decades = np.ma.log10(visits)
    top = max(1, int(np.ceil(decades.max())))
    ticks, numbers = ticker.MultipleLocator(1), ticker.FuncFormatter(lambda decade, _: f"{10**decade:,.0f}")
    scale = {"cmap": SHADES, "vmin": min(np.floor(decades.min()), top - 1), "vmax": top}
    _shade(axes, mapped, decades, scale, label="decisions", ticks=ticks, format=numbers)


def draw_control(mapped: Map, name: str, control: Range, axes: Axes) -> None:
    """Shade each cell by the number to which a continuous policy sets one control."""
    scale = {"cmap": "RdBu", "vmin": control.low, "vmax": control.high}
    _shade(axes, mapped, mapped.choices.controls[name], scale, label=_with_unit(name, control))


def _shade(axes: Axes, mapped: Map, values: NDArray[Any], scale: dict[str, Any], **bar_look: Any) -> None:
    edges = (np.arange(size + 1) - 0.5 for size in values.shape)
    cells = axes.pcolormesh(*edges, values.T, edgecolors="white", linewidth=0.8, **scale)
    bar = axes.figure.colorbar(cells, aspect=28, **bar_look)
    bar.ax.spines["outline"].set_visible(False)
    bar.ax.tick_params(color=GREY, labelsize=8.5)
    _frame(axes, mapped)


def _with_unit(name: str, axis: Axis) -> str:
    return printable(f"{name} ({axis.unit})" if axis.unit else name, 60)
