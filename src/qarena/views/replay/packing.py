"""A recording as the page reads it: JSON with columns of whole numbers, which compress well."""

import gzip
import itertools
import json
import math
from collections.abc import Iterable
from typing import Any

import numpy as np

from qarena.core.axes import Angle, Axis, Choice
from qarena.learn.bins import bin_of, binnings
from qarena.pictures.shapes import CHALK, POINT_RADIUS, Piece
from qarena.views.replay.recording import DecisionLog, Recording

DIGITS = 3.3
"""A column's largest number keeps at least this many significant digits."""
COMPRESSION = 4


def _numbers(values: Any) -> dict[str, Any]:
    """Pack numbers, so that each is its code over 10 ** decimals. What is not finite has no code."""
    numbers = np.asarray(values, float)
    finite = np.isfinite(numbers)
    numbers = np.where(finite, numbers, 0.0)
    whole = (numbers == numbers.round()).all() and np.abs(numbers).max(initial=0) < 2**53
    decimals = 0 if whole else min(math.ceil(DIGITS - 0.5 - math.log10(np.abs(numbers).max())), 15)
    codes = np.rint(numbers * 10.0**decimals).astype(np.int64)
    return {"decimals": decimals, "codes": np.ma.array(codes, mask=~finite).tolist()}


def _repeats(values: Iterable[Any]) -> dict[str, Any]:
    """Pack values that repeat, as a table and the place of each value in it."""
    table: dict[Any, int] = {}
    codes = [table.setdefault(value, len(table)) for value in values]
    return {"table": list(table), "codes": codes}


def _feature(name: str, axis: Axis, values: Any, binned: bool) -> dict[str, Any]:
    if isinstance(axis, Choice):
        return {"name": name, "words": {"table": axis.labels, "codes": values.astype(int).tolist()}}
    shown = values
    if isinstance(axis, Angle):
        shown = np.degrees((values - axis.start) % math.tau + axis.start if binned else values)  # as its bins are named
    feature = {"name": name, "unit": axis.unit, "numbers": _numbers(shown)}
    if binned:
        (binning,) = binnings([axis])
        feature["words"] = {"table": axis.labels, "codes": [bin_of(binning, value) for value in values.tolist()]}
    return feature


def _log(log: DecisionLog) -> dict[str, Any]:
    steps, observations, rewards, actions, values, reasons = zip(*log.decisions, strict=True)
    space, binned = log.learner.space, log.learner.reads_bins
    features = zip(space.axes.items(), np.array(observations).T, strict=True)
    return {
        "name": log.name,
        "actions": space.actions,
        "steps": steps,
        "choices": actions,
        "features": [_feature(name, axis, column, binned) for (name, axis), column in features],
        "rewards": _numbers(rewards),
        "totals": _numbers(np.cumsum(rewards)),
        "values": _numbers(np.ravel(values)),
        "reasonCounts": list(map(len, reasons)),
        "reasons": _repeats(itertools.chain.from_iterable(reasons)),
    }


def packed(recording: Recording) -> bytes:
    frames = recording.frames
    pieces = [piece for frame in frames for piece in frame.pieces]
    columns = {name: [piece[number] for piece in pieces] for number, name in enumerate(Piece._fields)}
    labels = _repeats(columns.pop("label"))
    content = {
        "scene": recording.scene._asdict() | {"label_colour": CHALK, "point_radius": POINT_RADIUS},
        "pieceCounts": [len(frame.pieces) for frame in frames],
        "pieces": {name: _numbers(column) for name, column in columns.items()} | {"label": labels},
        "standings": _repeats(tuple(frame.standings) for frame in frames),
        "calls": [(step, moment.text) for step, frame in enumerate(frames) for moment in frame.moments],
        "marks": [frame.marks for frame in frames],
        "outcome": recording.outcome,
        "logs": [_log(log) for log in recording.logs if log.decisions],
        "printed": recording.printed,
    }
    return gzip.compress(json.dumps(content, separators=(",", ":")).encode(), COMPRESSION, mtime=0)
