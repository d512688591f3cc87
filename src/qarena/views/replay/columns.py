"""Columns as the page reads them: lists of whole numbers, which compress well."""

import math
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

Column = dict[str, Any]

DIGITS = 3.3
"""A column's largest number keeps at least this many significant digits."""


def numbers(values: Any, digits: float = DIGITS) -> Column:
    """Pack numbers, so that each is its code over 10 ** decimals. What is not finite has no code."""
    given = np.asarray(values, float)
    finite = np.isfinite(given)
    given = np.where(finite, given, 0.0)
    whole = (given == given.round()).all() and np.abs(given).max(initial=0) < 2**53
    decimals = 0 if whole else min(math.ceil(digits - 0.5 - math.log10(np.abs(given).max())), 15)
    codes = np.rint(given * 10.0**decimals).astype(np.int64)
    return {"decimals": decimals, "codes": codes if finite.all() else np.ma.array(codes, mask=~finite).tolist()}


def repeats(values: Iterable[Any]) -> Column:
    """Pack values that repeat, as a table and the place of each value in it."""
    table: dict[Any, int] = {}
    codes = [table.setdefault(value, len(table)) for value in values]
    return {"table": list(table), "codes": codes}


def numbers_or_texts(values: Sequence[Any]) -> Column:
    """Pack values that are all numbers as such, and any others as texts."""
    return numbers(values) if set(map(type, values)) <= {int, float} else repeats(map(str, values))
