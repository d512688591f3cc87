"""The k-d tree in which situations are kept. It is never rebuilt, so no turn of a robot pauses.

Leaves split when full and dissolve when nearly empty, and forks rotate to keep it shallow. So adding or removing a
case touches only a few paths from the root.
"""

import functools
import math
from typing import Annotated, Any

from qarena.core.records import Buffer, Record

BUCKET = 64
FEWEST = 16  # cases in a leaf, unless it is the only one
FORK, LEAF = range(2)  # a node's number is even or odd by its kind, and half of a leaf's number is its bucket
LAST_RESORT = 1e-9
NONE = 0  # no node has this number, so a record of zeros is an empty tree


class Node(Record):
    """A node is a fork that cuts one axis, or a leaf that holds a bucket of cases."""

    parent: int  # or, of a spare node, the next spare one
    low: int  # a fork's children
    high: int
    axis: int
    cut: float
    count: int  # of a leaf's cases
    height: int  # forks on the longest way down to a leaf


class Tree(Record):
    """These are the fields that every size of tree has."""

    count: int  # cases kept. They are numbered from 0
    added: int  # ever
    root: int
    made: Annotated[list[int], 2]  # nodes of each kind
    spare: Annotated[list[int], 2]


class Situations(Tree):
    """This tree is sized at run time. For a task, `situations` makes a record with the same fields as fixed lists."""

    leaves: Buffer[int]  # of each case
    nodes: Buffer[Node]
    boxes: Buffer[float]  # for each node, the least of each coordinate and then the greatest
    members: Buffer[int]  # the cases in each bucket
    columns: Buffer[float]  # their points, axis by axis, so that a leaf is searched with vector instructions
    moving: Buffer[float]  # a point on its way to a leaf


def _most_buckets(capacity: int) -> int:
    return capacity // FEWEST + 3


@functools.cache
def situations(capacity: int, dimensions: int) -> Any:
    """Return the type of record that keeps up to `capacity` situations, each of `dimensions` numbers."""

    class KeptSituations(Tree):
        leaves: Annotated[list[int], capacity]
        nodes: Annotated[list[Node], _most_buckets(capacity) * 2]
        boxes: Annotated[list[float], _most_buckets(capacity) * 4 * dimensions]
        members: Annotated[list[int], _most_buckets(capacity) * BUCKET]
        columns: Annotated[list[float], _most_buckets(capacity) * BUCKET * dimensions]
        moving: Annotated[list[float], dimensions]

    return KeptSituations


def new_situations(capacity: int, dimensions: int) -> Situations:
    """Make an empty tree for up to `capacity` situations."""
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


def column_start(kept: Situations, leaf: int, axis: int) -> int:
    """Return where a leaf's coordinates on one axis start in `columns`."""
    return ((leaf >> 1) * len(kept.moving) + axis) * BUCKET


def place(kept: Situations, case: int, weights: Any) -> None:
    """Put a case in the leaf where the moving point belongs."""
    if kept.root == NONE:
        kept.root = _new_node(kept, LEAF)
        _fit(kept, kept.root)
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
        kept.columns[column_start(kept, leaf, axis) + member] = kept.moving[axis]


def _pick_up(kept: Situations, leaf: int, member: int) -> int:
    """Take a case out of its leaf, make its point the moving one, and return its number."""
    kept.nodes[leaf].count -= 1
    first, last = (leaf >> 1) * BUCKET, kept.nodes[leaf].count
    case = kept.members[first + member]
    kept.members[first + member] = kept.members[first + last]
    for axis in range(len(kept.moving)):
        column = column_start(kept, leaf, axis)
        kept.moving[axis] = kept.columns[column + member]
        kept.columns[column + member] = kept.columns[column + last]
    return case


def _split(kept: Situations, leaf: int, weights: Any) -> None:
    """Move the upper part of a full leaf to a new one, along the widest axis that has enough cases on both sides."""
    joint, upper, size, widest = _new_node(kept, FORK), _new_node(kept, LEAF), len(kept.moving), -1.0
    fork, staying = kept.nodes[joint], 0
    _replace(kept, kept.nodes[leaf].parent, leaf, joint)
    fork.low, fork.high, kept.nodes[leaf].parent, kept.nodes[upper].parent = leaf, upper, joint, joint
    for axis in range(size):
        least, greatest = kept.boxes[2 * leaf * size + axis], kept.boxes[(2 * leaf + 1) * size + axis]
        width, below = (greatest - least) * abs(weights[axis]), _count_below_mean(kept, leaf, axis)
        if not FEWEST <= below <= BUCKET - FEWEST:  # such as a flag that is seldom set: the two parts would overlap
            width, below = width * LAST_RESORT, BUCKET // 2
        if width > widest:
            fork.axis, widest, staying = axis, width, below
    column = column_start(kept, leaf, fork.axis)
    while kept.nodes[leaf].count > staying:
        highest = 0
        for member in range(kept.nodes[leaf].count):
            highest = member if kept.columns[column + member] > kept.columns[column + highest] else highest
        fork.cut = kept.columns[column + highest]
        _put_down(kept, upper, _pick_up(kept, leaf, highest))
    _fit(kept, upper)
    _mend(kept, leaf)


