"""From an observation to its bins, and to the row of a table."""

import math
from collections.abc import Iterable, Sequence

import numpy as np

from qarena.core.axes import Angle, Axis, Choice, Range, Space
from qarena.core.geometry import absolute_angle
from qarena.core.records import Buffer, Record
from qarena.core.seat import Seat

RANGE, ANGLE, CHOICE = range(3)


class Binning(Record):
    """This says how one axis is cut into bins."""

    kind: int
    count: int
    start: float  # of an angle's first sector
    edges: Buffer[float]  # of a range's bins or an angle's sectors, from minus infinity to infinity


def is_numbering_of(bare: Space, space: Space) -> bool:
    """Say whether a space is that of a table which came without a task, and has the shape of `space`."""
    return bare in [numbered_space(space.shape, names) for names in ((), list(space.axes))]


def numbered_space(shape: Sequence[int], names: Sequence[str] = ()) -> Space:
    """Return the space of a table that came with no task, and so has only numbers for its bins and actions."""
    *sizes, actions = shape
    names = names or [f"index{axis}" for axis in range(len(sizes))]
    axes: dict[str, Axis] = {name: Choice(size) for name, size in zip(names, sizes, strict=True)}
    return Space(axes, tuple(map(str, range(actions))))


def binnings(axes: Iterable[Axis]) -> Buffer[Binning]:
    """Return a record for each axis, by which compiled code finds its bins."""
    listed = list(axes)
    made = Buffer[Binning].of(len(listed))
    for binning, axis in zip(made, listed, strict=True):
        binning.kind, binning.count = CHOICE, axis.size
        if isinstance(axis, Range):
            binning.kind, binning.edges = RANGE, _open_ended(axis.edges)
        elif isinstance(axis, Angle):
            binning.kind, binning.start = ANGLE, axis.start
            binning.edges = _open_ended(math.tau * (sector / axis.size) for sector in range(1, axis.size))
    return made


def _open_ended(edges: Iterable[float]) -> Buffer[float]:
    return Buffer[float](np.array([-math.inf, *edges, math.inf]))


def bin_of(binning: Binning, value: float, guess: int = 0) -> int:
    """Return the bin of a finite value, which is found sooner if it is `guess`. A choice must already be in range."""
    if binning.kind == CHOICE:
        return int(value)
    if binning.kind == ANGLE:
        value = absolute_angle(value - binning.start)
    edges, passed = binning.edges, 0
    if edges[guess] <= value < edges[guess + 1]:
        return guess
    for edge in range(1, binning.count):
        passed += 1 if value >= edges[edge] else 0
    return passed


def state_of(axes: Buffer[Binning], seat: Seat) -> int:
    """Return the number of the seat's state, which counts its bins in C order."""
    state = 0
    for axis in range(len(axes)):
        seat.bins[axis] = bin_of(axes[axis], seat.observation[axis], seat.bins[axis])
        state = state * axes[axis].count + seat.bins[axis]
    return state
