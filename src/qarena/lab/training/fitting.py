"""Fitting a learner to another run's values needs no task, so it also works for a table that came without one."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from qarena.core.settings import validated
from qarena.errors import InputError
from qarena.lab import recipes
from qarena.lab.runs import store
from qarena.lab.runs.contents import digest_of
from qarena.lab.runs.creation import create_run
from qarena.lab.runs.folders import free_folder
from qarena.lab.runs.run import Run
from qarena.lab.training.reading import Reading
from qarena.lab.training.setup import Setup
from qarena.learn.kinds import new_learner


def fit_without_task(recipe: str | Path | None, settings: Mapping[str, Any], out: Path | None) -> Run | None:
    """Store a learner that is only fitted. Return None if the request has a task, or nothing to fit to.

    Without a recipe, the default one's task is used if it has the features of the other run.
    """
    if any(key.startswith("task.") for key in recipes.flattened(settings)):
        return None
    reading = Reading.of(recipe or recipes.DEFAULT, settings)
    read, asked = reading.recipe, reading.asked
    if not (source := read.learner.source_run()) or (recipe and read.task.source) or read.learner.source_file():
        return None
    key, name = source
    default = None if recipe else Setup.of(reading.path, settings).task.space
    try:
        other = Run(reading.run_at(key, name))
        if default and (default.axes.keys() == other.space.axes.keys() or default.shape == other.space.shape):
            return None
        if asked.get("rounds"):
            raise InputError("without a recipe that names the table's task, it can only be fitted. Give --rounds 0.")
        kept = {"name": read.name if recipe else f"{other.name}-fit", "rounds": 0, "evaluation_rounds": 0}
        values = read.model_dump(include={"seed", "learner"}) | kept
        bare = validated(recipes.Recipe, recipes.with_settings(values, {key: store.unmistakable(other.folder)}))
        learner = new_learner(other.space, bare.learner, bare.seed)
        learner.start_from(other.learner)
    except InputError as error:
        raise InputError(f"{key} = {name!r}: {error}") from None
    return create_run(out or free_folder(bare.name), bare, learner, digest_of(other.learner))
