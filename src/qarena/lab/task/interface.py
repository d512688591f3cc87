"""The versions of the interface between qarena and a task.

A run records the version that its task was written for. A name that a later version gives a meaning stays an
ordinary name in that task, and the compiler keeps the meaning that the task's code had.
"""

import importlib
from collections.abc import Sequence
from types import ModuleType
from typing import Any

INTERFACE = 2

_FIRST_DECLARATIONS = (
    *("STATE", "ACTIONS", "Settings", "Memory", "Battle"),
    *("observe", "reward", "terminal", "due", "state", "allowed", "act", "steer"),
)
ROUND_ENDED, ON_MESSAGE = "on_round_ended", "on_message"
FOR_TEAMS = ("Message", "DROID", ON_MESSAGE)
"""Only a game with messages takes these."""
HANDLERS = (
    *("on_win", "on_robot_death", "on_bullet_missed", "on_bullet_hit_bullet", "on_bullet_hit", "on_hit_robot"),
    *("on_hit_wall", "on_hit_by_bullet", "on_scanned_robot", "on_death", ROUND_ENDED, ON_MESSAGE),
)
MEANINGS = ("STATE_MEANINGS", "ACTION_MEANINGS")
DECLARATIONS = {1: _FIRST_DECLARATIONS, 2: (*_FIRST_DECLARATIONS, *HANDLERS, *MEANINGS, "Message", "DROID")}
"""For each version, the names that qarena takes from a task."""

MOVED_SINCE_FIRST = {
    "qarena.kernel": "qarena.core",
    **{f"qarena.kernel.{n}": f"qarena.core.{n}" for n in ("axes", "geometry", "primitives", "random", "records")},
    **{f"qarena.games.tanks.{name}": f"qarena.games.tanks.skills.{name}" for name in ("prediction", "trails", "waves")},
    "qarena.games.tanks.skills": "qarena.games.tanks.skills.common",
    "qarena.games.soccer.vss": "qarena.games.soccer.rules.vss",
}
"""Tasks of version 1 were stored with imports of private modules. This says where those are now."""

ADDED_SINCE_FIRST = {"ahead", "back", "turn", "turn_gun", "turn_radar", "fire", "set_back"}
ADDED_SINCE_FIRST |= {"draw_point", "draw_line", "draw_circle"}
ADDED_SINCE_FIRST |= {"Player", "Field", "Reality", "predict", "place_at", "end_round", "in_goal_area", "in_big_area"}
ADDED_SINCE_FIRST |= {"CALLS", "KICK_OFF", "FREE_BALL", "PENALTY", "GOAL_KICK", "REFUSALS"}
"""Everyday words that `import *` now brings. They must not replace what a task of version 1 calls by them."""


def import_as_first(name: str, wanted: Sequence[str] | None) -> ModuleType:
    """What `__import__` gave for one of qarena's modules under version 1."""
    module = _copy_of(name)
    for member in wanted or ():
        if f"{name}.{member}" in MOVED_SINCE_FIRST or (member != "*" and not hasattr(module, member)):
            setattr(module, member, _copy_of(f"{name}.{member}"))
    if hasattr(module, "__all__"):
        vars(module)["__all__"] = [member for member in module.__all__ if member not in ADDED_SINCE_FIRST]
    while not wanted and "." in name:  # `import a.b` gives a, which holds b
        name, _, member = name.rpartition(".")
        module, inner = _copy_of(name), module
        setattr(module, member, inner)
    return module


def _copy_of(name: str) -> ModuleType:
    """A stand-in, so that old names never become part of the package."""
    module: Any = importlib.import_module(MOVED_SINCE_FIRST.get(name, name))
    copy = ModuleType(name)
    vars(copy).update(vars(module))
    return copy
