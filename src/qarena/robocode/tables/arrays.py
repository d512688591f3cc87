"""Read tables that NumPy saved. Nothing is unpickled, and an array's size is checked before it is made."""

import math
import zipfile
import zlib
from pathlib import Path
from tokenize import TokenError
from typing import IO, Any

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray

from qarena.errors import InputError
from qarena.robocode.tables.table import (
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

# What NumPy's header parser and zipfile raise for a damaged file.
_DAMAGE = (ValueError, SyntaxError, TokenError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error)
_TABLE_NAMES = VALUE_NAMES | {"q_values", "q_table", "qtable", "table", "lut"}


def read_arrays(path: Path, shape: Shape | None, assumed_shape: Shape | None) -> Table:
    """The table in a .npy file, or in a .npz file's arrays of values and visits."""
    try:
        with path.open("rb") as file:
            zipped = file.read(len(_ZIP_MARK)) == _ZIP_MARK
            values, visits = _archive(file) if zipped else (_array(file), None)
    except InputError:
        raise
    except _DAMAGE as error:
        raise InputError(f"The file is damaged or cut short ({error}).") from None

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


def _archive(file: IO[bytes]) -> tuple[NDArray[Any], NDArray[Any] | None]:
    with zipfile.ZipFile(file) as archive:
        members = {name[:-4].lower(): name for name in archive.namelist() if name.endswith(".npy")}
        if not members:
            raise InputError("This archive holds no NumPy array. If it is a workbook, save it as CSV.")
        visits = sorted(members.keys() & (VISITS_NAMES | COUNT_NAMES))
        values = sorted(members.keys() & _TABLE_NAMES or members.keys() - set(visits))
        if len(values) != 1 or len(visits) > 1:
            raise InputError(
                f"Cannot tell the table among the arrays {', '.join(members)}. "
                "Save it with numpy.savez(file, values=..., visits=...)."
            )

        def load(name: str) -> NDArray[Any]:
            with archive.open(members[name]) as member:
                return _array(member)

        return load(values[0]), load(visits[0]) if visits else None


def _array(file: IO[bytes]) -> NDArray[Any]:
    file.seek(0)
    read_header = npy.read_array_header_1_0 if npy.read_magic(file) == (1, 0) else npy.read_array_header_2_0
    shape, _, dtype = read_header(file)
    if dtype.kind not in "fiu":
        raise InputError(f"An array holds {dtype}, not plain numbers. Pickled objects are never loaded.")
    if math.prod(shape) > MAX_CELLS:
        raise InputError(f"An array has {math.prod(shape):,} cells, and the limit is {MAX_CELLS:,}.")
    file.seek(0)
    array: NDArray[Any] = npy.read_array(file, allow_pickle=False)
    return array
