"""A Python function in a robot's seat. The task runs compiled, and calls back into Python at each decision."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from qarena.compiler.kernels import Kernel
from qarena.core.links import Link, call
from qarena.core.records import Buffer, Record
from qarena.core.seat import Seat
from qarena.envs.actions import Actions, Orders, give
from qarena.envs.observations import Observations, View, show
from qarena.envs.rows import Rows
from qarena.errors import InputError
from qarena.lab.arena.lineup import Lineup, players_in
from qarena.lab.arena.players import TaskPlayer
from qarena.lab.opponents.lookup import named_settings
from qarena.lab.task.task import Task
from qarena.lab.training.setup import Setup
from qarena.learn.learner import Learner, Mode
from qarena.learn.policy.learner import bare_choice
from qarena.learn.procedures import Procedure
from qarena.learn.settings import LearnerSettings

Function = Callable[[Any], Any]


class Caller(Record):
    view: View
    scratch: Buffer[float]
    function: Link
    orders: Orders


def ask(caller: Caller, seat: Seat) -> None:
    if not seat.last:
        show(caller.view, caller.scratch, seat, 0)
        call(caller.function)
        give(caller.orders, seat, 0)


class FunctionLearner(Learner):
    """This leaves each decision to a function, which sees and acts as in an environment."""

    runs_users_code = True

    def __init__(self, function: Function, task: Task, observations: str, actions: str | None, noted: int) -> None:
        super().__init__(task.space, LearnerSettings(), 0)
        self.name = getattr(function, "__name__", type(function).__name__).strip("<>")
        self._function = function
        self._new_observations = partial(Observations, task.space, observations, noted, Rows())
        self._new_actions = partial(Actions, task, actions, Rows())

    def decision(self, seat: Seat, mode: Mode) -> Procedure:
        seen, actions = self._new_observations(), self._new_actions()

        def consult() -> None:
            action = self._function(seen.values[0, 0].copy())
            try:
                actions.choose(0, action)
            except InputError as error:
                raise InputError(f"The function {self.name}: {error}") from None

        caller = Caller(view=seen.record, scratch=seen.scratch(), orders=actions.record)
        caller.function = Kernel(consult, interpreted=True).bind()
        return Procedure(ask, (caller, seat))

    def explain(self, decision: Procedure) -> dict[str, Any]:
        return bare_choice(self.space, decision, f"The function {self.name} made this choice.")


def calls_a_function(lineup: Lineup) -> bool:
    """Return whether a player in the line-up leaves its decisions to a function."""
    return any(isinstance(p, TaskPlayer) and isinstance(p.learner, FunctionLearner) for p in players_in(lineup))


def player_of(function: Function, task: Task, observations: str, actions: str | None, noted: int) -> TaskPlayer:
    """Return a player that follows `task`, and leaves its decisions to `function`."""
    if not callable(function):
        raise InputError(f"Expected a function from an observation to an action, not {type(function).__name__}.")
    learner = FunctionLearner(function, task, observations, actions, noted)
    return TaskPlayer(learner.name, task, learner)


def player_of_recipe(
    function: Function,
    recipe: str | Path,
    task: Any = None,
    settings: Mapping[str, Any] | None = None,
    observations: str = "scaled",
    actions: str | None = None,
    info_features: int = 0,
) -> TaskPlayer:
    """Return a player that follows the task of a recipe, and leaves its decisions to `function`."""
    made = Setup.of(recipe, named_settings(settings), task).task
    return player_of(function, made, observations, actions, info_features)
