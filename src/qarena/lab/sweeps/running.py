"""Training whatever of a sweep is missing."""

import itertools
import warnings
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

import numpy as np

from qarena.errors import InputError, Interrupted, has_diverged
from qarena.lab.runs import store
from qarena.lab.runs.folders import check_no_part_of_a_run, is_taken, locked
from qarena.lab.runs.run import Run
from qarena.lab.sweeps.cluster import Errand, finish_packed, packed, run_on_cluster, unpack
from qarena.lab.sweeps.planning import Job
from qarena.lab.sweeps.sweep import Listed, Sweep, described, is_sweep, read_index, write_index
from qarena.lab.training.trainer import finish, is_finished
from qarena.lab.waiting import on_threads
from qarena.lab.watcher import Watcher


class _Work:
    """The jobs of a sweep, by the names of their folders, and what has become of them."""

    def __init__(self, jobs: Sequence[Job], folder: Path, watcher: Watcher) -> None:
        self.folder, self.watcher = folder, watcher
        earlier = read_index(folder) if is_sweep(folder) else []
        # The same job would only diverge again.
        self.diverged = {listed.folder: listed.diverged for listed in earlier if listed.diverged}
        self.jobs = {job.name: job for job in jobs}

    def write_index(self) -> None:
        listed = [
            Listed(folder=name, settings=job.settings, diverged=self.diverged.get(name, ""))
            for name, job in self.jobs.items()
        ]
        write_index(self.folder, listed)

    def missing(self) -> list[str]:
        def is_done(name: str) -> bool:
            return name in self.diverged or (store.is_run(self.folder / name) and is_finished(Run(self.folder / name)))

        return [name for name in self.jobs if not is_done(name)]

    def failed(self, name: str, error: InputError) -> None:
        """Note a run that diverged, which is a result. Any other error ends the sweep."""
        if not has_diverged(error):
            raise error
        self.diverged[name] = str(error).splitlines()[0]
        self.watcher.advance(1)

    def errands(self, names: Sequence[str]) -> Iterator[Errand]:
        for name in names:
            try:
                run = self.jobs[name].open(self.folder / name)
            except InputError as error:  # fitting its first values may diverge too
                self.failed(name, error)
            else:
                work = partial(finish_packed, name, packed(run), self.jobs[name].setup.is_trusting)
                yield Errand(work, partial(unpack, run), partial(self.failed, name))

    def run_here(self, names: Sequence[str], threads: int | None) -> None:
        quiet = self.watcher.silenced()

        def train(name: str) -> None:
            try:
                finish(self.jobs[name].open(self.folder / name), self.jobs[name].setup, quiet, jobs=1)
            except InputError as error:
                self.failed(name, error)
            else:
                self.watcher.advance(1)

        on_threads(train, names, threads, quiet.stop)

    def warn_of_others(self) -> None:
        if others := {path.name for path in self.folder.iterdir() if store.is_run(path)} - self.jobs.keys():
            warnings.warn(
                f"{self.folder} also holds runs with other settings or code ({len(others):,}), or from an older "
                "qarena. They are kept, but its ranking and reports now leave them out.",
                stacklevel=5,
            )


def _same_history(run: Run, other: Run) -> bool:
    ours, theirs = run.history(), other.history()
    return ours.keys() == theirs.keys() and all(np.array_equal(ours[name], theirs[name]) for name in ours)


def _warn_of_twins(sweep: Sweep) -> None:
    """Some settings turn out to do nothing only in training, such as the reward for something that never happens."""
    by_steps: dict[tuple[int, ...], list[tuple[str, list[Run]]]] = {}
    for entry, _, _ in sweep.standings():
        if any(steps := tuple(run.checkpoint.steps for run in entry.runs)):
            by_steps.setdefault(steps, []).append((described(entry.settings), entry.runs))
    for alike in by_steps.values():
        for (first, runs), (second, others) in itertools.pairwise(alike):
            if all(map(_same_history, runs, others)):
                warnings.warn(f"Every round of training went the same with {first} as with {second}.", stacklevel=5)
                return


def run_sweep(jobs: Sequence[Job], folder: Path, threads: int | None, cluster: str | None, watcher: Watcher) -> Sweep:
    """Do whatever of `jobs` is not in `folder` yet."""
    if is_sweep(folder):
        read_index(folder)  # before anything is written, in case the folder is not ours
    elif is_taken(folder):
        raise InputError(f"{folder} is in use for something else. Choose a new folder, or an earlier sweep's.")
    check_no_part_of_a_run(folder)
    folder.mkdir(parents=True, exist_ok=True)
    with locked(folder), watcher.catching_ctrl_c():
        work = _Work(jobs, folder, watcher)
        work.warn_of_others()
        work.write_index()
        missing = work.missing()
        watcher.begin("Runs", len(missing))
        try:
            if cluster:
                run_on_cluster(cluster, work.errands(missing), watcher)
            else:
                work.run_here(missing, threads)
        finally:
            work.write_index()
        if watcher.stop.is_set():
            raise Interrupted(f"Stopped. What was done is in {folder}; repeat the command to do the rest.")
        sweep = Sweep(folder)
        sweep.write_tables()
    _warn_of_twins(sweep)
    return sweep
