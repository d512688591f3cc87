"""From an observation in the task's own units to numbers of about unit size, for networks and for cases."""

import math
from collections.abc import Collection
from typing import Literal

from qarena.core.axes import Angle, Axis, Choice, Range, Space
from qarena.core.geometry import clamp
from qarena.core.records import Buffer, Record
from qarena.core.seat import Seat
from qarena.learn.bins import Binning, bin_of, binnings

SCALED, DIRECTION, ONE_HOT, BIN_NUMBER = range(4)
FURTHEST = 5.0
"""A range is scaled to run from -1 to 1. Values beyond it count, up to this."""

Style = Literal["scaled", "numbers", "bins", "bin-numbers"]


class Encoding(Record):
    """This says how one feature becomes inputs."""

    axis: int
    kind: int
    first: int  # of its inputs
    width: int
    centre: float
    half_range: float
    binning: Binning


class Encoder(Record):
    """An encoder turns an observation into `width` inputs."""

    features: Buffer[Encoding]
    width: int


def _kind_and_width(axis: Axis, style: Style) -> tuple[int, int]:
    if style == "bin-numbers":
        return BIN_NUMBER, 1
    if style == "bins" or (style == "scaled" and isinstance(axis, Choice) and axis.size > 2):
        return ONE_HOT, axis.size
    return (DIRECTION, 2) if isinstance(axis, Angle) else (SCALED, 1)


def encoder_for(space: Space, style: Style, left_out: Collection[str] = ()) -> Encoder:
    """Make an encoder for all the features of a space, but for those that are `left_out`."""
    used = [(number, axis) for number, (name, axis) in enumerate(space.axes.items()) if name not in left_out]
    features, width = Buffer[Encoding].of(len(used)), 0
    for feature, (number, axis), binning in zip(features, used, binnings(axis for _, axis in used), strict=True):
        low, high = (axis.low, axis.high) if isinstance(axis, Range) else (0, max(axis.size - 1, 1))
        feature.axis, feature.first, feature.binning = number, width, binning
        feature.centre, feature.half_range = (low + high) / 2, (high - low) / 2
        feature.kind, feature.width = _kind_and_width(axis, style)
        width += feature.width
    return Encoder(features=features, width=width)


def encode(encoder: Encoder, seat: Seat, inputs: Buffer[float]) -> None:
    """Write the seat's observation to the start of `inputs`."""
    for feature in encoder.features:
        value, first = seat.observation[feature.axis], feature.first
        if feature.kind == SCALED:
            inputs[first] = clamp((value - feature.centre) / feature.half_range, -FURTHEST, FURTHEST)
        elif feature.kind == DIRECTION:
            inputs[first], inputs[first + 1] = math.sin(value), math.cos(value)
        elif feature.kind == BIN_NUMBER:
            inputs[first] = bin_of(feature.binning, value)
        else:
            hot = bin_of(feature.binning, value)
            for place in range(feature.width):
                inputs[first + place] = 1.0 if place == hot else 0.0
