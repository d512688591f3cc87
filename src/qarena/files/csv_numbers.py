"""Rows of numbers to and from text, with every digit kept.

JSON spells numbers as most files do, and orjson converts them several times as fast as NumPy.
"""

import contextlib
from collections.abc import Sequence
from typing import IO, Any

import numpy as np
import orjson
from numpy.typing import NDArray

_IN_A_NUMBER = b"0123456789+-.eE"
_BLANKS_TO_COMMAS = bytes.maketrans(b" \n", b",,")


def read_numbers(text: str, width: int) -> NDArray[np.float64]:
    """Return the rows of `text`, or raise ValueError unless each has `width` numbers with one blank between them."""
    content = text.strip("\n").encode() + b"\n"
    if content == b"\n":
        return np.zeros((0, width))
    gaps = content.translate(None, _IN_A_NUMBER)
    if gaps == (b" " * (width - 1) + b"\n") * (len(gaps) // width):
        listed = content.translate(_BLANKS_TO_COMMAS).replace(b"-0,", b"-0.0,")  # a whole 0 would lose its sign
        with contextlib.suppress(orjson.JSONDecodeError):  # JSON has no +1, .5 or 007
            return np.fromiter(orjson.loads(b"[%b]" % listed[:-1]), np.float64, len(gaps)).reshape(-1, width)
    numbers = np.loadtxt(text.split("\n"), delimiter=" ", comments=None, ndmin=2)
    if numbers.shape[1] != width:
        raise ValueError(f"a row has {numbers.shape[1]} numbers, not {width}")
    return numbers


def write_rows(file: IO[bytes], columns: Sequence[NDArray[Any]]) -> None:
    """Add a line of CSV for each row. Every number is the shortest text that reads back exactly."""
    numbers = np.stack(columns, axis=1, dtype=np.float64).ravel()
    listed = orjson.dumps(numbers, option=orjson.OPT_SERIALIZE_NUMPY)[1:-1] + b","
    text = np.frombuffer(listed.replace(b".0,", b","), np.uint8).copy()
    commas = np.flatnonzero(text == ord(","))
    text[commas[len(columns) - 1 :: len(columns)]] = ord("\n")
    file.write(text.data)
