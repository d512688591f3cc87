"""A recipe as a caller has asked for it, and the files that it names."""

import inspect
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from qarena.errors import InputError
from qarena.files.shell import command
from qarena.games.game import Game
from qarena.lab.recipes import Recipe, flattened, locate, read_recipe
from qarena.lab.runs import store
from qarena.lab.task.files import TaskFiles
from qarena.lab.task.task import Task
from qarena.learn.own.code import LearnerCode


@dataclass(frozen=True)
class Reading:
    """A recipe with the caller's changes. Its defaults are not filled in yet."""

    path: Path
    recipe: Recipe
    asked: dict[str, Any]  # the changes, by their dotted names

    @classmethod
    def of(cls, recipe: str | Path, settings: Mapping[str, Any]) -> "Reading":
        """Read a built-in recipe or a file."""
        path = locate(recipe)
        return cls(path, read_recipe(path, settings), flattened(settings))

    def base(self, key: str) -> Path:
        """Return where a setting's paths start: at the recipe, or at the working folder if the caller gave them."""
        return Path() if key in self.asked else self.path.parent

    def run_at(self, key: str, name: str) -> str:
        """Return the run that a setting names, as the working folder sees it."""
        folder = self.base(key) / name
        return store.unmistakable(folder) if store.is_run(folder) and name.lower() not in store.shipped_runs() else name

    def task(self, game: Game, given: Any, debug: bool) -> Task:
        """Return the recipe's task, unless another is `given` as a module, a class or a dictionary."""
        if given is not None:
            files = TaskFiles(Path(), "task.py", {})
            names = given if isinstance(given, Mapping) else dict(inspect.getmembers(given))
        elif self.recipe.task.source:
            files = TaskFiles.find(self.recipe.task.source, self.base("task.source"))
            names = files.run()
        else:
            raise InputError(f"{self.path}: the recipe names no task. Set `source` under [task].")
        task = Task(game, self.recipe.task, files, names, debug, is_new=True)
        if not task.space.actions:
            raise InputError(
                f"{files.main}: the task has no ACTIONS, so there is nothing to learn. "
                f"It plays as it is: {command('play', files.folder / files.main, *self.recipe.opponents[:1])}"
            )
        return task

    def learner(self) -> tuple[dict[str, Any], LearnerCode | None]:
        """Return the whole `[learner]` section, and the learner's code if a user wrote it."""
        settings = self.recipe.learner
        if not (name := settings.source_file()):
            return settings.model_dump(), None
        files = TaskFiles.read(self.base("learner.source") / name)
        code = LearnerCode(lambda: files)
        # A recipe that was written for another learner has settings that this one may lack.
        others = {key for key in settings.model_dump() if f"learner.{key}" not in self.asked}
        return code.filled(settings, others if "learner.source" in self.asked else ()), code
