"""Read tables that NumPy saved."""

import math
import re
import warnings
import zipfile
from collections.abc import Collection
from pathlib import Path
from typing import Any

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray

from qarena.errors import InputError
from qarena.files.arrays import array_names, naming_damage, read_array, read_member
from qarena.qtables.table import (
    COUNT_NAMES,
    MAX_CELLS,
    VALUE_NAMES,
    VISITS_NAMES,
    Shape,
    TableFile,
    check_shape,
    shape_of_flat,
)

_ZIP_MARK = b"PK\x03\x04"
NUMPY_MARKS = (npy.MAGIC_PREFIX, _ZIP_MARK)

_TABLE_NAMES = VALUE_NAMES | {"q_values", "q_table", "qtable", "table", "lut"}
_COUNTING = re.compile(r"visit|count|update|freq|tries|^n_", re.I)
_EXPORTED_ROBOTS_OWN = "progress"  # what a robot that learns in the real game saves beside its table
_OF_A_RUN = re.compile(r"checkpoint|snapshot|experience/.*")  # what a run's values.npz holds for training alone

Array = NDArray[Any]


def read_arrays(path: Path, shape: Shape | None, assumed_shape: Shape | None, others: Collection[str]) -> TableFile:
    """Return the table in a .npy file, or in a .npz file's arrays of values and visits."""
    with naming_damage(), path.open("rb") as file:
        if file.peek().startswith(_ZIP_MARK):
            values, visits, taken = _in_archive(zipfile.ZipFile(file), others)
        else:
            values, visits, taken = read_array(file, path.stat().st_size, MAX_CELLS), None, {}

    for array in (values, visits):
        if array is not None and array.dtype.kind not in "fiu":
            raise InputError(f"An array holds {array.dtype}, not plain numbers.")
    if not np.isfinite(values).all():
        cell = tuple(np.argwhere(~np.isfinite(values))[0].tolist())
        raise InputError(f"The value at {cell} is {values[cell]}, not a finite number.")
    if visits is not None:
        if visits.shape != values.shape:
            raise InputError(f"The values have the shape {values.shape} and the visits {visits.shape}.")
        if not ((visits >= 0) & (visits < 2**63) & (visits == np.floor(visits))).all():
            raise InputError("The visits must be whole numbers, 0 or more.")
    shape = _shape(values.shape, shape, assumed_shape)
    return TableFile(
        np.ascontiguousarray(values, np.float64).reshape(shape),
        None if visits is None else np.ascontiguousarray(visits, np.int64).reshape(shape),
        others=taken,
    )


def _shape(stored: Shape, shape: Shape | None, assumed_shape: Shape | None) -> Shape:
    if len(stored) < 2:
        return shape_of_flat(math.prod(stored), shape, assumed_shape)
    check_shape(stored)
    if shape and stored not in (shape, (math.prod(shape[:-1]), shape[-1])):
        raise InputError(f"The table has the shape {stored}, not {shape}.")
    return shape or stored


def _in_archive(archive: zipfile.ZipFile, others: Collection[str]) -> tuple[Array, Array | None, dict[str, Array]]:
    """Return the values, the visits and those of `others` that are there. Warn of any array that is left out."""
    names = [name for name in array_names(archive) if not _OF_A_RUN.fullmatch(name)]
    if not names:
        raise InputError("This archive holds no NumPy array. If it is a workbook, save it as CSV.")
    counts = [name for name in names if name.lower() in VISITS_NAMES | COUNT_NAMES or _COUNTING.search(name)]
    tables = [name for name in names if name.lower() in _TABLE_NAMES] or [name for name in names if name not in counts]
    cannot_tell = InputError(
        f"Cannot tell the table among the arrays {_listed(names)}. "
        "Save it with numpy.savez(file, values=..., visits=...)."
    )
    if len(tables) != 1:
        raise cannot_tell
    values = read_member(archive, tables[0], MAX_CELLS)
    counts = [name for name in counts if name.lower() in VISITS_NAMES | COUNT_NAMES] or [
        name for name in counts if read_member(archive, name, MAX_CELLS).shape == values.shape
    ]
    if len(counts) > 1:
        raise cannot_tell
    taken = {name: read_member(archive, name, MAX_CELLS) for name in names if name in others}
    left_out = [name for name in names if name not in (*tables, *counts, *taken)]
    if left_out and not (left_out == [_EXPORTED_ROBOTS_OWN] and values.dtype == ">f8"):
        advice = "" if counts else " Visit counts are read from an array called 'visits'."
        warnings.warn(f"{archive.filename}: these arrays are left out: {_listed(left_out)}.{advice}", stacklevel=2)
    return values, read_member(archive, counts[0], MAX_CELLS) if counts else None, taken


def _listed(names: list[str]) -> str:
    return ", ".join(repr(name[:40]) for name in names[:40])
