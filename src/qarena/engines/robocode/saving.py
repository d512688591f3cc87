"""What a robot that learns in the real game saves between battles: a NumPy archive, which `qarena import` reads."""

import io
import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.lib import format as npy

from qarena.compiler.java import PACKAGE, Translation
from qarena.compiler.java.text import braced, comment, literal, source_file
from qarena.errors import InputError
from qarena.learn.learner import Learner

SAVED_FILE = "learned.npz"
QUOTA = 200_000
"""The bytes that Robocode lets a robot keep. Files that came in its jar count too."""

_BYTES_AROUND_AN_ARRAY = 400  # its header, its place in the archive, and what deflating can add


class SavedArray(NamedTuple):
    """One of the arrays that a robot saves."""

    name: str
    holder: Any  # the list or buffer in which the robot's records have it
    shape: tuple[int, ...]
    number: np.dtype[Any]  # as Storage.java writes it


def arrays_of(learner: Learner) -> list[SavedArray]:
    """Return what a learner saves. A table's ints are counts, for which 32 bits will do."""
    numbers = {"f": np.dtype(">f8"), "i": np.dtype(">i8" if learner.runs_users_code else ">i4")}
    return [
        SavedArray(name, holder, learner.arrays[name].shape, numbers[learner.arrays[name].dtype.kind])
        for name, holder in learner.changing_arrays().items()
    ]


def check_quota(name: str, learned: Sequence[SavedArray], bundled: int) -> None:
    """Refuse a learner unless it will fit whatever it learns."""
    stored = sum(math.prod(array.shape) * array.number.itemsize for array in learned)
    needed = bundled + stored + _BYTES_AROUND_AN_ARRAY * (len(learned) + 1)
    if learned and needed > QUOTA:
        cells = max(math.prod(array.shape) for array in learned)
        raise InputError(
            f"With --learn, {name} needs up to {needed:,} bytes for its table of {cells:,} cells, "
            f"and Robocode lets a robot keep {QUOTA:,}. Use fewer features, bins or actions, or leave out --learn."
        )


def java_class(translation: Translation, learned: Sequence[SavedArray], stamp: int) -> str:
    """Return the source of `Saved`, which tells `Storage` what to keep. `stamp` tells this export from others."""
    lines = [f"Storage storage = new Storage(robot, {literal(stamp)}, program.host, {_header((2,), 'i8')});"]
    for array in learned:
        header = _header(array.shape, array.number.str[1:])
        lines.append(f"storage.add({literal(array.name)}, program.{translation.path_to(array.holder)}, {header});")
    body = [*lines, "return storage;"] if learned else ["return null;"]
    method = braced("static Storage storage(robocode.AdvancedRobot robot, Program program)", body)
    summary = comment("What this robot keeps between battles: nothing, unless it was exported with --learn.")
    return source_file(PACKAGE, [*summary, *braced("final class Saved", method)])


def _header(shape: tuple[int, ...], number: str) -> str:
    """The start of a .npy file of big-endian numbers, as a Java string with a character for each byte."""
    header = io.BytesIO()
    npy.write_array_header_1_0(header, {"descr": f">{number}", "fortran_order": False, "shape": shape})
    return literal(header.getvalue().decode("latin-1"))
