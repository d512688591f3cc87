"""Visit counts: how often each guess factor came up, in a few kinds of situation. A gun and a surfer share them."""

import math
from typing import Annotated

from qarena import Record, clamp, tanks
from qarena.tanks import Robot, Sighting, Trail, Wave

BINS = 37
SITUATIONS = 3 * 3 * 3 * 3 * 3
COARSE_SITUATIONS = 3 * 3
COARSE_WEIGHT = 0.3


class Row(Record):
    visits: Annotated[list[float], BINS]
    total: float


class Tallies(Record):
    """Each visit counts twice: in fine detail, and coarsely for as long as the details are unknown."""

    fine: Annotated[list[Row], SITUATIONS]
    coarse: Annotated[list[Row], COARSE_SITUATIONS]


class CountedWave(Record):
    wave: Wave
    situation: int
    weight: float  # 0 once it has been counted


def third(value: float, low: float, high: float) -> int:
    return 0 if value < low else 1 if value < high else 2


def situation_of(robot: Robot, wave: Wave, trail: Trail, time: int) -> int:
    """The number of the situation in which the tank that left `trail` was aimed at."""
    target: Sighting = tanks.sighting(trail, time)
    course = target.heading + (math.pi if target.velocity < 0.0 else 0.0)
    sideways = abs(target.velocity * math.sin(target.heading - wave.direction))
    speeding_up = abs(target.velocity) - abs(tanks.sighting(trail, time - 1).velocity)
    situation = third(time - target.braked_at, 6.0, 18.0)
    situation = 3 * situation + third(tanks.room(robot, target.x, target.y, course), 110.0, 220.0)
    situation = 3 * situation + third(math.hypot(target.x - wave.x, target.y - wave.y), 280.0, 480.0)
    return 9 * situation + 3 * third(sideways, 2.0, 6.0) + third(speeding_up, -0.1, 0.1)


def bin_of(factor: float) -> int:
    return round((clamp(factor, -1.0, 1.0) + 1.0) * (BINS - 1) / 2.0)


def factor_of(index: int) -> float:
    return 2.0 * index / (BINS - 1) - 1.0


def count(tallies: Tallies, counted: CountedWave, factor: float, keep: float) -> None:
    """Note a visit. Older ones in its rows keep the share `keep` of their weight."""
    visited = bin_of(factor)
    fine, coarse = tallies.fine[counted.situation], tallies.coarse[counted.situation % COARSE_SITUATIONS]
    fine.total, coarse.total = keep * fine.total + counted.weight, keep * coarse.total + counted.weight
    for index in range(BINS):
        added = counted.weight / (1.0 + 0.5 * (index - visited) ** 2)
        fine.visits[index] = keep * fine.visits[index] + added
        coarse.visits[index] = keep * coarse.visits[index] + added
    counted.weight = 0.0


def share(tallies: Tallies, situation: int, index: int) -> float:
    fine, coarse = tallies.fine[situation], tallies.coarse[situation % COARSE_SITUATIONS]
    return fine.visits[index] / (fine.total + 1.0) + COARSE_WEIGHT * coarse.visits[index] / (coarse.total + 1.0)
