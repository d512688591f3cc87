"""A run: the folder that training leaves. Only `task`, `player` and what uses them run the code in it."""

import functools
import json
import os
import threading
import zipfile
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from qarena.core.axes import Space
from qarena.core.settings import validated
from qarena.errors import InputError, unknown
from qarena.files.arrays import array_names, naming_damage, read_member
from qarena.lab.arena.pilot import Pilot
from qarena.lab.arena.players import TaskPlayer
from qarena.lab.recipes import Recipe, flattened
from qarena.lab.runs.history import read_history
from qarena.lab.runs.store import (
    DESCRIPTION,
    EVALUATION,
    FORMAT,
    HISTORY,
    TASK,
    VALUES,
    Checkpoint,
    is_run,
    read_json,
    shipped_runs,
    write_json,
)
from qarena.lab.task.files import TaskFiles
from qarena.lab.task.task import Task
from qarena.learn.kinds import new_learner
from qarena.learn.learner import Agent, Learner, Mode

FEWEST_TOURS = 4
MAX_VALUES_BYTES = 8 * 2**30

_ACTING = threading.RLock()  # a run has one seat, whichever thread asks


class Run:
    """A stored run. Its files are read on first use, so open it again after more training."""

    def __init__(self, folder: str | os.PathLike[str]) -> None:
        folder = os.fspath(folder)
        self.folder = Path(folder)
        if not is_run(self.folder):
            self.folder = shipped_runs().get(folder.lower(), self.folder)
        if not is_run(self.folder):
            if self.folder.exists():
                raise InputError(f"{folder} is not a run: it has no {DESCRIPTION}.")
            near = [str(path) for path in self.folder.parent.glob("*") if is_run(path)]
            raise unknown("run", folder, near) if near else InputError(f"{folder}: there is no such run.")
        self.name = self.folder.resolve().name
        self.description = read_json(self.folder / DESCRIPTION)
        try:
            if self.description["format"] > FORMAT:
                raise InputError("a newer qarena wrote it. Upgrade qarena to open it.")
            self.recipe: Recipe = validated(Recipe, self.description["recipe"])
            self.space = Space.from_json(self.description["space"])
        except (KeyError, TypeError, ValueError, OverflowError) as error:
            cause = error if isinstance(error, InputError) else f"it is damaged, or not qarena's ({error!r})."
            raise InputError(f"{self.folder / DESCRIPTION}: {cause}") from None
        self.checkpoint = self.read_values(only=())[0]

    def __repr__(self) -> str:
        return f"<Run {self.folder}: {self.recipe.name}, {self.checkpoint.rounds:,} rounds>"

    def __reduce__(self) -> tuple[Any, ...]:
        """What it has read holds pointers, so another process opens the folder anew."""
        return Run, (self.folder,)

    def __fspath__(self) -> str:
        return str(self.folder)

    def read_values(self, only: Sequence[str] | None = None) -> tuple[Checkpoint, dict[str, NDArray[Any]]]:
        """The checkpoint now on disk, with the arrays named, or all."""
        path = self.folder / VALUES
        try:
            with naming_damage(), zipfile.ZipFile(path) as archive:
                if sum(member.file_size for member in archive.infolist()) > MAX_VALUES_BYTES:
                    raise InputError(f"It unpacks to more than the limit of {MAX_VALUES_BYTES:,} bytes.")
                checkpoint = Checkpoint.model_validate_json(read_member(archive, "checkpoint").item())
                names = array_names(archive) if only is None else only
                return checkpoint, {name: read_member(archive, name) for name in names}
        except InputError as error:
            raise InputError(f"{path}: {error}") from None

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
        return sorted(path.read_bytes() for path in (self.folder / TASK).glob("*.py"))

    def identity(self) -> str:
        """Text that differs between two runs if they may play differently."""
        values = [zlib.crc32(array.data) for array in self.arrays.values()]
        return repr([self.recipe.model_dump_json(), self.task_sources(), values, self.mode.name])

    @property
    def settings(self) -> dict[str, Any]:
        """Every setting of the recipe, by its dotted name."""
        return flattened(self.recipe.model_dump(mode="json"))

    @functools.cached_property
    def learner(self) -> Learner:
        try:
            learner = new_learner(self.space, self.recipe.learner, self.recipe.seed)
        except InputError as error:
            raise InputError(f"{self.folder / DESCRIPTION}: {error}") from None
        arrays = self.read_values(only=list(learner.arrays))[1]
        try:
            learner.restore(arrays)
        except InputError as error:
            raise InputError(f"{self.folder / VALUES}: {error}.") from None
        return learner

    @property
    def arrays(self) -> dict[str, NDArray[Any]]:
        """What was learned. A table has `values` and `visits`, with an axis for each feature and then the action."""
        return self.learner.arrays

    @property
    def mode(self) -> Mode:
        """How it plays."""
        return Mode.GREEDY if self.checkpoint.trained else Mode.UNIFORM

    def history(self, columns: Sequence[str] | None = None) -> dict[str, NDArray[Any]]:
        """The numeric columns of rounds.csv, or those named."""
        return read_history(self.folder / HISTORY, self.checkpoint.rounds, columns)

    @property
    def evaluations(self) -> list[dict[str, Any]]:
        """For each opponent, `trained` and `control` as `play` reports them. Empty until training has finished."""
        path = self.folder / EVALUATION
        stored = read_json(path) if path.exists() else {}
        evaluations = stored.get("evaluations", [])
        if stored and stored.get("checksum") != _checksum(evaluations):
            raise InputError(f"{path}: the file is damaged. Delete it, and `train --resume` will evaluate again.")
        return list(evaluations) if stored.get("rounds") == self.checkpoint.rounds else []

    def store_evaluations(self, evaluations: list[dict[str, Any]]) -> None:
        stored = {"rounds": self.checkpoint.rounds, "checksum": _checksum(evaluations), "evaluations": evaluations}
        write_json(self.folder / EVALUATION, stored)

    def summary(self) -> dict[str, Any]:
        """What `qarena train --json` prints. `evaluation` and `control` are against the first opponent."""
        evaluations = self.evaluations
        first = evaluations[0] if evaluations else {}
        progress = self.checkpoint.model_dump(include={"rounds", "steps", "seconds"})
        results = {"evaluation": first.get("trained"), "control": first.get("control"), "evaluations": evaluations}
        fit = {"fit_errors": self.learner.fit_errors().tolist()} if self.recipe.learner.source_run() else {}
        return {"run": str(self.folder), **progress, **results, **fit}

    def task(self, debug: bool = False) -> Task:
        """The run's own copy of its task. This runs that code."""
        if not self.recipe.task.source:
            raise InputError(f"{self.folder} holds only a table, so it cannot play. Import it with --recipe.")
        files = TaskFiles.read(self.folder / TASK / Path(self.recipe.task.source).name)
        task = Task(self.recipe.game_and_settings()[0], self.recipe.task, files, files.run(), debug)
        if _kinds(task.space) != _kinds(self.space):
            raise InputError(f"{files.folder / files.main}: its states or actions are no longer those of the values.")
        return task

    def player(self, debug: bool = False) -> TaskPlayer:
        return TaskPlayer(self.name, self.task(debug), self.learner, self.mode)

    @functools.cached_property
    def _agent(self) -> Agent:
        return Agent(self.learner, self.mode)

    @functools.cached_property
    def _pilot(self) -> Pilot | None:
        counterpart = self.recipe.game_and_settings()[0].counterpart
        return Pilot(self.player(), counterpart) if counterpart else None

    def act(self, observation: Any) -> Any:
        """The number of the best action, given one number per feature, or the number of a state.

        A run of the game `vss` instead takes rSoccer's observation, runs its task, and returns the wheel speeds.
        """
        with _ACTING:
            if self._pilot:
                return self._pilot.act(observation)
            if isinstance(observation, int | np.integer):
                observation = self.space.typical_observation(int(observation))
            return self._agent.start(observation)

    def explain(self, observation: Any) -> dict[str, Any]:
        """Choose as `act` does, and say why: each action's value and chance, the rules that applied, the nearest cases.

        The task's own `allowed` needs the whole robot, so it plays no part here.
        """
        with _ACTING:
            self.act(observation)
            return self.learner.explain((self._pilot and self._pilot.seated.decision) or self._agent.decision)

    def cases(self) -> list[dict[str, Any]]:
        """The rule cases, then the learned ones."""
        return self.learner.cases()


def _checksum(content: Any) -> int:
    return zlib.crc32(json.dumps(content).encode())


def _kinds(space: Space) -> list[Any]:
    return [space.shape, *map(type, space.axes.values())]
