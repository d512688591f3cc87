"""A recording as the page reads it: compressed JSON, mostly of columns."""

import gzip
import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import orjson

from qarena.core.axes import Angle, Axis, Choice
from qarena.learn.bins import bin_of, binnings
from qarena.learn.learner import Learner
from qarena.pictures.shapes import CHALK, PLAYER_COLOURS, POINT_RADIUS, Piece
from qarena.views.features import is_of_enemy, senses_of
from qarena.views.replay.columns import numbers, numbers_or_texts, repeats
from qarena.views.replay.logs import Decision, RobotLog
from qarena.views.replay.recording import Recording

COMPRESSION = 4
REWARD_DIGITS = 4.5  # a step's reward is often tiny beside that for a goal


def _feature(name: str, axis: Axis, values: Any, binned: bool) -> dict[str, Any]:
    if isinstance(axis, Choice):
        return {"name": name, "words": {"table": axis.labels, "codes": values.astype(int).tolist()}}
    shown = values
    if isinstance(axis, Angle):
        shown = np.degrees((values - axis.start) % math.tau + axis.start if binned else values)  # as its bins are named
    feature = {"name": name, "unit": axis.unit, "numbers": numbers(shown)}
    if binned:
        (binning,) = binnings([axis])
        feature["words"] = {"table": axis.labels, "codes": [bin_of(binning, value) for value in values.tolist()]}
    return feature


def _features(learner: Learner, observations: Sequence[Sequence[float]]) -> list[dict[str, Any]]:
    axes = learner.space.axes
    columns = np.reshape(observations, (-1, len(axes))).T
    return [_feature(*named, column, learner.reads_bins) for named, column in zip(axes.items(), columns, strict=True)]


def _cases(log: RobotLog, learner: Learner) -> dict[str, Any]:
    """Each case is stored once, and a decision names it by its place."""
    places = {number: place for place, number in enumerate(log.cases)}
    recalled = [case for decision in log.decisions for case in decision.cases]
    returns = (
        ", ".join(f"{action} {value:.3g} (n = {case['visits'][action]:,})" for action, value in case["returns"].items())
        for case in log.cases.values()
    )
    return {
        "numbers": list(log.cases),
        "returns": list(returns),
        "situations": _features(learner, [list(case["situation"].values()) for case in log.cases.values()]),
        "counts": [len(decision.cases) for decision in log.decisions],
        "places": [places[number] for number, _ in recalled],
        "distances": numbers([distance for _, distance in recalled]),
        "remark": log.first_explanation.get("remark", ""),
    }


def _decisions(log: RobotLog, learner: Learner) -> dict[str, Any]:
    columns = dict(zip(Decision._fields, zip(*log.decisions, strict=True), strict=True))
    task, gamma, why = log.player.task, getattr(learner.settings, "gamma", None), log.first_explanation
    unseen, senses = task.game.unseen_distance, senses_of(task.files)
    return {
        "steps": columns["step"],
        "actions": [option["action"] for option in why["options"]],
        "valuesAre": why.get("values_are", "Value of each action"),
        "features": _features(learner, columns["observation"]),
        "ofEnemy": [name for name in learner.space.axes if unseen and is_of_enemy(name, senses, unseen)],
        "earned": numbers([*columns["reward"][1:], math.nan], REWARD_DIGITS),
        "gamma": gamma,
        "returns": numbers(log.returns(gamma)) if isinstance(gamma, float) and why["options"] else None,
        "values": numbers(np.ravel(columns["values"])),
        **{f"{name}s": repeats(columns[name]) for name in ("choice", "cause")},
        **{name: repeats(columns[name]) for name in ("bans", "rules")},
        "cases": _cases(log, learner),
        "meanings": task.meanings.model_dump(),
    }


def _log(log: RobotLog) -> dict[str, Any]:
    learner, places = log.player.learner, np.array([place or (math.nan, math.nan) for place in log.enemy])
    return {
        "name": log.name,
        "colour": PLAYER_COLOURS[log.side],
        "decisions": _decisions(log, learner) if learner and log.decisions else None,
        "rewards": numbers(np.diff(log.paid, prepend=0.0), REWARD_DIGITS),
        "paid": numbers(log.paid),
        "enemy": [numbers(column) for column in places.T],
        "notes": [(name, numbers_or_texts(column)) for name, column in log.notes.columns.items()],
        "messages": log.messages,
        "notesLeftOut": log.notes.left_out,
    }


def packed(recording: Recording) -> bytes:
    frames = recording.frames
    pieces = [piece for frame in frames for piece in frame.pieces]
    columns = {name: [piece[number] for piece in pieces] for number, name in enumerate(Piece._fields)}
    labels = repeats(columns.pop("label"))
    content = {
        "scene": recording.scene._asdict() | {"label_colour": CHALK, "point_radius": POINT_RADIUS},
        "colours": PLAYER_COLOURS,
        "pieceCounts": [len(frame.pieces) for frame in frames],
        "pieces": {name: numbers(column) for name, column in columns.items()} | {"label": labels},
        "standings": repeats(tuple(frame.standings) for frame in frames),
        "clocks": repeats(frame.clock for frame in frames),
        "moments": [{"step": step} | each._asdict() for step, frame in enumerate(frames) for each in frame.moments],
        "marks": [frame.marks for frame in frames],
        "outcome": recording.outcome,
        "logs": [_log(log) for log in recording.logs if log.decisions or log.notes.columns or log.messages],
        "printed": recording.printed,
    }
    text = orjson.dumps(content, default=list, option=orjson.OPT_SERIALIZE_NUMPY)  # `list` is for named tuples
    return gzip.compress(text, COMPRESSION, mtime=0)
