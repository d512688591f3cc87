"""A profile: one number for each narrow bin of guess factors, such as the chance that a bullet is there."""

from typing import Annotated

from qarena import Record, clamp

BINS = 111
"""Odd, so that head-on fire lies in the middle of a bin."""
WIDEST = 1.25
"""A tank's side can reach past guess factor 1."""
BIN_WIDTH = 2.0 * WIDEST / BINS
TRACE = 1e-12


class Profile(Record):
    bins: Annotated[list[float], BINS]


def factor_of(index: int) -> float:
    """The middle of a bin."""
    return (index + 0.5) * BIN_WIDTH - WIDEST


def place_of(factor: float) -> float:
    """How many bins lie below a guess factor."""
    return clamp((factor + WIDEST) / BIN_WIDTH, 0.0, BINS - 1e-9)


def bin_of(factor: float) -> int:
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


def sum_up_to(sums: Profile, factor: float) -> float:
    """The part of a profile that lies below a guess factor, given its running sums."""
    place = place_of(factor)
    index = int(place)
    before = sums.bins[index - 1] if index > 0 else 0.0
    return before + (place - index) * (sums.bins[index] - before)
