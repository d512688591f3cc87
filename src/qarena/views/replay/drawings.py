"""Collecting what robots draw, turn by turn."""

import warnings

import numpy as np

from qarena.core.records import Buffer, as_array
from qarena.core.sketch import MARK_NUMBERS, MAX_MARKS, Sketch
from qarena.pictures.shapes import Mark

MAX_MARKS_IN_ALL = 500_000
FARTHEST = 100_000.0


class Onlooker:
    """It looks at some robots' sketches, which makes them draw."""

    def __init__(self, sketches: list[Sketch]) -> None:
        self._sketches, self._room = sketches, MAX_MARKS_IN_ALL
        for sketch in sketches:
            sketch.numbers = Buffer[float](np.zeros(MAX_MARKS * MARK_NUMBERS))

    def marks(self) -> list[Mark]:
        """Return what has been drawn since the last call. A mark that is nowhere near the field is left out."""
        marks = []
        for sketch in (sketch for sketch in self._sketches if sketch.used):
            rows, sketch.used = as_array(sketch.numbers)[: sketch.used].reshape(-1, MARK_NUMBERS), 0
            for kind, colour, *place in rows[(np.abs(rows[:, 2:]) < FARTHEST).all(axis=1)].round(1).tolist():
                marks.append(Mark(int(kind), f"#{int(colour):06x}", *place))
        if 0 <= self._room < len(marks):
            warnings.warn(f"The replay holds only the first {MAX_MARKS_IN_ALL:,} marks that were drawn.", stacklevel=1)
        self._room -= len(marks)
        return marks if self._room >= 0 else []
