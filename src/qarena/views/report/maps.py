"""What a run does, and where it has been, over pairs of features."""

import functools
import itertools
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from qarena.core.axes import Axis, Choice, Space
from qarena.errors import InputError, unknown
from qarena.lab.runs.run import Run
from qarena.views.report.cells import Map, draw_control, draw_policy, draw_visits
from qarena.views.report.figure import Figure
from qarena.views.report.policies import NO_ACTION, AskedPolicy, TablePolicy, policy_of

USUAL_PAIRS, MOST_FEATURES, MOST_CELLS = 6, 8, 2500
ACTION_COLOURS = (
    *("#77aadd", "#ee8866", "#eedd88", "#ffaabb", "#99ddff", "#44bb99", "#bbcc33", "#aaaa00", "#bbbbbb"),
    *("#b39ddb", "#ffb74d", "#c49c94", "#7fd6c2", "#e377c2", "#90a4ae", "#b5e8a0"),
)
"""The first nine are after Tol's light scheme. Cells are numbered too, since more actions than this share colours."""


class Sheet(NamedTuple):
    """The figures over one pair of features, which the page shows together."""

    title: str
    features: tuple[str, str]
    figures: dict[str, Figure]  # by their names in the report


def _rows(mapped: Map, names: Sequence[str]) -> list[dict[str, Any]]:
    (x, y), (actions, shares, visits, controls) = mapped.names, mapped.choices
    x_labels, y_labels = map(_plain, mapped.axes, mapped.labels)
    return [
        {f"{x} bin": x_labels[i], f"{y} bin": y_labels[j], "action": "" if action == NO_ACTION else names[int(action)]}
        | ({} if shares is None else {"share": None if action == NO_ACTION else float(shares[i, j])})
        | ({} if visits is None else {"visits": int(visits[i, j])})
        | {name: float(numbers[i, j]) for name, numbers in controls.items()}
        for (i, j), action in np.ndenumerate(actions)
    ]


def _plain(axis: Axis, labels: list[str]) -> list[str]:
    """A spreadsheet would take "-45 to 45" for a formula, and the mark that prevents that would trip up a script."""
    if isinstance(axis, Choice):  # its labels are no ranges, but the user's own words
        return labels
    return [f"from {label.removesuffix(' or more')}" if label.startswith("-") else label for label in labels]


def _figures(space: Space, mapped: Map, palette: Mapping[int, str], caption: str, whose: str) -> dict[str, Figure]:
    """Return the figures of one map, by the starts of their names."""
    rows, choices, figures = _rows(mapped, space.actions), mapped.choices, {}
    over = "{} over {} and {}".format(whose, *mapped.names)
    if (choices.actions != NO_ACTION).any():
        draw = functools.partial(draw_policy, mapped, space.actions, palette)
        figures["policy"] = Figure(f"Policy{over}", caption, rows, draw)
    if choices.visits is not None and choices.visits.any():
        draw = functools.partial(draw_visits, mapped, choices.visits)
        figures["visits"] = Figure(f"Visits{over}", "The decisions that training made in each cell.", rows, draw)
    for name in choices.controls:
        draw = functools.partial(draw_control, mapped, name, space.controls[name])
        figures[f"control_{name}"] = Figure(f"The control “{name}”{over}", caption, rows, draw)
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
    """Pair the strongest feature with each of the next ones. If there are few, then go on with the second."""
    pairs = itertools.islice(itertools.combinations(strongest_first, 2), USUAL_PAIRS)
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


def _maps(policy: TablePolicy | AskedPolicy, axes: Mapping[str, Axis], features: Sequence[str] | None) -> Iterator[Map]:
    pairs: Sequence[Sequence[str]] = list(itertools.combinations(features or (), 2))
    for x, y in pairs or _usual_pairs(sorted(axes, key=policy.sway, reverse=True), axes):
        if axes[x].size * axes[y].size <= MOST_CELLS:
            yield Map((x, y), (axes[x], axes[y]), (policy.labels[x], policy.labels[y]), policy.over(x, y))


def map_sheets(run: Run, features: Sequence[str] | None) -> list[Sheet]:
    """Map each of a run's learners over each pair of `features`, or else over those that sway its choice most."""
    if features is not None:
        _check(run, features)
    members = run.recipe.learners
    policies = {member: policy for member in range(members) if (policy := policy_of(run, member))}
    maps = [(member, each) for member, policy in policies.items() for each in _maps(policy, run.space.axes, features)]
    palette, sheets = _palette([mapped for _, mapped in maps], len(run.space.actions)), []
    for member, mapped in maps:
        (x, y), whose = mapped.names, f" of learner {member + 1}" if members > 1 else ""
        figures = _figures(run.space, mapped, palette, policies[member].caption, whose)
        named = {f"{kind}_{x}_{y}{whose.replace(' ', '_')}": figure for kind, figure in figures.items()}
        sheets.append(Sheet(f"{x} and {y}{whose}", mapped.names, named))
    return [sheet for sheet in sheets if sheet.figures]
