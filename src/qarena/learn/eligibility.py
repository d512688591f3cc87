"""Replacing eligibility traces: the recently used cells, and how much of the next error each one gets."""

from typing import Annotated

from qarena.core.records import Record

MAX_TRACES = 512
FAINTEST = 1e-3


class EligibilityTraces(Record):
    """This lists the recently used cells, each with the strength of its trace."""

    count: int
    cells: Annotated[list[int], MAX_TRACES]  # oldest first
    strengths: Annotated[list[float], MAX_TRACES]


def fade_and_mark(traces: EligibilityTraces, decay: float, cell: int) -> None:
    """Fade all traces by `decay`, then give `cell` a full one. With no decay, it is the only one left."""
    kept = 0
    oldest = 1 if traces.count == MAX_TRACES else 0
    for trace in range(oldest, traces.count):
        strength = traces.strengths[trace] * decay
        if strength >= FAINTEST and traces.cells[trace] != cell:
            traces.cells[kept], traces.strengths[kept] = traces.cells[trace], strength
            kept += 1
    traces.cells[kept], traces.strengths[kept] = cell, 1.0
    traces.count = kept + 1
