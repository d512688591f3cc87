"""Write a table as CSV for spreadsheets, or as the classic robot's list of values."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from qarena.errors import InputError
from qarena.files.csv_numbers import write_rows
from qarena.files.disk import write_for_user
from qarena.files.spreadsheet import csv_line
from qarena.qtables.table import check_shape

_BLOCK_CELLS = 1 << 16


def write_table(
    path: Path,
    values: NDArray[np.floating[Any]],
    visits: NDArray[np.integer[Any]] | None = None,
    names: Sequence[str] | None = None,
) -> None:
    """Write every cell in C order, with all its digits. A file at `path` is replaced whole or not at all.

    A .csv has a header, then the indices, value and visits of each cell; without `visits` that column is
    left out. `names` has one for each axis, the action's last. A .dat has the values alone, one on a line.
    """
    check_shape(values.shape)
    if not np.isfinite(values).all():
        raise InputError(f"{path}: the table holds values that are not finite, so it cannot be written.")
    columns: list[NDArray[Any]] = [values.astype(np.float64, copy=False)]
    is_csv = path.suffix.lower() == ".csv"
    if is_csv:
        columns += [] if visits is None else [visits]
        axes = names or [*(f"state_{axis}" for axis in range(values.ndim - 1)), "action"]
        first_line, first_cell = csv_line([*axes, *("value", "visits")[: len(columns)]]), 0
    elif path.suffix.lower() == ".dat":
        first_line, first_cell = repr(float(values.flat[0])), 1  # as 2.0, since a first line of 2 could be a count
    else:
        raise InputError(f"{path}: a table is written as .csv or .dat.")

    with write_for_user(path) as file:
        file.write(f"{first_line}\n".encode())
        for start in range(first_cell, values.size, _BLOCK_CELLS):
            cells = np.arange(start, min(start + _BLOCK_CELLS, values.size))
            indices = np.unravel_index(cells, values.shape) if is_csv else ()
            write_rows(file, [*indices, *(column.flat[cells] for column in columns)])
