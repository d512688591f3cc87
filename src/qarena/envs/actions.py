"""The three forms in which a trainer can give a task's actions."""

import reprlib
from typing import Any

import numpy as np
from gymnasium import spaces

from qarena.core.records import Buffer, Record
from qarena.core.seat import Seat
from qarena.envs.rows import Rows
from qarena.errors import InputError, unknown
from qarena.lab.task.task import Task

FORMS = ("discrete", "factored", "continuous")
WHOLE_NUMBERS = (int, np.int64)


class Orders(Record):
    """A row for each seat, with its next action."""

    actions: Buffer[int]
    width: int  # of a row of `controls`; 0 unless actions are continuous
    controls: Buffer[float]


def give(orders: Orders, seat: Seat, row: int) -> None:
    """Hand a seat the action in its row."""
    seat.action, seat.continuous = orders.actions[row], orders.width > 0
    for control in range(orders.width):
        seat.controls[control] = orders.controls[row * orders.width + control]


def form_for(task: Task, form: str | None) -> str:
    """Return the form that was asked for, once it is known to suit the task, or else the task's usual one."""
    if form is None:
        return "continuous" if task.space.controls else "discrete"
    if form not in FORMS:
        raise unknown("form of actions", str(form), FORMS)
    if form == "continuous" and not task.space.controls:
        raise InputError(
            'actions = "continuous" needs a task whose ACTIONS are ranges, such as {"turn": Range(-1, 1)}.'
        )
    return form


class Actions:
    """`Orders`, and the checks by which a trainer's actions get into them."""

    def __init__(self, task: Task, form: str | None, rows: Rows) -> None:
        self.form, self._parts = form_for(task, form), rows.parts
        count, width = len(task.space.actions), len(task.space.controls) if self.form == "continuous" else 0
        self._sizes = task.part_sizes if self.form == "factored" else [count]
        self._actions, self._controls = np.zeros(rows.shape, np.int64), np.zeros((*rows.shape, width))
        self.record = Orders(actions=Buffer[int](self._actions), width=width, controls=Buffer[float](self._controls))
        self.space: spaces.Space[Any] = spaces.MultiDiscrete(self._sizes * rows.parts)
        self._plain = count if self.form == "discrete" and rows.parts == 1 else 0
        if self._plain:
            self.space = spaces.Discrete(count)
        elif width:
            self.space = spaces.Box(-1, 1, (width * rows.parts,))
        self.masked = count if task.masks and self.form == "discrete" else 0
        """The length of a seat's mask, or 0 if it has none."""
        self.choices = sum(self._sizes) * rows.parts
        """The length of an agent's mask, as MaskablePPO has it."""

    def choose(self, agent: int, chosen: Any) -> None:
        """Check and store the action of an agent in the first world."""
        if type(chosen) in WHOLE_NUMBERS and 0 <= chosen < self._plain:
            self._actions[0, agent] = chosen  # NumPy's checks would take longer than the step
        else:
            self._store((0, agent), (), chosen)

    def choose_all(self, chosen: Any) -> None:
        """Check and store an action for each agent of each world."""
        worlds, agents, _ = self._actions.shape
        self._store((), (worlds * agents,), chosen)

    def _store(self, place: tuple[int, ...], batch: tuple[int, ...], chosen: Any) -> None:
        shape, by_part = (*batch, *(self.space.shape or ())), (*self._actions[place].shape[:-1], self._parts)
        try:
            given = np.asarray(chosen)
        except (TypeError, ValueError, RuntimeError):  # rows of several lengths, or a tensor that keeps gradients
            given = np.asarray(None)
        if self.form == "continuous":
            if given.shape != shape or given.dtype.kind not in "iuf" or not np.isfinite(given).all():
                raise _refusal(f"finite numbers from -1 to 1 in an array of shape {shape}", chosen)
            self._controls[place] = given.clip(-1, 1).reshape(*by_part, -1)
            return
        if given.shape == shape and given.dtype.kind in "iu":
            picks = (
                np.moveaxis(given.reshape(*by_part, -1), -1, 0) if len(self._sizes) > 1 else [given.reshape(by_part)]
            )
            try:
                self._actions[place] = np.ravel_multi_index(tuple(picks), self._sizes)
            except ValueError:  # a number is out of range
                pass
            else:
                return
        what = f"an array of shape {shape} with whole numbers" if shape else "a whole number"
        raise _refusal(f"{what} from 0 to {', '.join(str(size - 1) for size in self._sizes)}", chosen)


def _refusal(expected: str, chosen: Any) -> InputError:
    return InputError(f"Expected as the action {expected}, not {reprlib.repr(chosen)}.")
