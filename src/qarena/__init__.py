"""Teach game robots by Q-learning: classic Robocode tanks and VSS robot soccer."""

import importlib
from typing import TYPE_CHECKING, Any

from qarena.errors import CodeError, InputError, QarenaError

if TYPE_CHECKING:
    from qarena.api.exports import export, team
    from qarena.api.files import catalogue, import_policy, import_table, new
    from qarena.api.playing import play, watch
    from qarena.api.real_games import install, verify
    from qarena.api.recordings import record, run_over
    from qarena.api.studies import load, report, sweep, tune
    from qarena.api.training import train
    from qarena.core.axes import Angle, Choice, Flag, Range
    from qarena.core.geometry import absolute_angle, clamp, relative_angle
    from qarena.core.primitives import clear, copy, fail
    from qarena.core.random import Rng, below, normal, uniform
    from qarena.core.records import Record
    from qarena.lab.recordings.playback import Findings
    from qarena.lab.runs.run import Run
    from qarena.lab.sweeps.sweep import Sweep
    from qarena.lab.watcher import Watcher
    from qarena.learn.own.choices import any_action, best_action
    from qarena.learn.own.code import Sizes
    from qarena.views.replay import Replay
    from qarena.views.report import Report
    from qarena.views.report.figure import Figure

__all__ = [  # noqa: RUF022  # by subject, which is the order of the reference
    # The verbs, which the commands call
    "train", "play", "sweep", "tune", "report", "watch", "export", "import_table", "import_policy", "load", "new",
    "catalogue", "verify", "install", "record", "run_over", "team",
    # What they take and return
    "Run", "Sweep", "Report", "Figure", "Replay", "Findings", "Watcher", "QarenaError", "InputError", "CodeError",
    # For writing tasks
    "Range", "Angle", "Choice", "Flag", "Record", "copy", "clear", "fail", "Rng", "uniform", "below", "normal", "clamp",
    "relative_angle", "absolute_angle",
    # For writing learners
    "Sizes", "best_action", "any_action",
]  # fmt: skip

_HOMES = {
    "api.training": "train",
    "api.playing": "play watch",
    "api.studies": "sweep tune report load",
    "api.recordings": "record run_over",
    "api.exports": "export team",
    "api.files": "import_table import_policy new catalogue",
    "api.real_games": "install verify",
    "core.axes": "Range Angle Choice Flag",
    "core.geometry": "clamp relative_angle absolute_angle",
    "core.primitives": "copy clear fail",
    "core.random": "Rng uniform below normal",
    "core.records": "Record",
    "lab.recordings.playback": "Findings",
    "lab.runs.run": "Run",
    "lab.sweeps.sweep": "Sweep",
    "lab.watcher": "Watcher",
    "learn.own.choices": "best_action any_action",
    "learn.own.code": "Sizes",
    "views.replay": "Replay",
    "views.report": "Report",
    "views.report.figure": "Figure",
}


def __getattr__(name: str) -> Any:
    """Import on first use, so that `qarena --help` need not wait for NumPy, nor one verb for the others."""
    for home, names in _HOMES.items():
        if name in names.split():
            return globals().setdefault(name, getattr(importlib.import_module(f"qarena.{home}"), name))
    raise AttributeError(f"module 'qarena' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
