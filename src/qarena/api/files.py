"""The verbs that write and read users' files."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from qarena.api.arguments import Settings
from qarena.core.settings import validated
from qarena.errors import InputError, explaining_files
from qarena.lab import recipes
from qarena.lab.runs.run import Run
from qarena.lab.watcher import Watcher


@explaining_files()
def import_table(
    path: str | Path, out: str | Path, *, recipe: str | Path | None = None, shape: Iterable[int] | None = None
) -> Run:
    """Make a run in `out` from a Q-table file. With a `recipe`, the run can play and go on training."""
    from qarena.qtables import runs as table_runs

    if not isinstance(path, str | os.PathLike):
        raise InputError(
            f"import_table takes the path of a file, not {type(path).__name__}. Save an array first with numpy.save."
        )
    named: str | None = validated(str | None, recipes.plain(recipe), "recipe")
    sizes = validated(tuple[int, ...] | None, recipes.plain(shape), "shape")
    return table_runs.import_table(Path(path), Path(validated(str, recipes.plain(out), "out")), named, sizes)


@explaining_files()
def import_policy(
    path: str | Path,
    out: str | Path,
    *,
    recipe: str | Path | None = None,
    task: Any = None,
    settings: Settings | None = None,
    observations: str | None = None,
    actions: str | None = None,
    info_features: int | None = None,
    watcher: Watcher | None = None,
) -> Run:
    """Make a run in `out` from a policy or a Q network in an ONNX file, and judge it beside the untrained control.

    `recipe` is the recipe or the id of the environment that it was trained in. Give the other arguments as they were
    given to that environment.
    """
    from qarena.lab.training.trainer import finish
    from qarena.policies import importing

    file, folder = (Path(validated(str, recipes.plain(each), name)) for name, each in (("path", path), ("out", out)))
    named: str = validated(str, recipes.plain(recipe or recipes.DEFAULT), "recipe")
    forms = {"observations": observations, "actions": actions, "info_features": info_features}
    given = {name: value for name, value in forms.items() if value is not None}
    run, setup = importing.import_policy(file, folder, named, task, recipes.plain(settings or {}), given)
    return finish(run, setup, watcher or Watcher())


@explaining_files()
def new(name: str | Path, game: str = "tanks", *, learner: bool = False) -> tuple[Path, ...]:
    """Write a task, NAME.py, and a recipe that trains it, NAME.toml. Return their paths.

    With `learner`, a third file has a learner for you to change: NAME_learner.py.
    """
    from qarena.lab.starters import write_starter

    return write_starter(name, game, learner)


@explaining_files()
def catalogue(recipe: str | Path | None = None) -> dict[str, Any]:
    """Return a recipe's settings, features and actions. Without one, also list the built-in recipes and opponents."""
    from qarena.lab.catalogue import details, overview

    return details(recipe) if recipe else overview() | details(recipes.DEFAULT)
