"""The verbs that write and read users' files."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from qarena import engines
from qarena.core.settings import validated
from qarena.engines.engine import ExportOptions
from qarena.errors import InputError, explaining_files
from qarena.lab import recipes
from qarena.lab.opponents.lookup import stored_player
from qarena.lab.runs.run import Run


@explaining_files()
def export(
    run: str | Path | Run,
    path: str | Path,
    *,
    to: str | None = None,
    name: str | None = None,
    learn: bool = False,
    version: str | None = None,
    author: str | None = None,
    colours: str | Sequence[str] | None = None,
) -> Path:
    """Write a run as a robot for a real game, or its table as .csv or .dat.

    `run` may also be the .py file of a robot that has nothing to learn.
    `to` names the game's engine. Without it the file's ending decides: a .jar is for Robocode.
    `name` is the robot's, such as "me.MyRobot". With `learn`, a table goes on learning in the real game.
    The game shows the robot's `version`, such as "1.2", and its `author`. `colours` paint its body, gun, radar,
    bullets and scan. If `path` is a folder, a jar gets its usual name there. The path that was written is returned.
    """
    from qarena.qtables.runs import export_table

    opened, path = run if isinstance(run, Run) else stored_player(run), Path(path)
    options = ExportOptions(name, learn, version, author, colours.split(",") if isinstance(colours, str) else colours)
    if engine := engines.engine_for_export(path, to):
        return engine.export(opened, path, options)
    if path.suffix.lower() not in (".csv", ".dat"):
        raise InputError(f"{path}: a robot is written as .jar or with --to, and a table as .csv or .dat.")
    if not isinstance(opened, Run):
        raise InputError(f"{run} has no table, since it has nothing to learn. Write it as a .jar.")
    if options != ExportOptions():
        raise InputError(f"{path}: a table takes no --name, --version, --author, --colours or --learn.")
    export_table(opened, path)
    return path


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
