"""Between a run and the table files that Robocode users keep."""

import contextlib
import zipfile
from collections.abc import Collection
from pathlib import Path

from qarena.core.axes import Space
from qarena.errors import InputError
from qarena.files.arrays import naming_damage, read_member
from qarena.lab import recipes
from qarena.lab.opponents.robot_file import RobotFile
from qarena.lab.runs.contents import digest_of, space_difference
from qarena.lab.runs.creation import create_run
from qarena.lab.runs.folders import check_free
from qarena.lab.runs.run import Run
from qarena.lab.runs.store import VALUES, is_run
from qarena.lab.task.task import Task
from qarena.lab.training.setup import Setup
from qarena.learn.bins import numbered_space
from qarena.learn.kinds import new_learner
from qarena.learn.learner import Learner
from qarena.qtables import Expected, TableFile, read_table, write_table


def export_table(run: Run | RobotFile, path: Path) -> Path:
    """Write a run's table as .csv or .dat."""
    if not isinstance(run, Run):
        raise InputError(f"{run.files.main} has no table, since it has nothing to learn. Write it as a .jar.")
    if (table := run.learner.q_table()) is None:
        raise InputError(f"{run.folder} holds no table that can be written as {path.suffix}.")
    write_table(path, table.values, table.visits, [*run.space.axes, "action"])
    return path


def import_table(path: Path, out: Path, recipe: str | Path | None, shape: tuple[int, ...] | None) -> Run:
    """Make a run from a table file. Without a recipe or a shape, one that fits the default recipe is taken as its."""
    if recipe and shape:
        raise InputError("Give --recipe or --shape, not both: a recipe fixes the shape.")
    check_free(out)
    setup = Setup.of(recipe or recipes.DEFAULT, {"rounds": 0})
    space, learner = setup.task.space, setup.new_learner()
    if recipe and (difference := _difference_from_its_run(path, space)):
        raise InputError(f"{path} does not fit {recipe}: {difference}. Use the recipe that the run was trained with.")
    if learner.runs_users_code:
        _read_arrays(path, learner)
        return setup.create(out, learner, digest_of(learner))
    if learner.q_table() is None:
        raise InputError(f"{recipe} does not learn with a table, so it cannot take one.")
    others = {*learner.arrays, *learner.optional_arrays} - {"values", "visits"}
    if recipe:
        table, has_task = read_table(path, space.shape, space.shape, _expected(setup.task), others), True
    else:
        table, has_task = _read_without_recipe(path, shape, setup.task, others)
        has_task = has_task and not _difference_from_its_run(path, space)

    bare = recipes.Recipe.model_validate({"name": path.stem, "rounds": 0, "evaluation_rounds": 0})
    if not has_task:
        names = table.names[:-1] if table.names and len(set(table.names)) == len(table.names) else ()
        learner = new_learner(numbered_space(table.values.shape, names), bare.learner)
    counted = {} if table.visits is None else {"visits": table.visits}
    try:
        learner.restore({**learner.arrays, **table.others, "values": table.values, **counted})
    except InputError as error:
        raise InputError(f"{path}: {error}.") from None
    origin = digest_of(learner)
    return setup.create(out, learner, origin) if has_task else create_run(out, bare, learner, origin)


def _difference_from_its_run(path: Path, space: Space) -> str:
    """A run's own archive has no headings, but the run beside it says what its cells mean."""
    if path.name != VALUES or not is_run(path.parent) or not (run := Run(path.parent)).recipe.task.source:
        return ""
    return space_difference(run.space, space)


def _read_arrays(path: Path, learner: Learner) -> None:
    """Give a user's learner its arrays from a .npz file, such as the one that it saved in a real game."""
    try:
        if path.suffix.lower() != ".npz":
            raise InputError("Your own learner takes a .npz file that has each of its arrays by name.")
        with naming_damage(), zipfile.ZipFile(path) as archive:
            arrays = {name: read_member(archive, name, learner.arrays[name].size) for name in learner.changing_arrays()}
        learner.restore(learner.arrays | arrays)
    except InputError as error:
        raise InputError(f"{path}: {str(error).rstrip('.')}.") from None


def _read_without_recipe(
    path: Path, shape: tuple[int, ...] | None, default: Task, others: Collection[str]
) -> tuple[TableFile, bool]:
    """Return the table, and whether it is one of the default task's."""
    table = read_table(path, shape, default.space.shape, others=others)
    if shape or not table.names:
        return table, not shape and table.values.shape == default.space.shape
    if sorted(table.values.shape) == sorted(default.space.shape):  # its columns may stand in another order
        with contextlib.suppress(InputError):
            return read_table(path, default.space.shape, None, _expected(default), others), True
    return table, False


def _expected(task: Task) -> Expected:
    choices = [choice for factor in task.factors.values() for choice in factor]
    unused = {*task.offered_axes, *choices} - {part for action in task.space.actions for part in action.split(", ")}
    return Expected(list(task.space.axes), task.space.actions, unused)
