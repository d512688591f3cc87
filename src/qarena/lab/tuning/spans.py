"""The range over which one setting is searched."""

import math
import reprlib
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from qarena.core.geometry import clamp
from qarena.errors import InputError
from qarena.lab.recipes import plain

WIDE_RATIO = 20
"""A range whose high end is at least this many times its low end is searched by factors, and not by differences."""
DIGITS = 4
LARGEST = 1e18


def ends_of(key: str, given: Any) -> tuple[float, float]:
    """Return the two ends of a range as a caller gave it, or refuse them."""
    match plain(given):
        case [int() | float() as low, int() | float() as high] if -LARGEST < low < high < LARGEST:
            return low, high
    raise InputError(f"{key} needs a range from a low number to a higher one, not {reprlib.repr(given)}.")


@dataclass(frozen=True)
class Span:
    """It maps positions from 0 to 1 onto a setting's values."""

    key: str
    low: float
    high: float
    is_whole: bool

    @classmethod
    def of(cls, key: str, low: float, high: float, check: Callable[[dict[str, Any]], object]) -> "Span":
        """The setting itself tells whether it takes fractions: `check` raises InputError if it does not."""
        try:
            check({key: low + min(0.5, (high - low) / 2)})
        except InputError:
            return cls(key, low, high, is_whole=True)
        return cls(key, low, high, is_whole=False)

    @property
    def is_wide(self) -> bool:
        """Whether it is searched on a logarithmic scale."""
        return self.low > 0 and self.high >= WIDE_RATIO * self.low

    def _scaled(self, value: float) -> float:
        return math.log(value) if self.is_wide else value

    @property
    def _ends(self) -> tuple[float, float]:
        margin = 0.5 if self.is_whole else 0.0  # so that the two ends are as likely as their neighbours
        return self._scaled(self.low - margin), self._scaled(self.high + margin)

    def position(self, value: Any) -> float:
        """Return the position that is nearest to a value, or the middle if it is no number."""
        if not isinstance(value, int | float):
            return 0.5
        low, high = self._ends
        return (self._scaled(clamp(value, self.low, self.high)) - low) / (high - low)

    def value(self, position: float) -> float:
        """Return the value at a position, with no more digits than people can use."""
        low, high = self._ends
        scaled = low + float(position) * (high - low)
        value = math.exp(scaled) if self.is_wide else scaled
        if self.is_whole:
            return int(clamp(round(value), self.low, self.high))
        narrowness = max(abs(self.low), abs(self.high)) / (self.high - self.low)
        digits = DIGITS + max(0, int(math.log10(narrowness)))
        return float(clamp(float(f"{value:.{digits}g}"), self.low, self.high))
