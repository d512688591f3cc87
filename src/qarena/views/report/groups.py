"""Runs that differ only in their seed, taken together."""

import hashlib
import json
import warnings
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from qarena.errors import InputError
from qarena.lab.ranking import Entry, opponent_identities
from qarena.lab.runs.run import Run
from qarena.lab.sweeps.sweep import MAX_RUNS, Sweep, described, open_stored
from qarena.views.report.figure import Look

Source = str | Path | Run | Sweep
MOST_SETTINGS_IN_A_LABEL = 6
UNSET = "not set"
CONTENTS = ("task code", "opponents' values", "first values")
"""What tells setups apart besides their settings. The page shows a digest of each that differs."""


@dataclass(eq=False)
class Group(Entry):
    """A setup as a report shows it."""

    settings: dict[str, str]
    look: Look = field(init=False)

    @property
    def label(self) -> str:
        """What tables and legends call it."""
        return self.look.label


def opened(sources: Iterable[Source]) -> tuple[list[Run], list[str]]:
    """Return the runs to show, and the settings of those that a sweep leaves out because training diverged."""
    found: list[Run] = []
    diverged: list[str] = []
    for given in sources:
        source = given if isinstance(given, Run | Sweep) else open_stored(given)
        if isinstance(source, Run):
            found.append(source)
            continue
        combinations = [standing.entry for standing in source.standings()]
        counted = {run for each in combinations if not each.diverged for run in each.runs}
        found += [run for run in source.runs if run in counted]
        diverged += [described(each.settings) for each in combinations if each.diverged]
    runs = list({run.folder.resolve(): run for run in found}.values())
    if diverged and not runs:
        raise InputError("Training diverged in every setup, so there is nothing to report.")
    if not 1 <= len(runs) <= MAX_RUNS:
        raise InputError(f"A report takes from 1 to {MAX_RUNS:,} runs, not {len(runs):,}.")
    if other := next((run for run in runs if _game_name(run) != _game_name(runs[0])), None):
        games = " and ".join(f"{run.folder} plays {_game_name(run)}" for run in (runs[0], other))
        raise InputError(f"{games}. Make a report for each game.")
    return runs, diverged


def _game_name(run: Run) -> str:
    return run.recipe.game_and_settings()[0].name


def _text(value: Any) -> str:
    if isinstance(value, list) and value and all(isinstance(item, str) for item in value):
        return ", ".join(value)
    if value in (None, "", [], {}):
        return UNSET
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _first_values(run: Run) -> str:
    """Return what stands for the values that a run started from, if they were brought in."""
    is_imported = run.checkpoint.trained and not run.checkpoint.rounds and not run.recipe.learner.source_run()
    return run.origin or (run.identity() if is_imported else "")  # format 1 stored no origin


def _settings(run: Run) -> dict[str, str]:
    settings = run.settings | {"rounds": run.checkpoint.rounds}  # a run may have been stopped, or resumed
    shown = [key for key in settings if key not in ("seed", "summary") and not run.recipe.learner.why_idle(key)]
    contents = (run.task_sources(), opponent_identities(run), _first_values(run))
    digests = (hashlib.sha256(repr(content).encode()).hexdigest()[:10] for content in contents)
    return {key: _text(settings[key]) for key in shown} | dict(zip(CONTENTS, digests, strict=True))


def _samples(alike: Sequence[Run]) -> list[list[Run]]:
    """Return the groups that runs with equal settings form. A seed counts only once in a group."""
    seeds = Counter(run.recipe.seed for run in alike)
    different: dict[str, Run] = {}
    for run in alike:
        key = run.identity() if seeds[run.recipe.seed] > 1 else str(run.recipe.seed)
        if different.setdefault(key, run) is not run:
            warnings.warn(
                f"{run.folder} repeats {different[key].folder} with the same seed, and counts once.", stacklevel=1
            )
    runs = list(different.values())
    # If one seed gave two robots, they differ in a way that was not stored, and so may any of the others.
    return [runs] if len(runs) == len(seeds) else [[run] for run in runs]


def differing(groups: Sequence[Group]) -> list[str]:
    """Return the settings in which they are not all alike."""
    keys = dict.fromkeys(key for group in groups for key in group.settings)
    return [key for key in keys if len({group.settings.get(key, UNSET) for group in groups}) > 1]


def _described(group: Group, keys: Sequence[str]) -> str:
    """Write a group's values of these settings. A key is cut to its last word, unless another ends in that too."""
    words = [key.rpartition(".")[2] for key in keys]
    names = (word if words.count(word) == 1 else key for word, key in zip(words, keys, strict=True))
    return ", ".join(f"{name} = {group.settings.get(key, UNSET)}" for name, key in zip(names, keys, strict=True))


def _telling(groups: Sequence[Group], keys: Sequence[str]) -> list[str]:
    """Leave out each key that tells no more of the groups apart than those before it do."""
    kept: list[str] = []
    for key in keys:
        if len({_described(g, [*kept, key]) for g in groups}) > len({_described(g, kept) for g in groups}):
            kept.append(key)
    return kept


def _labels(groups: Sequence[Group]) -> list[str]:
    """Name the groups by the settings in which they differ, or where those are many, by their own names."""
    # A setting that only some of them have follows from another one, as the temperature does from the exploration.
    keys = [key for key in differing(groups) if len({g.settings[key] for g in groups if key in g.settings}) > 1]
    keys = [key for key in keys if key not in CONTENTS]
    names = [group.runs[0].name if len(group.runs) == 1 else group.runs[0].recipe.name for group in groups]
    if len(keys) > MOST_SETTINGS_IN_A_LABEL:
        keys = [] if len(set(names)) == len(names) else _telling(groups, keys)
    return [_described(group, keys) for group in groups] if keys else names


def _name(groups: Sequence[Group]) -> None:
    labels = _labels(groups)
    uses = Counter(labels)
    for group, label in zip(groups, labels, strict=True):
        group.look = Look(label if uses[label] == 1 else f"{label} ({group.runs[0].folder})")


def grouped(runs: Iterable[Run]) -> list[Group]:
    """Return the setups that the runs belong to, in the order given."""
    alike: dict[tuple[tuple[str, str], ...], list[Run]] = {}
    for run in runs:
        alike.setdefault(tuple(_settings(run).items()), []).append(run)
    groups = [Group(sample, dict(settings)) for settings, each in alike.items() for sample in _samples(each)]
    _name(groups)
    return groups
