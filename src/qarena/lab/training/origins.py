"""Starting a learner from another run."""

from typing import Any

from qarena.errors import InputError
from qarena.lab.recipes import Recipe
from qarena.lab.runs.contents import digest_of, space_difference
from qarena.lab.runs.run import Run
from qarena.lab.training.reading import Reading
from qarena.learn.bins import is_numbering_of
from qarena.learn.learner import Learner

FROM_RUN = "from_run"


def source_of(recipe: Recipe) -> tuple[str, str] | None:
    """Return the name and the value of the setting that names a run to start from, if there is one."""
    return (FROM_RUN, recipe.from_run) if recipe.from_run else recipe.learner.source_run()


def source_settings(reading: Reading) -> dict[str, Any]:
    """Return the settings that lead to that run. A learner that cannot copy its values may be fitted to them."""
    recipe = reading.recipe
    if (source := source_of(recipe)) is None:
        return {}
    key, folder = source[0], reading.run_at(*source)
    if key == FROM_RUN and (also := recipe.learner.source_run()):
        raise InputError(f"--from and {also[0]} each name a run to start from. Give only one.")
    if key == FROM_RUN and recipe.learner.fitting and Run(folder).recipe.learner.values != recipe.learner.values:
        return {FROM_RUN: "", recipe.learner.fitting: folder}
    return {key: folder}


def give_first_values(learner: Learner, recipe: Recipe) -> str:
    """Start a new learner from the run that the recipe names, and return that run's digest, or else an empty text."""
    if (source := source_of(recipe)) is None:
        return ""
    key, folder = source
    try:
        run = Run(folder)
        if key == FROM_RUN:
            _copy_values(run, learner)
        else:
            learner.start_from(run.learner)
    except InputError as error:
        raise InputError(f"{key} = {folder!r}: {str(error).rstrip('.')}.") from None
    return digest_of(run.learner)


def _copy_values(run: Run, learner: Learner) -> None:
    if not run.checkpoint.trained:
        raise InputError("that run has not learned anything yet")
    if not is_numbering_of(run.space, learner.space) and (difference := space_difference(run.space, learner.space)):
        raise InputError(f"its values do not fit this task: {difference}")
    if difference := learner.settings.difference_from(run.recipe.learner):
        raise InputError(f"its values do not fit this learner: {difference}")
    learner.take_over(run.learner)
