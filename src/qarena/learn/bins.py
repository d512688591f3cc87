"""From an observation to its bins, and to the row of a table."""

import math
from collections.abc import Iterable

import numpy as np

from qarena.kernel.axes import Angle, Axis, Range
from qarena.kernel.geometry import absolute_angle
from qarena.kernel.records import Buffer, Record
from qarena.kernel.seat import Seat

RANGE, ANGLE, CHOICE = range(3)


class Binning(Record):
    """How one axis is cut up."""

    kind: int
    count: int
    start: float  # of an angle's first sector
    edges: Buffer[float]  # of a range


def binnings(axes: Iterable[Axis]) -> Buffer[Binning]:
    listed = list(axes)
    made = Buffer[Binning].of(len(listed))
    for binning, axis in zip(made, listed, strict=True):
        binning.kind, binning.count = CHOICE, axis.size
        if isinstance(axis, Range):
            binning.kind, binning.edges = RANGE, Buffer[float](np.array(axis.edges, float))
        elif isinstance(axis, Angle):
            binning.kind, binning.start = ANGLE, axis.start
    return made


def bin_of(binning: Binning, value: float) -> int:
    """The bin of a finite value. A choice must already be in range."""
    if binning.kind == CHOICE:
        return int(value)
    if binning.kind == ANGLE:
        sector = int(absolute_angle(value - binning.start) / math.tau * binning.count)
        return min(sector, binning.count - 1)  # a hair under 0 wraps to exactly one turn
    edges, passed = binning.edges, 0
    for edge in range(len(edges)):
        passed += value >= edges[edge]
    return passed


def state_of(axes: Buffer[Binning], seat: Seat) -> int:
    """The number of the seat's state: its bins in C order."""
    state = 0
    for axis in range(len(axes)):
        state = state * axes[axis].count + bin_of(axes[axis], seat.observation[axis])
    return state
