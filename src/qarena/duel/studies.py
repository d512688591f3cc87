"""Case bases of one tank's shots at the other. Each view keeps other cases, or compares them in another way.

Visits say where the target goes, and so where a learning gun would aim. Hits say where bullets have been, and so
what a surfer avoids. A gun and a movement can each draw on both.
"""

from typing import TYPE_CHECKING, Annotated, NamedTuple

from qarena import Record, clear, fail, neighbours
from qarena.duel import profiles, situations
from qarena.duel.profiles import Profile
from qarena.duel.settings import Settings
from qarena.duel.situations import FEATURES, Situation

BASES = 4
VISITS, RECENT_VISITS, SHOT_VISITS, HITS = range(BASES)
CAPACITY = (3000, 500, 1200, 400)
"""A full base forgets its oldest case."""


class View(NamedTuple):
    """A view is one way to search one base."""

    base: int
    neighbours: int
    detail: float  # how much the features count that only the finer guns and movements heed
    ageing: float
    off_beat: float
    stretched: bool  # it measures guess factors by how far the target could really get


# A base's own view, by whose weights it keeps its cases, has the base's number.
ALL_VIEWS = (
    View(VISITS, neighbours=28, detail=1.0, ageing=0.0, off_beat=1.0, stretched=True),
    View(RECENT_VISITS, neighbours=10, detail=1.0, ageing=1.0, off_beat=2.0, stretched=True),
    View(SHOT_VISITS, neighbours=24, detail=0.3, ageing=0.05, off_beat=0.0, stretched=True),
    View(HITS, neighbours=6, detail=1.0, ageing=1.0, off_beat=0.0, stretched=True),
    View(HITS, neighbours=20, detail=0.15, ageing=0.0, off_beat=0.0, stretched=False),
    View(HITS, neighbours=12, detail=1.0, ageing=0.0, off_beat=0.0, stretched=False),
    View(HITS, neighbours=4, detail=0.15, ageing=2.0, off_beat=0.0, stretched=False),
)
VIEW_NAMES = ("visits", "recent_visits", "shot_visits", "recent_hits", "rough_hits", "hits", "last_hits")
VIEWS, VISIT_VIEWS = len(ALL_VIEWS), 3
BASE, NEIGHBOURS, DETAIL, AGEING, OFF_BEAT, STRETCHED = zip(*ALL_VIEWS, strict=True)  # compiled code reads columns
PRIOR_HITS = 3.0

if TYPE_CHECKING:
    Kept = neighbours.Situations
else:
    Kept = neighbours.situations(max(CAPACITY), FEATURES)


class Base(Record):
    kept: Kept
    factors: Annotated[list[float], max(CAPACITY)]
    rooms: Annotated[list[float], max(CAPACITY)]  # how far the target could have got that way


class Study(Record):
    """A study holds all that a battle has shown of one tank's shots."""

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
    if not 0 <= view < VIEWS:
        fail("There is no view {}. The last is {}.", view, VIEWS - 1)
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
    """Return the shooter's hits as a multiple of what aiming at random would give. It starts at 1."""
    return (study.hits + PRIOR_HITS) / (study.chance_hits + PRIOR_HITS)
