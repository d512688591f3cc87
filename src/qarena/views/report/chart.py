"""Drawing curves, with bands over seeds and the level of the untrained control."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib import ticker
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from numpy.typing import NDArray

from qarena.games.measures import Measure
from qarena.lab.statistics import Numbers
from qarena.views.report.figure import FAINT, GREY, Look, format_axis, legend_below

MARKS_A_LINE, MOST_POINTS_ALL_MARKED, MOST_BANDS = 5, 20, 3
WIDEST_LINEAR_SPAN, MOST_DECADES = 100, 6
KEPT: dict[str, Any] = {"marker": "o", "markersize": 11, "markerfacecolor": "none", "linestyle": "", "zorder": 4}
STAGE: dict[str, Any] = {"color": GREY, "linewidth": 0.8, "linestyle": ":"}
DASHES: dict[str, Any] = {"linewidth": 1, "linestyle": (0, (4, 3))}


class Curve(NamedTuple):
    """The course of one measure for one setup."""

    look: Look
    seeds: int
    rounds: NDArray[np.int64]  # the last of each point's rounds
    mean: Numbers
    low: Numbers  # NaN where there is no interval
    high: Numbers
    kept: Sequence[int] = ()  # for each seed that keeps its best values, the round that they are from

    def second_half(self) -> "Curve":
        """Return its later points."""
        late = slice(len(self.rounds) // 2, None)
        return self._replace(rounds=self.rounds[late], mean=self.mean[late], low=self.low[late], high=self.high[late])


class Chart(NamedTuple):
    """How some curves are drawn."""

    along: str  # the name of the x axis
    controls: Mapping[str, float]  # by the label of a curve
    may_be_logarithmic: bool = False
    starts_at_zero: bool = True
    stage_ends: Collection[int] = ()

    def draw(self, measure: Measure, curves: Sequence[Curve], axes: Axes) -> None:
        """Draw the curves, with their axes and their legend."""
        named = [curve for curve in curves if curve.look.marker]
        legend: list[tuple[Any, str]] = [(_line(axes, c, n, len(named)), c.look.label) for n, c in enumerate(named)]
        for curve in (curve for curve in curves if not curve.look.marker):
            axes.plot(curve.rounds, curve.mean, color=FAINT, linewidth=0.8, zorder=1)
        if others := len(curves) - len(named):
            legend.append((Line2D([], [], color=FAINT), f"{others} more"))
        if levels := {
            curve.look: self.controls[curve.look.label] for curve in named if curve.look.label in self.controls
        }:
            is_shared = len({round(level, 9) for level in levels.values()}) == 1
            for look, level in levels.items():
                axes.axhline(level, color=GREY if is_shared else look.colour, **DASHES)
            legend.append((Line2D([], [], color=GREY, **DASHES), "untrained"))
        for curve in (curve for curve in named if curve.kept):
            is_kept = np.isin(curve.rounds, curve.kept)
            axes.plot(curve.rounds[is_kept], curve.mean[is_kept], color=curve.look.colour, **KEPT)
        if any(curve.kept for curve in named):
            legend.append((Line2D([], [], color=GREY, **KEPT), "the values that it keeps"))
        if ends := [axes.axvline(end, **STAGE) for end in self.stage_ends]:
            legend.append((ends[0], "end of a stage"))
        self._scale(axes, measure, curves)
        for curve in named if len(named) <= MOST_BANDS else named[:1]:  # more would merge into a fog
            low = np.maximum(curve.low, axes.get_ylim()[0])
            axes.fill_between(curve.rounds, low, curve.high, color=curve.look.colour, alpha=0.14, linewidth=0)
        legend_below(axes, legend)

    def _scale(self, axes: Axes, measure: Measure, curves: Sequence[Curve]) -> None:
        """The means decide the scale, since the band of a few seeds can be far wider than all that is to be seen."""
        means = np.concatenate([curve.mean for curve in curves])
        positive = means[means > 0]
        format_axis(axes.yaxis, measure)
        if self.may_be_logarithmic and len(positive) and positive.max() > WIDEST_LINEAR_SPAN * positive.min():
            _make_logarithmic(axes, positive, has_zeros=bool((means == 0).any()))
        elif self.starts_at_zero and measure.least == 0:
            highest = np.nanmax([0, *means, *self.controls.values()])
            top = measure.most if np.isfinite(measure.most) else 1.1 * highest or 1
            axes.set_ylim(-0.03 * top, 1.03 * top)
        else:
            axes.margins(y=0.12)
        axes.set(xlabel=self.along, ylabel=measure.unit, ylim=axes.get_ylim())
        if self.starts_at_zero:
            axes.set_xlim(0, 1.03 * max(curve.rounds[-1] for curve in curves))
        axes.grid(axis="y")
        axes.xaxis.set_major_locator(ticker.MaxNLocator(6, steps=(1, 2, 2.5, 5, 10), integer=True))
        axes.xaxis.set_major_formatter("{x:,.0f}")


def _line(axes: Axes, curve: Curve, number: int, count: int) -> Line2D:
    """A short curve has a marker at each point. Others have a few, where there are several curves to tell apart."""
    style, spacing = curve.look.line(), max(1, len(curve.rounds) // MARKS_A_LINE)
    if np.isfinite(curve.mean).sum() > MOST_POINTS_ALL_MARKED:
        style |= {"markevery": (number * spacing // count, spacing)} if count > 1 else {"marker": ""}
    return axes.plot(curve.rounds, curve.mean, zorder=3 - number / count, **style)[0]


def _make_logarithmic(axes: Axes, positive: Numbers, has_zeros: bool) -> None:
    """A logarithm has no place for 0, so with zeros the bottom of the axis is linear."""
    if has_zeros:
        lowest = max(positive.min(), positive.max() / 10**MOST_DECADES)
        linear = 10 ** np.floor(np.log10(lowest))
        axes.set_yscale("symlog", linthresh=linear)
        axes.set_ylim(-linear / 4, 2 * positive.max())
    else:
        axes.set_yscale("log")
    axes.yaxis.set_major_formatter("{x:,.6g}")
    axes.minorticks_off()
