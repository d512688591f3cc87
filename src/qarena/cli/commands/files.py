"""The commands that list recipes, and that write a task, a report or a robot, or read one in."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import qarena
from qarena.cli import options
from qarena.cli.commands import print_json, say
from qarena.errors import InputError
from qarena.files import shell


def list_(
    recipe: Annotated[str | None, Argument(help="Show this recipe's settings, features and actions.")] = None,
    as_json: options.Json = False,
) -> None:
    """Show recipes, opponents and settings."""
    from qarena.cli import show

    (print_json if as_json else show.catalogue)(qarena.catalogue(recipe))


def new(
    name: Annotated[str, Argument(help="The files are NAME.py and NAME.toml.")] = "mine",
    game: Annotated[str, Option(metavar="tanks|royale|soccer", help="The game that it plays.")] = "tanks",
    learner: Annotated[bool, Option("--learner", help="Also write a learner of your own, NAME_learner.py.")] = False,
) -> None:
    """Write a task and a recipe to start from."""
    task, recipe, *learners = qarena.new(name, game, learner=learner)
    code = ", ".join(map(str, (task, *learners)))
    say(f"Wrote {code} and {recipe}. Train it with: {shell.command('train', recipe)}")


def report(
    runs: Annotated[list[str], Argument(metavar="RUN...", help="Runs and sweeps, or a series or a tuning.")],
    out: Annotated[Path | None, Option("--out", "-o", metavar="FILE", help="A .html page.")] = None,
    features: Annotated[str | None, Option(metavar="A,B", help="Map the policy over these features.")] = None,
) -> None:
    """Plot what runs have learned."""
    from qarena.cli import pages

    made = qarena.report(*runs, features=[name.strip() for name in features.split(",")] if features else None, out=out)
    pages.present(out or pages.save_as_new(made, "report"))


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
    say(f"Wrote {written}")
    if description := describe(written, to):
        say(description)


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
        say(f"Read the policy into {run.folder}. It acts as it does in onnxruntime.")
        return
    if observations or actions or assignments:
        raise InputError("--observations, --actions and --set are for a policy in a .onnx file, not for a table.")
    run = qarena.import_table(file, out, recipe=recipe, shape=options.shape_from(shape))
    use = f"as {run.recipe.name}" if run.recipe.task.source else "with no task, so it cannot play"
    say(f"Read a table of {' x '.join(map(str, run.space.shape))} into {run.folder}, {use}.")
