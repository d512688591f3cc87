"""Nearest neighbours among situations that come and go: a k-d tree that is never rebuilt.

A task keeps one in its battle memory, and whatever it knows of each case in lists of its own::

    Shots = situations(capacity=20_000, dimensions=3)

    class Battle(Record):
        shots: Shots
        found: Neighbours
        angles: Annotated[list[float], 20_000]

    battle.angles[remember(battle.shots, (distance, speed, room), WEIGHTS)] = angle
    find_nearest(battle.shots, (distance, speed, room), WEIGHTS, 25, battle.found)

Distance is Euclidean, after each difference is multiplied by its weight. Weights may differ from call to call.
Leaves split when full and dissolve when nearly empty, so adding a case touches only a few paths from the root.
Searches prune by each node's bounding box, and are exact.
"""

import functools
import math
from typing import Annotated, Any

from qarena.kernel.guards import alike
from qarena.kernel.primitives import fail
from qarena.kernel.records import Buffer, Record

MAX_NEIGHBOURS = 128
BUCKET = 64
FEWEST = 16  # cases in a leaf, unless it is the only one
FORK, LEAF = range(2)  # a node's number is even or odd by its kind, and half of a leaf's number is its bucket
NONE = 0  # no node has this number, so a record of zeros is an empty tree
HAIR = 1e-300


class Node(Record):
    parent: int  # or, of a spare node, the next spare one
    low: int  # a fork's children
    high: int
    axis: int
    cut: float
    count: int  # of a leaf's cases


class Tree(Record):
    count: int  # cases kept. They are numbered from 0
    added: int  # ever
    root: int
    made: Annotated[list[int], 2]  # nodes of each kind
    spare: Annotated[list[int], 2]


class Situations(Tree):
    """Sized at run time. `situations` makes records with the same fields as fixed lists."""

    leaves: Buffer[int]  # of each case
    nodes: Buffer[Node]
    boxes: Buffer[float]  # for each node, the least of each coordinate and then the greatest
    members: Buffer[int]  # the cases in each bucket
    columns: Buffer[float]  # their points, axis by axis, so that a leaf is searched with vector instructions
    moving: Buffer[float]  # a point on its way to a leaf


class Neighbours(Record):
    """What a search has found, nearest first."""

    count: int
    cases: Annotated[list[int], MAX_NEIGHBOURS]
    distances: Annotated[list[float], MAX_NEIGHBOURS]
    sums: Annotated[list[float], BUCKET]  # room to work


def _most_buckets(capacity: int) -> int:
    return capacity // FEWEST + 3


@functools.cache
def situations(capacity: int, dimensions: int) -> Any:
    """The type of record that keeps up to `capacity` situations, each of so many numbers."""

    class KeptSituations(Tree):
        leaves: Annotated[list[int], capacity]
        nodes: Annotated[list[Node], _most_buckets(capacity) * 2]
        boxes: Annotated[list[float], _most_buckets(capacity) * 4 * dimensions]
        members: Annotated[list[int], _most_buckets(capacity) * BUCKET]
        columns: Annotated[list[float], _most_buckets(capacity) * BUCKET * dimensions]
        moving: Annotated[list[float], dimensions]

    return KeptSituations


def new_situations(capacity: int, dimensions: int) -> Situations:
    node: Any = Node
    buckets = _most_buckets(capacity)
    return Situations(
        leaves=Buffer[int].of(capacity),
        nodes=Buffer[Node]((node * (buckets * 2))()),
        boxes=Buffer[float].of(buckets * 4 * dimensions),
        members=Buffer[int].of(buckets * BUCKET),
        columns=Buffer[float].of(buckets * BUCKET * dimensions),
        moving=Buffer[float].of(dimensions),
    )


def remember(kept: Situations, point: Any, weights: Any) -> int:
    """Add a situation, in place of the oldest if there is no room. Returns the number of its case."""
    case = kept.added % len(kept.leaves)
    put(kept, case, alike(point), alike(weights))
    return case


def put(kept: Situations, case: int, point: Any, weights: Any) -> None:
    """Replace the situation of a case, or add one as case number `kept.count`."""
    _check(kept, point, weights)
    if not 0 <= case <= min(kept.count, len(kept.leaves) - 1):
        fail("There is no case {} to replace or add, with {} kept.", case, kept.count)
    if case < kept.count:
        _remove(kept, case, weights)
    else:
        kept.count += 1
    kept.added += 1
    for axis in range(len(weights)):
        kept.moving[axis] = point[axis]
    _place(kept, case, weights)


def find_nearest(kept: Situations, point: Any, weights: Any, k: int, found: Neighbours) -> None:
    """Fill `found` with the `k` nearest cases, or with all if there are fewer."""
    find_within(kept, alike(point), alike(weights), k, math.inf, found)


def find_within(kept: Situations, point: Any, weights: Any, k: int, radius: float, found: Neighbours) -> None:
    """Like `find_nearest`, but only cases no further than `radius`."""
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
    """Squared, like all distances during a search."""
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
        column, coordinate, weight = _column(kept, leaf, axis), point[axis], weights[axis]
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


def _column(kept: Situations, leaf: int, axis: int) -> int:
    return ((leaf >> 1) * len(kept.moving) + axis) * BUCKET


