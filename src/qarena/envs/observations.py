"""What a trainer is shown: observations, masks of actions, and the features that go into `info`."""

from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from qarena.core.axes import Space
from qarena.core.records import Buffer, Record, Single, as_array
from qarena.core.seat import Seat
from qarena.envs.rows import Rows
from qarena.learn.bins import state_of
from qarena.learn.policy.observing import DISCRETE, Observer, observe, observer_for


class View(Record):
    """A row for each seat, of what it sees and of what it may do."""

    observer: Observer
    numbers: Buffer[Single]
    states: Buffer[int]  # in place of `numbers`, in the discrete form
    actions: int  # 0 if the task forbids none
    allowed: Buffer[bool]
    noted: int  # features after the observer's, which go into `info`
    notes: Buffer[float]


def show(view: View, scratch: Buffer[float], seat: Seat, row: int) -> None:
    """Fill the row of a seat. Each thread needs a `scratch` of its own."""
    observer = view.observer
    if observer.form == DISCRETE:
        view.states[row] = state_of(observer.axes, seat)
    else:
        observe(observer, seat, scratch)
        for place in range(observer.width):
            view.numbers[row * observer.width + place] = scratch[place]
    for note in range(view.noted):
        view.notes[row * view.noted + note] = seat.observation[len(observer.axes) + note]
    for action in range(view.actions):
        view.allowed[row * view.actions + action] = not (seat.masked and seat.forbidden[action])


class Observations:
    """A `View`, and its arrays by world and agent. Compiled code overwrites them at each step."""

    def __init__(self, space: Space, form: str, noted: int, rows: Rows, masked_actions: int = 0) -> None:
        observer = observer_for(space, form, noted)
        self.record = View(observer=observer, noted=noted, actions=masked_actions)
        self.note_names = list(space.axes)[len(observer.axes) :]
        notes, masks = np.zeros((*rows.shape, noted)), np.ones((*rows.shape, masked_actions), np.int8)
        self.record.notes, self.record.allowed = Buffer[float](notes), Buffer[bool](masks.view(bool))
        parts = 0 if rows.parts == 1 else slice(None)
        self.notes, self.masks = notes[:, :, 0], masks[:, :, parts]  # Discrete.sample asks for int8
        self.space: spaces.Space[Any]
        self.values: NDArray[Any]
        if observer.form == DISCRETE:
            states, count = np.zeros(rows.shape, np.int64), observer.width
            self.record.states, self.values = Buffer[int](states), states[:, :, parts]
            self.space = spaces.Discrete(count) if rows.parts == 1 else spaces.MultiDiscrete([count] * rows.parts)
        else:
            numbers = np.zeros((rows.worlds, rows.agents, rows.seats * observer.width), np.float32)
            self.record.numbers, self.values = Buffer[Single](numbers), numbers[..., : rows.parts * observer.width]
            low, high = (np.tile(as_array(b), rows.parts).astype(np.float32) for b in (observer.lows, observer.highs))
            self.space = spaces.Box(low, high)

    def scratch(self) -> Buffer[float]:
        """Return the room that `show` needs."""
        return Buffer[float].of(self.record.observer.encoder.width)

    def info(self, agent: int) -> dict[str, Any]:
        """Return the noted features and the mask of an agent in the first world, as `info` has them."""
        info = dict(zip(self.note_names, self.notes[0, agent].tolist(), strict=True)) if self.note_names else {}
        if self.masks.size:
            info["action_mask"] = self.masks[0, agent].copy()
        return info
