"""The commands that fetch a real game, and that check the simulator against it."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

import qarena
from qarena.cli import options
from qarena.cli.commands import CHECK_FAILED, print_json


def verify(
    traces: Annotated[
        list[Path] | None, Argument(metavar="[TRACE]...", help="Recorded rounds. [default: record fresh ones]")
    ] = None,
    engine: Annotated[
        str | None, Option(metavar="robocode|royale", help="Where to record. [default: robocode]")
    ] = None,
    rounds: options.Rounds = None,
    seed: options.Seed = None,
    as_json: options.Json = False,
) -> None:
    """Check the simulator against the real engine."""
    from qarena.cli import show

    verdicts = qarena.verify(*traces or (), engine=engine, rounds=rounds, seed=seed)
    print_json({"traces": [asdict(v) | {"ok": v.ok} for v in verdicts]}) if as_json else show.verified(verdicts)
    if not all(verdict.ok for verdict in verdicts):
        raise typer.Exit(CHECK_FAILED)


def install(engine: Annotated[str, Argument(metavar="robocode|royale", help="The real game.")]) -> None:
    """Download a real game, to play in it and to export for it."""
    print(qarena.install(engine))
