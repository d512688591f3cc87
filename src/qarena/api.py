"""The verbs of qarena. Each command is one call of a function here."""

import os
import reprlib
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pydantic import PositiveInt

from qarena import engines
from qarena.core.settings import validated
from qarena.engines.engine import ExportOptions
from qarena.errors import InputError, explaining_files, unknown
from qarena.lab import recipes
from qarena.lab.arena import playing
from qarena.lab.engine_pool import keeping_engines_warm
from qarena.lab.opponents.lookup import Who, named_settings, stored_player
from qarena.lab.opponents.request import PlayRequest
from qarena.lab.runs.folders import check_free, free_folder, own_copy_if_shipped
from qarena.lab.runs.run import Run
from qarena.lab.series.running import run_series
from qarena.lab.series.schedule import plan_series
from qarena.lab.sweeps.planning import default_folder, plan
from qarena.lab.sweeps.running import run_sweep
from qarena.lab.sweeps.sweep import Sweep, open_stored
from qarena.lab.training import trainer
from qarena.lab.training.fitting import fit_without_task
from qarena.lab.training.setup import Setup
from qarena.lab.watcher import Watcher

if TYPE_CHECKING:
    from qarena.lab.recordings.playback import Findings
    from qarena.views.replay import Replay
    from qarena.views.report import Report

Settings = Mapping[str, Any]
"""Settings by their dotted names, such as {"learner.alpha": 0.05}."""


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
    jobs = 1 if debug else _count("jobs", jobs)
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
    learner = setup.first_learner()
    setup.try_out(learner)
    run = setup.create(free_folder(setup.recipe.name) if out is None else Path(out), learner)
    del learner  # a large table should not be in memory twice
    return trainer.finish(run, setup, watcher, jobs=jobs)


