"""Read tables that NumPy saved."""

import math
import zipfile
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
    Table,
    check_shape,
    shape_of_flat,
)

_ZIP_MARK = b"PK\x03\x04"
NUMPY_MARKS = (npy.MAGIC_PREFIX, _ZIP_MARK)

_TABLE_NAMES = VALUE_NAMES | {"q_values", "q_table", "qtable", "table", "lut"}


def read_arrays(path: Path, shape: Shape | None, assumed_shape: Shape | None) -> Table:
    """The table in a .npy file, or in a .npz file's arrays of values and visits."""
    with naming_damage(), path.open("rb") as file:
        if file.peek().startswith(_ZIP_MARK):
            values, visits = _in_archive(zipfile.ZipFile(file))
        else:
            values, visits = read_array(file, path.stat().st_size, MAX_CELLS), None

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
    return Table(
        np.ascontiguousarray(values, np.float64).reshape(shape),
        None if visits is None else np.ascontiguousarray(visits, np.int64).reshape(shape),
    )


def _shape(stored: Shape, shape: Shape | None, assumed_shape: Shape | None) -> Shape:
    if len(stored) < 2:
        return shape_of_flat(math.prod(stored), shape, assumed_shape)
    check_shape(stored)
    if shape and stored not in (shape, (math.prod(shape[:-1]), shape[-1])):
        raise InputError(f"The table has the shape {stored}, not {shape}.")
    return shape or stored


def _in_archive(archive: zipfile.ZipFile) -> tuple[NDArray[Any], NDArray[Any] | None]:
    members = {name.lower(): name for name in array_names(archive)}
    if not members:
        raise InputError("This archive holds no NumPy array. If it is a workbook, save it as CSV.")
    visits = sorted(members.keys() & (VISITS_NAMES | COUNT_NAMES))
    values = sorted(members.keys() & _TABLE_NAMES or members.keys() - set(visits))
    if len(values) != 1 or len(visits) > 1:
        raise InputError(
            f"Cannot tell the table among the arrays {', '.join(map(repr, members))}. "
            "Save it with numpy.savez(file, values=..., visits=...)."
        )
    arrays = [read_member(archive, members[name], MAX_CELLS) for name in (*values, *visits)]
    return arrays[0], arrays[1] if visits else None
