"""The commands that train."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import qarena
from qarena.cli import options
from qarena.cli.commands import print_json


def train(
    recipe: Annotated[str | None, Argument(help="A built-in name or a .toml file. [default: tank-classic]")] = None,
    vs: options.Opponents = None,
    melee: Annotated[bool, Option("--melee", help="Meet all opponents at once.")] = False,
    rounds: options.Rounds = None,
    seed: options.Seed = None,
    game: options.Game = None,
    field: options.Field = None,
    cooling: options.Cooling = None,
    assignments: options.Assignments = None,
    engine: Annotated[str | None, Option(metavar="firasim", help="Learn soccer in a FIRASim that is running.")] = None,
    out: options.Out = None,
    from_run: Annotated[str | None, Option("--from", metavar="RUN", help="Start from another run's values.")] = None,
    resume: Annotated[str | None, Option(metavar="RUN", help="Go on with a run, for --rounds more.")] = None,
    tensorboard: Annotated[Path | None, Option(metavar="FOLDER", help="Write the curves for TensorBoard.")] = None,
    jobs: options.Jobs = None,
    trust_robots: options.Trust = False,
    debug: options.Debug = False,
    as_json: options.Json = False,
) -> None:
    """Train a robot, and judge it beside its untrained self."""
    from qarena.cli import progress, show

    settings = options.settings_from(assignments) | ({"melee": True} if melee else {})
    with progress.shown(hidden=debug) as watcher:
        run = qarena.train(
            recipe,
            vs=vs,
            rounds=rounds,
            seed=seed,
            game=game,
            field=field,
            cooling=cooling,
            settings=settings,
            engine=engine,
            out=out,
            from_run=from_run,
            resume=resume,
            tensorboard=tensorboard,
            jobs=jobs,
            trust_robots=trust_robots,
            debug=debug,
            watcher=watcher,
        )
    print_json(run.summary()) if as_json else show.trained(run)


def sweep(
    recipe: Annotated[str, Argument(help="A built-in name or a .toml file.")],
    assignments: Annotated[list[str] | None, Option("--set", metavar="KEY=V1,V2", help="Values to try.")] = None,
    seeds: Annotated[int, Option(metavar="N", help="Seeds for each combination.")] = 3,
    vs: options.Opponents = None,
    rounds: options.Rounds = None,
    seed: Annotated[int | None, Option(metavar="S", help="The first seed.")] = None,
    game: options.Game = None,
    jobs: options.Jobs = None,
    cluster: options.Cluster = None,
    trust_robots: options.Trust = False,
    out: options.Out = None,
    as_json: options.Json = False,
) -> None:
    """Train each combination of settings on several seeds, and rank them."""
    from qarena.cli import progress, show

    grid = options.grid_from(assignments)
    with progress.shown() as watcher:
        done = qarena.sweep(
            recipe,
            grid,
            seeds=seeds,
            vs=vs,
            rounds=rounds,
            seed=seed,
            game=game,
            jobs=jobs,
            cluster=cluster,
            trust_robots=trust_robots,
            out=out,
            watcher=watcher,
        )
    print_json(done.summary()) if as_json else show.swept(done)


def tune(
    recipe: Annotated[str, Argument(help="A built-in name, a .toml file, or a .py robot with nothing to learn.")],
    assignments: Annotated[
        list[str] | None, Option("--set", metavar="KEY=LOW..HIGH", help="A range to search, or else a fixed value.")
    ] = None,
    trials: Annotated[int | None, Option(metavar="N", help="How many trials. [default: ten generations]")] = None,
    population: Annotated[int | None, Option(metavar="N", help="Trials in a generation. [default: 8 or more]")] = None,
    battles: Annotated[int | None, Option(metavar="N", help="Battles against each opponent in a trial.")] = None,
    seeds: Annotated[int, Option(metavar="N", help="Fresh seeds on which the winner is judged.")] = 10,
    vs: options.Rivals = None,
    rounds: options.Rounds = None,
    seed: options.Seed = None,
    game: options.Game = None,
    engine: Annotated[str | None, options.ENGINE] = None,
    trust_robots: options.Trust = False,
    jobs: options.Jobs = None,
    cluster: options.Cluster = None,
    out: options.Out = None,
    as_json: options.Json = False,
) -> None:
    """Search ranges of settings for the best values, and judge the winner afresh."""
    from qarena.cli import progress, show_tuning

    ranges, settings = options.ranges_from(assignments)
    with progress.shown() as watcher:
        result = qarena.tune(
            recipe,
            ranges,
            trials=trials,
            population=population,
            battles=battles,
            seeds=seeds,
            vs=vs,
            rounds=rounds,
            seed=seed,
            game=game,
            settings=settings,
            engine=engine,
            trust_robots=trust_robots,
            jobs=jobs,
            cluster=cluster,
            out=out,
            watcher=watcher,
        )
    (print_json if as_json else show_tuning.tuned)(result)
