"""The program `qarena`: it lists its commands, runs one, and turns an error into a message and an exit status."""

import atexit
import gc
import io
import sys
import warnings
from typing import Any

import typer

from qarena.cli.commands import BAD_INPUT, CHECK_FAILED, files, playing, real_games, training
from qarena.cli.text import harmless
from qarena.errors import InputError, QarenaError, explaining_files
from qarena.lab.ctrl_c import ending_at_second_ctrl_c

OBJECTS_BETWEEN_COLLECTIONS = 50_000
"""Importing and compiling make many objects that stay, and Python would look through them every 700."""
COMMANDS = (
    files.list_,
    training.train,
    playing.play,
    playing.watch,
    files.report,
    training.sweep,
    playing.record,
    training.tune,
    files.new,
    files.export,
    files.import_,
    real_games.verify,
    real_games.install,
)
"""In the order of --help."""

app = typer.Typer(
    help="Teach game robots by Q-learning: Robocode tanks, classic and Tank Royale, and VSS robot soccer.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in COMMANDS:
    app.command(command.__name__.removesuffix("_"))(command)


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
