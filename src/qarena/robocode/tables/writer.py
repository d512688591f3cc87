"""Write a table as CSV for spreadsheets, or as the classic robot's list of values."""

import csv
import io
import itertools
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from qarena.errors import InputError
from qarena.kernel.files import write_atomically
from qarena.lab.spreadsheet import spreadsheet_text
from qarena.robocode.tables.table import check_shape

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
    match path.suffix.lower():
        case ".csv":
            header = [_header(names or _numbered_names(values.ndim), visits is not None)]
            indices = map(",".join, itertools.product(*(map(str, range(size)) for size in values.shape)))
            columns = [indices, _texts(values)] + ([] if visits is None else [_texts(visits)])
            lines: Iterator[str] = itertools.chain(header, map(",".join, zip(*columns, strict=True)))
        case ".dat":
            lines = _texts(values)
        case _:
            raise InputError(f"{path}: a table is written as .csv or .dat.")

    try:
        with write_atomically(path) as file:
            while block := list(itertools.islice(lines, _BLOCK_CELLS)):
                file.write(("\n".join(block) + "\n").encode())
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}.") from None


def _numbered_names(axes: int) -> list[str]:
    return [*(f"state_{axis}" for axis in range(axes - 1)), "action"]


def _header(names: Sequence[str], with_visits: bool) -> str:
    cells = [spreadsheet_text(" ".join(name.split())) for name in names]
    line = io.StringIO()
    csv.writer(line, lineterminator="").writerow([*cells, "value", *(["visits"] if with_visits else [])])
    return line.getvalue()


def _texts(array: NDArray[Any]) -> Iterator[str]:
    """Each cell as the shortest text that reads back exactly."""
    cells = array.reshape(-1)
    blocks = (cells[start : start + _BLOCK_CELLS].tolist() for start in range(0, len(cells), _BLOCK_CELLS))
    return map(repr, itertools.chain.from_iterable(blocks))
