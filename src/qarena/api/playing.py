"""The verbs that play without learning."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from qarena import engines
from qarena.api.arguments import Settings, checked_count, checked_engine, listed_opponents, with_functions
from qarena.engines.engine import Play
from qarena.errors import InputError, explaining_files
from qarena.lab.arena import playing
from qarena.lab.opponents.lookup import Who, is_function, named_settings
from qarena.lab.opponents.request import PlayRequest
from qarena.lab.watcher import Watcher

if TYPE_CHECKING:
    from qarena.views.replay import Replay


@explaining_files()
def play(
    *players: Any,
    vs: Who | Sequence[Who] | None = None,
    battles: int | None = None,
    melee: int | None = None,
    rounds: int | None = None,
    seed: int | None = None,
    game: str | None = None,
    field: str | tuple[int, int] | None = None,
    cooling: float | None = None,
    settings: Settings | None = None,
    engine: str | None = None,
    trust_robots: bool = False,
    keep: str | Path | None = None,
    jobs: int | None = None,
    out: str | Path | None = None,
    debug: bool = False,
    watcher: Watcher | None = None,
) -> dict[str, Any]:
    """Play built-in opponents, runs and .py robots against each other, or a .battle file, and return the totals.

    A player may also be a function from an observation of `qarena/Tank-v0` to an action. For any other environment,
    make it a player with `qarena.envs.player`.

    With an `engine`, such as "robocode", they play in that real game, where a player may also be one of its robots.
    Where Java cannot confine a robot, one that you did not export runs only with `trust_robots`. Robots keep the
    files that they save in the folder `keep`.

    With `vs`, a player meets each of those opponents in a series of `battles`, or of `rounds`. Two players are compared
    on paired battles. `melee` is the size of a field that is drawn from the opponents. Battles in `out` are kept.
    """
    players = with_functions("play", players, vs is None and engine in (None, engines.SIMULATOR))
    watcher = watcher or Watcher()
    watcher.begin("Compiling")
    asked: Settings = named_settings(settings, rounds, seed, field, cooling, game=game)
    jobs = checked_count("jobs", jobs)
    if opponents := listed_opponents(vs):
        from qarena.lab.series.running import run_series
        from qarena.lab.series.schedule import plan_series

        if keep is not None:
            raise InputError("Every battle of a series starts afresh, so --keep cannot be given with --vs.")
        engine = checked_engine(engine or engines.engine_for_robots([*players, *opponents], game), debug)
        counts = checked_count("battles", battles), checked_count("melee", melee)
        with engines.venue_named(engine, trust_robots, debug) as venue:
            versions, schedule = plan_series(venue, players, opponents, asked, *counts)
            return run_series(versions, schedule, None if out is None else Path(out), 1 if debug else jobs, watcher)
    if (battles, melee, out) != (None, None, None):
        raise InputError("--battles, --melee and --out are for a series. Name its opponents with --vs.")
    named, asked = _with_battle_file(players, asked)
    if engine is None and named is not players:  # a .battle file may name a robot that only the real game can run
        engine = engines.engine_for_robots(named)
    engine = checked_engine(engine or engines.SIMULATOR, debug)
    if engine != engines.SIMULATOR or keep is not None:
        return _real_play(engine, keep, jobs)(named, asked, watcher, trust_robots)
    match = PlayRequest.of(named, asked, debug)
    watcher.begin("Playing", match.rounds)
    jobs = 1 if debug or any(map(is_function, players)) else jobs  # a function may keep a state
    return playing.play(match.game, match.settings, match.lineup, match.rounds, match.seed, jobs, watcher.advance)


def _real_play(engine: str, keep: str | Path | None, jobs: int | None) -> Play:
    real = None if engine == engines.SIMULATOR else engines.engine_named(engine)
    if real and jobs is not None:
        raise InputError(f"--jobs is for the simulator and for a series with --vs, not for one match in {engine}.")
    if real and keep is None:
        return real.play
    if real and real.keeping and keep is not None:
        return real.keeping(Path(keep))
    raise InputError("--keep is for what robots save in the real game, with --engine robocode.")


@explaining_files()
def watch(
    *players: Any,
    round: int = 1,
    seed: int | None = None,
    game: str | None = None,
    field: str | tuple[int, int] | None = None,
    cooling: float | None = None,
    settings: Settings | None = None,
    engine: str = engines.SIMULATOR,
    trust_robots: bool = False,
    out: str | Path | None = None,
) -> "Replay":
    """Record one of the rounds that `play` would play. A notebook shows it. `out` is a .html, .gif or .csv file.

    With an `engine`, they play in that real game, and `trust_robots` is as in `play`. A .battle.gz recording of Tank
    Royale may stand in for the players.
    """
    from qarena.views.page import made_and_saved
    from qarena.views.replay import Replay

    players = with_functions("watch", players, engine == engines.SIMULATOR)
    players, asked = _with_battle_file(players, named_settings(settings, round, seed, field, cooling, game=game))
    recorder = (
        engines.engine_for_recording(Path(players[0])) if len(players) == 1 and not is_function(players[0]) else None
    )
    if recorder and recorder.open_recording:
        if asked.keys() != {"rounds"}:
            raise InputError("A recording has been played already, so only --round can be chosen.")
        return made_and_saved(
            Replay, out, partial(recorder.open_recording, Path(players[0]), checked_count("round", round))
        )
    if engine == engines.SIMULATOR:
        return made_and_saved(Replay, out, PlayRequest.of(players, asked))
    film = engines.engine_named(engine).watch
    if film is None:
        raise InputError(f"qarena cannot replay a round of --engine {engine}. Watch it in the game's own window.")
    return made_and_saved(Replay, out, partial(film, players, asked, trust_robots))


def _with_battle_file(players: tuple[Who, ...], asked: Settings) -> tuple[tuple[Who, ...], Settings]:
    """A .battle file stands for its players, and gives the settings that were not asked for."""
    files = [who for who in players if str(who).lower().endswith(".battle")]
    if not files:
        return players, asked
    if len(files) > 1:
        raise InputError(f"Give one .battle file at a time, not {len(files)}.")
    from qarena.engines.robocode.battle_request import players_and_settings

    named, stated = players_and_settings(Path(files[0]), [who for who in players if who not in files])
    return tuple(named), {**stated, **asked}
