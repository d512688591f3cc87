"""Checks: frozen play during training. They make its second curve, and choose the values that a run keeps."""

import math
import threading
from collections.abc import Sequence
from contextlib import closing
from typing import Any

import numpy as np
from numpy.typing import NDArray

from qarena.core.random import derive
from qarena.games.game import Game
from qarena.lab.arena.lineup import Lineup, players_in
from qarena.lab.arena.players import TaskPlayer
from qarena.lab.arena.real_arena import arena_for
from qarena.lab.arena.totals import Totals
from qarena.lab.opponents.named import is_moving
from qarena.lab.ranking import shown_measures
from qarena.lab.recipes import Recipe
from qarena.lab.runs.contents import restore
from qarena.lab.runs.store import LATEST, Check, Checkpoint
from qarena.lab.runs.values import Arrays, Values, named_under
from qarena.lab.statistics import Figure, Z
from qarena.lab.training.setup import Setup
from qarena.lab.waiting import on_threads
from qarena.learn.exploration import NEVER
from qarena.learn.learner import Learner
from qarena.learn.streams import CHECK_STREAM

BATCHES = 8
"""A check is shared out in about so many batches. That is fixed, so that it never depends on cores."""
MOST_EVEN_CHECKS = 128
"""The interval doubles whenever the run has become this many intervals long, so that the curve stays small."""


def next_check(recipe: Recipe, rounds: int) -> int:
    """Return the first round after `rounds` at which a check falls."""
    every = recipe.checks.every or NEVER
    while rounds >= MOST_EVEN_CHECKS * every:
        every *= 2
    return (rounds // every + 1) * every


def is_check_due(recipe: Recipe, now: Checkpoint) -> bool:
    """Say whether a check is still to be made here. The goal has one, and so do values that another run gave."""
    if not (recipe.checks.every and now.goal) or any(check.round == now.rounds for check in now.checks):
        return False
    if now.rounds == 0:
        return now.trained and now.steps == 0
    return now.rounds in (now.goal, next_check(recipe, now.rounds - 1))


class Checks:
    """These are the checks of one run, and the values of the best one if the run keeps those."""

    def __init__(self, setup: Setup, name: str) -> None:
        self._setup, self._name = setup, name
        self.made: list[Check] = []
        self.kept: Check | None = None
        self._kept_arrays: Arrays = {}

    def restore(self, values: Values) -> None:
        """Take those that a run holds."""
        self.made = list(values.checkpoint.checks)
        self.kept = next((check for check in self.made if check.round == values.checkpoint.kept), None)
        if self.kept:
            restore(learner := self._setup.new_learner(), values)
            self._kept_arrays = learner.arrays

    def make(self, learner: Learner, now: Checkpoint, jobs: int, stop: threading.Event) -> Check | None:
        """Check the learner's present values, unless `stop` is set meanwhile."""
        setup, keeps_best = self._setup, self._setup.recipe.checks.keep_best
        if keeps_best or setup.stages[1:]:  # a copy, with the settings that the run plays with
            learner.prepare_to_store()
            training, learner = learner, setup.new_learner()
            learner.take_over(training)
        figures = _play(setup, TaskPlayer(self._name, setup.task, learner), jobs, stop)
        if figures is None:
            return None
        means = {name: each.value for name, each in figures.items()}
        errors = {name: float(each.samples[0].std(ddof=1)) / math.sqrt(each.units) for name, each in figures.items()}
        self.made.append(check := Check(round=now.rounds, steps=now.steps, means=means, errors=errors))
        if keeps_best and is_among_the_best(check, self.made, setup.game):
            self.kept, self._kept_arrays = check, learner.arrays
        return check

    def arrays_to_store(self, learner: Learner, steps: int) -> dict[str, NDArray[Any]]:
        """Return the arrays that the run plays with, and beside them the learner's if it has moved on since."""
        if self.kept is None or self.kept.steps == steps:
            return learner.arrays
        return {**self._kept_arrays, **named_under(LATEST, learner.arrays)}


def figures_of(log: NDArray[Any], game: Game, sides: int) -> dict[str, Figure]:
    """Return the game's measures of the first side in some rounds, which are taken as independent."""
    totals = Totals(game, game.settings(battle_rounds=1), len(log), remembered=False)
    totals.add_log(0, log, sides)
    return {measure.name: totals.figure(measure) for measure in shown_measures(game)}


def _play(setup: Setup, player: TaskPlayer, jobs: int, stop: threading.Event) -> dict[str, Figure] | None:
    """Return the player's measures, or None if `stop` is set meanwhile.

    Every check has the same starts. None of them is met in training or in the evaluation.
    """
    game, settings, rounds = setup.game, setup.evaluation_settings, setup.recipe.checks.rounds or 2
    lineups = [lineup for opponents, lineup in setup.distinct_lineups(player) if not is_moving(opponents)]
    batches = [
        (lineup, size) for lineup in lineups for size in _sizes(lineup, rounds, len(lineups), settings.battle_rounds)
    ]
    logs: list[list[NDArray[Any]]] = [[] for _ in batches]

    def play_batch(number: int) -> None:
        (lineup, size), seed = batches[number], derive(derive(setup.recipe.seed, CHECK_STREAM), number)
        with closing(arena_for(game, settings, [lineup], seed)) as arena:
            for log in arena.stints(size):
                logs[number].append(log)
                if stop.is_set():
                    return

    on_threads(play_batch, range(len(batches)), jobs, stop)
    if stop.is_set():
        return None
    return figures_of(np.concatenate([log for batch in logs for log in batch]), game, len(lineups[0]))


def _sizes(lineup: Lineup, rounds: int, lineups: int, battle_rounds: int) -> list[int]:
    """Cut one line-up's rounds into batches. A player that remembers gets its whole battles."""
    unit = battle_rounds if any(player.remembers for player in players_in(lineup)) else 1
    size = unit * math.ceil(rounds / math.ceil(BATCHES / lineups) / unit)
    return [min(size, rounds - first) for first in range(0, rounds, size)]


def is_among_the_best(check: Check, checks: Sequence[Check], game: Game) -> bool:
    """Say whether no other check is better by more than chance explains.

    Among equals the latest is kept, since the highest of many noisy figures is mostly the luckiest.
    """
    measure = game.judged_by[0]
    name, sign = measure.name, -1 if measure.lower_is_better else 1
    best = max(checks, key=lambda other: sign * other.means[name])
    return sign * (best.means[name] - check.means[name]) <= Z * math.hypot(best.errors[name], check.errors[name])
