"""The gun. It multiplies its views together, each to a power that it learns from where the enemy goes.

So a target that avoids where it was hit earns the views of hits a negative power, and is shot where it hides.
"""

import math
from typing import Annotated

from qarena import Record, duel
from qarena.duel import BINS, Profile, Situation, Study

from .settings import Settings

FIRST_TRUST = (0.5, 0.15, 0.25, 0.0, 0.0)
VIEWS = len(FIRST_TRUST)
"""The gun does without the last views of hits."""
REACH_PENALTY = 2.0
HEAD_ON_BIAS = 1e-3  # with nothing to go by, it aims head-on


class Gun(Record):
    trust: Annotated[list[float], VIEWS]  # learned in this battle, on top of FIRST_TRUST


class Aim(Record):
    """The reasons for one shot, kept until its wave shows how good they were."""

    time: int = -1  # of its wave
    side: float  # of the wave
    factor: float  # as chosen
    half_width: float  # of the enemy, in guess factors
    chance: float  # of a hit, as it seemed when the bullet left
    lowest: float  # from here to `highest` are the guess factors that the enemy can reach
    highest: float
    evidence: Annotated[list[Profile], VIEWS]  # logarithms
    chances: Profile  # of the enemy's centre being there


def take_aim(gun: Gun, study: Study, settings: Settings, situation: Situation, distance: float, aim: Aim) -> None:
    """Work out where the enemy is likely to meet the situation's wave."""
    half_width = duel.half_width(situation.wave, distance)
    aim.half_width = half_width
    for view in range(VIEWS):
        evidence = aim.evidence[view]
        duel.recall(study, settings, situation, view, evidence)
        duel.blur(evidence, settings.gun_blur * half_width)
        for index in range(BINS):
            evidence.bins[index] = math.log(settings.doubt + BINS * evidence.bins[index])
    aim.lowest, aim.highest = -duel.room_towards(situation, -1.0), duel.room_towards(situation, 1.0)
    _combine(gun, aim)


def _combine(gun: Gun, aim: Aim) -> None:
    total = 0.0
    for index in range(BINS):
        factor = duel.factor_of(index)
        out_of_reach = max(aim.lowest - factor, factor - aim.highest, 0.0) / aim.half_width
        score = -REACH_PENALTY * out_of_reach**2 - HEAD_ON_BIAS * abs(factor)
        for view in range(VIEWS):
            score += (FIRST_TRUST[view] + gun.trust[view]) * aim.evidence[view].bins[index]
        aim.chances.bins[index] = math.exp(score)
        total += aim.chances.bins[index]
    for index in range(BINS):
        aim.chances.bins[index] /= total


def hit_chance(aim: Aim, index: int) -> float:
    """Return the chance that a bullet fired at this bin hits."""
    return aim.chances.bins[index] * 2.0 * aim.half_width / duel.BIN_WIDTH


def review(gun: Gun, settings: Settings, aim: Aim, factor: float) -> None:
    """Take a step up the likelihood of the enemy's having gone to `factor`."""
    visited = duel.bin_of(factor)
    _combine(gun, aim)
    for view in range(VIEWS):
        evidence, expected = aim.evidence[view], 0.0
        for index in range(BINS):
            expected += aim.chances.bins[index] * evidence.bins[index]
        gun.trust[view] += settings.gun_rate * (evidence.bins[visited] - expected)
