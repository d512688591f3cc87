"""The report on a tuning: what it found, and how its search went."""

import functools
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from matplotlib import ticker
from matplotlib.axes import Axes

from qarena.games import game_named
from qarena.games.measures import Measure
from qarena.lab.tuning.spans import Span
from qarena.lab.tuning.tuning import START, WINNER
from qarena.views.report.contents import Contents, counted
from qarena.views.report.figure import COLOURS, GREY, SHADES, Figure, format_axis, legend_below, look_of, wrapped
from qarena.views.report.finding import Finding, averages, judged
from qarena.views.report.results import Result
from qarena.views.report.summaries import difference_in, figures_in, number, reading

TRIAL = "trial"
NOISY = "Each dot is one short and noisy trial. Its shade goes by the trial's number."


class Setting(NamedTuple):
    """One of the settings that were tuned."""

    key: str
    low: float
    high: float
    start: float | None  # None if the recipe gave it no number
    winner: float


def _setting(key: str, summary: dict[str, Any]) -> Setting:
    (low, high), start = map(number, summary["ranges"][key]), summary[START]["settings"][key]
    winner = number(summary[WINNER]["settings"][key])
    return Setting(key, low, high, number(start) if isinstance(start, int | float) else None, winner)


def _finding(summary: dict[str, Any], results: dict[str, Result], measures: Sequence[Measure]) -> Finding:
    if failed := [side for side in (START, WINNER) if side not in results]:
        return Finding("The two cannot be compared.", f"Training diverged for the {' and the '.join(failed)}.")
    difference = difference_in(summary["comparison"], measures)
    start, winner = (results[side].figures[difference.measure].mean for side in (START, WINNER))
    claim = "Tuning found better settings." if difference.is_gain else "The tuned settings are worse than the start."
    figures = f"On {results[WINNER].seeds} fresh seeds the winner {averages(difference.measure, winner)}"
    grounds = f"{figures}, against {difference.measure.text(start)} for the start."
    grounds += " " + judged(difference, "Try more --trials, or more --battles for each.")
    return Finding(claim if difference.is_clear else "Tuning found no clear gain.", grounds)


def _draw(measure: Measure, rows: Sequence[dict[str, float]], setting: Setting | None, axes: Axes) -> None:
    along = setting.key if setting else TRIAL
    x, y, order = ([row[key] for row in rows] for key in (along, measure.name, TRIAL))
    axes.scatter(x, y, s=18, c=order, cmap=SHADES, vmin=-len(rows) / 3, linewidths=0, zorder=3)
    axes.set(xlabel=wrapped(along, 60), ylabel=measure.unit)
    axes.grid(axis="y")
    format_axis(axes.yaxis, measure)
    if setting is None:
        axes.xaxis.set_major_locator(ticker.MaxNLocator(integer=True))
        return
    if Span(setting.key, setting.low, setting.high, is_whole=False).is_wide and min(x) > 0:
        axes.set_xscale("log")
        axes.xaxis.set(major_locator=ticker.LogLocator(subs=(1, 3)), major_formatter="{x:g}")
        axes.minorticks_off()
    legend = [(axes.axvline(setting.winner, color=COLOURS[1]), f"winner: {setting.winner:g}")]
    if setting.start is not None:
        legend.append((axes.axvline(setting.start, color=GREY, linestyle="--"), f"start: {setting.start:g}"))
    legend_below(axes, legend)


def of_tuning(path: Path) -> Contents:
    """Return the report on the tuning whose summary this is."""
    with reading(path) as summary:
        game, settings = game_named(summary["game"]), [_setting(key, summary) for key in summary["ranges"]]
        measures, measure = game.judged_by, game.judged_by[0]
        results = {
            side: Result(look_of(side, place), "", figures_in(summary[side], measures), {}, int(summary[side]["seeds"]))
            for place, side in enumerate((START, WINNER))
            if not summary[side]["diverged"]
        }
        rows = [
            {TRIAL: place, measure.name: number(trial["figures"][measure.key])}
            | {setting.key: number(trial["values"][setting.key]) for setting in settings}
            for place, trial in enumerate(summary["trials"], 1)
            if not trial["diverged"]
        ]
        finding, trials = _finding(summary, results, measures), len(summary["trials"])
    subjects: dict[str, Setting | None] = {TRIAL: None, **{setting.key: setting for setting in settings}}
    figures = {
        f"by_{key}": Figure(f"{measure.title} by {key}", NOISY, rows, functools.partial(_draw, measure, rows, setting))
        for key, setting in (subjects.items() if rows else ())
    }
    values = {"measures": measures, "overall": results.values(), "settings": settings, "diverged": trials - len(rows)}
    title = "A tuning of " + ", ".join(setting.key for setting in settings)
    return Contents("tuning", title, [game.name, counted(trials, "trial")], [finding], figures, values)
