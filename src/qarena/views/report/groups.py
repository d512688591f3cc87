"""Runs that differ only in their seed, taken together."""

import json
import statistics
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from qarena.errors import InputError
from qarena.lab.runs.run import Run
from qarena.lab.sweeps.sweep import MAX_RUNS, Sweep, open_stored
from qarena.views.report.figure import COLOURS, FAINT, MARKERS

Source = str | Path | Run | Sweep
MOST_SETTINGS_IN_A_LABEL = 3
TALLIES = ("points", "goals", "collisions", "wall_hits")
"""Those of a game's counts that reports show."""
UNSET = "not set"


class Judged(NamedTuple):
    """One side of a run's frozen evaluation against one opponent."""

    opponent: str
    trained: bool
    figures: dict[str, float]  # means for a round, named as the curves are
    intervals: dict[str, list[float]]


@dataclass(eq=False)
class Group:
    runs: list[Run]
    judged: list[Judged]
    settings: dict[str, str]
    label: str = ""
    colour: str = FAINT  # only the best few have one of their own
    marker: str = ""

    def mean(self, figure: str, trained: bool) -> float | None:
        """Over its seeds and opponents."""
        found = [each.figures[figure] for each in self.judged if each.trained == trained and figure in each.figures]
        return statistics.fmean(found) if found else None


def _open(sources: Iterable[Source]) -> list[Run]:
    found: list[Run] = []
    for source in sources:
        if not isinstance(source, Run | Sweep):
            source = open_stored(source)
        found += source.runs if isinstance(source, Sweep) else [source]
    opened = list({run.folder.resolve(): run for run in found}.values())
    if not 1 <= len(opened) <= MAX_RUNS:
        raise InputError(f"A report takes from 1 to {MAX_RUNS:,} runs, not {len(opened):,}.")
    if other := next((run for run in opened if game_of(run) != game_of(opened[0])), None):
        games = " and ".join(f"{run.folder} plays {game_of(run)}" for run in (opened[0], other))
        raise InputError(f"{games}. Make a report for each game.")
    return opened


def game_of(run: Run) -> str:
    return str(run.recipe.game.get("name", "tanks"))


def _judged(run: Run) -> Iterator[Judged]:
    for evaluation in run.evaluations:
        for side in ("trained", "control"):
            result, player = evaluation[side], evaluation[side]["players"][0]
            alone = len(result["players"]) == 1
            shares = {"wins": "win_share"} | ({} if alone or "points" in player else {"score_share": "score_share"})
            figures = {name: player[key] for name, key in shares.items()}
            figures |= {tally: player[tally] / result["rounds"] for tally in TALLIES if tally in player}
            figures |= {"length": result["length_mean"]} if alone else {}
            intervals = {name: player[f"{key}_interval"] for name, key in shares.items()}
            yield Judged(evaluation["opponent"], side == "trained", figures, intervals)


def _text(value: Any) -> str:
    if isinstance(value, list) and value and all(isinstance(item, str) for item in value):
        return ", ".join(value)
    if value in (None, "", [], {}):
        return UNSET
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _settings(run: Run) -> dict[str, str]:
    settings = run.settings | {"rounds": run.checkpoint.rounds}  # a run may have been stopped, or resumed
    shown = [key for key in settings if key not in ("seed", "summary") and not run.recipe.learner.why_idle(key)]
    return {key: _text(settings[key]) for key in shown}


def differing(groups: Sequence[Group]) -> list[str]:
    """The settings in which they are not all alike."""
    keys = dict.fromkeys(key for group in groups for key in group.settings)
    return [key for key in keys if len({group.settings.get(key, UNSET) for group in groups}) > 1]


def _name(groups: Sequence[Group]) -> None:
    # A setting that only some of them have follows from another one, as the temperature does from the exploration.
    keys = [key for key in differing(groups) if len({g.settings[key] for g in groups if key in g.settings}) > 1]
    for group in groups:
        group.label = group.runs[0].name if len(group.runs) == 1 else group.runs[0].recipe.name
        if 1 <= len(keys) <= MOST_SETTINGS_IN_A_LABEL:
            group.label = ", ".join(f"{key.rpartition('.')[2]} = {group.settings.get(key, UNSET)}" for key in keys)
    uses = Counter(group.label for group in groups)
    for number, group in enumerate(groups, 1):
        group.label += f" ({number})" * (uses[group.label] > 1)


def grouped(sources: Iterable[Source]) -> list[Group]:
    """In the order given. The best by their frozen evaluation get the colours."""
    alike: dict[str, Group] = {}
    for run in _open(sources):
        settings = _settings(run)
        group = alike.setdefault(repr([settings, run.task_sources()]), Group([], [], settings))
        group.runs.append(run)
        group.judged += _judged(run)
    groups = list(alike.values())
    _name(groups)
    best = ranked(groups)[: len(COLOURS)]
    for group, colour, marker in zip((group for group in groups if group in best), COLOURS, MARKERS, strict=False):
        group.colour, group.marker = colour, marker
    return groups


def ranked(groups: Sequence[Group]) -> list[Group]:
    return sorted(
        groups, key=lambda group: [-(group.mean(figure, True) or 0) for figure in ("points", "score_share", "wins")]
    )
