"""A stored sweep: a run for each combination of settings and each seed, and their ranking."""

import warnings
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pydantic

from qarena.errors import InputError
from qarena.files.disk import set_aside, write_atomically
from qarena.files.spreadsheet import csv_bytes
from qarena.games.measures import LENGTH, SCORE_SHARE, WINS, Measure
from qarena.lab.ranking import Conditions, Entry, Side, Standing, ranked
from qarena.lab.runs import store
from qarena.lab.runs.run import Run

FORMAT = 2
"""Format 1 had no diverged runs, and reads the same."""
MAX_RUNS = 10_000
INDEX, RANKING, RESULTS = "sweep.json", "ranking.csv", "runs.csv"
PREFIXES: dict[Side, str] = {"trained": "", "control": "control_"}


class Listed(pydantic.BaseModel):
    """One run in a sweep's index."""

    model_config = pydantic.ConfigDict(defer_build=True)

    folder: str
    settings: dict[str, Any]  # those that the sweep was given, and the seed
    diverged: str = ""  # the message with which its training stopped


def is_sweep(folder: Path) -> bool:
    return (folder / INDEX).is_file()


def described(settings: Mapping[str, Any]) -> str:
    """Write a combination of settings as messages name it."""
    return ", ".join(f"{key} = {value}" for key, value in settings.items())


def read_index(folder: Path) -> list[Listed]:
    """Return the runs that the sweep in `folder` consists of."""
    index = store.read_json(folder / INDEX)
    try:
        is_newer = index["format"] > FORMAT
        listed = [] if is_newer else [Listed.model_validate(each) for each in index["runs"]]
    except (KeyError, TypeError, ValueError):
        is_newer, listed = False, []
    if is_newer:
        raise InputError(f"{folder / INDEX}: a newer qarena wrote it. Upgrade qarena to open it.")
    if not listed or any(each.settings.keys() != listed[0].settings.keys() for each in listed):
        raise InputError(f"{folder / INDEX}: the file is damaged, or not qarena's.")
    return listed


def write_index(folder: Path, listed: Sequence[Listed]) -> None:
    runs = [each.model_dump(exclude_defaults=True) for each in listed]
    _update_index(folder, {"format": FORMAT, "runs": runs})


def _update_index(folder: Path, entries: Mapping[str, Any]) -> None:
    store.write_json(folder / INDEX, {**(store.read_json(folder / INDEX) if is_sweep(folder) else {}), **entries})


@dataclass(eq=False)
class Combination(Entry):
    """One value for each of the swept settings, with the runs of it that count in the ranking."""

    settings: dict[str, Any]
    diverged: int = 0  # how many of its seeds did


