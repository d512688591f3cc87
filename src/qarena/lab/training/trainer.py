"""Training a stored run up to its goal, with checkpoints, and then judging it."""

import dataclasses
import time

from qarena.errors import InputError, QarenaError
from qarena.lab.arena.arena import Arena
from qarena.lab.arena.players import TaskPlayer
from qarena.lab.arena.snapshot import Snapshot
from qarena.lab.runs import store
from qarena.lab.runs.folders import locked
from qarena.lab.runs.history import HistoryWriter
from qarena.lab.runs.run import Run
from qarena.lab.runs.store import Checkpoint
from qarena.lab.training.evaluation import evaluate, opponents_name, raise_if_stopped
from qarena.lab.training.setup import Setup
from qarena.lab.watcher import Watcher
from qarena.learn.learner import Mode

CHECKPOINT_SECONDS = 2.0
CHECKPOINT_PATIENCE = 50
"""Training goes on for at least this many times as long as the last checkpoint took to write."""
SNAPSHOT = "snapshot"


class _Trainer:
    def __init__(self, run: Run, setup: Setup, more_rounds: int | None) -> None:
        self.run, self.start, recipe = run, run.checkpoint, setup.recipe
        self.goal = self.start.goal if more_rounds is None else self.start.rounds + more_rounds
        self.saved_rounds = self.start.rounds
        player = TaskPlayer(run.name, setup.task, run.learner, Mode.LEARN)
        lineups = setup.lineups(player, dataclasses.replace(player, name="self"))
        self.arena = Arena(setup.game, setup.game_settings, lineups, recipe.seed, recipe.worlds, run.learner)
        learners = [other.learner for lineup in lineups for other in lineup if isinstance(other, TaskPlayer)]
        apart = [array for learner in learners if learner for array in learner.arrays.values()]
        self.snapshot = Snapshot(self.arena.records(), apart)
        names = [opponents_name(lineup) for lineup in lineups]
        self.history = HistoryWriter(
            run.folder / store.HISTORY, self.start.history_bytes, names, setup.game.tallies, run.learner.figures
        )
        if self.start.layout == self.snapshot.layout:
            self.snapshot.restore(run.read_values(only=[SNAPSHOT])[1][SNAPSHOT])
        else:  # a new run, or another version's: all that is lost is the battle in progress
            self.arena.record.rounds, self.arena.record.steps = self.start.rounds, self.start.steps
            for world in self.arena.record.worlds:
                world.rounds = -(-self.start.rounds // world.battle_rounds) * world.battle_rounds

    def save(self) -> None:
        record, arrays = self.arena.record, self.run.learner.arrays
        try:
            checkpoint = Checkpoint(
                rounds=record.rounds,
                goal=self.goal,
                steps=record.steps,
                seconds=self.start.seconds + self.arena.seconds,
                trained=self.start.trained or record.steps > 0,
                history_bytes=self.history.flush(),
                layout=self.snapshot.layout,
            )
            store.write_values(self.run.folder, checkpoint, {**arrays, SNAPSHOT: self.snapshot.take()})
        except OSError as error:
            raise QarenaError(f"{self.run.folder}: {error.strerror}. {self.where_it_stands()}") from None
        self.saved_rounds = record.rounds

    def where_it_stands(self) -> str:
        return f"{self.run.folder} is saved as of round {self.saved_rounds:,}."

    def train(self, watcher: Watcher) -> None:
        watcher.begin("Training", self.goal - self.start.rounds)
        if self.goal != self.start.goal:
            self.save()
        save_at = time.monotonic() + CHECKPOINT_SECONDS
        try:
            for rounds in self.arena.stints(self.goal):
                self.history.add(rounds, self.arena.record.rounds)
                watcher.advance(len(rounds))
                if watcher.stop.is_set():
                    break
                if (now := time.monotonic()) > save_at:
                    self.save()
                    save_at = now + max(CHECKPOINT_SECONDS, CHECKPOINT_PATIENCE * (time.monotonic() - now))
        except InputError as error:
            raise type(error)(f"{error}\n{self.where_it_stands()}") from None
        self.save()


def is_finished(run: Run) -> bool:
    judged = bool(run.evaluations) or not run.recipe.evaluation_rounds
    return run.checkpoint.rounds >= run.checkpoint.goal and judged


def finish(run: Run, setup: Setup, watcher: Watcher, more_rounds: int | None = None, jobs: int | None = None) -> Run:
    """Train to the run's goal, or for `more_rounds`, and evaluate. Raises Interrupted if the watcher stops it."""
    with locked(run.folder), watcher.catching_ctrl_c():
        run = Run(run.folder)  # it may have moved on before the lock was ours
        if more_rounds or run.checkpoint.rounds < run.checkpoint.goal:
            _Trainer(run, setup, more_rounds).train(watcher)
            run = Run(run.folder)
        raise_if_stopped(run, watcher)
        if not is_finished(run):
            run.store_evaluations(evaluate(run, setup, watcher, jobs))
    return run
