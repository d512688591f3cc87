"""Case bases of one tank's shots at the other. Each view keeps other cases, or compares them in another way.

Visits say where the target goes, and so where a learning gun would aim. Hits say where bullets have been, and so
what a surfer avoids. The champion's gun and its movement each draw on both.
"""

from typing import TYPE_CHECKING, Annotated

from qarena import Record, clear, neighbours

from . import profiles, situations
from .profiles import Profile
from .settings import Settings
from .situations import FEATURES, Situation

BASES = 4
VISITS, RECENT_VISITS, SHOT_VISITS, HITS = range(BASES)
CAPACITY = (3000, 500, 1200, 400)
"""A full base forgets its oldest case."""

# Each view searches one base. The first three are their bases' only views, and the others are of hits.
VIEWS = 7
BASE = (VISITS, RECENT_VISITS, SHOT_VISITS, HITS, HITS, HITS, HITS)
NEIGHBOURS = (28, 10, 24, 6, 20, 12, 4)
DETAIL = (1.0, 1.0, 0.3, 1.0, 0.15, 1.0, 0.15)
"""How much the features count that only the finer guns and movements heed."""
AGEING = (0.0, 1.0, 0.05, 1.0, 0.0, 0.0, 2.0)
OFF_BEAT = (1.0, 2.0, 0.0, 0.0, 0.0, 0.0, 0.0)
STRETCHED = (True, True, True, True, False, False, False)
"""Whether a view measures guess factors by how far the target could really get."""

if TYPE_CHECKING:
    Kept = neighbours.Situations
else:
    Kept = neighbours.situations(max(CAPACITY), FEATURES)


class Base(Record):
    kept: Kept
    factors: Annotated[list[float], max(CAPACITY)]
    rooms: Annotated[list[float], max(CAPACITY)]  # how far the target could have got that way


class Study(Record):
    """All that a battle has shown of one tank's shots."""

    shots: int
    hits: float
    chance_hits: float  # how many hits aiming at random would have given
    bases: Annotated[list[Base], BASES]
    weights: Annotated[list[float], FEATURES]
    found: neighbours.Neighbours


def remember(study: Study, settings: Settings, situation: Situation, factor: float, number: int) -> None:
    """Add a case to the base with this number."""
    base = study.bases[number]
    case = base.kept.added % CAPACITY[number]
    _weigh(study, settings, number)
    neighbours.put(base.kept, case, situation.features, study.weights)
    base.factors[case], base.rooms[case] = factor, situations.room_towards(situation, factor)


def recall(study: Study, settings: Settings, situation: Situation, view: int, profile: Profile) -> None:
    """Set `profile` to the guess factors of the cases that are most like `situation`, by their likeness."""
    base, found = study.bases[BASE[view]], study.found
    clear(profile)
    _weigh(study, settings, view)
    neighbours.find_nearest(base.kept, situation.features, study.weights, NEIGHBOURS[view], found)
    for rank in range(found.count):
        factor = base.factors[found.cases[rank]]
        if STRETCHED[view]:
            factor *= situations.room_towards(situation, factor) / base.rooms[found.cases[rank]]
        profile.bins[profiles.bin_of(factor)] += 1.0 / (settings.softness + found.distances[rank] ** 2)


def _weigh(study: Study, settings: Settings, view: int) -> None:
    detail = DETAIL[view]
    weights = (
        settings.flight,
        settings.sideways,
        settings.closing * detail,
        settings.acceleration * (0.25 + 0.75 * detail),
        settings.room_ahead * (0.25 + 0.75 * detail),
        settings.room_behind * detail,
        settings.since_reversal * detail,
        settings.since_braking * detail,
        settings.travel * detail,
        settings.off_beat * OFF_BEAT[view],
        settings.ageing * AGEING[view],
    )
    for feature in range(FEATURES):
        study.weights[feature] = weights[feature]


def skill(study: Study) -> float:
    """The shooter's hits as a multiple of what aiming at random would give. It starts at 1."""
    return (study.hits + 3.0) / (study.chance_hits + 3.0)
