"""Read the Q-tables that users bring, and write ours for them.

Every text layout is read the same way: `rows` turns the file into columns of numbers, as its `dialect` spells them,
and `layout` works out what those columns mean. What they cannot tell for certain is refused.
"""

from collections.abc import Collection
from pathlib import Path

from qarena.errors import InputError
from qarena.qtables.arrays import NUMPY_MARKS, read_arrays
from qarena.qtables.headings import Expected
from qarena.qtables.layout import table_from
from qarena.qtables.rows import read_rows
from qarena.qtables.table import MAX_FILE_BYTES, Shape, TableFile, check_shape
from qarena.qtables.writer import write_table

__all__ = ["Expected", "TableFile", "read_table", "write_table"]

_JAVA_SERIALISATION_MARK = b"\xac\xed"


def read_table(
    path: Path,
    shape: Shape | None = None,
    assumed_shape: Shape | None = None,
    expected: Expected | None = None,
    others: Collection[str] = (),
) -> TableFile:
    """Read a table from text, .npy or .npz. Its content decides how, not its name.

    `shape` is what the table must have. `assumed_shape` stands in for it only when the file is a bare list
    of values, which cannot tell its own. Columns with the `expected` names come in their order, and names that
    contradict them are refused. `others` are arrays to take from an archive besides the values and visits.
    """
    try:
        for given in (shape, assumed_shape):
            if given is not None:
                check_shape(given)
        if path.stat().st_size > MAX_FILE_BYTES:
            raise InputError(f"A table's file may have at most {MAX_FILE_BYTES:,} bytes.")
        with path.open("rb") as file:
            start = file.read(1024)
        if start.startswith(NUMPY_MARKS):
            return read_arrays(path, shape, assumed_shape, others)
        if start.startswith(_JAVA_SERIALISATION_MARK):
            raise InputError(
                "This is a serialised Java object (.ser), which only the class that wrote it can read. "
                "Have the robot print its table as text: on each line the indices, then the value."
            )
        if b"\0" in start:
            raise InputError("This is not plain text (UTF-16, perhaps, or a workbook). Save it as CSV in UTF-8.")
        return _read_text(path, shape, assumed_shape, expected or Expected())
    except OSError as error:
        raise InputError(f"{path}: {error.strerror or error}.") from None
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _read_text(path: Path, shape: Shape | None, assumed_shape: Shape | None, expected: Expected) -> TableFile:
    rows = read_rows(path, len(shape) if shape else None, [*expected.features, *expected.actions])
    try:
        return table_from(rows, shape, assumed_shape, expected)
    except InputError as error:
        if rows.notes is None:
            raise
        columns = ", ".join(str(column + 1) for column in rows.notes.columns)
        raise InputError(f"{error} Columns without numbers ({columns}) were taken for notes.") from None
