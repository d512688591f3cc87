"""The verb that trains one run."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from qarena.api.arguments import Settings, checked_count
from qarena.core.settings import validated
from qarena.errors import InputError, explaining_files
from qarena.lab import recipes
from qarena.lab.engine_pool import keeping_engines_warm
from qarena.lab.opponents.lookup import Who, named_settings
from qarena.lab.runs.folders import check_free, free_folder, own_copy_if_shipped
from qarena.lab.runs.run import Run
from qarena.lab.training import trainer
from qarena.lab.training.fitting import fit_without_task
from qarena.lab.training.setup import Setup
from qarena.lab.watcher import Watcher


@explaining_files()
@keeping_engines_warm()
def train(
    recipe: str | Path | None = None,
    *,
    task: Any = None,
    vs: Who | Sequence[Who] | None = None,
    rounds: int | None = None,
    seed: int | None = None,
    game: str | None = None,
    field: str | tuple[int, int] | None = None,
    cooling: float | None = None,
    settings: Settings | None = None,
    out: str | Path | None = None,
    resume: str | Path | Run | None = None,
    jobs: int | None = None,
    trust_robots: bool = False,
    debug: bool = False,
    watcher: Watcher | None = None,
) -> Run:
    """Train a recipe, evaluate it beside its untrained control, and return the stored run.

    `recipe` is a built-in name or a .toml file. Arguments such as `vs`, `rounds` and `seed` replace its settings, and
    `settings` changes any other, as in {"learner.alpha": 0.05}. `task` replaces its task with a .py file, or with a
    module, a class or `globals()`. The run is stored in `out`, or else in a new folder under runs/.

    An opponent may be a real game's robot, such as a jar, or a folder of them. That game then plays the battles, with
    an engine on each of `jobs` cores, or on all. Where Java cannot confine a robot, it runs only with `trust_robots`.

    `resume` goes on with a run, for `rounds` more or else to its goal. `debug` leaves the task uncompiled.
    Ctrl-C saves what was learned and then raises KeyboardInterrupt.
    """
    watcher = watcher or Watcher()
    watcher.begin("Compiling")
    jobs = 1 if debug else checked_count("jobs", jobs)
    if resume is not None:
        if recipe or task or out or named_settings(settings, None, seed, field, cooling, vs, game):
            raise InputError("A resumed run keeps its recipe, settings and folder. Only --rounds can be given.")
        more = None if rounds is None else validated(recipes.Recipe, {"rounds": rounds}).rounds
        run = own_copy_if_shipped(Run(resume))
        return trainer.finish(run, Setup.stored(run, debug, trust_robots), watcher, more, jobs)
    if out is not None:
        check_free(Path(out))
    asked = named_settings(settings, rounds, seed, field, cooling, vs, game)
    if task is None and (fitted := fit_without_task(recipe, asked, None if out is None else Path(out))):
        return fitted
    setup = Setup.of(recipe or recipes.DEFAULT, asked, task, debug, trust_robots)
    learner, origin = setup.first_learner()
    setup.try_out(learner)
    run = setup.create(free_folder(setup.recipe.name) if out is None else Path(out), learner, origin)
    del learner  # a large table should not be in memory twice
    return trainer.finish(run, setup, watcher, jobs=jobs)
