"""The one ranking of setups, which sweeps, reports and the terminal all show.

A setup is ranked by its game's measures in the frozen evaluation, and only against setups that were judged under
the same conditions.
"""

import functools
import statistics
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, Literal, NamedTuple, TypeVar

from qarena.games.game import Game
from qarena.games.measures import WINS, Measure
from qarena.lab.arena.real_robots import RealRobot
from qarena.lab.joining import JOIN, SELF, has_the_learner, members_named
from qarena.lab.opponents.lookup import stored_player
from qarena.lab.opponents.real import real_robots
from qarena.lab.opponents.robot_file import RobotFile
from qarena.lab.runs.run import Run
from qarena.lab.statistics import mean_and_reach

Side = Literal["trained", "control"]


class Estimate(NamedTuple):
    """A mean with its 95% interval, if it has one."""

    mean: float
    interval: Sequence[float] | None
    reach: float | None = None  # the half-width of an interval over seeds


class Conditions(NamedTuple):
    """All that an evaluation depends on besides the robot. Results are comparable only if these are equal."""

    rules: str  # the game and its settings
    opponents: tuple[str, ...]  # the name of a built-in one, or the identity of a run


def shown_measures(game: Game) -> list[Measure]:
    """Return the rounds won, and then whatever else the game is judged by."""
    return list(dict.fromkeys([WINS, *game.judged_by]))


def estimate_of(result: dict[str, Any], measure: Measure, player: int = 0) -> Estimate:
    """Read one player's measure from what `play` returned."""
    figures = result | result["players"][player]
    mean = figures[measure.key] if measure.key in figures else figures[measure.name] / result["rounds"]
    # A stored result that does not name its independent units took all rounds as independent, which they may not be.
    return Estimate(mean, figures.get(f"{measure.key}_interval") if "independent" in result else None)


def opponent_identities(run: Run) -> dict[str, str]:
    """Return, for each of the run's different opponents, a text that is equal only for opponents that play alike."""
    names = dict.fromkeys(run.recipe.opponents)
    return {name: JOIN.join(_identity(run, member) for member in members_named(name, run.folder)) for name in names}


def _identity(run: Run, name: str) -> str:
    return name if Path(name).name == name else _kept_opponent(run, name).identity()


def _kept_opponent(run: Run, name: str) -> Run | RobotFile | RealRobot:
    real = real_robots(name, run.recipe.game_and_settings()[0], run.folder)
    return real[0] if real else stored_player(run.folder / name)


def _by_conditions(run: Run) -> dict[Conditions, dict[str, Any]]:
    game, settings = run.recipe.game_and_settings()
    rules = game.name + settings.model_dump_json(exclude={"battle_rounds"})  # an evaluation does not take that one
    identities = opponent_identities(run)
    if run.recipe.melee or not identities:
        lineups = [tuple(identities[name] for name in run.recipe.opponents)]
    else:
        lineups = [(identity,) for identity in identities.values()]
    numbered = {each.get("lineup", number): each for number, each in enumerate(run.evaluations)}
    return {Conditions(rules, lineup): numbered[number] for number, lineup in enumerate(lineups) if number in numbered}


@dataclass(eq=False)
class Entry:
    """One setup in a ranking: runs that differ in their seed and in nothing else."""

    runs: list[Run]

    @functools.cached_property
    def game(self) -> Game:
        return self.runs[0].recipe.game_and_settings()[0]

    @functools.cached_property
    def seeds(self) -> list[dict[Conditions, dict[str, Any]]]:
        """The evaluations of each run that has any."""
        return [evaluations for evaluations in map(_by_conditions, self.runs) if evaluations]

    @property
    def conditions(self) -> list[Conditions]:
        """Those under which it was evaluated."""
        return list(self.seeds[0]) if self.seeds else []

    def opponent_name(self, conditions: Conditions) -> str:
        """Name who was met. Each seed that met itself would give another name."""
        names = self.seeds[0][conditions]["opponent"].split(" + ")
        if len(names) == len(conditions.opponents):
            names = [SELF if who == SELF else name for name, who in zip(names, conditions.opponents, strict=True)]
        return " + ".join(names) or "none"

    def has_figure(self, measure: Measure) -> bool:
        """Return whether its evaluations counted a tally, which a game may have gained since they were made."""
        return all(measure.name in each["trained"]["players"][0] for seed in self.seeds for each in seed.values())

    def means(self, measure: Measure, conditions: Sequence[Conditions], side: Side = "trained") -> list[float]:
        """Return each seed's mean over `conditions`."""
        return [statistics.fmean(estimate_of(seed[c][side], measure).mean for c in conditions) for seed in self.seeds]

    def estimate(self, measure: Measure, conditions: Sequence[Conditions], side: Side = "trained") -> Estimate:
        """Return the mean over its seeds and over `conditions`.

        The interval is over seeds if there are several, and otherwise over the rounds. Those start alike against
        every opponent, so the mean of the opponents' intervals is taken, which is wide enough however they are linked.
        """
        mean, reach = mean_and_reach(self.means(measure, conditions, side), measure.least, measure.most)
        if len(self.seeds) == 1:
            ends = [estimate_of(self.seeds[0][each][side], measure).interval or () for each in conditions]
            return Estimate(mean, list(map(statistics.fmean, zip(*ends, strict=True))) if all(ends) else None)
        if reach is None:
            return Estimate(mean, None)
        return Estimate(mean, [max(measure.least, mean - reach), min(measure.most, mean + reach)], reach)


