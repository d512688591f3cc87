"""A Q-table as a file holds it, and how large one may be."""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from qarena.errors import InputError
from qarena.learn import table as learned

MAX_CELLS = learned.MAX_CELLS
MAX_AXES = 32
MAX_FILE_BYTES = 4_000_000_000

# What people call the columns or arrays of a table.
VALUE_NAMES = {"value", "values", "q", "qvalue", "q_value", "q-value", "q value"}
VISITS_NAMES = {"visits", "visit", "visit_count", "visit_counts"}
# These could name a part of the state too, so they mean visits only after the value.
COUNT_NAMES = {"count", "counts", "n"}

Shape = tuple[int, ...]


class TableFile(NamedTuple):
    """The values have the action as their last axis. Visits and the axes' names are None if the file has none."""

    values: NDArray[np.float64]
    visits: NDArray[np.int64] | None = None
    names: tuple[str, ...] | None = None
    others: Mapping[str, NDArray[Any]] = {}  # an archive's other arrays that were asked for


def check_shape(shape: Shape) -> None:
    """Refuse a shape that is not a table's, or too large, before anything of that size is made."""
    if not 2 <= len(shape) <= MAX_AXES or min(shape) < 1:
        raise InputError(
            f"{shape} is not the shape of a table, which has 2 to {MAX_AXES} axes of size 1 or more: "
            "the state's, then the action's."
        )
    if math.prod(shape) > MAX_CELLS:
        raise InputError(f"A table of shape {shape} has {math.prod(shape):,} cells, and the limit is {MAX_CELLS:,}.")


def shape_of_flat(count: int, shape: Shape | None, assumed_shape: Shape | None) -> Shape:
    """Return the shape of `count` values that come with no indices."""
    chosen = shape or assumed_shape
    if chosen is None:
        raise InputError(f"Found {count:,} values with no indices. Give the table's shape.")
    if count != math.prod(chosen):
        cause = "The file is cut short" if count < math.prod(chosen) else "The file holds something else too"
        raise InputError(
            f"Found {count:,} values and expected {math.prod(chosen):,}, for the "
            f"{'shape' if shape else 'assumed shape'} {chosen}. {cause}, or its table has another shape."
        )
    return chosen