def _count_below_mean(kept: Situations, leaf: int, axis: int) -> int:
    column, total, below = column_start(kept, leaf, axis), 0.0, 0
    for spot in range(column, column + BUCKET):
        total += kept.columns[spot]
    for spot in range(column, column + BUCKET):
        below += 1 if kept.columns[spot] < total / BUCKET else 0
    return below


def remove(kept: Situations, case: int, weights: Any) -> None:
    """Take a case out of the tree, and dissolve its leaf if too few are left."""
    leaf, member = kept.leaves[case], 0
    while kept.members[(leaf >> 1) * BUCKET + member] != case:
        member += 1
    _pick_up(kept, leaf, member)
    here, joint = leaf, kept.nodes[leaf].parent
    dissolves = kept.nodes[leaf].count < FEWEST and joint != NONE
    if dissolves:
        here = _sibling(kept, leaf)
        _replace(kept, kept.nodes[joint].parent, joint, here)
        _free(kept, joint)
    _mend(kept, here)
    if dissolves:
        while kept.nodes[leaf].count > 0:
            place(kept, _pick_up(kept, leaf, 0), weights)
        _free(kept, leaf)


def _mend(kept: Situations, here: int) -> None:
    """Fit and balance a changed node and all above it."""
    while here != NONE:
        above = kept.nodes[here].parent
        _fit(kept, here)
        if (here & 1) == FORK:
            _balance(kept, here)
        here = above


def _balance(kept: Situations, fork: int) -> None:
    """Rotate as in an AVL tree. Without it a feature that only rises, such as the time, makes the tree a chain."""
    tall = kept.nodes[fork].low if _lead(kept, kept.nodes[fork].low) > 0 else kept.nodes[fork].high
    inner = _child_towards_sibling(kept, tall) if _lead(kept, tall) > 1 else NONE
    if inner == NONE:
        return
    if _lead(kept, inner) <= 0:
        _lift(kept, tall)
    elif _lift(kept, inner):
        _lift(kept, inner)


def _lift(kept: Situations, fork: int) -> bool:
    """Put a fork above its parent, if that leaves every case on the right side of every cut."""
    parent, inner = kept.nodes[fork].parent, _child_towards_sibling(kept, fork)
    if inner == NONE:
        return False
    _replace(kept, kept.nodes[parent].parent, parent, fork)
    _replace(kept, parent, fork, inner)
    _replace(kept, fork, inner, parent)
    _fit(kept, parent)
    _fit(kept, fork)
    return True


def _child_towards_sibling(kept: Situations, fork: int) -> int:
    """Return the child on whose side of the fork's cut all of the fork's sibling lies, or NONE.

    Cases on the cut count for neither. Rotating among ties scatters them, and made searches three times as slow.
    """
    node, size = kept.nodes[fork], len(kept.moving)
    least = 2 * _sibling(kept, fork) * size + node.axis
    if kept.boxes[least + size] < node.cut:
        return node.low
    return node.high if kept.boxes[least] > node.cut else NONE


def _lead(kept: Situations, number: int) -> int:
    return kept.nodes[number].height - kept.nodes[_sibling(kept, number)].height


def _sibling(kept: Situations, number: int) -> int:
    parent = kept.nodes[kept.nodes[number].parent]
    return parent.low + parent.high - number


def _replace(kept: Situations, parent: int, old: int, new: int) -> None:
    """Hang `new` in place of a child of `parent`."""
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


def _fit(kept: Situations, number: int) -> None:
    """Set a node's height, and make its box the smallest that holds its cases or its children's boxes."""
    node, boxes, size = kept.nodes[number], kept.boxes, len(kept.moving)
    if (number & 1) == FORK:
        node.height = 1 + max(kept.nodes[node.low].height, kept.nodes[node.high].height)
    for axis in range(size):
        if (number & 1) == FORK:
            least = min(boxes[2 * node.low * size + axis], boxes[2 * node.high * size + axis])
            greatest = max(boxes[(2 * node.low + 1) * size + axis], boxes[(2 * node.high + 1) * size + axis])
        else:
            least, greatest, column = math.inf, -math.inf, column_start(kept, number, axis)
            for spot in range(column, column + node.count):
                least, greatest = min(least, kept.columns[spot]), max(greatest, kept.columns[spot])
        boxes[2 * number * size + axis], boxes[(2 * number + 1) * size + axis] = least, greatest
