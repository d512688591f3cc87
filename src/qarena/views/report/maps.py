"""What a run does, and where it has been, over pairs of features."""

import functools
import itertools
import math
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib import colors, ticker
from matplotlib.axes import Axes
from matplotlib.patches import Patch
from numpy.typing import NDArray

from qarena.core.axes import Axis, Choice, Range
from qarena.errors import InputError, unknown
from qarena.lab.runs.run import Run
from qarena.learn.learner import Agent, QTable
from qarena.views.report.features import senses_of
from qarena.views.report.figure import GREY, Figure, legend_below, printable

USUAL_FEATURES, MOST_FEATURES = 4, 8
MOST_CELLS, MOST_TICKS, MOST_NUMBERED_BINS = 2500, 10, 24
NO_ACTION = -1
ACTION_COLOURS = ("#77aadd", "#ee8866", "#eedd88", "#ffaabb", "#99ddff", "#44bb99", "#bbcc33", "#aaaa00", "#dddddd")
"""Tol's light scheme. Cells are numbered too."""
VISIT_COLOURS = ("#e4eff7", "#6fb0d8", "#0a63a5", "#0b2545")
SLANT: dict[str, Any] = {"rotation": 35, "ha": "right", "rotation_mode": "anchor"}
Pair = tuple[str, str]


class Map(NamedTuple):
    """Its arrays are indexed by the bins of x, then of y."""

    names: Pair
    axes: tuple[Axis, Axis]
    labels: tuple[list[str], list[str]]  # of their bins
    actions: NDArray[np.int64]
    visits: NDArray[np.int64] | None


class _TablePolicy:
    """The choices that a table holds, each weighed by how often its state was met."""

    def __init__(self, run: Run, table: QTable) -> None:
        self.run, self.names = run, list(run.space.axes)
        self.labels = {name: axis.labels for name, axis in run.space.axes.items()}
        values, visits = table.values, table.visits
        self.counted = bool(visits.any())  # an imported table may come without visits
        tried = visits > 0 if self.counted else values != 0
        self.best = np.where(tried, values, -np.inf).argmax(axis=-1)
        self.weights: Any = visits.sum(axis=-1) if self.counted else tried.any(axis=-1)
        among = "in the most visits" if self.counted else "in the most states"
        self.caption = f"The action that is greedy {among} of each cell. Blank: nothing was learned there."
        self._set_apart_unseen()

    def _set_apart_unseen(self) -> None:
        """A distance reads 0 until the enemy is seen, and a choice made then is no choice at close range."""
        unseen = self.run.recipe.game_and_settings()[0].unseen_distance
        if not unseen:
            return
        senses = senses_of(self.run)
        for number, (name, axis) in enumerate(self.run.space.axes.items()):
            is_distance = senses[name] == unseen.sense if name in senses else re.fullmatch(unseen.names, name)
            if not (is_distance and isinstance(axis, Range) and axis.edges and axis.edges[0] > 0):
                continue
            is_unscaled = name in senses or axis.unit == unseen.unit
            if is_unscaled and axis.edges[0] <= unseen.least:  # no real distance is in the first bin
                np.moveaxis(self.weights, number, 0)[0] = 0
                self.caption += " Choices made before the enemy was seen are left out."
            else:
                self.labels[name][0] = f"unseen, or < {axis.edges[0]:.4g}"

    def _votes(self, *names: str) -> NDArray[np.int64]:
        """Return the weight behind each action, for each bin of these features."""
        bins, shape = np.indices(self.best.shape, sparse=True), self.run.space.shape
        kept = [self.names.index(name) for name in names]
        votes = np.zeros([shape[axis] for axis in (*kept, -1)], np.int64)
        np.add.at(votes, (*(bins[axis] for axis in kept), self.best), self.weights)
        return votes

    def sway(self, name: str) -> float:
        """Return how many decisions this feature alone predicts."""
        return float(self._votes(name).max(axis=-1).sum())

    def over(self, x: str, y: str) -> tuple[NDArray[np.int64], NDArray[np.int64] | None]:
        votes = self._votes(x, y)
        return np.where(votes.any(axis=-1), votes.argmax(axis=-1), NO_ACTION), votes.sum(-1) if self.counted else None


