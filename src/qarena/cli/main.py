"""The commands. Everything heavy is imported on use, so that --help is quick."""

import atexit
import gc
import io
import json
import sys
import warnings
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

import qarena
from qarena import engines
from qarena.cli import options
from qarena.cli.text import harmless
from qarena.errors import InputError, QarenaError, explaining_files
from qarena.files import shell
from qarena.lab.ctrl_c import ending_at_second_ctrl_c

CHECK_FAILED, BAD_INPUT = 1, 2
OBJECTS_BETWEEN_COLLECTIONS = 50_000
"""Importing and compiling make many objects that stay, and Python would look through them every 700."""
ENGINES = "|".join(engines.MODULES)
ENGINE = Option(metavar=f"{engines.SIMULATOR}|{ENGINES}", help="A real game also takes its own robots.")

app = typer.Typer(
    help="Teach game robots by Q-learning: Robocode tanks, classic and Tank Royale, and VSS robot soccer.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _say(text: str) -> None:
    print(harmless(text))


def _print_json(content: Any) -> None:
    print(json.dumps(content))


@app.command("list")
def list_(
    recipe: Annotated[str | None, Argument(help="Show this recipe's settings, features and actions.")] = None,
    as_json: options.Json = False,
) -> None:
    """Show recipes, opponents and settings."""
    from qarena.cli import show

    (_print_json if as_json else show.catalogue)(qarena.catalogue(recipe))


@app.command()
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
    _print_json(run.summary()) if as_json else show.trained(run)


@app.command()
def play(
    players: options.Players,
    vs: options.Rivals = None,
    battles: Annotated[int | None, Option(metavar="N", help="With --vs: battles against each opponent.")] = None,
    melee: Annotated[int | None, Option(metavar="N", help="With --vs: draw fields of this many robots.")] = None,
    rounds: options.Rounds = None,
    seed: options.Seed = None,
    game: options.Game = None,
    field: options.Field = None,
    cooling: options.Cooling = None,
    assignments: options.Assignments = None,
    engine: Annotated[str | None, ENGINE] = None,
    trust_robots: options.Trust = False,
    keep: Annotated[Path | None, Option(metavar="FOLDER", help="Keep what robots save in the real game.")] = None,
    jobs: options.Jobs = None,
    out: options.Out = None,
    debug: options.Debug = False,
    as_json: options.Json = False,
) -> None:
    """Play without learning. With --vs, play a series of duels, or compare two versions of a robot."""
    from qarena.cli import progress, show, show_series

    settings = options.settings_from(assignments)
    with progress.shown(hidden=debug) as watcher:
        result = qarena.play(
            *players,
            vs=vs,
            battles=battles,
            melee=melee,
            rounds=rounds,
            seed=seed,
            game=game,
            field=field,
            cooling=cooling,
            settings=settings,
            engine=engine,
            trust_robots=trust_robots,
            keep=keep,
            jobs=jobs,
            out=out,
            debug=debug,
            watcher=watcher,
        )
    shown = show_series.series if vs else show.played
    (_print_json if as_json else shown)(result)


@app.command()
def watch(
    players: options.Players,
    out: Annotated[Path | None, Option("--out", "-o", metavar="FILE", help="A .html page, .gif or .csv.")] = None,
    number: Annotated[int, Option("--round", metavar="N", min=1, help="Which of `play`'s rounds to show.")] = 1,
    seed: options.Seed = None,
    game: options.Game = None,
    field: options.Field = None,
    cooling: options.Cooling = None,
    assignments: options.Assignments = None,
    engine: Annotated[str, ENGINE] = engines.SIMULATOR,
    trust_robots: options.Trust = False,
) -> None:
    """Replay a round, with what each learner saw and chose."""
    from qarena.cli import pages

    settings = options.settings_from(assignments)
    replay = qarena.watch(
        *players,
        round=number,
        seed=seed,
        game=game,
        field=field,
        cooling=cooling,
        settings=settings,
        engine=engine,
        trust_robots=trust_robots,
        out=out,
    )
    pages.present(out or pages.save_as_new(replay, "replay"))


@app.command()
def report(
    runs: Annotated[list[str], Argument(metavar="RUN...", help="Runs and sweeps, or a series or a tuning.")],
    out: Annotated[Path | None, Option("--out", "-o", metavar="FILE", help="A .html page.")] = None,
    features: Annotated[str | None, Option(metavar="A,B", help="Map the policy over these features.")] = None,
) -> None:
    """Plot what runs have learned."""
    from qarena.cli import pages

    made = qarena.report(*runs, features=[name.strip() for name in features.split(",")] if features else None, out=out)
    pages.present(out or pages.save_as_new(made, "report"))


@app.command()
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
    _print_json(done.summary()) if as_json else show.swept(done)


@app.command()
def record(
    player: Annotated[str, Argument(help="A run, or a .py robot.")],
    vs: options.Opponents = None,
    rounds: Annotated[int | None, Option(metavar="N", help="Against each opponent. [default: one battle]")] = None,
    seed: options.Seed = None,
    game: options.Game = None,
    assignments: options.Assignments = None,
    trust_robots: options.Trust = False,
    jobs: options.Jobs = None,
    out: Annotated[Path, Option(metavar="FOLDER", help="Where to add a file for each battle.")] = Path("recordings"),
) -> None:
    """Keep what a robot senses in its battles, so that other tasks can run over that later."""
    from qarena.cli import progress

    with progress.shown() as watcher:
        paths = qarena.record(
            player,
            vs=vs or [],
            out=out,
            rounds=rounds,
            seed=seed,
            game=game,
            settings=options.settings_from(assignments),
            trust_robots=trust_robots,
            jobs=jobs,
            watcher=watcher,
        )
    size = sum(path.stat().st_size for path in paths)
    _say(f"Battles added to {out}: {len(paths):,}, with {size / 10**6:,.1f} MB in all.")


@app.command()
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
    engine: Annotated[str | None, ENGINE] = None,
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
    (_print_json if as_json else show_tuning.tuned)(result)


@app.command()
def new(
    name: Annotated[str, Argument(help="The files are NAME.py and NAME.toml.")] = "mine",
    game: Annotated[str, Option(metavar="tanks|royale|soccer", help="The game that it plays.")] = "tanks",
    learner: Annotated[bool, Option("--learner", help="Also write a learner of your own, NAME_learner.py.")] = False,
) -> None:
    """Write a task and a recipe to start from."""
    task, recipe, *learners = qarena.new(name, game, learner=learner)
    code = ", ".join(map(str, (task, *learners)))
    _say(f"Wrote {code} and {recipe}. Train it with: {shell.command('train', recipe)}")


@app.command()
def export(
    run: Annotated[str, Argument(help="A run, a team, or the .py file of a robot that has nothing to learn.")],
    path: Annotated[
        Path, Option("--out", "-o", metavar="FILE", help="A .jar or a folder; .py for soccer; .onnx; .csv or .dat.")
    ],
    to: Annotated[str | None, Option(metavar="robocode|royale", help="The real game. [default: by the ending]")] = None,
    name: Annotated[str | None, Option(metavar="pkg.Class", help="The robot's name. [default: after the run]")] = None,
    learn: Annotated[bool, Option("--learn", help="Let a table, or your own learner, go on learning.")] = False,
    version: Annotated[str | None, Option(metavar="V", help="The robot's version. [default: 1.0]")] = None,
    author: Annotated[str | None, Option(metavar="NAME", help="The robot's author.")] = None,
    colours: Annotated[
        str | None, Option("--colours", "--colors", metavar="A,B,C", help="For the body, gun, radar, bullets and scan.")
    ] = None,
    assignments: options.Assignments = None,
) -> None:
    """Write a run as a robot for a real game, or its table to a file."""
    from qarena.api.exports import describe

    settings = options.settings_from(assignments)
    written = qarena.export(
        run, path, to=to, name=name, learn=learn, version=version, author=author, colours=colours, settings=settings
    )
    _say(f"Wrote {written}")
    if description := describe(written, to):
        _say(description)


@app.command("import")
def import_(
    file: Annotated[Path, Argument(help="A policy as .onnx, or a table as text, .csv, .dat, .npy or .npz.")],
    out: Annotated[Path, Option(metavar="RUN", help="The run to make.")],
    recipe: Annotated[str | None, Option(help="The recipe that it belongs to. For a policy, also an id.")] = None,
    shape: Annotated[str | None, Option(metavar="3,3,4,5", help="The table's sizes, the actions last.")] = None,
    observations: Annotated[str | None, Option(metavar="FORM", help="The policy's: scaled, raw or discrete.")] = None,
    actions: Annotated[
        str | None, Option(metavar="FORM", help="The policy's: discrete, factored or continuous.")
    ] = None,
    assignments: options.Assignments = None,
) -> None:
    """Make a run from a policy that was trained elsewhere, or from a Q-table file."""
    from qarena.cli import progress, show

    if file.suffix.lower() == ".onnx":
        if shape:
            raise InputError("--shape is for a table. A policy's file has its own.")
        settings = options.settings_from(assignments)
        with progress.shown() as watcher:
            run = qarena.import_policy(
                file, out, recipe=recipe, settings=settings, observations=observations, actions=actions, watcher=watcher
            )
        show.evaluations(run)
        _say(f"Read the policy into {run.folder}. It acts as it does in onnxruntime.")
        return
    if observations or actions or assignments:
        raise InputError("--observations, --actions and --set are for a policy in a .onnx file, not for a table.")
    run = qarena.import_table(file, out, recipe=recipe, shape=options.shape_from(shape))
    use = f"as {run.recipe.name}" if run.recipe.task.source else "with no task, so it cannot play"
    _say(f"Read a table of {' x '.join(map(str, run.space.shape))} into {run.folder}, {use}.")


@app.command()
def verify(
    traces: Annotated[
        list[Path] | None, Argument(metavar="[TRACE]...", help="Recorded rounds. [default: record fresh ones]")
    ] = None,
    engine: Annotated[str | None, Option(metavar=ENGINES, help="Where to record. [default: the first]")] = None,
    rounds: options.Rounds = None,
    seed: options.Seed = None,
    as_json: options.Json = False,
) -> None:
    """Check the simulator against the real engine."""
    from qarena.cli import show

    verdicts = qarena.verify(*traces or (), engine=engine, rounds=rounds, seed=seed)
    _print_json({"traces": [asdict(v) | {"ok": v.ok} for v in verdicts]}) if as_json else show.verified(verdicts)
    if not all(verdict.ok for verdict in verdicts):
        raise typer.Exit(CHECK_FAILED)


@app.command()
def install(engine: Annotated[str, Argument(metavar=ENGINES, help="The real game.")]) -> None:
    """Download a real game, to play in it and to export for it."""
    print(qarena.install(engine))


def _warn(message: Warning | str, *_: Any, **__: Any) -> None:
    print(f"qarena: {harmless(message)}", file=sys.stderr)


def main() -> None:
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)  # the system frees the memory sooner than a last collection would
    warnings.showwarning = _warn
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a name that the terminal cannot show is no reason to fail
    try:
        with explaining_files(), ending_at_second_ctrl_c():
            app(prog_name="qarena")
    except QarenaError as error:
        _warn(str(error))
        sys.exit(BAD_INPUT if isinstance(error, InputError) else CHECK_FAILED)
