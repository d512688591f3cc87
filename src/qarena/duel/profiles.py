"""A profile: one number for each narrow bin of guess factors, such as the chance that a bullet is there."""

from typing import Annotated

from qarena import Record

BINS = 111
"""Odd, so that head-on fire lies in the middle of a bin."""
WIDEST = 1.25
"""A tank's side can reach past guess factor 1."""
BIN_WIDTH = 2.0 * WIDEST / BINS
TRACE = 1e-12


class Profile(Record):
    """A profile has one number for each narrow bin of guess factors, from -1.25 to 1.25."""

    bins: Annotated[list[float], BINS]


def factor_of(index: int) -> float:
    """Return the guess factor in the middle of a bin."""
    return (index + 0.5) * BIN_WIDTH - WIDEST


def place_of(factor: float) -> float:
    """Return how many bins lie below a guess factor."""
    return min((factor + WIDEST) / BIN_WIDTH, BINS - 1e-9) if factor > -WIDEST else 0.0


def bin_of(factor: float) -> int:
    """Return the bin that holds a guess factor, or else the nearest."""
    return int(place_of(factor))


def blur(profile: Profile, width: float) -> None:
    """Spread each bin into a bell with long tails, and scale the whole to 1. An empty profile becomes even."""
    bins, keep = profile.bins, width / (width + BIN_WIDTH)
    once = twice = total = 0.0
    for index in range(BINS):
        once = keep * once + bins[index]
        twice = keep * twice + once
        bins[index] = twice
    once = twice = 0.0
    for index in range(BINS - 1, -1, -1):
        once = keep * once + bins[index]
        twice = keep * twice + once
        bins[index] = twice + TRACE
        total += bins[index]
    for index in range(BINS):
        bins[index] *= 1.0 / total


def mass(profile: Profile, low: float, high: float) -> float:
    """Return the part of a profile that lies between two guess factors."""
    start, end, total = place_of(low), place_of(high), 0.0
    for index in range(int(start), int(end) + 1):
        total += overlap(index, start, end) * profile.bins[index]
    return total


def overlap(index: int, start: float, end: float) -> float:
    """Return the share of a bin that lies between two places."""
    return max(min(index + 1.0, end) - max(float(index), start), 0.0)