class _AskedPolicy:
    """The choices of a learner that has no table, found by asking it. The task is not asked, since it is code."""

    caption = "The greedy action, with the other features in their middle bins, and before the task forbids any."

    def __init__(self, run: Run) -> None:
        self.agent, self.axes = Agent(run.learner, run.mode), run.space.axes
        self.labels = {name: axis.labels for name, axis in self.axes.items()}
        self.middle = {name: axis.centres[(axis.size - 1) // 2] for name, axis in self.axes.items()}

    def _action(self, changed: dict[str, float]) -> int:
        self.agent.start(list((self.middle | changed).values()))
        options = self.agent.learner.explain(self.agent.decision)["options"]
        return int(np.argmax([option["chance"] for option in options]))

    def sway(self, name: str) -> float:
        return len({self._action({name: centre}) for centre in self.axes[name].centres})

    def over(self, x: str, y: str) -> tuple[NDArray[np.int64], None]:
        return np.array(
            [[self._action({x: a, y: b}) for b in self.axes[y].centres] for a in self.axes[x].centres]
        ), None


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


def _cells(axes: Axes, values: NDArray[Any], **look: Any) -> Any:
    edges = (np.arange(size + 1) - 0.5 for size in values.shape)
    return axes.pcolormesh(*edges, values.T, edgecolors="white", linewidth=0.8, **look)


def _draw_policy(mapped: Map, names: Sequence[str], axes: Axes) -> None:
    shown = [action for action in np.unique(mapped.actions).tolist() if action != NO_ACTION]
    # With few enough actions, each keeps its colour from map to map.
    places = range(len(names)) if len(names) <= len(ACTION_COLOURS) else np.searchsorted(shown, range(len(names)))
    palette = [ACTION_COLOURS[place % len(ACTION_COLOURS)] for place in places]
    actions = np.ma.masked_equal(mapped.actions, NO_ACTION)
    _cells(axes, actions, cmap=colors.ListedColormap(palette), vmin=-0.5, vmax=len(names) - 0.5)
    if max(actions.shape) <= MOST_NUMBERED_BINS:
        for x, y in np.argwhere(mapped.actions != NO_ACTION):
            axes.text(x, y, str(actions[x, y]), ha="center", va="center_baseline", fontsize=8.5, in_layout=False)
    _frame(axes, mapped)
    legend_below(axes, [(Patch(color=palette[action]), f"{action}: {names[action]}") for action in shown])


def _draw_visits(mapped: Map, visits: NDArray[np.int64], axes: Axes) -> None:
    decades = np.ma.log10(visits)
    top = max(1, int(np.ceil(decades.max())))
    shades = colors.LinearSegmentedColormap.from_list("visits", VISIT_COLOURS)
    cells = _cells(axes, decades, cmap=shades, vmin=min(np.floor(decades.min()), top - 1), vmax=top)
    ticks, numbers = ticker.MultipleLocator(1), ticker.FuncFormatter(lambda decade, _: f"{10**decade:,.0f}")
    bar = axes.figure.colorbar(cells, label="decisions", ticks=ticks, format=numbers, aspect=28)
    bar.ax.spines["outline"].set_visible(False)
    bar.ax.tick_params(color=GREY, labelsize=8.5)
    _frame(axes, mapped)


def _figures(mapped: Map, names: Sequence[str], caption: str) -> dict[str, Figure]:
    (x, y), (x_labels, y_labels) = mapped.names, mapped.labels
    rows = [
        {f"{x} bin": x_labels[i], f"{y} bin": y_labels[j], "action": "" if action == NO_ACTION else names[int(action)]}
        | ({} if mapped.visits is None else {"visits": int(mapped.visits[i, j])})
        for (i, j), action in np.ndenumerate(mapped.actions)
    ]
    figures = {"policy": Figure("Policy", caption, rows, functools.partial(_draw_policy, mapped, names))}
    if mapped.visits is not None:
        draw = functools.partial(_draw_visits, mapped, mapped.visits)
        figures["visits"] = Figure("Visits", "The decisions behind the policy map, on a logarithmic scale.", rows, draw)
    return figures


def _check(run: Run, features: Sequence[str]) -> None:
    axes = run.space.axes
    if strange := [name for name in features if name not in axes]:
        raise unknown("feature", strange[0], axes)
    if not 2 <= len(set(features)) == len(features) <= MOST_FEATURES:
        raise InputError(f"Maps take from 2 to {MOST_FEATURES} different features, of: {', '.join(axes)}.")
    if any(axes[x].size * axes[y].size > MOST_CELLS for x, y in itertools.combinations(features, 2)):
        raise InputError(f"Those features make a map of more than the limit of {MOST_CELLS:,} cells.")


def map_figures(run: Run, features: Sequence[str] | None) -> dict[Pair, dict[str, Figure]]:
    """Return figures for each pair of `features`, or else of those that sway the choice most, the strongest first."""
    axes = run.space.axes
    if features is not None:
        _check(run, features)
    if not run.checkpoint.trained:
        return {}
    table = run.learner.q_table()
    if table is None and run.learner.runs_users_code:
        return {}
    policy = _TablePolicy(run, table) if table else _AskedPolicy(run)
    picked = features or sorted(axes, key=policy.sway, reverse=True)[:USUAL_FEATURES]
    maps = {}
    for pair in itertools.combinations(picked, 2):
        x, y = pair if features else sorted(pair, key=lambda name: -axes[name].size)  # the page is wider than tall
        if axes[x].size * axes[y].size <= MOST_CELLS:
            mapped = Map((x, y), (axes[x], axes[y]), (policy.labels[x], policy.labels[y]), *policy.over(x, y))
            if (mapped.actions != NO_ACTION).any():
                maps[x, y] = _figures(mapped, run.space.actions, policy.caption)
    return maps
