"""Two small networks that were fitted to battles against real robots: one for the gun, and one for danger.

A network reads the situation, and revises the chances that this battle's cases have given. It says how far each view
is to be believed here, and which guess factors are likely whatever the cases say. Weights of 0 change nothing.
"""

import math
from typing import Annotated

from qarena import Record, duel
from qarena.duel import BINS, Profile, Situation

from .weights import LOWER, UPPER

GUN, DANGER = range(2)
INPUTS, HIDDEN = 24, 24
FIRST_OWN_INPUT = 12
"""The inputs before this one describe the situation. Each model has other ones from here on."""
UNREVISED, OUT_OF_REACH, FAR_AHEAD, FAR_BEHIND, FIRST_VIEW = range(5)
SENSES = FIRST_VIEW + duel.VIEWS
BINS_TO_A_KNOT = 5
KNOTS = (BINS - 1) // BINS_TO_A_KNOT + 2
"""The part that needs no cases is a broken line through so many points."""
EDGE = 0.12
"""The width of the places at the ends of the target's reach, in guess factors."""
FLOOR = 0.02
"""Added to chances, in units of an even spread, before their logarithm is taken."""


class Evidence(Record):
    """All that a model reads of one wave."""

    inputs: Annotated[list[float], INPUTS]
    senses: Annotated[list[Profile], SENSES]
    hidden: Annotated[list[float], HIDDEN]
    worths: Annotated[list[float], SENSES + KNOTS]
    revision: Profile


def describe(evidence: Evidence, situation: Situation) -> None:
    """Fill in what both models read of a situation."""
    features, senses = situation.features, evidence.senses
    for number in range(len(features) - 1):
        evidence.inputs[number] = 2.0 * features[number] - 1.0
    evidence.inputs[FIRST_OWN_INPUT - 2] = 1.0 - 2.0 / (1.0 + features[len(features) - 1])  # the battle's age
    evidence.inputs[FIRST_OWN_INPUT - 1] = situation.wave.power / 1.5 - 1.0
    lowest, highest = -duel.room_towards(situation, -1.0), duel.room_towards(situation, 1.0)
    for index in range(BINS):
        ahead, behind = (duel.factor_of(index) - highest) / EDGE, (lowest - duel.factor_of(index)) / EDGE
        senses[OUT_OF_REACH].bins[index] = min(max(ahead, behind, 0.0), 2.0)
        senses[FAR_AHEAD].bins[index] = 1.0 / (1.0 + ahead * ahead)
        senses[FAR_BEHIND].bins[index] = 1.0 / (1.0 + behind * behind)


def take_logarithms(chances: Profile, floor: float, sense: Profile) -> None:
    for index in range(BINS):
        sense.bins[index] = math.log(floor + BINS * chances.bins[index])


def find_revision(model: int, evidence: Evidence, chances: Profile) -> None:
    """Work out what a model adds to the logarithms of the chances: a broken line, and each sense times its worth."""
    worths, revision = evidence.worths, evidence.revision
    take_logarithms(chances, FLOOR, evidence.senses[UNREVISED])
    _find_worths(model, evidence)
    for index in range(BINS):
        knot, along = SENSES + index // BINS_TO_A_KNOT, index % BINS_TO_A_KNOT / BINS_TO_A_KNOT
        revision.bins[index] = (1.0 - along) * worths[knot] + along * worths[knot + 1]
    for sense in range(SENSES):
        for index in range(BINS):
            revision.bins[index] += worths[sense] * evidence.senses[sense].bins[index]


def revise(evidence: Evidence, faith: float, chances: Profile) -> None:
    """Replace the chances by those that follow from so much of the revision."""
    revision, total = evidence.revision, 0.0
    for index in range(BINS):
        chances.bins[index] = math.exp(evidence.senses[UNREVISED].bins[index] + faith * revision.bins[index])
        total += chances.bins[index]
    for index in range(BINS):
        chances.bins[index] /= total


def _find_worths(model: int, evidence: Evidence) -> None:
    """The last row of each layer is its biases."""
    hidden, worths = evidence.hidden, evidence.worths
    for unit in range(HIDDEN):
        total = LOWER[model, INPUTS, unit]
        for row in range(INPUTS):
            total += evidence.inputs[row] * LOWER[model, row, unit]
        hidden[unit] = math.tanh(total)
    for output in range(len(worths)):
        total = UPPER[model, HIDDEN, output]
        for unit in range(HIDDEN):
            total += hidden[unit] * UPPER[model, unit, output]
        worths[output] = total
