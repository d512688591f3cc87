"""The three forms in which a trainer can have a task's state."""

import math
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from qarena.core.axes import Angle, Axis, Choice, Space
from qarena.core.geometry import clamp, relative_angle
from qarena.core.records import Buffer, Record, Single
from qarena.core.seat import Seat
from qarena.errors import InputError, unknown
from qarena.learn.bins import ANGLE, Binning, binnings, state_of
from qarena.learn.inputs import FURTHEST, Encoder, encode, encoder_for

FORMS = ("scaled", "raw", "discrete")
SCALED, RAW, DISCRETE = range(len(FORMS))
MAX_STATES = 2**62


class View(Record):
    """A row for each seat, of what it sees and of what it may do."""

    form: int
    axes: Buffer[Binning]
    lows: Buffer[float]
    highs: Buffer[float]
    encoder: Encoder  # the one that qarena's own networks use
    inputs: Buffer[float]
    width: int  # of a row of `numbers`
    numbers: Buffer[Single]
    states: Buffer[int]
    actions: int  # 0 if the task forbids none
    allowed: Buffer[bool]
    noted: int  # features after `axes`, which go into `info`
    notes: Buffer[float]


def show(view: View, seat: Seat, row: int) -> None:
    if view.form == DISCRETE:
        view.states[row] = state_of(view.axes, seat)
    elif view.form == RAW:
        for axis in range(len(view.axes)):
            value = seat.observation[axis]
            value = relative_angle(value) if view.axes[axis].kind == ANGLE else value
            view.numbers[row * view.width + axis] = clamp(value, view.lows[axis], view.highs[axis])
    else:
        encode(view.encoder, seat, view.inputs)
        for place in range(view.width):
            view.numbers[row * view.width + place] = view.inputs[place]
    for note in range(view.noted):
        view.notes[row * view.noted + note] = seat.observation[len(view.axes) + note]
    for action in range(view.actions):
        view.allowed[row * view.actions + action] = not (seat.masked and seat.forbidden[action])


def _bounds(axis: Axis) -> tuple[float, float]:
    if isinstance(axis, Angle):
        return -math.pi, math.pi
    return (0, max(axis.size - 1, 1)) if isinstance(axis, Choice) else (axis.low, axis.high)


class Observations:
    """A `View` and its arrays, which compiled code overwrites at each step."""

    def __init__(self, space: Space, form: str, masks: bool, rows: tuple[int, ...], noted: int) -> None:
        if form not in FORMS:
            raise unknown("form of observations", str(form), FORMS)
        if not (isinstance(noted, int) and 0 <= noted < len(space.axes)):
            raise InputError(f"info_features = {noted!r}: it should be from 0 to {len(space.axes) - 1}.")
        features, seen = list(space.axes.items()), len(space.axes) - noted
        space, self.note_names = Space(dict(features[:seen]), space.actions), list(dict(features[seen:]))
        self.notes, self.masked = np.zeros((*rows, noted)), masks
        axes = space.axes.values()
        lows, highs = np.array([_bounds(axis) for axis in axes], float).T.copy()
        self.record = View(form=FORMS.index(form), axes=binnings(axes), lows=Buffer[float](lows))
        self.record.highs = Buffer[float](highs)
        self.record.noted, self.record.notes = noted, Buffer[float](self.notes)
        self.space: spaces.Space[Any]
        self.values: NDArray[Any]
        if self.record.form == DISCRETE:
            if (states := math.prod(space.shape[:-1])) > MAX_STATES:
                raise InputError(f'The task has {states:.3g} states, too many to number. Use observations="scaled".')
            self.space, self.values = spaces.Discrete(states), np.zeros(rows, np.int64)
            self.record.states = Buffer[int](self.values)
        else:
            self.record.encoder = encoder = encoder_for(space, "scaled")
            self.record.inputs = Buffer[float].of(encoder.width)
            raw = spaces.Box(lows.astype(np.float32), highs.astype(np.float32))
            self.space = raw if self.record.form == RAW else spaces.Box(-FURTHEST, FURTHEST, (encoder.width,))
            self.values = np.zeros((*rows, *self.space.shape), np.float32)
            self.record.width, self.record.numbers = self.values.shape[-1], Buffer[Single](self.values)
        self.masks = np.ones((*rows, len(space.actions)), np.int8)  # the type that Discrete.sample asks for
        if masks:
            self.record.actions, self.record.allowed = len(space.actions), Buffer[bool](self.masks.view(bool))

    def info(self, place: tuple[int, int | slice], seat: int) -> dict[str, Any]:
        """Return the masks at `place` and the noted features of `seat`, in the first world, as `info` has them."""
        info = dict(zip(self.note_names, self.notes[0, seat].tolist(), strict=True)) if self.note_names else {}
        if self.masked:
            info["action_mask"] = self.masks[place].copy()
        return info
