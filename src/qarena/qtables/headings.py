"""Hold a file's headings against the features and the actions of a recipe."""

import re
import warnings
from collections.abc import Collection, Sequence
from typing import NamedTuple

from qarena.errors import InputError

_SAYS_NOTHING = re.compile(r"([a-z]|state|index|idx|axis|dim|feature|col|column|action|value|qvalue)?\d*")


class Expected(NamedTuple):
    """These are the names that a recipe gives a table's axes and actions."""

    features: Sequence[str] = ()
    actions: Sequence[str] = ()
    unused: Collection[str] = ()  # features and choices that the task offers, and the recipe leaves out


def spelling(name: str) -> str:
    """Return a name without its case and punctuation, so that nearWall is near_wall."""
    return re.sub(r"[\W_]", "", name.casefold())


def _resemble(heading: str, name: str) -> bool:
    return min(len(heading), len(name)) > 2 and (heading in name or name in heading)


def check_headings(
    kind: str, headings: Sequence[str], names: Sequence[str], unused: Collection[str], exported: bool = False
) -> None:
    """Refuse headings that contradict `names`. People's own words for them are taken in order, with a warning.

    A file that qarena has `exported` holds a recipe's words, so there any other word is a contradiction.
    """
    if len(headings) != len(names):
        return
    wanted, known = list(map(spelling, names)), set(map(spelling, [*names, *unused]))
    unequal = [(word, name) for word, name in zip(map(spelling, headings), wanted, strict=True) if word != name]
    other = [word for word, _ in unequal if word in known]
    strange = [word for word, name in unequal if not (_resemble(word, name) or _SAYS_NOTHING.fullmatch(word))]
    misplaced = [word for word in strange if any(_resemble(word, name) for name in wanted)]
    both = f"The file's {kind} are {_listed(headings)}, and the recipe's are {_listed(names)}."
    if other or misplaced or (strange and (exported or known.intersection(map(spelling, headings)))):
        raise InputError(f"{both} Use the recipe that the table was learned with, or rename the columns.")
    if strange:
        warnings.warn(f"{both} They are paired in that order.", stacklevel=2)


def _listed(names: Sequence[str]) -> str:
    return ", ".join(repr(name[:40]) for name in names)
