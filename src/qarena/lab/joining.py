"""Reading a text in which "+" joins the members of a team."""

import os
from pathlib import Path

from qarena.errors import InputError
from qarena.games.game import MAX_SEATS

JOIN = "+"
SELF = "self"
"""In training: a seat for the learner itself. As a whole opponent it is the learner's whole team."""
PAST = "past"
"""As an opponent in training: a frozen earlier self from the pool."""


def has_the_learner(opponent: str) -> bool:
    """Return whether the learner, now or earlier, is this opponent or one of its members."""
    return any(name.strip().lower() in (SELF, PAST) for name in opponent.split(JOIN))


def members_named(text: str, beside: Path = Path()) -> list[str]:
    """Split a text at each "+" that is no part of a path that exists, `beside` or in the working folder."""
    parts, names = text.split(JOIN), list[str]()
    if len(parts) > 10 * MAX_SEATS:
        raise InputError(f"That team has {len(parts):,} members, and the field has room for {MAX_SEATS}.")
    while parts:
        joined = (JOIN.join(parts[:count]) for count in range(len(parts), 1, -1))
        exists = (path for path in joined if os.path.exists(beside / path) or os.path.exists(path))  # noqa: PTH110 (it takes any text)
        names.append(next(exists, parts[0]))
        parts = parts[names[-1].count(JOIN) + 1 :]
    if len(names) == 1:
        return names
    if not all(names := [name.strip() for name in names]):
        raise InputError(f"{text!r}: a + must have a player on each side, as in Fire+Walls.")
    return names