def _place(kept: Situations, case: int, weights: Any) -> None:
    """Put a case in the leaf where the moving point belongs."""
    if kept.root == NONE:
        kept.root = _new_node(kept, LEAF)
        _fit_box(kept, kept.root)
    here, coins, size = kept.root, kept.added, len(kept.moving)
    while True:
        for axis in range(size):
            least, greatest = 2 * here * size + axis, (2 * here + 1) * size + axis
            kept.boxes[least] = min(kept.boxes[least], kept.moving[axis])
            kept.boxes[greatest] = max(kept.boxes[greatest], kept.moving[axis])
        node = kept.nodes[here]
        if (here & 1) == LEAF:
            break
        if kept.moving[node.axis] == node.cut:  # ties go both ways, or many equal points would make a chain
            here, coins = node.low if coins & 1 else node.high, coins >> 1
        else:
            here = node.low if kept.moving[node.axis] < node.cut else node.high
    _put_down(kept, here, case)
    if node.count == BUCKET:
        _split(kept, here, weights)


def _put_down(kept: Situations, leaf: int, case: int) -> None:
    member = kept.nodes[leaf].count
    kept.nodes[leaf].count += 1
    kept.members[(leaf >> 1) * BUCKET + member], kept.leaves[case] = case, leaf
    for axis in range(len(kept.moving)):
        kept.columns[_column(kept, leaf, axis) + member] = kept.moving[axis]


def _pick_up(kept: Situations, leaf: int, member: int) -> int:
    """Take a case out of its leaf, make its point the moving one, and return its number."""
    kept.nodes[leaf].count -= 1
    first, last = (leaf >> 1) * BUCKET, kept.nodes[leaf].count
    case = kept.members[first + member]
    kept.members[first + member] = kept.members[first + last]
    for axis in range(len(kept.moving)):
        column = _column(kept, leaf, axis)
        kept.moving[axis] = kept.columns[column + member]
        kept.columns[column + member] = kept.columns[column + last]
    return case


def _split(kept: Situations, leaf: int, weights: Any) -> None:
    """Move the upper half of a full leaf, along its widest axis, to a new one."""
    joint, upper, size, widest = _new_node(kept, FORK), _new_node(kept, LEAF), len(kept.moving), -1.0
    fork = kept.nodes[joint]
    _replace(kept, leaf, joint)
    fork.low, fork.high, kept.nodes[leaf].parent, kept.nodes[upper].parent = leaf, upper, joint, joint
    for axis in range(size):
        least, greatest = kept.boxes[2 * leaf * size + axis], kept.boxes[(2 * leaf + 1) * size + axis]
        if (greatest - least) * abs(weights[axis]) > widest:
            fork.axis, widest = axis, (greatest - least) * abs(weights[axis])
    column = _column(kept, leaf, fork.axis)
    while kept.nodes[leaf].count > BUCKET // 2:
        highest = 0
        for member in range(kept.nodes[leaf].count):
            highest = member if kept.columns[column + member] > kept.columns[column + highest] else highest
        fork.cut = kept.columns[column + highest]
        _put_down(kept, upper, _pick_up(kept, leaf, highest))
    for changed in (leaf, upper, joint):
        _fit_box(kept, changed)


def _remove(kept: Situations, case: int, weights: Any) -> None:
    leaf, member = kept.leaves[case], 0
    while kept.members[(leaf >> 1) * BUCKET + member] != case:
        member += 1
    _pick_up(kept, leaf, member)
    here, joint = leaf, kept.nodes[leaf].parent
    dissolves = kept.nodes[leaf].count < FEWEST and joint != NONE
    if dissolves:
        here = kept.nodes[joint].low + kept.nodes[joint].high - leaf
        _replace(kept, joint, here)
        _free(kept, joint)
    while here != NONE:
        _fit_box(kept, here)
        here = kept.nodes[here].parent
    if dissolves:
        while kept.nodes[leaf].count > 0:
            _place(kept, _pick_up(kept, leaf, 0), weights)
        _free(kept, leaf)


def _replace(kept: Situations, old: int, new: int) -> None:
    """Hang `new` where `old` hangs."""
    parent = kept.nodes[old].parent
    kept.nodes[new].parent = parent
    if parent == NONE:
        kept.root = new
    elif kept.nodes[parent].low == old:
        kept.nodes[parent].low = new
    else:
        kept.nodes[parent].high = new


def _new_node(kept: Situations, kind: int) -> int:
    number = kept.spare[kind]
    if number == NONE:
        kept.made[kind] += 1
        return 2 * kept.made[kind] + kind
    kept.spare[kind] = kept.nodes[number].parent
    return number


def _free(kept: Situations, number: int) -> None:
    kept.nodes[number].parent, kept.spare[number & 1] = kept.spare[number & 1], number


def _fit_box(kept: Situations, number: int) -> None:
    """Make a node's box the smallest that holds its cases, or its children's boxes."""
    node, boxes, size = kept.nodes[number], kept.boxes, len(kept.moving)
    for axis in range(size):
        if (number & 1) == FORK:
            least = min(boxes[2 * node.low * size + axis], boxes[2 * node.high * size + axis])
            greatest = max(boxes[(2 * node.low + 1) * size + axis], boxes[(2 * node.high + 1) * size + axis])
        else:
            least, greatest, column = math.inf, -math.inf, _column(kept, number, axis)
            for place in range(column, column + node.count):
                least, greatest = min(least, kept.columns[place]), max(greatest, kept.columns[place])
        boxes[2 * number * size + axis], boxes[(2 * number + 1) * size + axis] = least, greatest