class Sweep:
    """A stored sweep, as `qarena.sweep` and `qarena.load` return it.

    `runs` holds its runs, and `settings` holds the swept values and the seed of each. A run whose training diverged
    is not among them: `diverged` has its `settings`, its folder as `run`, and the message as `diverged`.
    """

    def __init__(self, folder: str | Path) -> None:
        self.folder = Path(folder)
        self._listed = read_index(self.folder)
        self.settings: list[dict[str, Any]] = []
        self.runs: list[Run] = []
        self.diverged: list[dict[str, Any]] = []
        for listed in self._listed:
            path = self.folder / Path(listed.folder).name
            if listed.diverged:
                self.diverged.append({"run": str(path), "settings": listed.settings, "diverged": listed.diverged})
            elif store.is_run(path):
                self.settings.append(listed.settings)
                self.runs.append(Run(path))
            else:
                raise InputError(f"{folder}: the sweep has not finished. Repeat its command to do what is missing.")

    def __repr__(self) -> str:
        return f"<Sweep {self.folder}: {len(self._listed)} runs>"

    @property
    def keys(self) -> list[str]:
        """The names of the settings that were swept."""
        return [key for key in self._listed[0].settings if key != "seed"]

    def results(self) -> list[dict[str, Any]]:
        """Return the rows of runs.csv: one for each run, with its evaluation averaged over its opponents."""
        rows = []
        for settings, run in self._as_planned():
            entry = Entry([run])
            rows.append({**settings, "run": run.name, **_figures(entry, entry.conditions, reaches=False)})
        for each in self.diverged:
            rows.append({**each["settings"], "run": Path(each["run"]).name, "diverged": each["diverged"]})
        return rows

    def standings(self) -> list[Standing[Combination]]:
        """Return the combinations that `ranking` has rows for, in its order."""
        combinations: dict[str, Combination] = {}

        def combination_of(settings: dict[str, Any]) -> Combination:
            swept = {key: settings[key] for key in self.keys}
            return combinations.setdefault(repr(swept), Combination([], swept))

        for settings, run in self._as_planned():
            combination_of(settings).runs.append(run)
        for each in self.diverged:
            combination_of(each["settings"]).diverged += 1
        # The seeds that happened not to diverge would flatter their combination.
        sound = [each for each in combinations.values() if not each.diverged]
        return ranked(sound) + [Standing(each, None, []) for each in combinations.values() if each.diverged]

    def ranking(self) -> list[dict[str, Any]]:
        """Return the rows of ranking.csv: one for each combination of settings, best first.

        Figures are means over seeds and over the opponents in `against`. Each has a `_reach`, which is the half-width
        of its 95% interval, or None if the seeds are all alike. `place` is None for a row that cannot be compared
        with another. `diverged` counts the seeds whose training diverged, and a row with any has no figures.
        """
        standings = self.standings()
        figures = [_figures(entry, conditions, reaches=True) for entry, _, conditions in standings]
        blank = dict.fromkeys(key for each in figures for key in each)
        return [
            {
                **entry.settings,
                "seeds": len(entry.runs) + entry.diverged,
                **(blank | own),
                "place": place,
                "against": ", ".join(map(entry.opponent_name, conditions)),
                "diverged": entry.diverged,
            }
            for (entry, place, conditions), own in zip(standings, figures, strict=True)
        ]

    def summary(self) -> dict[str, Any]:
        """Return what `qarena sweep --json` prints."""
        each = [run.summary() | {"settings": settings} for settings, run in zip(self.settings, self.runs, strict=True)]
        return {"sweep": str(self.folder), "runs": each, "diverged": self.diverged, "ranking": self.ranking()}

    def write_tables(self) -> None:
        """Write runs.csv and ranking.csv into the sweep's folder. A table that was edited is kept beside them."""
        index = store.read_json(self.folder / INDEX)
        for name, rows in ((RESULTS, self.results()), (RANKING, self.ranking())):
            path, content, key = self.folder / name, csv_bytes(rows), f"checksum of {name}"
            if path.is_file() and zlib.crc32(path.read_bytes()) not in (index.get(key), zlib.crc32(content)):
                set_aside(path)
            with write_atomically(path) as file:
                file.write(content)
            _update_index(self.folder, {key: zlib.crc32(content)})

    def _as_planned(self) -> list[tuple[dict[str, Any], Run]]:
        """Return the runs that stand at their planned round, with their settings, and warn of any others."""
        kept, left_out = [], []
        for settings, run in zip(self.settings, self.runs, strict=True):
            if run.checkpoint.rounds == run.recipe.rounds and (run.evaluations or not run.recipe.evaluation_rounds):
                kept.append((settings, run))
            else:
                left_out.append(run.folder)
        if left_out:
            warnings.warn(
                f"The ranking leaves out runs that are unfinished or were trained further ({len(left_out):,}), such as "
                f"{left_out[0]}. Move any of the latter out of the sweep's folder, and repeat its command.",
                stacklevel=1,
            )
        return kept


def _figures(entry: Entry, conditions: Sequence[Conditions], reaches: bool) -> dict[str, float | None]:
    if not conditions:
        return {}
    measures: dict[str, Measure] = {each.key: each for each in (WINS, SCORE_SHARE, LENGTH, *entry.game.judged_by)}
    figures: dict[str, float | None] = {}
    for key, measure in measures.items():
        for side, prefix in PREFIXES.items():
            estimate = entry.estimate(measure, conditions, side)
            figures[prefix + key] = estimate.mean
            if reaches:
                figures[f"{prefix}{key}_reach"] = estimate.reach
    return figures


def open_stored(folder: str | Path) -> Run | Sweep:
    return Sweep(folder) if is_sweep(Path(folder)) else Run(folder)
