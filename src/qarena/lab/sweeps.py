"""Sweeps: a run for each combination of settings and each seed, and their ranking."""

import hashlib
import itertools
import math
import re
import shutil
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from qarena.errors import InputError, Interrupted
from qarena.kernel.files import write_atomically
from qarena.kernel.native import cores
from qarena.lab import runs
from qarena.lab.runs import Run
from qarena.lab.setup import LOCK, Setup, locked
from qarena.lab.spreadsheet import csv_bytes
from qarena.lab.statistics import mean_and_reach
from qarena.lab.training import Watcher, finish, is_finished

MAX_RUNS = 10_000
INDEX, RANKING, RESULTS = "sweep.json", "ranking.csv", "runs.csv"
FIGURES = ("win_share", "score_share", "control_win_share", "control_score_share")


@dataclass(frozen=True)
class Job:
    settings: dict[str, Any]  # those that the sweep was given, and the seed
    setup: Setup

    @property
    def name(self) -> str:
        """Its folder. The digest covers all that decides the result, so no other run is ever taken for this one."""
        opponents = [other.identity() for other in self.setup.opponents if isinstance(other, Run)]
        digest = _digest([self.setup.recipe.model_dump_json(), self.setup.task.files.texts, opponents])
        label = "_".join(f"{key.rpartition('.')[2]}={value}" for key, value in self.settings.items())
        return f"{re.sub(r'[^A-Za-z0-9=._-]+', '-', label)[-80:]}_{digest}"

    def open(self, sweep_folder: Path) -> Run:
        """Its run, as far as it has come."""
        folder = sweep_folder / self.name
        if runs.is_run(folder):
            return Run(folder)
        shutil.rmtree(folder, ignore_errors=True)  # what a crash left while the run was being made
        return self.setup.create(folder, self.setup.first_learner())


def _digest(facts: Any) -> str:
    return hashlib.sha256(repr(facts).encode()).hexdigest()[:10]


def plan(
    recipe: str | Path, grid: Mapping[str, Sequence[Any]], fixed: Mapping[str, Any], seeds: int, task: Any
) -> list[Job]:
    """Every job, checked before any starts."""
    for key, values in grid.items():
        if not isinstance(values, list | tuple | range) or not values or len(set(map(repr, values))) < len(values):
            raise InputError(f"{key} needs a list of different values to sweep, not {values!r}.")
    if "seed" in grid:
        raise InputError("Give the number of seeds with --seeds, and the first with --seed.")
    if not 1 <= (count := seeds * math.prod(map(len, grid.values()))) <= MAX_RUNS:
        raise InputError(f"That sweep has {count:,} runs, and it must have from 1 to {MAX_RUNS:,}.")
    jobs = []
    for values in itertools.product(*grid.values()):
        settings = dict(zip(grid, values, strict=True))
        setup = Setup.of(recipe, {**fixed, **settings}, task)
        setup.try_out(setup.new_learner())
        first = setup.recipe.seed
        jobs += [Job({**settings, "seed": seed}, setup.with_seed(seed)) for seed in range(first, first + seeds)]
    return jobs


def default_folder(jobs: Sequence[Job]) -> Path:
    """The same for the same sweep, so that repeating it finds what is done."""
    return Path("runs", f"{Path(jobs[0].setup.recipe.name).name}-sweep-{_digest([job.name for job in jobs])[:6]}")


def is_sweep(folder: Path) -> bool:
    return (folder / INDEX).is_file()


class Sweep:
    """A stored sweep."""

    def __init__(self, folder: str | Path) -> None:
        self.folder = Path(folder)
        try:
            listed = runs.read_json(self.folder / INDEX)["runs"]
            self.settings: list[dict[str, Any]] = [dict(entry["settings"]) for entry in listed]
            folders = [self.folder / Path(entry["folder"]).name for entry in listed]
        except (KeyError, TypeError) as error:
            raise InputError(f"{self.folder / INDEX}: the file is damaged ({error!r}).") from None
        if not all(map(runs.is_run, folders)):
            raise InputError(f"{self.folder}: the sweep has not finished. Repeat its command to do what is missing.")
        self.runs = [Run(folder) for folder in folders]

    def __repr__(self) -> str:
        return f"<Sweep {self.folder}: {len(self.runs)} runs>"

    def results(self) -> list[dict[str, Any]]:
        """A row for each run, with its evaluation averaged over its opponents."""
        rows = []
        for settings, run in zip(self.settings, self.runs, strict=True):
            row, evaluations = {**settings, "run": run.name}, run.evaluations
            for figure in FIGURES if evaluations else ():
                side, key = "control" if "control" in figure else "trained", figure.removeprefix("control_")
                row[figure] = mean_and_reach([result[side]["players"][0][key] for result in evaluations])[0]
            rows.append(row)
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
        return sorted(ranking, key=lambda row: (-row.get("score_share", 0), -row.get("win_share", 0)))

    def summary(self) -> dict[str, Any]:
        """What `qarena sweep --json` prints."""
        each = [run.summary() | {"settings": settings} for settings, run in zip(self.settings, self.runs, strict=True)]
        return {"sweep": str(self.folder), "runs": each, "ranking": self.ranking()}


def _write_csv(path: Path, rows: list[dict[str, Any]]) -> None:
    with write_atomically(path) as file:
        file.write(csv_bytes(rows))


def _run_here(jobs: Sequence[Job], folder: Path, threads: int, watcher: Watcher) -> None:
    quiet = Watcher()
    quiet.stop = watcher.stop

    def work(job: Job) -> None:
        if not watcher.stop.is_set():
            finish(job.open(folder), job.setup, quiet, jobs=1)
            watcher.advance(1)

    with ThreadPoolExecutor(threads) as pool:
        try:
            for future in as_completed([pool.submit(work, job) for job in jobs]):
                future.result()
        except Interrupted:
            pass
        except BaseException:
            watcher.stop.set()
            raise


def run_sweep(jobs: Sequence[Job], folder: Path, threads: int | None, cluster: str | None, watcher: Watcher) -> Sweep:
    """Do whatever of `jobs` is not in `folder` yet."""
    if folder.exists() and not is_sweep(folder) and (folder.is_file() or {p.name for p in folder.iterdir()} - {LOCK}):
        raise InputError(f"{folder} is in use for something else. Choose a new folder, or an earlier sweep's.")
    folder.mkdir(parents=True, exist_ok=True)
    with locked(folder), watcher.catching_ctrl_c():
        listed = [{"folder": job.name, "settings": job.settings} for job in jobs]
        runs.write_json(folder / INDEX, {"format": runs.FORMAT, "runs": listed})
        missing = [job for job in jobs if not (runs.is_run(folder / job.name) and is_finished(job.open(folder)))]
        watcher.begin("Runs", len(missing))
        if cluster:
            from qarena.lab.cluster import run_on_cluster

            run_on_cluster(cluster, (job.open(folder) for job in missing), watcher)
        else:
            _run_here(missing, folder, threads or cores(), watcher)
        if watcher.stop.is_set():
            raise Interrupted(f"Stopped. What was done is in {folder}; repeat the command to do the rest.")
        sweep = Sweep(folder)
        _write_csv(folder / RESULTS, sweep.results())
        _write_csv(folder / RANKING, sweep.ranking())
    return sweep
