"""Robocode's versions, and the rules in which they differ.

One more change needs no entry here. Before 1.11.0 a robot that skipped turns fired its last shot again whenever
the gun had cooled. No robot skips a turn in the simulator.
"""

import re
from typing import NamedTuple

OLDEST = "1.9.3.9"
CURRENT = "1.11.1"

NAMES_MATES = (1, 9, 4, 2)
"""Older versions give a robot wrong names for its mates. The simulator does not copy that."""

PATTERN = r"\d{1,4}(\.\d{1,4}){2,3}"
"""A version has three or four numbers. With two it could be taken for a decimal number, and 1.10 for 1.1."""


class Rules(NamedTuple):
    """The rules that Robocode has changed."""

    box_follows_ram: bool  # once all have moved, a rammer's hit box is put back where the rammer is
    both_walls: bool  # in a corner both walls count, and not only the left or right one
    corners_stays_put: bool  # sample.Corners keeps its corner unless three quarters of its opponents outlive it
    c_library_angles: bool  # no rule of the game, but how qarena 0.1 computed angles when it had only this version


def numbers(version: str) -> tuple[int, ...]:
    """Return four numbers by which versions can be compared."""
    return (*map(int, version.split(".")), 0)[:4]


def rules_of(version: str) -> Rules:
    """Return the rules of a version. One that qarena does not know gets those of the nearest that it does."""
    return Rules(
        box_follows_ram=numbers(version) >= (1, 9, 4, 1),
        both_walls=numbers(version) >= (1, 9, 4, 3),
        corners_stays_put=numbers(version) >= (1, 9, 4, 4),
        c_library_angles=numbers(version) <= numbers(OLDEST),
    )


def version_in(text: str) -> str | None:
    """Return the version in the engine's own words for it, such as "1.9.4.0 Beta"."""
    found = re.search(PATTERN, text, re.ASCII)
    return found[0] if found else None


def strangeness(version: str) -> str | None:
    """Say so if a version is outside those that qarena knows."""
    if numbers(version) > numbers(CURRENT):
        return f"Robocode {version} is newer than {CURRENT}, the newest that this qarena knows"
    if numbers(version) < numbers(OLDEST):
        return f"Robocode {version} is older than {OLDEST}, the oldest that this qarena knows"
    return None


def nearest_known(version: str) -> str:
    """Return the version itself if qarena knows it, and otherwise the oldest or the current one."""
    return sorted([OLDEST, version, CURRENT], key=numbers)[1]
