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
BUCKET = 32
FEWEST = 8  # cases in a leaf, unless it is the only one
NONE = 0  # no node has this number, so a record of zeros is an empty tree
HAIR = 1e-300


class Node(Record):
    parent: int  # or, of a spare node, the next spare one
    low: int  # the children, or NONE in a leaf
    high: int
    axis: int
    cut: float
    count: int
    cases: Annotated[list[int], BUCKET]


class Tree(Record):
    count: int  # cases kept. They are numbered from 0
    added: int  # ever
    root: int
    nodes_used: int
    spare: int


class Situations(Tree):
    """Sized at run time. `situations` makes records with the same fields as fixed lists."""

    points: Buffer[float]  # a row for each case
    leaves: Buffer[int]  # of each case
    nodes: Buffer[Node]
    boxes: Buffer[float]  # for each node, the least of each coordinate and then the greatest


class Neighbours(Record):
    """What a search has found, nearest first."""

    count: int
    cases: Annotated[list[int], MAX_NEIGHBOURS]
    distances: Annotated[list[float], MAX_NEIGHBOURS]


def _most_nodes(capacity: int) -> int:
    return 2 * (capacity // FEWEST) + 4


@functools.cache
def situations(capacity: int, dimensions: int) -> Any:
    """The type of record that keeps up to `capacity` situations, each of so many numbers."""

    class KeptSituations(Tree):
        points: Annotated[list[float], capacity * dimensions]
        leaves: Annotated[list[int], capacity]
        nodes: Annotated[list[Node], _most_nodes(capacity)]
        boxes: Annotated[list[float], _most_nodes(capacity) * 2 * dimensions]

    return KeptSituations


def new_situations(capacity: int, dimensions: int) -> Situations:
    nodes: Any = Node
    return Situations(
        points=Buffer[float].of(capacity * dimensions),
        leaves=Buffer[int].of(capacity),
        nodes=Buffer[Node]((nodes * _most_nodes(capacity))()),
        boxes=Buffer[float].of(_most_nodes(capacity) * 2 * dimensions),
    )


def remember(kept: Situations, point: Any, weights: Any) -> int:
    """Add a situation, in place of the oldest if there is no room. Returns the number of its case."""
    case = kept.added % len(kept.leaves)
    put(kept, case, alike(point), alike(weights))
    return case


def put(kept: Situations, case: int, point: Any, weights: Any) -> None:
    """Replace the situation of a case, or add one as case number `kept.count`."""
    _check(kept, point, weights)
    if case < kept.count:
        _remove(kept, case, weights)
    else:
        kept.count += 1
    kept.added += 1
    for axis in range(len(weights)):
        kept.points[case * len(weights) + axis] = point[axis]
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
            if near != NONE:
                onward = near
            else:
                limit = _search_leaf(kept, node, point, weights, k, limit, found)
        here, came_from = onward, here
    for rank in range(found.count):
        found.distances[rank] = math.sqrt(found.distances[rank])


def _check(kept: Situations, point: Any, weights: Any) -> None:
    dimensions = len(kept.points) // len(kept.leaves)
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
    kept: Situations, leaf: Node, point: Any, weights: Any, k: int, limit: float, found: Neighbours
) -> float:
    """Take in the cases that are nearer than `limit`, and return the new limit."""
    points, size = kept.points, len(weights)
    for member in range(leaf.count):
        case, total = leaf.cases[member], 0.0
        for axis in range(size):
            gap = (point[axis] - points[case * size + axis]) * weights[axis]
            total += gap * gap
        if total < limit:
            rank = min(found.count, k - 1)
            found.count = rank + 1
            while rank > 0 and found.distances[rank - 1] > total:
                found.distances[rank], found.cases[rank] = found.distances[rank - 1], found.cases[rank - 1]
                rank -= 1
            found.distances[rank], found.cases[rank] = total, case
            if found.count == k:
                limit = found.distances[k - 1]
    return limit


def _place(kept: Situations, case: int, weights: Any) -> None:
    """Put a case in the leaf where its point belongs."""
    size = len(weights)
    if kept.root == NONE:
        kept.root = _new_leaf(kept, NONE)
        _fit_box(kept, kept.root, size)
    here, coins = kept.root, kept.added
    while True:
        _widen(kept, here, kept.points, case * size, size)
        node = kept.nodes[here]
        if node.low == NONE:
            break
        value = kept.points[case * size + node.axis]
        if value == node.cut:  # ties go both ways, or many equal points would make a chain
            here, coins = node.low if coins & 1 else node.high, coins >> 1
        else:
            here = node.low if value < node.cut else node.high
    _join(kept, here, case)
    if node.count == BUCKET:
        _split(kept, here, weights)


