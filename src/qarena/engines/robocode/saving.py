"""What a robot that learns in the real game saves between battles: a NumPy archive, which `qarena import` reads."""

import io
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray

from qarena.compiler.java import PACKAGE, Translation
from qarena.compiler.java.text import braced, comment, literal
from qarena.core.records import Buffer
from qarena.errors import InputError

SAVED_FILE = "learned.npz"
QUOTA = 200_000
"""The bytes that Robocode lets a robot keep. Files that came in its jar count too."""

Arrays = Mapping[str, NDArray[Any]]

_STORED: dict[str, np.dtype[Any]] = {"f": np.dtype(">f8"), "i": np.dtype(">i4")}  # as Storage.java writes them
_BYTES_AROUND_AN_ARRAY = 400  # its header, its place in the archive, and what deflating can add


def check_quota(name: str, learned: Arrays, bundled: int) -> None:
    """Refuse a learner unless it will fit whatever it learns."""
    stored = sum(array.size * _STORED[array.dtype.kind].itemsize for array in learned.values())
    needed = bundled + stored + _BYTES_AROUND_AN_ARRAY * (len(learned) + 1)
    if learned and needed > QUOTA:
        cells = max(array.size for array in learned.values())
        raise InputError(
            f"With --learn, {name} needs up to {needed:,} bytes for its table of {cells:,} cells, "
            f"and Robocode lets a robot keep {QUOTA:,}. Use fewer features, bins or actions, or leave out --learn."
        )


def java_class(translation: Translation, learned: Arrays, stamp: int) -> str:
    """Return the source of `Saved`, which tells `Storage` what to keep. `stamp` tells this export from others."""
    lines = [f"Storage storage = new Storage(robot, {literal(stamp)}, program.host, {_header((2,), 'i8')});"]
    for name, array in learned.items():
        buffer = Buffer[float](array) if array.dtype.kind == "f" else Buffer[int](array)
        header = _header(array.shape, _STORED[array.dtype.kind].str[1:])
        lines.append(f"storage.add({literal(name)}, program.{translation.path_to(buffer)}, {header});")
    body = [*lines, "return storage;"] if learned else ["return null;"]
    method = braced("static Storage storage(robocode.AdvancedRobot robot, Program program)", body)
    summary = comment("What this robot keeps between battles: nothing, unless it was exported with --learn.")
    return "\n".join([f"package {PACKAGE};", "", *summary, *braced("final class Saved", method), ""])


def _header(shape: tuple[int, ...], number: str) -> str:
    """The start of a .npy file of big-endian numbers, as a Java string with a character for each byte."""
    header = io.BytesIO()
    npy.write_array_header_1_0(header, {"descr": f">{number}", "fortran_order": False, "shape": shape})
    return literal(header.getvalue().decode("latin-1"))
