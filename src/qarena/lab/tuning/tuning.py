"""A whole tuning: checking the request, searching, judging the winner on fresh seeds, and keeping it."""

import itertools
import math
import warnings
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pydantic

from qarena.core.random import derive
from qarena.core.settings import Settings
from qarena.errors import InputError
from qarena.games.measures import Measure
from qarena.lab.opponents.lookup import is_stored
from qarena.lab.opponents.request import requested
from qarena.lab.recipes import MAX_SEED
from qarena.lab.runs import store
from qarena.lab.runs.folders import locked
from qarena.lab.series.ledger import Ledger, key_of
from qarena.lab.series.results import verdict
from qarena.lab.series.schedule import Schedule, check_length, entered
from qarena.lab.series.venue import Venue
from qarena.lab.statistics import Figure, mean_and_reach, spread_of
from qarena.lab.sweeps.sweep import MAX_RUNS
from qarena.lab.tuning.search import search, strategy_class, usual_population
from qarena.lab.tuning.spans import Span, ends_of
from qarena.lab.tuning.subjects import Subject
from qarena.lab.tuning.trials import PLAYER, Bench, Outcome, Trial, train_if_run
from qarena.lab.watcher import Watcher

TRIALS, SUMMARY, BEST = "trials.jsonl", "tuning.json", "best"
START, WINNER = "start", "winner"
USUAL_GENERATIONS = 10
FRESH_STREAM = -1
"""The search takes the streams from 0 upwards."""


class Effort(Settings):
    """How much work a tuning may do, and where. What is None has its usual value."""

    trials: int | None = pydantic.Field(ge=2, le=MAX_RUNS)
    population: int | None = pydantic.Field(ge=4, le=MAX_RUNS)
    battles: pydantic.PositiveInt | None
    seeds: int = pydantic.Field(ge=2, le=MAX_RUNS)
    jobs: pydantic.PositiveInt | None
    cluster: str | None


def tune(
    subject: Subject,
    ranges: Mapping[str, Any],
    effort: Effort,
    open_venue: Callable[[], Venue],
    trust: bool,
    folder: Path | None,
    watcher: Watcher,
) -> dict[str, Any]:
    """Do whatever of the tuning is not in `folder` yet, and return what `qarena tune --json` prints."""
    strategy_class()
    with open_venue() as venue:
        spans, schedule = _spans(subject, ranges), _schedule(subject, venue, effort.battles)
        population = effort.population or usual_population(len(spans))
        trials, seed = effort.trials or USUAL_GENERATIONS * population, subject.recipe.seed
        digest = key_of(subject.identity, schedule.identity, spans, seed)[:6]
        folder = folder or Path("runs", f"{Path(subject.recipe.name).name}-tuning-{digest}")
        ledger = Ledger(folder / TRIALS, Outcome)
        bench = Bench(subject, schedule, ledger, open_venue, trust, effort.jobs, effort.cluster, watcher)
        folder.mkdir(parents=True, exist_ok=True)
        with locked(folder), watcher.catching_ctrl_c():
            watcher.begin("Trials", trials)
            measures = subject.game.judged_by
            values, history = search(spans, subject.start, bench.outcomes, measures, trials, population, seed)
            watcher.begin("Judging the winner", 2 * effort.seeds)
            fresh = [derive(derive(seed, FRESH_STREAM), number) & MAX_SEED for number in range(effort.seeds)]
            judged = bench.outcomes([Trial(each, seed) for seed in fresh for each in ({}, values)])
            _warn_of_faults([*history, *judged])
            start = {span.key: subject.start.get(span.key) for span in spans}
            summary = {
                "game": subject.game.name,
                "tuning": str(folder),
                "best": None if all(each.diverged for each in judged[1::2]) else str(folder / BEST),
                "key": bench.key_of(Trial(values, seed)),
                "ranges": {span.key: [span.low, span.high] for span in spans},
                START: {"settings": start} | _figures(judged[0::2], measures),
                WINNER: {"settings": values} | _figures(judged[1::2], measures),
                "comparison": _compared(judged[0::2], judged[1::2], measures),
                "trials": [each.model_dump(exclude={"key"}) for each in history],
            }
            _keep(summary, subject, folder, trust, effort.jobs, watcher)
    return summary


