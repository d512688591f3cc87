"""The three forms in which an outside trainer has a task's state. An environment and an imported policy share them."""

import math
from collections.abc import Iterable
from typing import Literal, get_args

import numpy as np
from numpy.typing import NDArray

from qarena.core.axes import Angle, Axis, Choice, Space
from qarena.core.geometry import clamp, relative_angle
from qarena.core.records import Buffer, Record
from qarena.core.seat import Seat
from qarena.errors import InputError, unknown
from qarena.learn.bins import ANGLE, Binning, binnings, state_of
from qarena.learn.inputs import FURTHEST, Encoder, encode, encoder_for

Form = Literal["scaled", "raw", "discrete"]
FORMS = get_args(Form)
SCALED, RAW, DISCRETE = range(len(FORMS))
MAX_STATES = 2**62


class Observer(Record):
    """An observer turns a seat's observation into `width` numbers. In the discrete form, that is one for each state."""

    form: int
    width: int
    axes: Buffer[Binning]
    lows: Buffer[float]  # of each number, unless the form is discrete
    highs: Buffer[float]
    encoder: Encoder  # the one that qarena's own networks use


def observe(observer: Observer, seat: Seat, numbers: Buffer[float]) -> None:
    """Write the observation to the start of `numbers`. The discrete form has 1 for its state, and 0 for the rest."""
    if observer.form == SCALED:
        encode(observer.encoder, seat, numbers)
    elif observer.form == RAW:
        for axis in range(observer.width):
            value = seat.observation[axis]
            value = relative_angle(value) if observer.axes[axis].kind == ANGLE else value
            numbers[axis] = clamp(value, observer.lows[axis], observer.highs[axis])
    else:
        for state in range(observer.width):
            numbers[state] = 0.0
        numbers[state_of(observer.axes, seat)] = 1.0


def _bounds(axes: Iterable[Axis]) -> NDArray[np.float64]:
    def of(axis: Axis) -> tuple[float, float]:
        if isinstance(axis, Angle):
            return -math.pi, math.pi
        return (0, max(axis.size - 1, 1)) if isinstance(axis, Choice) else (axis.low, axis.high)

    return np.array([of(axis) for axis in axes], float).T.copy()


def observer_for(space: Space, form: str, info_features: int) -> Observer:
    """Make an observer of all the features of a space but its last `info_features`."""
    if form not in FORMS:
        raise unknown("form of observations", str(form), FORMS)
    if not (isinstance(info_features, int) and 0 <= info_features < len(space.axes)):
        raise InputError(f"info_features = {info_features!r}: it should be from 0 to {len(space.axes) - 1}.")
    names = list(space.axes)
    seen = len(names) - info_features
    axes = [space.axes[name] for name in names[:seen]]
    observer = Observer(form=FORMS.index(form), axes=binnings(axes))
    if observer.form == DISCRETE:
        if (states := math.prod(axis.size for axis in axes)) > MAX_STATES:
            raise InputError(f'The task has {states:.3g} states, too many to number. Use observations="scaled".')
        observer.width = states
        return observer
    observer.encoder = encoder_for(space, "scaled", names[seen:])
    lows, highs = (
        _bounds(axes) if observer.form == RAW else np.outer([-FURTHEST, FURTHEST], [1] * observer.encoder.width)
    )
    observer.width, observer.lows, observer.highs = len(lows), Buffer[float](lows), Buffer[float](highs)
    return observer
