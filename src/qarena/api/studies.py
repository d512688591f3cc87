"""The verbs that compare runs, and that open them."""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from qarena import engines
from qarena.api.arguments import Settings, check_apart, checked_count, checked_engine
from qarena.core.settings import validated
from qarena.errors import explaining_files
from qarena.lab.engine_pool import keeping_engines_warm
from qarena.lab.opponents.lookup import Who, named_settings
from qarena.lab.runs.run import Run
from qarena.lab.sweeps.planning import default_folder, plan
from qarena.lab.sweeps.running import run_sweep
from qarena.lab.sweeps.sweep import Sweep, open_stored
from qarena.lab.watcher import Watcher

if TYPE_CHECKING:
    from qarena.views.report import Report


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
        checked_count("seeds", seeds),
        task,
        trust_robots,
    )
    folder = default_folder(runs) if out is None else Path(out)
    return run_sweep(runs, folder, checked_count("jobs", jobs), cluster, watcher)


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
    engine = checked_engine(engine or engines.engine_for_robots(subject.opponents, subject.game.name))
    open_venue = partial(engines.venue_named, engine, trust_robots)
    return tuning.tune(subject, ranges, effort, open_venue, trust_robots, None if out is None else Path(out), watcher)


@explaining_files()
def report(
    *runs: str | Path | Run | Sweep, features: Sequence[str] | None = None, out: str | Path | None = None
) -> "Report":
    """Plot runs and sweeps on one page. A notebook shows the result, and `out` saves it. No run's code is executed.

    The folder of one series or one tuning may stand in their place. There is a policy map for each pair of `features`.
    By default, the maps are over the features that change the choice most.
    """
    from qarena.views.page import made_and_saved
    from qarena.views.report import Report

    check_apart("report", runs)
    return made_and_saved(Report, out, runs, features)


@explaining_files()
def load(folder: str | Path) -> Run | Sweep:
    """Open the folder of a run or a sweep, or a shipped run by its name. This executes none of its code."""
    return open_stored(folder)