def _join(kept: Situations, number: int, case: int) -> None:
    leaf = kept.nodes[number]
    leaf.cases[leaf.count], kept.leaves[case] = case, number
    leaf.count += 1


def _split(kept: Situations, number: int, weights: Any) -> None:
    """Halve a full leaf at the median of its widest axis."""
    node, points, size, widest = kept.nodes[number], kept.points, len(weights), -1.0
    for axis in range(size):
        width = (kept.boxes[(2 * number + 1) * size + axis] - kept.boxes[2 * number * size + axis]) * abs(weights[axis])
        if width > widest:
            node.axis, widest = axis, width
    for member in range(1, BUCKET):
        case, rank = node.cases[member], member
        while rank > 0 and points[node.cases[rank - 1] * size + node.axis] > points[case * size + node.axis]:
            node.cases[rank] = node.cases[rank - 1]
            rank -= 1
        node.cases[rank] = case
    node.cut = points[node.cases[BUCKET // 2] * size + node.axis]
    node.low, node.high = _new_leaf(kept, number), _new_leaf(kept, number)
    for member in range(BUCKET):
        _join(kept, node.low if member < BUCKET // 2 else node.high, node.cases[member])
    _fit_box(kept, node.low, size)
    _fit_box(kept, node.high, size)


def _remove(kept: Situations, case: int, weights: Any) -> None:
    number = kept.leaves[case]
    leaf = kept.nodes[number]
    leaf.count -= 1
    for member in range(leaf.count):
        if leaf.cases[member] == case:
            leaf.cases[member] = leaf.cases[leaf.count]
    dissolves = leaf.count < FEWEST and leaf.parent != NONE
    here = _cut_off(kept, number) if dissolves else number
    while here != NONE:
        _fit_box(kept, here, len(weights))
        here = kept.nodes[here].parent
    if dissolves:
        for member in range(leaf.count):
            _place(kept, leaf.cases[member], weights)
        leaf.parent, kept.spare = kept.spare, number


def _cut_off(kept: Situations, number: int) -> int:
    """Let a leaf's sibling take their parent's place. Returns the sibling."""
    joint = kept.nodes[number].parent
    parent = kept.nodes[joint]
    sibling = parent.low + parent.high - number
    kept.nodes[sibling].parent = parent.parent
    if parent.parent == NONE:
        kept.root = sibling
    elif kept.nodes[parent.parent].low == joint:
        kept.nodes[parent.parent].low = sibling
    else:
        kept.nodes[parent.parent].high = sibling
    parent.parent, kept.spare = kept.spare, joint
    return sibling


def _new_leaf(kept: Situations, parent: int) -> int:
    number = kept.spare
    if number == NONE:
        kept.nodes_used += 1
        number = kept.nodes_used
    else:
        kept.spare = kept.nodes[number].parent
    leaf = kept.nodes[number]
    leaf.parent, leaf.low, leaf.high, leaf.count = parent, NONE, NONE, 0
    return number


def _fit_box(kept: Situations, number: int, size: int) -> None:
    """Make a node's box the smallest that holds its cases, or its children's boxes."""
    node, boxes = kept.nodes[number], kept.boxes
    for axis in range(size):
        boxes[2 * number * size + axis], boxes[(2 * number + 1) * size + axis] = math.inf, -math.inf
    if node.low == NONE:
        for member in range(node.count):
            _widen(kept, number, kept.points, node.cases[member] * size, size)
    else:
        for corner in range(4):
            _widen(kept, number, boxes, (2 * (node.low if corner < 2 else node.high) + corner % 2) * size, size)


def _widen(kept: Situations, number: int, numbers: Any, start: int, size: int) -> None:
    """Stretch a node's box to hold the point that lies in `numbers` from `start`."""
    boxes, least, greatest = kept.boxes, 2 * number * size, (2 * number + 1) * size
    for axis in range(size):
        boxes[least + axis] = min(boxes[least + axis], numbers[start + axis])
        boxes[greatest + axis] = max(boxes[greatest + axis], numbers[start + axis])
