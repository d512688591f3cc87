"""Teach game robots by Q-learning: classic Robocode tanks and VSS robot soccer."""

import importlib
from typing import TYPE_CHECKING, Any

from qarena.errors import CodeError, InputError, QarenaError

if TYPE_CHECKING:
    from qarena.api import catalogue, export, import_table, load, new, play, report, sweep, train, verify, watch
    from qarena.core.axes import Angle, Choice, Flag, Range
    from qarena.core.geometry import absolute_angle, clamp, relative_angle
    from qarena.core.primitives import clear, copy, fail
    from qarena.core.random import Rng, below, normal, uniform
    from qarena.core.records import Record

__all__ = [
    "Angle",
    "Choice",
    "CodeError",
    "Flag",
    "InputError",
    "QarenaError",
    "Range",
    "Record",
    "Rng",
    "absolute_angle",
    "below",
    "catalogue",
    "clamp",
    "clear",
    "copy",
    "export",
    "fail",
    "import_table",
    "load",
    "new",
    "normal",
    "play",
    "relative_angle",
    "report",
    "sweep",
    "train",
    "uniform",
    "verify",
    "watch",
]

_HOMES = ("core.axes", "core.geometry", "core.records", "core.random", "core.primitives", "api")


def __getattr__(name: str) -> Any:
    """Import on first use, so that `qarena --help` need not wait for NumPy."""
    for home in _HOMES if name in __all__ else ():
        if name in (names := vars(importlib.import_module(f"qarena.{home}"))):
            return globals().setdefault(name, names[name])
    raise AttributeError(f"module 'qarena' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
