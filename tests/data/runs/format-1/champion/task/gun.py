"""The gun. It multiplies its views together, each to a power that it learns from where the enemy goes.

So a target that avoids where it was hit earns the views of hits a negative power, and is shot where it hides.
"""

import math
from typing import Annotated

from qarena import Record

from . import profiles, views
from .profiles import BINS, Profile
from .settings import Settings
from .situations import ROOM_AHEAD, ROOM_BEHIND, Situation
from .views import Study

FIRST_TRUST = (0.5, 0.15, 0.25, 0.0, 0.0)
VIEWS = len(FIRST_TRUST)
"""The gun does without the last views of hits."""
HALF_WIDTH = 22.0
"""Of a tank as a wave sees it, on average."""


class Gun(Record):
    steady: bool  # go by FIRST_TRUST alone, whatever has been learned
    trust: Annotated[list[float], VIEWS]  # learned in this battle, on top of FIRST_TRUST


class Aim(Record):
    """The reasons for one shot, kept until its wave shows how good they were."""

    time: int = -1  # of its wave
    side: float  # of the wave
    factor: float  # as chosen
    half_width: float  # of the enemy, in guess factors
    lowest: float  # from here to `highest` are the guess factors that the enemy can reach
    highest: float
    evidence: Annotated[list[Profile], VIEWS]  # logarithms
    chances: Profile  # of the enemy's centre being there


def take_aim(gun: Gun, study: Study, settings: Settings, situation: Situation, distance: float, aim: Aim) -> None:
    """Work out where the enemy is likely to meet the situation's wave."""
    half_width = HALF_WIDTH / (max(distance, HALF_WIDTH) * abs(situation.wave.escape))
    aim.half_width = half_width
    for view in range(VIEWS):
        evidence = aim.evidence[view]
        views.recall(study, settings, situation, view, evidence)
        profiles.blur(evidence, settings.gun_blur * half_width)
        for index in range(BINS):
            evidence.bins[index] = math.log(settings.doubt + BINS * evidence.bins[index])
    aim.lowest, aim.highest = -situation.features[ROOM_BEHIND], situation.features[ROOM_AHEAD]
    _combine(gun, aim, gun.steady)


def _combine(gun: Gun, aim: Aim, steady: bool) -> None:
    total = 0.0
    for index in range(BINS):
        factor = profiles.factor_of(index)
        out_of_reach = max(aim.lowest - factor, factor - aim.highest, 0.0) / aim.half_width
        score = -2.0 * out_of_reach**2 - 1e-3 * abs(factor)  # with nothing to go by, aim head-on
        for view in range(VIEWS):
            score += (FIRST_TRUST[view] + (0.0 if steady else gun.trust[view])) * aim.evidence[view].bins[index]
        aim.chances.bins[index] = math.exp(score)
        total += aim.chances.bins[index]
    for index in range(BINS):
        aim.chances.bins[index] /= total


def hit_chance(aim: Aim, index: int) -> float:
    """Of a bullet fired at this bin."""
    return aim.chances.bins[index] * 2.0 * aim.half_width / profiles.BIN_WIDTH


def review(gun: Gun, settings: Settings, aim: Aim, factor: float) -> float:
    """Take a step up the likelihood of the enemy's having gone to `factor`, and return its logarithm."""
    visited = profiles.bin_of(factor)
    _combine(gun, aim, False)
    for view in range(VIEWS):
        evidence, expected = aim.evidence[view], 0.0
        for index in range(BINS):
            expected += aim.chances.bins[index] * evidence.bins[index]
        gun.trust[view] += settings.gun_rate * (evidence.bins[visited] - expected)
    return math.log(0.01 + BINS * aim.chances.bins[visited])
