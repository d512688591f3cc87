"""The verb that trains one run."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from qarena import engines
from qarena.api.arguments import Settings, checked_count, checked_engine
from qarena.core.settings import validated
from qarena.errors import InputError, explaining_files
from qarena.lab import recipes
from qarena.lab.engine_pool import keeping_engines_warm
from qarena.lab.opponents.lookup import Who, named_settings
from qarena.lab.runs.folders import check_free, free_folder, own_copy_if_shipped
from qarena.lab.runs.run import Run
from qarena.lab.training import trainer
from qarena.lab.training.callbacks import Callback, check_tensorboard, writing_tensorboard
from qarena.lab.training.fitting import fit_without_task
from qarena.lab.training.setup import Setup
from qarena.lab.training.trial import try_out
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
    engine: str | None = None,
    out: str | Path | None = None,
    from_run: str | Path | Run | None = None,
    resume: str | Path | Run | None = None,
    jobs: int | None = None,
    trust_robots: bool = False,
    debug: bool = False,
    callback: Callback | None = None,
    tensorboard: str | Path | None = None,
    watcher: Watcher | None = None,
) -> Run:
    """Train a recipe, evaluate it beside its untrained control, and return the stored run.

    `recipe` is a built-in name or a .toml file. Arguments such as `vs`, `rounds` and `seed` replace its settings, and
    `settings` changes any other, as in {"learner.alpha": 0.05}. `task` replaces its task with a .py file, or with a
    module, a class or `globals()`. The run is stored in `out`, or else in a new folder under runs/.

    An opponent may be a real game's robot, such as a jar, or a folder of them. That game then plays the battles, with
    an engine on each of `jobs` cores, or on all. Where Java cannot confine a robot, it runs only with `trust_robots`.
    With the `engine` "firasim", a soccer team learns in a FIRASim that is running.

    `callback` is given a dictionary of figures about twenty times a second, and after each frozen check. If it returns
    True, training ends there. `tensorboard` is a folder in which to write the same figures for TensorBoard.

    `from_run` starts the new run from the values of another.
    `resume` goes on with a run, for `rounds` more or else to its goal. `debug` leaves the task uncompiled.
    Ctrl-C saves what was learned and then raises KeyboardInterrupt.
    """
    watcher = watcher or Watcher()
    watcher.begin("Compiling")
    jobs = 1 if debug else checked_count("jobs", jobs)
    if from_run is not None:
        settings = {**(settings or {}), "from_run": from_run}
    if not (callback is None or callable(callback)):
        raise InputError(f"callback must be a function that takes a dictionary of figures, not {callback!r}.")
    if tensorboard is not None:
        check_tensorboard(Path(tensorboard))

    def finish(run: Run, setup: Setup, more_rounds: int | None = None) -> Run:
        if tensorboard is None:
            return trainer.finish(run, setup, watcher, more_rounds, jobs, callback)
        with writing_tensorboard(Path(tensorboard), run, callback) as writing:
            return trainer.finish(run, setup, watcher, more_rounds, jobs, writing)

    if resume is not None:
        if recipe or task or out or engine or named_settings(settings, None, seed, field, cooling, vs, game):
            raise InputError("A resumed run keeps its recipe, settings and folder. Only --rounds can be given.")
        more = None if rounds is None else validated(recipes.Recipe, {"rounds": rounds}).rounds
        run = own_copy_if_shipped(Run(resume))
        return finish(run, Setup.stored(run, debug, trust_robots), more)
    if out is not None:
        check_free(Path(out))
    asked = named_settings(settings, rounds, seed, field, cooling, vs, game)
    if engine and checked_engine(engine) != engines.SIMULATOR:
        asked |= _hosted_by(engine, recipe or recipes.DEFAULT, asked)
    if task is None and (fitted := fit_without_task(recipe, asked, None if out is None else Path(out))):
        return fitted
    setup = Setup.of(recipe or recipes.DEFAULT, asked, task, debug, trust_robots)
    learner, origin = setup.first_learner()
    try_out(setup, learner)
    run = setup.create(free_folder(setup.recipe.name) if out is None else Path(out), learner, origin)
    del learner  # a large table should not be in memory twice
    return finish(run, setup)


def _hosted_by(engine: str, recipe: str | Path, asked: Settings) -> dict[str, str]:
    if not (hosted := engines.engine_named(engine).hosts):
        raise InputError(f"To train in {engine}, name one of its robots with --vs, and leave out --engine.")
    game, _ = recipes.read_recipe(recipes.locate(recipe), asked).game_and_settings()
    if game.name != hosted:
        raise InputError(f"--engine {engine} plays the game {hosted}, and {recipe} is for {game.name}.")
    return {"game.engine": engine}
