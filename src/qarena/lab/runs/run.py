"""A run: the folder that training leaves. Only `task`, `player` and what uses them run the code in it."""

import contextlib
import hashlib
import json
import os
import threading
import warnings
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from qarena.core.axes import Space
from qarena.errors import InputError, unknown
from qarena.lab.arena.pilot import Pilot
from qarena.lab.arena.players import TaskPlayer
from qarena.lab.joining import JOIN
from qarena.lab.recipes import Recipe, flattened
from qarena.lab.runs.contents import Contents, digest_of, restore, stamp_of
from qarena.lab.runs.history import read_history
from qarena.lab.runs.store import (
    DESCRIPTION,
    EVALUATION,
    LEARNER,
    TASK,
    Check,
    Checkpoint,
    is_run,
    read_json,
    shipped_runs,
    unmistakable,
    write_json,
)
from qarena.lab.runs.values import open_values
from qarena.lab.task.meanings import Meanings
from qarena.lab.task.task import Task
from qarena.learn.learner import Agent, Learner, Mode
from qarena.learn.own.code import LearnerCode

FEWEST_TOURS = 4


class Run:
    """A trained robot with its history, as training stored it in a folder.

    A `Run` always shows what its folder holds now, so it follows any further training. The names "champion" and
    "striker" mean the robots that come with qarena. Write "./champion" for a folder of that name.
    """

    def __init__(self, folder: str | os.PathLike[str]) -> None:
        self._given = _located(folder)
        self._absolute = self._given.absolute()
        self.name = self._given.resolve().name
        """The name of its folder, by which results call it."""
        self._lock = threading.RLock()  # it has one seat, whichever thread asks
        self._stamp = self._present_stamp()
        self._contents = Contents(self._given)

    def __repr__(self) -> str:
        return f"<Run {self.folder}: {self.recipe.name}, {self.checkpoint.rounds:,} rounds>"

    def __reduce__(self) -> tuple[Any, ...]:
        return Run, (self._absolute,)  # what it has read holds pointers, so another process opens the folder anew

    def __fspath__(self) -> str:
        return unmistakable(self.folder)

    def __add__(self, other: "str | Run") -> str:
        """Return the team of this run and another player, as in `play(run + "Fire", "Walls+Walls")`."""
        return f"{os.fspath(self)}{JOIN}{os.fspath(other)}"

    def __radd__(self, other: str) -> str:
        return f"{os.fspath(other)}{JOIN}{os.fspath(self)}"

    def _present_stamp(self) -> object:
        with contextlib.suppress(OSError):
            return stamp_of(self._absolute)
        return None

    def _now(self) -> Contents:
        with self._lock:
            if (stamp := self._present_stamp()) not in (None, self._stamp):
                self._contents, self._stamp = Contents(self.folder), stamp
            return self._contents

    def _loaded(self) -> tuple[Contents, Learner]:
        """The contents, and the learner of the same checkpoint, even while another process trains the run."""
        with self._lock:
            contents = self._now()
            if contents.learner is None:
                learner = contents.new_learner(self.folder)
                with open_values(self.folder) as values:
                    restore(learner, values)
                    contents.learner, contents.checkpoint = learner, values.checkpoint
            return contents, contents.learner

    @property
    def folder(self) -> Path:
        """The run's folder. It stays right if the program changes its working folder."""
        return self._given if self._given.absolute() == self._absolute else self._absolute

    @property
    def description(self) -> dict[str, Any]:
        """The content of run.json, in today's format."""
        return self._now().description

    @property
    def recipe(self) -> Recipe:
        """The recipe that it was trained with, with every default filled in."""
        return self._now().recipe

    @property
    def settings(self) -> dict[str, Any]:
        """Every setting of the recipe, by its dotted name."""
        return flattened(self.recipe.model_dump(mode="json"))

    @property
    def space(self) -> Space:
        """Its features with their bins, and the names of its actions."""
        return self._now().space

    @property
    def meanings(self) -> Meanings:
        """What its task says of its `features`, and of the `parts` of its actions."""
        return self._now().meanings

    @property
    def checkpoint(self) -> Checkpoint:
        """How far training has come, in `rounds`, `steps` and `seconds`."""
        return self._now().checkpoint

    @property
    def checks(self) -> list[Check]:
        """How it played, frozen, during its training: each check has its `round`, and the `means` of its measures.

        If the run keeps its best values, `checkpoint.kept` is the round of the check that they belong to.
        """
        return self.checkpoint.checks

    @property
    def origin(self) -> str:
        """A digest of the values that it started from, or an empty text if it started untrained."""
        return self._now().origin

    @property
    def learner(self) -> Learner:
        """The table, network or case base that holds its values."""
        return self._loaded()[1]

    @property
    def arrays(self) -> dict[str, NDArray[Any]]:
        """What was learned. A table has `values` and `visits`, with an axis for each feature and then the action.

        The arrays cannot be changed, since the run would then play another robot than its folder holds. Copy one first.
        """
        views = {name: array.view() for name, array in self.learner.arrays.items()}
        for view in views.values():
            view.flags.writeable = False
        return views

    @property
    def mode(self) -> Mode:
        """How it plays: greedily once it is trained, and at random before that."""
        return _mode(self.checkpoint)

    @property
    def tour(self) -> int:
        """The rounds in which training met all its opponents in turn, or 1 if it made only a few such tours.

        A curve's points span whole tours, or it would show whose turn it was and not what was learned.
        """
        recipe = self.recipe
        if recipe.melee or len(recipe.opponents) < 2:
            return 1
        tour = recipe.worlds * len(recipe.opponents) * recipe.game_and_settings()[1].battle_rounds
        return tour if self.checkpoint.rounds >= FEWEST_TOURS * tour else 1

    def task_sources(self) -> list[bytes]:
        """Return the content of each file of its task, and of its learner if a user wrote that."""
        return sorted(path.read_bytes() for part in (TASK, LEARNER) for path in (self.folder / part).glob("*.py"))

    def identity(self) -> str:
        """Return a text that differs between two runs if they may play differently."""
        contents, learner = self._loaded()
        values = digest_of(learner)
        facts = [contents.recipe.model_dump_json(), self.task_sources(), contents.interface, values, self.mode.name]
        return hashlib.sha256(repr(facts).encode()).hexdigest()

    def history(self, columns: Sequence[str] | None = None) -> dict[str, NDArray[Any]]:
        """Return an array for each numeric column of rounds.csv, or for those named, with an entry for each round."""
        return read_history(self.folder, self.checkpoint.rounds, columns)

    @property
    def evaluations(self) -> list[dict[str, Any]]:
        """For each opponent, `trained` and `control` as `play` reports them. It is empty until training has ended."""
        return self._evaluations_at(self.checkpoint)

    def _evaluations_at(self, checkpoint: Checkpoint) -> list[dict[str, Any]]:
        path = self.folder / EVALUATION
        stored = read_json(path) if path.exists() else {}
        evaluations = stored.get("evaluations", [])
        if stored and stored.get("checksum") != _checksum(evaluations):
            raise InputError(f"{path}: the file is damaged. Delete it, and `train --resume` will evaluate again.")
        return list(evaluations) if stored.get("rounds") == checkpoint.rounds else []

    def store_evaluations(self, evaluations: list[dict[str, Any]]) -> None:
        """Write evaluation.json. Training calls this when it ends."""
        stored = {"rounds": self.checkpoint.rounds, "checksum": _checksum(evaluations), "evaluations": evaluations}
        write_json(self.folder / EVALUATION, stored)

    def summary(self) -> dict[str, Any]:
        """Return what `qarena train --json` prints. `evaluation` and `control` are against the first opponent."""
        checkpoint = self.checkpoint
        evaluations = self._evaluations_at(checkpoint)
        first = evaluations[0] if evaluations else {}
        progress = checkpoint.model_dump(include={"rounds", "steps", "seconds"})
        results = {"evaluation": first.get("trained"), "control": first.get("control"), "evaluations": evaluations}
        fit = {"fit_errors": self.learner.fit_errors().tolist()} if self.recipe.learner.source_run() else {}
        progress |= checkpoint.model_dump(include={"checks", "kept"})
        return {"run": os.fspath(self), **progress, **results, **fit}

    def task(self, debug: bool = False) -> Task:
        """Return the run's own copy of its task. This runs that code."""
        if not self.recipe.task.source:
            raise InputError(
                f"{self.folder} holds only values and no task, so it cannot play. Import its table with --recipe."
            )
        return self._now().task(self.folder, debug)

    def learners_code(self) -> LearnerCode | None:
        """Return the run's own copy of its learner's code, if a user wrote that."""
        return self._now().learners_code(self.folder)

    def player(self, debug: bool = False) -> TaskPlayer:
        """Return its task together with its present values, ready to take a seat in a game."""
        task, (contents, learner) = self.task(debug), self._loaded()
        return TaskPlayer(self.name, task, learner, _mode(contents.checkpoint))

    def act(self, observation: Any) -> Any:
        """Return the number of the best action, given one number per feature, or the number of a state.

        An imported policy with continuous actions returns its controls, each from -1 to 1.
        A run of the game `vss` instead takes rSoccer's observation, runs its task, and returns the wheel speeds.
        """
        with self._lock:
            return self._act(*self._loaded(), observation)

    def _act(self, contents: Contents, learner: Learner, observation: Any) -> Any:
        if contents.has_counterpart:
            contents.pilot = contents.pilot or Pilot(self.player())
            return contents.pilot.act(observation)
        contents.agent = contents.agent or Agent(learner, _mode(contents.checkpoint))
        if isinstance(observation, int | np.integer):
            observation = contents.space.typical_observation(int(observation))
        action = contents.agent.start(observation)
        controls = contents.agent.seat.controls[: len(learner.space.controls)]
        return np.array(controls, np.float32) if learner.sets_controls else action

    def explain(self, observation: Any) -> dict[str, Any]:
        """Choose as `act` does, and say why: each action's value and chance, the rules that applied, the nearest cases.

        The task's own `allowed` needs the whole robot, so it plays no part here.
        """
        with self._lock:
            contents, learner = self._loaded()
            self._act(contents, learner, observation)
            actor = contents.pilot.seated if contents.pilot else contents.agent
            assert actor and actor.decision
            return learner.explain(actor.decision)

    def cases(self) -> list[dict[str, Any]]:
        """Return its rule cases, and then its learned cases."""
        return self.learner.cases()


def _located(folder: str | os.PathLike[str]) -> Path:
    """The folder that a user means. A shipped robot's bare name never leads to a stranger's code."""
    text, path = os.fspath(folder), Path(folder)
    shipped = shipped_runs().get(text.lower())
    if shipped and isinstance(folder, str) and is_run(path):
        warnings.warn(f"{text} is the robot that comes with qarena. Write ./{text} for your folder.", stacklevel=1)
    if shipped and (isinstance(folder, str) or not is_run(path)):
        return shipped
    if is_run(path):
        return path
    if path.exists():
        raise InputError(f"{text} is not a run: it has no {DESCRIPTION}.")
    near = [str(other) for other in path.parent.glob("*") if is_run(other)]
    raise unknown("run", text, near) if near else InputError(f"{text}: there is no such run.")


def _mode(checkpoint: Checkpoint) -> Mode:
    return Mode.GREEDY if checkpoint.trained else Mode.UNIFORM


def _checksum(content: Any) -> int:
    return zlib.crc32(json.dumps(content).encode())
