"""Planning a sweep, and training whatever of it is missing."""

import functools
import hashlib
import itertools
import math
import operator
import re
import reprlib
import shutil
import warnings
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from qarena.core.machine import cores
from qarena.errors import InputError, Interrupted
from qarena.lab.recipes import locate, plain, sweep_settings
from qarena.lab.runs import store
from qarena.lab.runs.folders import is_taken, locked
from qarena.lab.runs.run import Run
from qarena.lab.sweeps.sweep import INDEX, MAX_RUNS, Sweep, is_sweep
from qarena.lab.training.setup import Setup
from qarena.lab.training.trainer import finish, is_finished
from qarena.lab.watcher import Watcher


@dataclass(frozen=True)
class Job:
    settings: dict[str, Any]  # those that the sweep was given, and the seed
    setup: Setup

    @functools.cached_property
    def name(self) -> str:
        """Its folder. The digest covers all that decides the result, so no other run is ever taken for this one."""
        others = [other.identity() for other in self.setup.runs_used()]
        digest = _digest([self.setup.recipe.model_dump_json(), self.setup.task.files.texts, others])
        label = "_".join(f"{key.rpartition('.')[2]}={value}" for key, value in self.settings.items())
        return f"{re.sub(r'[^A-Za-z0-9=._-]+', '-', label)[-80:]}_{digest}"

    def open(self, sweep_folder: Path) -> Run:
        """Its run, as far as it has come."""
        folder = sweep_folder / self.name
        if store.is_run(folder):
            return Run(folder)
        shutil.rmtree(folder, ignore_errors=True)  # what a crash left while the run was being made
        return self.setup.create(folder, self.setup.first_learner())


def _digest(facts: Any) -> str:
    return hashlib.sha256(repr(facts).encode()).hexdigest()[:10]


def plan(
    recipe: str | Path, grid: Mapping[str, Sequence[Any]], fixed: Mapping[str, Any], seeds: int, task: Any
) -> list[Job]:
    """Every job, checked before any starts."""
    if (count := seeds * math.prod(operator.length_hint(values, 1) for values in grid.values())) > MAX_RUNS:
        raise InputError(f"That sweep has {count:,} runs, and the limit is {MAX_RUNS:,}.")
    for key, values in grid.items():
        if not isinstance(listed := plain(values), list) or not listed or len(set(map(repr, listed))) < len(listed):
            raise InputError(f"{key} needs a list of different values to sweep, not {reprlib.repr(values)}.")
    if "seed" in grid:
        raise InputError("Give the number of seeds with --seeds, and the first with --seed.")
    jobs = []
    swept = [dict(zip(grid, plain(values), strict=True)) for values in itertools.product(*grid.values())]
    for settings, joined in zip(swept, sweep_settings(locate(recipe), fixed, swept), strict=True):
        setup = Setup.of(recipe, joined, task)
        setup.try_out(setup.new_learner())
        first = setup.recipe.seed
        jobs += [Job({**settings, "seed": seed}, setup.with_seed(seed)) for seed in range(first, first + seeds)]
    return jobs


def default_folder(jobs: Sequence[Job]) -> Path:
    """The same for the same sweep, so that repeating it finds what is done."""
    return Path("runs", f"{Path(jobs[0].setup.recipe.name).name}-sweep-{_digest([job.name for job in jobs])[:6]}")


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


def _warn_of_others(jobs: Sequence[Job], folder: Path) -> None:
    if others := {path.name for path in folder.iterdir() if store.is_run(path)} - {job.name for job in jobs}:
        warnings.warn(
            f"{folder} also holds runs with other settings or code ({len(others):,}). "
            "They are kept, but its ranking and reports now leave them out.",
            stacklevel=5,
        )


def run_sweep(jobs: Sequence[Job], folder: Path, threads: int | None, cluster: str | None, watcher: Watcher) -> Sweep:
    """Do whatever of `jobs` is not in `folder` yet."""
    if is_taken(folder) and not is_sweep(folder):
        raise InputError(f"{folder} is in use for something else. Choose a new folder, or an earlier sweep's.")
    folder.mkdir(parents=True, exist_ok=True)
    with locked(folder), watcher.catching_ctrl_c():
        _warn_of_others(jobs, folder)
        listed = [{"folder": job.name, "settings": job.settings} for job in jobs]
        store.write_json(folder / INDEX, {"format": store.FORMAT, "runs": listed})
        missing = [job for job in jobs if not (store.is_run(folder / job.name) and is_finished(job.open(folder)))]
        watcher.begin("Runs", len(missing))
        if cluster:
            from qarena.lab.sweeps.cluster import run_on_cluster

            run_on_cluster(cluster, (job.open(folder) for job in missing), watcher)
        else:
            _run_here(missing, folder, threads or cores(), watcher)
        if watcher.stop.is_set():
            raise Interrupted(f"Stopped. What was done is in {folder}; repeat the command to do the rest.")
        sweep = Sweep(folder)
        sweep.write_tables()
    return sweep
