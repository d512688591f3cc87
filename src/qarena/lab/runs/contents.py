"""What a run's folder holds at one checkpoint. A `Run` takes new contents whenever its folder has changed."""

import functools
import hashlib
import os
import zlib
from pathlib import Path

from qarena.core.axes import Space
from qarena.core.settings import Settings, validated
from qarena.errors import InputError
from qarena.lab.arena.pilot import Pilot
from qarena.lab.recipes import Recipe
from qarena.lab.runs.store import DESCRIPTION, LEARNER, TASK, VALUES, read_json
from qarena.lab.runs.upgrade import upgraded
from qarena.lab.runs.values import Values, open_values
from qarena.lab.task.files import TaskFiles
from qarena.lab.task.interface import DECLARATIONS
from qarena.lab.task.meanings import Meanings
from qarena.lab.task.seal import Seal, check_seal
from qarena.lab.task.task import Task
from qarena.learn.kinds import new_learner
from qarena.learn.learner import Agent, Learner
from qarena.learn.own.code import LearnerCode, Outline


def stamp_of(folder: Path) -> list[tuple[int, ...]]:
    """Numbers that change whenever the run's description or values are replaced."""
    found = [os.stat(f"{folder}/{name}") for name in (DESCRIPTION, VALUES)]  # noqa: PTH116 (`act` cannot wait for pathlib)
    return [(file.st_ino, file.st_mtime_ns, file.st_size) for file in found]


class _OwnLearner(Settings):
    """What run.json says of a user's learner."""

    seal: Seal
    outline: Outline


class Contents:
    def __init__(self, folder: Path) -> None:
        stored = read_json(folder / DESCRIPTION)
        try:
            self.description = upgraded(stored)
            self.recipe: Recipe = validated(Recipe, self.description["recipe"])
            self.space = Space.from_json(self.description["space"])
            self.meanings: Meanings = validated(Meanings, self.description.get("meanings", {}), "meanings")
            self.rules, self.origin = int(self.description["rules"]), str(self.description["origin"])
            self.interface = int(self.description["task"]["interface"])
            self.seal: Seal | None = validated(Seal | None, self.description["task"]["seal"], "seal")
            own = self.description["learner"] if self.recipe.learner.source_file() else None
            self._own = validated(_OwnLearner | None, own, "learner")
        except (KeyError, TypeError, ValueError, OverflowError, AttributeError) as error:
            cause = error if isinstance(error, InputError) else f"it is damaged, or not qarena's ({error!r})."
            raise InputError(f"{folder / DESCRIPTION}: {cause}") from None
        with open_values(folder) as values:
            self.checkpoint = values.checkpoint
        # These are made on first use.
        self.learner: Learner | None = None
        self.agent: Agent | None = None
        self.pilot: Pilot | None = None

    def new_learner(self, folder: Path) -> Learner:
        try:
            recipe = self.recipe
            return new_learner(self.space, recipe.learner, recipe.seed, self.learners_code(folder), recipe.learners)
        except InputError as error:
            raise InputError(f"{folder / DESCRIPTION}: {error}") from None

    def learners_code(self, folder: Path) -> LearnerCode | None:
        """Return the code of a user's learner. It is read only when it is needed, and only if it is unchanged."""
        if (own := self._own) is None:
            return None
        path = folder.absolute() / LEARNER / Path(self.recipe.learner.source_file() or "").name
        return LearnerCode(lambda: self._sealed(path, own.seal), own.outline)

    def _sealed(self, path: Path, seal: Seal | None) -> TaskFiles:
        files = TaskFiles.read(path, self.interface)
        if seal is not None:
            check_seal(files, seal)
        return files

    @functools.cached_property
    def has_counterpart(self) -> bool:
        return self.recipe.game_and_settings()[0].counterpart is not None

    def task(self, folder: Path, debug: bool) -> Task:
        """Run the stored code, once it is known to be the code that was trained."""
        game = self.recipe.game_and_settings()[0]
        if self.interface not in DECLARATIONS or self.rules != game.rules:
            raise InputError(f"{folder} was trained by a qarena with other rules. Upgrade qarena to play it.")
        files = self._sealed(folder / TASK / Path(self.recipe.task.source).name, self.seal)
        task = Task(game, self.recipe.task, files, files.run(), debug)
        if difference := space_difference(self.space, task.space):
            raise InputError(f"{files.folder / files.main} no longer fits the values: {difference}.")
        return task


def restore(learner: Learner, values: Values, prefix: str = "") -> None:
    """Give a new learner the stored arrays, or those whose names have a prefix."""
    optional = (name for name in learner.optional_arrays if prefix + name in values.names)
    arrays = values.arrays([*learner.arrays, *optional], prefix)
    try:
        learner.restore(arrays)
    except InputError as error:
        raise InputError(f"{error}.") from None


def digest_of(learner: Learner) -> str:
    """Return a text that stands for the learner's present values."""
    return hashlib.sha256(repr([zlib.crc32(array.data) for array in learner.arrays.values()]).encode()).hexdigest()[:16]


def space_difference(trained: Space, present: Space) -> str:
    """Say how the features or actions differ from those that were trained, or nothing if they do not."""
    if trained.actions != present.actions:
        return f"ACTIONS were {list(trained.actions)}, and are now {list(present.actions)}"
    if list(trained.axes) != list(present.axes):
        return f"the features in STATE were {list(trained.axes)}, and are now {list(present.axes)}"
    for name, axis in trained.axes.items():
        if axis != present.axes[name]:
            return f"{name} in STATE was {axis}, and is now {present.axes[name]}"
    return ""
