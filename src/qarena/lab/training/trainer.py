"""Training a stored run up to its goal, with checks and checkpoints, and then judging it."""

import contextlib
import time
import warnings
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from qarena.core.machine import cores
from qarena.errors import InputError, QarenaError
from qarena.files.disk import FileHeldError
from qarena.lab.arena.bout import UnplayableError
from qarena.lab.arena.players import TaskPlayer
from qarena.lab.engine_pool import keeping_engines_warm
from qarena.lab.joining import SELF
from qarena.lab.opponents.named import Past
from qarena.lab.runs import store
from qarena.lab.runs.contents import restore
from qarena.lab.runs.folders import locked, resume_command
from qarena.lab.runs.history import HistoryWriter, is_shown
from qarena.lab.runs.run import Run
from qarena.lab.runs.store import Checkpoint
from qarena.lab.runs.upgrade import experience_in
from qarena.lab.runs.values import open_values, write_values
from qarena.lab.training.callbacks import Callback, check_figures, stint_figures
from qarena.lab.training.checks import Checks, is_check_due, next_check
from qarena.lab.training.evaluation import evaluate, opponents_name, raise_if_stopped
from qarena.lab.training.leg import Leg, end_of_leg
from qarena.lab.training.pool import Pool
from qarena.lab.training.setup import Setup
from qarena.lab.watcher import Watcher

CHECKPOINT_SECONDS = 2.0
CHECKPOINT_PATIENCE = 50
"""Training goes on for at least this many times as long as the last checkpoint took to write."""


