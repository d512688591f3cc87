"""The commands that play without learning."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import qarena
from qarena import engines
from qarena.cli import options
from qarena.cli.commands import print_json, say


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
    engine: Annotated[str | None, options.ENGINE] = None,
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
    (print_json if as_json else shown)(result)


def watch(
    players: options.Players,
    out: Annotated[Path | None, Option("--out", "-o", metavar="FILE", help="A .html page, .gif or .csv.")] = None,
    number: Annotated[int, Option("--round", metavar="N", min=1, help="Which of `play`'s rounds to show.")] = 1,
    seed: options.Seed = None,
    game: options.Game = None,
    field: options.Field = None,
    cooling: options.Cooling = None,
    assignments: options.Assignments = None,
    engine: Annotated[str, options.ENGINE] = engines.SIMULATOR,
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


def record(
    player: Annotated[str, Argument(help="A run, or a .py robot.")],
    vs: options.Rivals = None,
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
    say(f"Battles added to {out}: {len(paths):,}, with {size / 10**6:,.1f} MB in all.")