def _spans(subject: Subject, ranges: Mapping[str, Any]) -> list[Span]:
    if not ranges:
        raise InputError("Say what to tune, as in: --set learner.alpha=0.01..0.5")
    if "seed" in ranges:
        raise InputError("The seed cannot be tuned: a lucky seed is no better robot.")
    spans = []
    for key, given in ranges.items():
        low, high = ends_of(key, given)
        subject.check_range(key, low, high)
        spans.append(Span.of(key, low, high, subject.check))
    return spans


def _schedule(subject: Subject, venue: Venue, battles: int | None) -> Schedule:
    """Return the battles by which each trial is judged."""
    game, recipe = subject.game, subject.recipe
    if (played := venue.game_for([], {"game.name": game.name})).name != game.name:
        raise InputError(f"{recipe.name} plays {game.name}, and that engine plays {played.name}. Choose with --game.")
    opponents = entered(venue, subject.opponents, game, repeats=recipe.melee)
    melee = 1 + len(opponents) if recipe.melee or not opponents else None
    if (melee or 2) not in game.players:
        raise InputError(f"A round of {game.name} cannot have {melee or 2} playing. Choose the opponents with --vs.")
    if battles and subject.has_rounds_given:
        raise InputError("Give the length of a trial with --battles or with --rounds, not with both.")
    rules = requested(game, [], subject.rules)
    battle_rounds = rules.game_and_settings()[1].battle_rounds
    rounds = battles * battle_rounds if battles else subject.rounds or venue.usual_rounds(rules, 1)
    check_length(rounds // battle_rounds * max(1, len(opponents)))
    return Schedule(venue, rules.model_copy(update={"rounds": rounds}), opponents, melee)


def _figures(outcomes: Sequence[Outcome], measures: Sequence[Measure]) -> dict[str, Any]:
    """Return the means over seeds. If any diverged there are none, since the other seeds would flatter the robot."""
    figures: dict[str, Any] = {"seeds": len(outcomes), "diverged": sum(bool(each.diverged) for each in outcomes)}
    for measure in () if figures["diverged"] else measures:
        each = [outcome.figures[measure.key] for outcome in outcomes]
        mean, reach = mean_and_reach(each, measure.least, measure.most)
        interval = reach and [max(measure.least, mean - reach), min(measure.most, mean + reach)]
        worst = max(each) if measure.lower_is_better else min(each)
        figures |= {measure.key: mean, f"{measure.key}_interval": interval, f"{measure.key}_worst": worst}
    return figures


def _compared(start: Sequence[Outcome], winner: Sequence[Outcome], measures: Sequence[Measure]) -> Any:
    """Compare the two seed by seed, in the first measure in which they differ at all."""
    if any(each.diverged for each in (*start, *winner)):
        return None
    pairs = list(zip(start, winner, strict=True))
    gains = {each: np.array([new.figures[each.key] - old.figures[each.key] for old, new in pairs]) for each in measures}
    measure = next((each for each in measures if gains[each].any()), measures[0])
    gain = Figure.of_ratio(gains[measure], np.ones(len(pairs)))
    return verdict(measure, gain.value, spread_of(gain, -math.inf, math.inf), [START, WINNER])


def _warn_of_faults(outcomes: Sequence[Outcome]) -> None:
    if names := sorted({name for each in outcomes for name in each.faults}):
        robots = ", ".join("your robot" if name == PLAYER else name for name in names)
        count = sum(bool(each.faults) for each in outcomes)
        warnings.warn(f"In {count:,} trials, these had errors or skipped turns: {robots}.", stacklevel=4)


def _keep(
    summary: dict[str, Any], subject: Subject, folder: Path, trust: bool, jobs: int | None, watcher: Watcher
) -> None:
    """Store the summary and the winner. The winner of an earlier tuning in this folder is moved aside."""
    earlier = store.read_json(folder / SUMMARY) if (folder / SUMMARY).is_file() else {}
    if (folder / BEST).exists() and earlier.get("key") != summary["key"]:
        names = (folder / f"earlier-{number}" for number in itertools.count(1))
        (folder / BEST).rename(next(name for name in names if not name.exists()))
    store.write_json(folder / SUMMARY, summary)
    if summary["best"]:
        if not is_stored(folder / BEST):
            subject.write(summary[WINNER]["settings"], None, folder / BEST)
        train_if_run(folder / BEST, trust, watcher, jobs)