@explaining_files()
def play(
    *players: Who,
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

    With an `engine`, such as "robocode", they play in that real game, where a player may also be one of its robots.
    Where Java cannot confine a robot, one that you did not export runs only with `trust_robots`. Robots keep the
    files that they save in the folder `keep`.

    With `vs`, a player meets each of those opponents in a series of `battles`, or of `rounds`. Two players are compared
    on paired battles. `melee` is the size of a field that is drawn from the opponents. Battles in `out` are kept.
    """
    _check_apart("play", players)
    watcher = watcher or Watcher()
    watcher.begin("Compiling")
    asked: Settings = named_settings(settings, rounds, seed, field, cooling, game=game)
    jobs = _count("jobs", jobs)
    if opponents := _listed(vs):
        if keep is not None:
            raise InputError("Every battle of a series starts afresh, so --keep cannot be given with --vs.")
        engine = _checked_engine(engine or engines.engine_for_robots([*players, *opponents], game), debug)
        with engines.venue_named(engine, trust_robots, debug) as venue:
            versions, schedule = plan_series(
                venue, players, opponents, asked, _count("battles", battles), _count("melee", melee)
            )
            return run_series(versions, schedule, None if out is None else Path(out), 1 if debug else jobs, watcher)
    if (battles, melee, out) != (None, None, None):
        raise InputError("--battles, --melee and --out are for a series. Name its opponents with --vs.")
    named, asked = _with_battle_file(players, asked)
    engine = _checked_engine(
        engine or (engines.SIMULATOR if named is players else engines.engine_for_robots(named)), debug
    )
    real = None if engine == engines.SIMULATOR else engines.engine_named(engine)
    if real and jobs is not None:
        raise InputError(f"--jobs is for the simulator and for a series with --vs, not for one match in {engine}.")
    if keep is not None:
        if not (real and real.keeping):
            raise InputError("--keep is for what robots save in the real game, with --engine robocode.")
        return real.keeping(Path(keep))(named, asked, watcher, trust_robots)
    if real:
        return real.play(named, asked, watcher, trust_robots)
    match = PlayRequest.of(named, asked, debug)
    watcher.begin("Playing", match.rounds)
    jobs = 1 if debug else jobs
    return playing.play(match.game, match.settings, match.lineup, match.rounds, match.seed, jobs, watcher.advance)


def _listed(vs: Who | Sequence[Who] | None) -> list[Who]:
    listed = [] if vs is None else list(vs) if isinstance(vs, Iterable) and not isinstance(vs, str) else [vs]
    if strange := [each for each in listed if not isinstance(each, Who)]:
        raise InputError(f"vs takes names, paths and runs. It was given {reprlib.repr(strange[0])}.")
    return listed


def _checked_engine(engine: str, debug: bool = False) -> str:
    if engine not in (known := (engines.SIMULATOR, *engines.MODULES)):
        raise unknown("engine", engine, known)
    if debug and engine != engines.SIMULATOR:
        raise InputError(f"--debug is for the simulator, not for --engine {engine}.")
    return engine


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


def _count(name: str, value: int | None) -> Any:
    return None if value is None else validated(PositiveInt, value, name)


def _check_apart(verb: str, given: Sequence[Any]) -> None:
    if strange := [each for each in given if not isinstance(each, str | os.PathLike | Sweep)]:
        raise InputError(
            f"{verb}() takes each name, path or run as an argument of its own, as in {verb}(*a_list), "
            f"and options by their names. It was given {reprlib.repr(strange[0])}."
        )


@explaining_files()
@keeping_engines_warm()
def sweep(
    recipe: str | Path,
    grid: Mapping[str, Sequence[Any]] | None = None,
    *,
    seeds: int = 3,
    task: Any = None,
    vs: Who | Sequence[Who] | None = None,
    rounds: int | None = None,
    seed: int | None = None,
    game: str | None = None,
    settings: Settings | None = None,
    jobs: int | None = None,
    cluster: str | None = None,
    trust_robots: bool = False,
    out: str | Path | None = None,
    watcher: Watcher | None = None,
) -> Sweep:
    """Train each combination of the values in `grid` with each of `seeds` seeds, counting up from `seed`.

    It runs on `jobs` cores, or all, or on the Dask scheduler at `cluster`. Runs already in `out` are kept.
    """
    watcher = watcher or Watcher()
    watcher.begin("Compiling")
    runs = plan(
        recipe,
        grid or {},
        named_settings(settings, rounds, seed, vs=vs, game=game),
        _count("seeds", seeds),
        task,
        trust_robots,
    )
    folder = default_folder(runs) if out is None else Path(out)
    return run_sweep(runs, folder, _count("jobs", jobs), cluster, watcher)


@explaining_files()
def tune(
    recipe: str | Path,
    ranges: Mapping[str, Sequence[float]],
    *,
    trials: int | None = None,
    population: int | None = None,
    battles: int | None = None,
    seeds: int = 10,
    vs: Who | Sequence[Who] | None = None,
    rounds: int | None = None,
    seed: int | None = None,
    game: str | None = None,
    settings: Settings | None = None,
    engine: str | None = None,
    trust_robots: bool = False,
    jobs: int | None = None,
    cluster: str | None = None,
    out: str | Path | None = None,
    watcher: Watcher | None = None,
) -> dict[str, Any]:
    """Search for the best values in `ranges`, such as {"learner.alpha": (0.01, 0.5)}, and return what was found.

    `recipe` may also be the .py file of a robot with nothing to learn. Each of the `trials` plays `battles` against
    each opponent, in generations of `population`. The winner is then judged beside the start on `seeds` fresh seeds.
    It runs on `jobs` cores, or all, or on the Dask scheduler at `cluster`. Trials already in `out` are kept.
    """
    from qarena.lab.tuning import tuning
    from qarena.lab.tuning.subjects import subject_of

    watcher = watcher or Watcher()
    watcher.begin("Compiling")
    asked = {"trials": trials, "population": population, "battles": battles, "seeds": seeds, "jobs": jobs}
    effort = validated(tuning.Effort, asked | {"cluster": cluster})
    subject = subject_of(recipe, named_settings(settings, rounds, seed, vs=vs, game=game), trust_robots)
    engine = _checked_engine(engine or engines.engine_for_robots(subject.opponents, subject.game.name))
    open_venue = partial(engines.venue_named, engine, trust_robots)
    return tuning.tune(subject, ranges, effort, open_venue, trust_robots, None if out is None else Path(out), watcher)


@explaining_files()
def report(
    *runs: str | Path | Run | Sweep, features: Sequence[str] | None = None, out: str | Path | None = None
) -> "Report":
    """Plot runs and sweeps on one page. A notebook shows the result, and `out` saves it. No run's code is executed.

    There is a policy map for each pair of `features`. By default, they are the four that change the choice most.
    """
    from qarena.views.page import made_and_saved
    from qarena.views.report import Report

    _check_apart("report", runs)
    return made_and_saved(Report, out, runs, features)


@explaining_files()
def watch(
    *players: Who,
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
    """Record one of the rounds that `play` would play. A notebook shows it, and `out` saves it as .html or .gif.

    With an `engine`, they play in that real game, and `trust_robots` is as in `play`. A .battle.gz recording of Tank
    Royale may stand in for the players.
    """
    from qarena.views.page import made_and_saved
    from qarena.views.replay import Replay

    _check_apart("watch", players)
    players, asked = _with_battle_file(players, named_settings(settings, round, seed, field, cooling, game=game))
    recorder = engines.engine_for_recording(Path(players[0])) if len(players) == 1 else None
    if recorder and recorder.open_recording:
        if asked.keys() != {"rounds"}:
            raise InputError("A recording has been played already, so only --round can be chosen.")
        return made_and_saved(Replay, out, partial(recorder.open_recording, Path(players[0]), _count("round", round)))
    if engine == engines.SIMULATOR:
        return made_and_saved(Replay, out, PlayRequest.of(players, asked))
    film = engines.engine_named(engine).watch
    if film is None:
        raise InputError(f"qarena cannot replay a round of --engine {engine}. Watch it in the game's own window.")
    return made_and_saved(Replay, out, partial(film, players, asked, trust_robots))


@explaining_files()
def record(
    player: Who,
    *,
    vs: Who | Sequence[Who],
    out: str | Path = "recordings",
    rounds: int | None = None,
    seed: int | None = None,
    game: str | None = None,
    settings: Settings | None = None,
    trust_robots: bool = False,
    jobs: int | None = None,
    watcher: Watcher | None = None,
) -> list[Path]:
    """Play duels, keep what `player` senses in them, and return the files: one in `out` for each battle.

    The opponents are named as in training, so they may be real robots. Each is met for `rounds`, or for one battle.
    """
    from qarena.lab.recordings import recorder, requests

    _check_apart("record", [player])
    watcher = watcher or Watcher()
    watcher.begin("Compiling")
    asked = named_settings(settings, rounds, seed, game=game)
    rules, lineups = requests.duels(player, _listed(vs), asked, trust_robots)
    game_settings = rules.game_and_settings()[1]
    return recorder.record(game_settings, lineups, rules.rounds, rules.seed, Path(out), _count("jobs", jobs), watcher)


@explaining_files()
def run_over(
    task: Who,
    *recordings: str | Path,
    each_turn: Sequence[str] = (),
    each_battle: Sequence[str] = (),
    settings: Settings | None = None,
    debug: bool = False,
) -> "Findings":
    """Run a task over recordings, or folders of them, and return what it saw and worked out.

    `task` is a run, a task's .py file or a recipe. It senses what the recorded robot sensed, and its commands change
    nothing. `each_turn` and `each_battle` name fields to keep after each, such as "robot.enemy.x" or "battle.hits".
    """
    from qarena.lab.recordings import file, playback, requests

    _check_apart("run_over", [task, *recordings])
    if not recordings:
        raise InputError("Name the recordings after the task, as in run_over('mine.py', 'recordings').")
    paths = [path for each in recordings for path in file.recordings_at(Path(each))]
    turn_fields, battle_fields = ([names] if isinstance(names, str) else names for names in (each_turn, each_battle))
    player_for = partial(requests.listener, task, named_settings(settings), debug)
    return playback.run_over(player_for, paths, turn_fields, battle_fields)


@explaining_files()
def load(folder: str | Path) -> Run | Sweep:
    """Open the folder of a run or a sweep, or a shipped run by its name. This executes none of its code."""
    return open_stored(folder)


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


@explaining_files()
def install(engine: str) -> str:
    """Download a real game, such as "robocode", into qarena's cache. Return words that say what is installed."""
    download = engines.engine_named(engine).install
    if download is None:
        raise InputError(f"qarena cannot download {engine}. Its page in the manual says how to install it.")
    return download()


@explaining_files()
def verify(
    *traces: str | Path, engine: str | None = None, rounds: int | None = None, seed: int | None = None
) -> list[Any]:
    """Replay recordings of Robocode or rSim, or folders of them, and say for each whether the simulator matches.

    With none, `rounds` fresh ones are recorded in `engine`, which is Robocode unless it is given.
    """
    from qarena.games.traces import verify_trace

    _check_apart("verify", traces)
    if not traces:
        from qarena.engines.fresh_check import verify_fresh

        return verify_fresh(engines.engine_named(engine), verify_trace, rounds, seed)
    if (engine, rounds, seed) != (None, None, None):
        raise InputError("--engine, --rounds and --seed are for recording fresh rounds. Give them without a file.")
    return [verify_trace(file) for path in map(Path, traces) for file in sorted(path.rglob("*.jsonl*")) or [path]]
