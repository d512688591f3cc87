"""A stored sweep: a run for each combination of settings and each seed, and their ranking."""

import statistics
import warnings
from pathlib import Path
from typing import Any

from qarena.errors import InputError
from qarena.files.disk import write_atomically
from qarena.files.spreadsheet import csv_bytes
from qarena.lab.runs import store
from qarena.lab.runs.run import Run
from qarena.lab.statistics import mean_and_reach

MAX_RUNS = 10_000
INDEX, RANKING, RESULTS = "sweep.json", "ranking.csv", "runs.csv"
FIGURES = ("win_share", "score_share", "control_win_share", "control_score_share", "length_mean", "control_length_mean")


def is_sweep(folder: Path) -> bool:
    return (folder / INDEX).is_file()


def _rank(row: dict[str, Any]) -> tuple[float, ...]:
    """A robot that plays alone has the whole score, and in the grid it always arrives."""
    return -row.get("score_share", 0), -row.get("win_share", 0), row.get("length_mean", 0)


class Sweep:
    def __init__(self, folder: str | Path) -> None:
        self.folder = Path(folder)
        try:
            listed = store.read_json(self.folder / INDEX)["runs"]
            self.settings: list[dict[str, Any]] = [dict(entry["settings"]) for entry in listed]
            folders = [self.folder / Path(entry["folder"]).name for entry in listed]
        except (KeyError, TypeError) as error:
            raise InputError(f"{self.folder / INDEX}: the file is damaged ({error!r}).") from None
        if not all(map(store.is_run, folders)):
            raise InputError(f"{self.folder}: the sweep has not finished. Repeat its command to do what is missing.")
        self.runs = [Run(folder) for folder in folders]

    def __repr__(self) -> str:
        return f"<Sweep {self.folder}: {len(self.runs)} runs>"

    def results(self) -> list[dict[str, Any]]:
        """A row for each run that stands at its planned round, with its evaluation averaged over its opponents."""
        rows, left_out = [], []
        for settings, run in zip(self.settings, self.runs, strict=True):
            row, evaluations = {**settings, "run": run.name}, run.evaluations
            if run.checkpoint.rounds != run.recipe.rounds or (run.recipe.evaluation_rounds and not evaluations):
                left_out.append(run.folder)
                continue
            for figure in FIGURES if evaluations else ():
                side, key = "control" if "control" in figure else "trained", figure.removeprefix("control_")
                row[figure] = statistics.fmean((each[side] | each[side]["players"][0])[key] for each in evaluations)
            rows.append(row)
        if left_out:
            warnings.warn(
                f"The ranking leaves out runs that are unfinished or were trained further ({len(left_out):,}), such as "
                f"{left_out[0]}. Move any of the latter out of the sweep's folder, and repeat its command.",
                stacklevel=1,
            )
        return rows

    def ranking(self) -> list[dict[str, Any]]:
        """A row for each combination, best first: means over seeds, and how far their 95% intervals reach."""
        keys, groups = [key for key in self.settings[0] if key != "seed"], dict[str, list[dict[str, Any]]]()
        for row in self.results():
            groups.setdefault(repr([row[key] for key in keys]), []).append(row)
        ranking = []
        for rows in groups.values():
            ranking.append({key: rows[0][key] for key in keys} | {"seeds": len(rows)})
            for figure in (figure for figure in FIGURES if figure in rows[0]):
                ranking[-1][figure], ranking[-1][f"{figure}_reach"] = mean_and_reach([row[figure] for row in rows])
        return sorted(ranking, key=_rank)

    def summary(self) -> dict[str, Any]:
        """What `qarena sweep --json` prints."""
        each = [run.summary() | {"settings": settings} for settings, run in zip(self.settings, self.runs, strict=True)]
        return {"sweep": str(self.folder), "runs": each, "ranking": self.ranking()}

    def write_tables(self) -> None:
        for name, rows in ((RESULTS, self.results()), (RANKING, self.ranking())):
            with write_atomically(self.folder / name) as file:
                file.write(csv_bytes(rows))


def open_stored(folder: str | Path) -> Run | Sweep:
    return Sweep(folder) if is_sweep(Path(folder)) else Run(folder)
