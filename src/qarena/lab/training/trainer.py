"""Training a stored run up to its goal, with checkpoints, and then judging it."""

import contextlib
import time
import warnings
from collections.abc import Mapping
from typing import Any

from numpy.typing import NDArray

from qarena.core.machine import cores
from qarena.errors import InputError, QarenaError
from qarena.files.disk import FileHeldError
from qarena.lab.arena.bout import UnplayableError
from qarena.lab.arena.players import TaskPlayer
from qarena.lab.arena.snapshot import Snapshot
from qarena.lab.engine_pool import keeping_engines_warm
from qarena.lab.runs import store
from qarena.lab.runs.folders import locked, resume_command
from qarena.lab.runs.history import HistoryWriter, is_shown
from qarena.lab.runs.run import Run
from qarena.lab.runs.store import Checkpoint
from qarena.lab.runs.upgrade import experience_in
from qarena.lab.runs.values import Values, open_values, write_values
from qarena.lab.training.evaluation import evaluate, opponents_name, raise_if_stopped
from qarena.lab.training.setup import Setup
from qarena.lab.watcher import Watcher

CHECKPOINT_SECONDS = 2.0
CHECKPOINT_PATIENCE = 50
"""Training goes on for at least this many times as long as the last checkpoint took to write."""


class _Trainer:
    def __init__(self, run: Run, setup: Setup, more_rounds: int | None, jobs: int | None) -> None:
        self.run, self.start = run, run.checkpoint
        self.goal = self.start.goal if more_rounds is None else self.start.rounds + more_rounds
        self.saved_rounds, self.learner = self.start.rounds, run.learner
        self.learner.debug = setup.task.kernel.interpreted
        self.arena = setup.arena(run.name, self.learner, jobs or cores(), self.goal - self.start.rounds)
        self.experience = self.learner.experience()
        players = self.arena.stages[0].players
        learners = [self.learner, *(other.learner for other in players if isinstance(other, TaskPlayer))]
        apart = [array for learner in learners if learner for array in learner.arrays.values()]
        records = self.arena.records() if self.arena.can_be_restored else []
        self.snapshot = Snapshot(records, [*apart, *self.experience.values(), *self.arena.scratch()])
        with open_values(run.folder) as values:
            if self.start.steps:
                self._restore_experience(experience_in(values, run.description["recipe"], self.experience))
            self._restore_worlds(values)
        names = [opponents_name(lineup) for lineup in self.arena.lineups]
        self.history = HistoryWriter(run.folder, self.start, names, setup.game.tallies, self.learner.figures)
        if store.read_json(run.folder / store.DESCRIPTION)["format"] < store.FORMAT:
            store.write_json(run.folder / store.DESCRIPTION, run.description)

    def _restore_experience(self, stored: Mapping[str, NDArray[Any]]) -> None:
        if missing := [name for name in self.experience if name not in stored]:
            warnings.warn(f"{self.run.folder} holds no {', '.join(missing)}, so these start anew.", stacklevel=1)
        for name, array in stored.items():
            view = self.experience.get(name)
            if view is None or array.dtype != view.dtype or array.ndim != 1 or len(array) > len(view):
                raise InputError(f"Its {name} does not fit this learner, so training cannot go on from it.")
            view[: len(array)] = array
            if (rest := view[len(array) :]).any():  # writing zeros over zeros would take up memory
                rest[:] = 0

    def _restore_worlds(self, values: Values) -> None:
        if self.arena.can_be_restored and self.start.layout == self.snapshot.layout:
            values.read_snapshot(self.snapshot.parts)
        else:  # a new run, another version's or a real game's: all that is lost is the battle in progress
            self.arena.record.rounds, self.arena.record.steps = self.start.rounds, self.start.steps
            for world in self.arena.record.worlds:
                world.rounds = -(-self.start.rounds // world.battle_rounds) * world.battle_rounds

    def save(self) -> None:
        record = self.arena.record
        self.history.flush()
        checkpoint = Checkpoint(
            rounds=record.rounds,
            goal=self.goal,
            steps=record.steps,
            seconds=self.start.seconds + self.arena.seconds,
            trained=self.start.trained or record.steps > 0,
            history_bytes=self.history.table_bytes,
            history_checksum=self.history.table_checksum,
            layout=self.snapshot.layout,
        )
        self.learner.prepare_to_store()
        write_values(self.run.folder, checkpoint, self.learner.arrays, self.experience, self.snapshot.parts)
        self.saved_rounds = record.rounds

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
            raise QarenaError(f"{file}: {error.strerror}. {self.where_it_stands()}") from None
        finally:
            self.arena.close()
            self.arena.warn_of_trouble()
        if self.history.table_is_behind:
            warnings.warn(
                f"{self.run.folder / store.HISTORY_TABLE} is open in another program, so it lacks the latest rounds. "
                f"Close it there, and then add them with: {resume_command(self.run.folder)}",
                stacklevel=1,
            )

    def _train(self, watcher: Watcher) -> None:
        if self.goal != self.start.goal:
            self.save()
        save_at = time.monotonic() + CHECKPOINT_SECONDS
        for rounds in self.arena.stints(self.goal):
            self.history.add(rounds, self.arena.record.rounds)
            watcher.advance(len(rounds))
            if watcher.stop.is_set():
                break
            if (now := time.monotonic()) > save_at:
                with contextlib.suppress(FileHeldError):  # a later checkpoint may find the file free
                    self.save()
                save_at = now + max(CHECKPOINT_SECONDS, CHECKPOINT_PATIENCE * (time.monotonic() - now))
        self.save()


def is_finished(run: Run) -> bool:
    judged = bool(run.evaluations) or not run.recipe.evaluation_rounds
    return run.checkpoint.rounds >= run.checkpoint.goal and judged


def finish(run: Run, setup: Setup, watcher: Watcher, more_rounds: int | None = None, jobs: int | None = None) -> Run:
    """Train to the run's goal, or for `more_rounds`, and evaluate. Raises Interrupted if the watcher stops it."""
    with locked(run.folder), watcher.catching_ctrl_c(), keeping_engines_warm():
        run = Run(run.folder)  # training changes its learner, which the caller's must not show unsaved
        if more_rounds or run.checkpoint.rounds < run.checkpoint.goal or not is_shown(run.folder, run.checkpoint):
            _Trainer(run, setup, more_rounds, jobs).train(watcher)
        raise_if_stopped(run, watcher)
        if not is_finished(run):
            run.store_evaluations(evaluate(run, setup, watcher, jobs))
    return run
