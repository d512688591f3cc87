"""Between a run and the table files that Robocode users keep."""

from pathlib import Path

import numpy as np

from qarena.core.axes import Choice, Space
from qarena.errors import InputError
from qarena.lab import recipes
from qarena.lab.runs.creation import create_run, digest_of
from qarena.lab.runs.folders import check_free
from qarena.lab.runs.run import Run
from qarena.lab.training.setup import Setup
from qarena.learn.kinds import new_learner
from qarena.qtables import Table, read_table, write_table


def export_table(run: Run, path: Path) -> None:
    if run.recipe.learner.values != "table":
        raise InputError(
            f"{run.folder} holds no table to write as {path.suffix}: it is a {run.recipe.learner.values} run."
        )
    write_table(path, run.arrays["values"], run.arrays["visits"], [*run.space.axes, "action"])


def _numbered_space(table: Table) -> Space:
    *sizes, actions = table.values.shape
    names = table.names if table.names and len(set(table.names)) == len(table.names) else None
    axes = {names[i] if names else f"index{i}": Choice(size) for i, size in enumerate(sizes)}
    return Space(dict(axes), tuple(map(str, range(actions))))


def import_table(path: Path, out: Path, recipe: str | Path | None, shape: tuple[int, ...] | None) -> Run:
    """Without a recipe or a shape, a table that has the default recipe's shape is taken to be its."""
    if recipe and shape:
        raise InputError("Give --recipe or --shape, not both: a recipe fixes the shape.")
    check_free(out)
    setup = Setup.of(recipe or recipes.DEFAULT, {"rounds": 0})
    space = setup.task.space
    if setup.recipe.learner.values != "table":
        raise InputError(f"{recipe} does not learn with a table, so it cannot take one.")
    names = () if shape else (list(space.axes), space.actions)
    table = read_table(path, space.shape if recipe else shape, space.shape, *names)
    has_task = bool(recipe) or (not shape and table.values.shape == space.shape)

    bare = recipes.Recipe.model_validate({"name": path.stem, "rounds": 0, "evaluation_rounds": 0})
    learner = setup.new_learner() if has_task else new_learner(_numbered_space(table), bare.learner)
    np.copyto(learner.arrays["values"], table.values)
    if table.visits is not None:
        np.copyto(learner.arrays["visits"], table.visits)
    if has_task:
        return setup.create(out, learner, trained=True)
    return create_run(out, bare, learner, digest_of(learner))
