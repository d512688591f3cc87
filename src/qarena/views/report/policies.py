"""What a run chooses over two of its features: read from its table, or found by asking it."""

import contextlib
import itertools
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from qarena.core.axes import Range
from qarena.errors import InputError
from qarena.lab.runs.run import Run
from qarena.lab.runs.store import TASK
from qarena.lab.task.files import TaskFiles
from qarena.learn.learner import Agent, Learner, QTable
from qarena.views.features import is_distance, senses_of

NO_ACTION = -1


class Choices(NamedTuple):
    """Its arrays are indexed by the bins of x, then of y."""

    actions: NDArray[np.int64]
    shares: NDArray[np.float64] | None = None  # of each cell, for which its action is the greedy one
    visits: NDArray[np.int64] | None = None
    controls: Mapping[str, NDArray[np.float64]] = {}  # of a continuous policy, which has no actions


def _senses_in(run: Run) -> dict[str, str]:
    with contextlib.suppress(InputError):  # an imported table may have no task
        return senses_of(TaskFiles.read(run.folder / TASK / Path(run.recipe.task.source).name))
    return {}


class TablePolicy:
    """The choices that a table holds, each weighed by how often its state was met."""

    def __init__(self, run: Run, table: QTable) -> None:
        self.run, self.names = run, list(run.space.axes)
        self.labels = {name: axis.labels for name, axis in run.space.axes.items()}
        values, visits = table.values, table.visits
        self.counted = bool(visits.any())  # an imported table may come without visits
        tried = visits > 0 if self.counted else values != 0
        self.best = np.where(tried, values, -np.inf).argmax(axis=-1)
        self.weights: Any = visits.sum(axis=-1) if self.counted else tried.any(axis=-1)
        self.caption = (
            "A cell covers many states, whose greedy actions may differ. It shows the commonest, and is filled to that "
            f"action's share of its {'visits' if self.counted else 'states'}. Blank: nothing was learned there."
        )
        self._set_apart_unseen()

    def _set_apart_unseen(self) -> None:
        """A distance reads 0 until the enemy is seen, and a choice made then is no choice at close range."""
        unseen = self.run.recipe.game_and_settings()[0].unseen_distance
        if not unseen:
            return
        senses = _senses_in(self.run)
        for number, (name, axis) in enumerate(self.run.space.axes.items()):
            if not (is_distance(name, senses, unseen) and isinstance(axis, Range) and axis.edges and axis.edges[0] > 0):
                continue
            is_unscaled = name in senses or axis.unit == unseen.unit
            if is_unscaled and axis.edges[0] <= unseen.least:  # no real distance is in the first bin
                np.moveaxis(self.weights, number, 0)[0] = 0
                self.caption += " Choices made before the enemy was seen are left out."
            else:
                self.labels[name][0] = f"unseen, or < {axis.edges[0]:.4g}"

    def _votes(self, *names: str) -> NDArray[np.int64]:
        """Return the weight behind each action, for each bin of these features."""
        bins, shape = np.indices(self.best.shape, sparse=True), self.run.space.shape
        kept = [self.names.index(name) for name in names]
        votes = np.zeros([shape[axis] for axis in (*kept, -1)], np.int64)
        np.add.at(votes, (*(bins[axis] for axis in kept), self.best), self.weights)
        return votes

    def sway(self, name: str) -> float:
        """Return how many decisions this feature alone predicts."""
        return float(self._votes(name).max(axis=-1).sum())

    def over(self, x: str, y: str) -> Choices:
        """Return its choices over two features."""
        votes = self._votes(x, y)
        totals = votes.sum(axis=-1)
        actions, shares = np.where(totals, votes.argmax(axis=-1), NO_ACTION), votes.max(axis=-1) / totals.clip(min=1)
        return Choices(actions, shares, totals if self.counted else None)


class AskedPolicy:
    """The choices of a learner that has no table, found by asking it. The task is not asked, since it is code."""

    caption = "Its choice with the other features in their middle bins, and before the task forbids any action."

    def __init__(self, run: Run, learner: Learner) -> None:
        self.agent, self.axes = Agent(learner, run.mode), run.space.axes
        self.labels = {name: axis.labels for name, axis in self.axes.items()}
        self.middle = {name: axis.centres[(axis.size - 1) // 2] for name, axis in self.axes.items()}

    def _choice(self, changed: dict[str, float]) -> tuple[int, dict[str, float]]:
        """Return the likeliest action, or else the controls that it sets."""
        self.agent.start(list((self.middle | changed).values()))
        why = self.agent.learner.explain(self.agent.decision)
        chances = [option["chance"] for option in why["options"]]
        return int(np.argmax(chances)) if chances else NO_ACTION, why.get("controls", {})

    def sway(self, name: str) -> float:
        """Return how many different actions this feature alone leads to, plus how far it moves the controls."""
        actions, controls = zip(*(self._choice({name: centre}) for centre in self.axes[name].centres), strict=True)
        ranges = self.agent.learner.space.controls
        moves = (np.ptp([each[key] for each in controls]) / (ranges[key].high - ranges[key].low) for key in controls[0])
        return len(set(actions)) + float(sum(moves))

    def over(self, x: str, y: str) -> Choices:
        """Return its choices over two features."""
        cells, shape = itertools.product(self.axes[x].centres, self.axes[y].centres), (self.axes[x].size, -1)
        actions, controls = zip(*(self._choice({x: a, y: b}) for a, b in cells), strict=True)
        settings = {key: np.reshape([each[key] for each in controls], shape) for key in controls[0]}
        return Choices(np.reshape(actions, shape), controls=settings)


def policy_of(run: Run, member: int) -> TablePolicy | AskedPolicy | None:
    """Return the policy of one of a run's learners, if that can be found without running the run's code."""
    if not run.checkpoint.trained:
        return None
    learner = run.learner.member(member)
    if table := learner.q_table():
        return TablePolicy(run, table)
    return None if learner.runs_users_code else AskedPolicy(run, learner)