E = TypeVar("E", bound=Entry)


class Standing(NamedTuple, Generic[E]):
    """Where a setup stands among those that it can be compared with."""

    entry: E
    place: int | None  # from 1, and shared by equals. None if there is nothing to compare it with
    conditions: list[Conditions]  # those on which the place rests


def ranked(entries: Sequence[E]) -> list[Standing[E]]:
    """Return the standings, best first.

    Setups are compared under the conditions that all of them met. If there are none, those that met the very same
    conditions are ranked among themselves, and places start again at 1 for each such set.
    """
    # Against itself every robot is equally good, so that is no ground for a ranking.
    met = {entry: [c for c in entry.conditions if not any(map(has_the_learner, c.opponents))] for entry in entries}
    judged = [entry for entry in entries if met[entry]]
    common = set.intersection(*(set(met[entry]) for entry in judged)) if judged else set()
    contests: dict[frozenset[Conditions], list[E]] = {}
    for entry in judged:
        contests.setdefault(frozenset(common or met[entry]), []).append(entry)
    standings = []
    for shared, rivals in sorted(contests.items(), key=lambda contest: len(contest[1]) == 1):  # lone ones last
        if len(rivals) == 1:
            standings.append(Standing(rivals[0], None, rivals[0].conditions))
        else:
            standings += _placed(rivals, [each for each in met[rivals[0]] if each in shared])
    return standings + [Standing(entry, None, entry.conditions) for entry in entries if not met[entry]]


def _placed(rivals: Sequence[E], conditions: list[Conditions]) -> list[Standing[E]]:
    def badness(entry: E, measure: Measure) -> float:
        mean = entry.estimate(measure, conditions).mean
        return mean if measure.lower_is_better else -mean

    keys = {entry: tuple(badness(entry, measure) for measure in entry.game.judged_by) for entry in rivals}
    order = sorted(rivals, key=keys.__getitem__)
    places: dict[tuple[float, ...], int] = {}
    for place, entry in enumerate(order, 1):
        places.setdefault(keys[entry], place)
    return [Standing(entry, places[keys[entry]], conditions) for entry in order]


def winner(standings: Sequence[Standing[E]]) -> E | None:
    """Return the setup that came first, if all were compared with each other and no other is its equal."""
    places = [standing.place for standing in standings]
    return standings[0].entry if None not in places and places.count(1) == 1 else None


def basis(standings: Sequence[Standing[E]]) -> str:
    """Say what the order of the standings rests on. There is nothing to say of a single setup."""
    judged = [standing for standing in standings if standing.conditions]
    if len(judged) < 2:
        return ""
    first = judged[0]
    measures = ", then by ".join(measure.unit for measure in first.entry.game.judged_by)
    if all(standing.place is None for standing in judged):
        return "Not ranked: no two of the setups met the same opponents under the same game settings."
    if any(standing.place is None or standing.conditions != first.conditions for standing in judged):
        return f"Ranked by {measures}, but only among setups that met the same opponents under the same game settings."
    if any(len(standing.entry.conditions) > len(first.conditions) for standing in judged):
        names = ", ".join(map(first.entry.opponent_name, first.conditions))
        return f"Ranked by {measures}, against only the opponents that all setups met: {names}."
    return f"Ranked by {measures}."
