"""Columns of numbers to and from CSV, by Arrow: it is many times as fast as NumPy, and lets other threads run.

Arrays pass as bare buffers, since Arrow's own conversions would import pandas wherever that is installed.
"""

from collections.abc import Sequence
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray


def read_columns(content: bytes, names: Sequence[str], separator: str = ",") -> list[NDArray[np.float64]]:
    """The columns that the first line calls `names`. Raises KeyError or ValueError if they are not all numbers."""
    import pyarrow
    import pyarrow.csv

    table = pyarrow.csv.read_csv(
        pyarrow.py_buffer(content),
        pyarrow.csv.ReadOptions(use_threads=False),
        pyarrow.csv.ParseOptions(delimiter=separator),
        pyarrow.csv.ConvertOptions(
            include_columns=names, column_types=dict.fromkeys(names, pyarrow.float64()), null_values=[]
        ),
    )
    chunks = ([chunk for chunk in column.chunks if len(chunk)] for column in table.columns)
    return [np.concatenate([np.zeros(0), *map(np.from_dlpack, column)]) for column in chunks]


def write_rows(file: IO[bytes], columns: Sequence[NDArray[Any]]) -> None:
    """Add a line for each row. Every number is the shortest text that reads back exactly."""
    import pyarrow
    import pyarrow.csv

    arrays = [
        pyarrow.Array.from_buffers(
            pyarrow.from_numpy_dtype(column.dtype), len(column), [None, pyarrow.py_buffer(column)]
        )
        for column in map(np.ascontiguousarray, columns)
    ]
    rows = pyarrow.RecordBatch.from_arrays(arrays, names=[""] * len(arrays))
    pyarrow.csv.write_csv(rows, file, pyarrow.csv.WriteOptions(include_header=False))
