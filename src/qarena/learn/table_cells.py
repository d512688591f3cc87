"""The cells that a table has learned, as examples to which another learner is fitted."""

import warnings
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from qarena.core.axes import Choice, Space
from qarena.errors import InputError
from qarena.learn.bins import is_numbering_of
from qarena.learn.learner import Learner

MAX_CELLS = 2_000_000


class Cells(NamedTuple):
    """Each state stands at the centres of its bins."""

    observations: NDArray[np.float64]  # a row for each state that has a cell here
    rows: NDArray[np.int64]  # of each cell's state
    actions: NDArray[np.int64]
    values: NDArray[np.float64]


def table_of(other: Learner, space: Space) -> tuple[Space, NDArray[np.float64], NDArray[np.bool_]]:
    """Return the bins, the values and the learned cells of a table, if it suits a learner of this `space`."""
    if (table := other.q_table()) is None:
        raise InputError("that run holds no table.")
    binned = space if is_numbering_of(other.space, space) else other.space
    if _outline(binned) != _outline(space):
        raise InputError(
            f"the table has other features or actions ({', '.join(binned.axes)}; {len(binned.actions)} actions). Give "
            "the network the same task.state and task.actions, or fit it with no recipe and no rounds."
        )
    learned = table.learned()
    if table.uncounted is not None and not table.visits.any():
        cells = f"{np.count_nonzero(learned):,} cells that are not 0"
        warnings.warn(f"The table has no visit counts, so the network is fitted to its {cells}.", stacklevel=3)
    return binned, table.values, learned


def _outline(space: Space) -> list[object]:
    """Return what a table and a network must have in common. Their bins may differ."""
    axes = [(name, axis.size if isinstance(axis, Choice) else type(axis)) for name, axis in space.axes.items()]
    return [axes, space.actions]


def cells_in(space: Space, values: NDArray[np.float64], learned: NDArray[np.bool_]) -> Cells:
    """Return the cells of a table over `space` that are marked as learned."""
    cells, actions = np.flatnonzero(learned), len(space.actions)
    if not 0 < len(cells) <= MAX_CELLS:
        raise InputError(f"the table has {len(cells):,} visited cells, and a fit needs from 1 to {MAX_CELLS:,}.")
    states, rows = np.unique(cells // actions, return_inverse=True)
    return Cells(centres(space, states), rows, cells % actions, values.ravel()[cells])


def centres(space: Space, states: NDArray[np.int64]) -> NDArray[np.float64]:
    """Return for each of these states the observation at the centres of its bins."""
    bins = np.unravel_index(states, space.shape[:-1])
    return np.column_stack(
        [np.take(axis.centres, index) for axis, index in zip(space.axes.values(), bins, strict=True)]
    )
