"""Teach game robots by Q-learning: classic Robocode tanks and VSS robot soccer."""

import importlib
from typing import TYPE_CHECKING, Any

from qarena.errors import CodeError, InputError, QarenaError

if TYPE_CHECKING:
    from qarena.api import (
        catalogue,
        export,
        import_table,
        install,
        load,
        new,
        play,
        record,
        report,
        run_over,
        sweep,
        train,
        tune,
        verify,
        watch,
    )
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
    "train", "play", "sweep", "tune", "report", "watch", "export", "import_table", "load", "new", "catalogue", "verify",
    "install", "record", "run_over",
    # What they take and return
    "Run", "Sweep", "Report", "Figure", "Replay", "Findings", "Watcher", "QarenaError", "InputError", "CodeError",
    # For writing tasks
    "Range", "Angle", "Choice", "Flag", "Record", "copy", "clear", "fail", "Rng", "uniform", "below", "normal", "clamp",
    "relative_angle", "absolute_angle",
    # For writing learners
    "Sizes", "best_action", "any_action",
]  # fmt: skip

_CORE = ("core.axes", "core.geometry", "core.records", "core.random", "core.primitives")
_LEARNERS = ("learn.own.choices", "learn.own.code")
# The quickest to import come first.
_HOMES = (*_CORE, *_LEARNERS, "api", "lab.recordings.playback", "views.replay", "views.report.figure", "views.report")


def __getattr__(name: str) -> Any:
    """Import on first use, so that `qarena --help` need not wait for NumPy."""
    if name in __all__:
        for home in _HOMES:
            module = importlib.import_module(f"qarena.{home}")
            if hasattr(module, name):
                return globals().setdefault(name, getattr(module, name))
    raise AttributeError(f"module 'qarena' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
