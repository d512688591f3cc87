"""Nearest neighbours among situations that come and go.

A task keeps them in its battle memory, and whatever it knows of each case in lists of its own::

    Shots = situations(capacity=20_000, dimensions=3)

    class Battle(Record):
        shots: Shots
        found: Neighbours
        angles: Annotated[list[float], 20_000]

    battle.angles[remember(battle.shots, (distance, speed, room), WEIGHTS)] = angle
    find_nearest(battle.shots, (distance, speed, room), WEIGHTS, 25, battle.found)

Distance is Euclidean, after each difference is multiplied by its weight. Weights may differ from call to call.
Searches prune the tree by each node's bounding box, and are exact.
"""

import math
from typing import Annotated, Any

from qarena.core.partial_lists import Filling
from qarena.core.primitives import alike, fail
from qarena.core.records import Record
from qarena.learn.cases.tree import BUCKET, FORK, NONE, Situations, column_start, place, remove

MAX_NEIGHBOURS = 128
HAIR = 1e-300


def _count(found: "Neighbours") -> int:
    return found.count


class Neighbours(Record):
    """This holds the cases that a search has found and their distances, nearest first."""

    _partly_filled = dict.fromkeys(("cases", "distances"), Filling(_count))

    count: int
    cases: Annotated[list[int], MAX_NEIGHBOURS]
    distances: Annotated[list[float], MAX_NEIGHBOURS]
    sums: Annotated[list[float], BUCKET]  # room to work


def remember(kept: Situations, point: Any, weights: Any) -> int:
    """Add a situation, in place of the oldest if there is no room, and return the number of its case."""
    case = kept.added % len(kept.leaves)
    put(kept, case, alike(point), alike(weights))
    return case


def put(kept: Situations, case: int, point: Any, weights: Any) -> None:
    """Replace the situation of a case, or add one as case number `kept.count`."""
    _check(kept, point, weights)
    if not 0 <= case <= min(kept.count, len(kept.leaves) - 1):
        fail("There is no case {} to replace or add, with {} kept.", case, kept.count)
    if case < kept.count:
        remove(kept, case, weights)
    else:
        kept.count += 1
    kept.added += 1
    for axis in range(len(weights)):
        kept.moving[axis] = point[axis]
    place(kept, case, weights)


def find_nearest(kept: Situations, point: Any, weights: Any, k: int, found: Neighbours) -> None:
    """Fill `found` with the `k` nearest cases, or with all if there are fewer."""
    find_within(kept, alike(point), alike(weights), k, math.inf, found)


def find_within(kept: Situations, point: Any, weights: Any, k: int, radius: float, found: Neighbours) -> None:
    """Search as `find_nearest` does, but only among the cases that are no further than `radius`."""
    _check(kept, point, weights)
    if not 1 <= k <= MAX_NEIGHBOURS:
        fail("A search finds from 1 to {} neighbours, not {}.", MAX_NEIGHBOURS, k)
    found.count = 0
    here, came_from, limit = kept.root, NONE, radius * radius + HAIR
    while here != NONE:
        node = kept.nodes[here]
        near = node.low if point[node.axis] < node.cut else node.high
        onward = node.parent
        if came_from != node.parent:
            if came_from == near:
                onward = node.low + node.high - near
        elif _gap_to_box(kept, here, point, weights) < limit:
            if (here & 1) == FORK:
                onward = near
            else:
                limit = _search_leaf(kept, here, point, weights, k, limit, found)
        here, came_from = onward, here
    for rank in range(found.count):
        found.distances[rank] = math.sqrt(found.distances[rank])


def _check(kept: Situations, point: Any, weights: Any) -> None:
    dimensions = len(kept.moving)
    if len(point) != dimensions or len(weights) != dimensions:
        fail("These situations have {} dimensions, so a point and its weights need that many numbers.", dimensions)
    for axis in range(len(weights)):
        if not math.isfinite(point[axis] * weights[axis]):
            fail("Number {} of a situation, or its weight, is not finite.", axis)


def _gap_to_box(kept: Situations, number: int, point: Any, weights: Any) -> float:
    """Return the distance to a node's box. It is squared, like all distances during a search."""
    boxes, size, total = kept.boxes, len(weights), 0.0
    for axis in range(size):
        least, greatest = boxes[2 * number * size + axis], boxes[(2 * number + 1) * size + axis]
        gap = (point[axis] - min(max(point[axis], least), greatest)) * weights[axis]
        total += gap * gap
    return total


def _search_leaf(
    kept: Situations, leaf: int, point: Any, weights: Any, k: int, limit: float, found: Neighbours
) -> float:
    """Take in the cases that are nearer than `limit`, and return the new limit."""
    columns, sums, count = kept.columns, found.sums, kept.nodes[leaf].count
    for member in range(BUCKET):
        sums[member] = 0.0
    for axis in range(len(weights)):
        column, coordinate, weight = column_start(kept, leaf, axis), point[axis], weights[axis]
        for member in range((count + 3) & -4):  # whole vectors are faster
            gap = (coordinate - columns[column + member]) * weight
            sums[member] += gap * gap
    for member in range(count):
        total = sums[member]
        if total < limit:
            rank = min(found.count, k - 1)
            found.count = rank + 1
            while rank > 0 and found.distances[rank - 1] > total:
                found.distances[rank], found.cases[rank] = found.distances[rank - 1], found.cases[rank - 1]
                rank -= 1
            found.distances[rank], found.cases[rank] = total, kept.members[(leaf >> 1) * BUCKET + member]
            if found.count == k:
                limit = found.distances[k - 1]
    return limit