class _Trainer:
    def __init__(self, run: Run, setup: Setup, more_rounds: int | None, jobs: int, callback: Callback | None) -> None:
        self.run, self.setup, self.start, self.jobs, self.callback = run, setup, run.checkpoint, jobs, callback
        self.goal = self.start.goal if more_rounds is None else self.start.rounds + more_rounds
        self.saved_rounds, self.earlier_seconds = self.start.rounds, self.start.seconds
        self.stage = setup.stage_after(self.start.leg)
        self.learner = setup.stages[self.stage].new_learner()
        self.pool, self.checks = Pool(setup.recipe.pool.size, setup.new_learner), Checks(setup, run.name)
        with open_values(run.folder) as values:
            restore(self.learner, values, store.LATEST if values.has(store.LATEST) else "")
            if self.start.steps:
                self._restore_experience(experience_in(values, run.description["recipe"], self.learner.experience()))
            self.pool.restore(values)
            self.checks.restore(values)
            if not self.pool.records and any(isinstance(each, Past) for each in setup.all_opponents.values()):
                self.pool.add(self.learner, self.start.rounds)
            self.leg = self._new_leg(self.start.leg, self.start.rounds)
            self.leg.restore(values)
        names, self.first_names = self._opponents_names()
        self.history = HistoryWriter(run.folder, self.start, names, setup.game.tallies, self.learner.figures)
        if store.read_json(run.folder / store.DESCRIPTION)["format"] < store.FORMAT:
            store.write_json(run.folder / store.DESCRIPTION, run.description)

    @property
    def rounds(self) -> int:
        return self.leg.arena.record.rounds

    @property
    def steps(self) -> int:
        return self.leg.arena.record.steps

    def _opponents_names(self) -> tuple[list[str], list[int]]:
        """Return the names in the history, and the place among them at which those of each stage start."""
        names, firsts = list[str](), []
        for stage in self.setup.stages:
            firsts.append(len(names))
            names += map(opponents_name, stage.lineups(TaskPlayer(SELF, stage.task)))
        return names, firsts

    def _restore_experience(self, stored: Mapping[str, NDArray[Any]]) -> None:
        experience = self.learner.experience()
        if missing := [name for name in experience if name not in stored]:
            warnings.warn(f"{self.run.folder} holds no {', '.join(missing)}, so these start anew.", stacklevel=1)
        for name, array in stored.items():
            view = experience.get(name)
            if view is None or array.dtype != view.dtype or array.ndim != 1 or len(array) > len(view):
                raise InputError(f"Its {name} does not fit this learner, so training cannot go on from it.")
            view[: len(array)] = array
            if (rest := view[len(array) :]).any():  # writing zeros over zeros would take up memory
                rest[:] = 0

    def _new_leg(self, first: int, rounds_done: int) -> Leg:
        stage = self.setup.stages[self.stage]
        return Leg(stage, self.run.name, self.learner, self.pool, first, self.goal - rounds_done, self.jobs)

    def _begin_next_leg(self) -> None:
        rounds, steps, every = self.rounds, self.steps, self.setup.recipe.pool.every
        self._close_leg()
        self.learner.prepare_to_store()
        if every and rounds % every == 0:
            self.pool.add(self.learner, rounds)
        if (stage := self.setup.stage_after(rounds)) != self.stage:
            earlier, self.stage, self.learner = self.learner, stage, self.setup.stages[stage].new_learner()
            self.learner.take_over(earlier)
            self._restore_experience(earlier.experience())
        self.earlier_seconds += self.leg.arena.seconds
        self.leg = self._new_leg(rounds, rounds)
        self.leg.begin_battles(rounds, steps)

    def _close_leg(self) -> None:
        self.leg.arena.close()
        self.leg.arena.warn_of_trouble()

    def checkpoint(self) -> Checkpoint:
        return Checkpoint(
            rounds=self.rounds,
            goal=self.goal,
            steps=self.steps,
            seconds=self.earlier_seconds + self.leg.arena.seconds,
            trained=self.start.trained or self.steps > 0,
            history_bytes=self.history.table_bytes,
            history_checksum=self.history.table_checksum,
            layout=self.leg.snapshot.layout,
            leg=self.leg.first,
            checks=self.checks.made,
            kept=self.checks.kept and self.checks.kept.round,
            pool=self.pool.records,
        )

    def save(self) -> None:
        self.history.flush()
        self.learner.prepare_to_store()
        arrays = self.checks.arrays_to_store(self.learner, self.steps) | self.pool.arrays()
        write_values(self.run.folder, self.checkpoint(), arrays, self.learner.experience(), self.leg.snapshot.parts)
        self.saved_rounds = self.rounds

    def where_it_stands(self) -> str:
        return f"{self.run.folder} is saved as of round {self.saved_rounds:,}."

    def train(self, watcher: Watcher) -> None:
        watcher.begin("Training", self.goal - self.start.rounds)
        try:
            self._train(watcher)
        except InputError as error:
            if isinstance(error, UnplayableError):  # unlike a mistake in a task, this has spoilt no value
                self.save()
            raise type(error)(f"{error}\n{self.where_it_stands()}") from None
        except OSError as error:
            file = error.filename or self.run.folder
            raise QarenaError(f"{file}: {error.strerror or error}. {self.where_it_stands()}") from None
        finally:
            self._close_leg()
        if self.history.table_is_behind:
            warnings.warn(
                f"{self.run.folder / store.HISTORY_TABLE} is open in another program, so it lacks the latest rounds. "
                f"Close it there, and then add them with: {resume_command(self.run.folder)}",
                stacklevel=1,
            )

    def _train(self, watcher: Watcher) -> None:
        if self.goal != self.start.goal:
            self.save()
        self._save_at = time.monotonic() + CHECKPOINT_SECONDS
        while not watcher.stop.is_set():
            leg_end = end_of_leg(self.setup.recipe, self.leg.first)
            if is_check_due(self.setup.recipe, now := self.checkpoint()):
                if check := self.checks.make(self.learner, now, self.jobs, watcher.stop):
                    self._tell(check_figures(check))
            elif self.rounds >= self.goal:
                break
            elif self.rounds >= leg_end:
                self._begin_next_leg()
            else:
                self._play_until(min(self.goal, leg_end, next_check(self.setup.recipe, self.rounds)), watcher)
        self.save()

    def _play_until(self, rounds: int, watcher: Watcher) -> None:
        for log in self.leg.stints(rounds):
            log["lineup"] += self.first_names[self.stage]
            self.history.add(log, self.rounds)
            watcher.advance(len(log))
            if self.callback and len(log):
                self._tell(stint_figures(log, self.setup.game, len(self.leg.arena.lineups[0]), self.learner.figures))
            if watcher.stop.is_set() or self.rounds >= self.goal:
                break
            if (now := time.monotonic()) > self._save_at:
                with contextlib.suppress(FileHeldError):  # a later checkpoint may find the file free
                    self.save()
                self._save_at = now + max(CHECKPOINT_SECONDS, CHECKPOINT_PATIENCE * (time.monotonic() - now))

    def _tell(self, figures: dict[str, float]) -> None:
        if not self.callback:
            return
        try:
            answer = self.callback(self.checkpoint().model_dump(include={"rounds", "steps", "seconds"}) | figures)
        except Exception:
            self.save()
            raise
        if answer is True or answer is np.True_:  # and not the count that a lambda's file.write() hands on
            self.goal = self.rounds


def is_finished(run: Run) -> bool:
    judged = bool(run.evaluations) or not run.recipe.evaluation_rounds
    return _is_trained(run) and judged


def _is_trained(run: Run) -> bool:
    return run.checkpoint.rounds >= run.checkpoint.goal and not is_check_due(run.recipe, run.checkpoint)


def finish(
    run: Run,
    setup: Setup,
    watcher: Watcher,
    more_rounds: int | None = None,
    jobs: int | None = None,
    callback: Callback | None = None,
) -> Run:
    """Train to the run's goal, or for `more_rounds`, and evaluate. Raises Interrupted if the watcher stops it."""
    with locked(run.folder), watcher.catching_ctrl_c(), keeping_engines_warm():
        run = Run(run.folder)  # another process may have trained it until the lock was free
        if more_rounds or not _is_trained(run) or not is_shown(run.folder, run.checkpoint):
            _Trainer(run, setup, more_rounds, jobs or cores(), callback).train(watcher)
        raise_if_stopped(run, watcher)
        if not is_finished(run):
            run.store_evaluations(evaluate(run, setup, watcher, jobs))
    return run
