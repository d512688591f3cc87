"""Functions of Python and NumPy, written again in the Python that robots are written in.

The checker types these in place of the originals, so every back end gets them with no code of its own. They are
checked like a user's code, and a failure in one is blamed on the user's line.
"""

from typing import Any

from qarena.compiler.stand_ins import arrays, chance, lists, numbers

STANDS_IN = True
"""It tells the compiler what the functions in this package are."""

_ALL = {**lists.FUNCTIONS, **numbers.FUNCTIONS, **arrays.ELEMENTWISE, **arrays.FUNCTIONS}


def stand_in_for(function: Any) -> Any:
    """None if there is none."""
    return _ALL.get(function) or chance.stand_in_for(function)
