"""The neighbour search is exact, whatever is added and evicted, and its tree stays within its room."""

from typing import Annotated

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from qarena import CodeError, Record
from qarena.compiler.checker import check
from qarena.compiler.kernels import bind, library_kernel
from qarena.core.links import call
from qarena.core.primitives import clear
from qarena.core.records import Buffer, as_array
from qarena.learn.cases.neighbours import find_within
from qarena.learn.cases.tree import FEWEST, LEAF, new_situations
from qarena.neighbours import Neighbours, find_nearest, put, remember, situations


class Request(Record):
    point: Buffer[float]
    weights: Buffer[float]
    k: int
    radius: float
    case: int


def add_then_search(kept, request, found):
    request.case = remember(kept, request.point, request.weights)
    find_within(kept, request.point, request.weights, request.k, request.radius, found)


STREAMS = {
    "spread": lambda noise, time: noise,
    "ties": lambda noise, time: noise.round(),
    "equal": lambda noise, time: noise * 0,
    "rising": lambda noise, time: noise * 0 + time,
    "one falls and the others rise": lambda noise, time: noise + time * np.r_[-0.1, [0.1] * (noise.shape[1] - 1)],
    "closing in from both sides": lambda noise, time: noise + (len(time) - time) * (-1) ** time,
    "jumping": lambda noise, time: noise + 30 * (time // 150 % 3),
}


def stream(kind, count, dimensions, rng):
    return STREAMS[kind](rng.normal(size=(count, dimensions)), np.arange(count)[:, None])


def depth(kept, node):
    children = (kept.nodes[node].low, kept.nodes[node].high)
    return 1 if node % 2 == LEAF else 1 + max(depth(kept, child) for child in children)


def searcher(capacity, dimensions, k, radius=np.inf):
    kept, found = new_situations(capacity, dimensions), Neighbours()
    request = Request(
        point=Buffer[float].of(dimensions), weights=Buffer[float](np.ones(dimensions)), k=k, radius=radius
    )
    return kept, request, found, library_kernel(add_then_search).bind(kept, request, found)


@given(
    kind=st.sampled_from(list(STREAMS)),
    capacity=st.sampled_from([1, 7, 64, 65, 150, 400]),
    dimensions=st.integers(1, 6),
    k=st.sampled_from([1, 5, 128]),
    radius=st.sampled_from([0.0, 0.9, np.inf]),
    seed=st.integers(0, 1000),
)
def test_search_matches_brute_force(kind, capacity, dimensions, k, radius, seed):
    rng = np.random.default_rng(seed)
    kept, request, found, step = searcher(capacity, dimensions, k, radius)
    point, weights, points = as_array(request.point), as_array(request.weights), np.zeros((capacity, dimensions))
    for number, point[:] in enumerate(stream(kind, 900, dimensions, rng)):
        if number % 100 == 0:
            weights[:] = rng.choice([0, 0.5, 1, 3], dimensions)
        call(step)
        assert request.case == number % capacity
        points[request.case] = point
        if number % 7 == 0:
            distances = np.linalg.norm((points[: number + 1] - point) * weights, axis=1)
            cases, expected = found.cases[: found.count], np.sort(distances[distances <= radius])[:k]
            assert len(set(cases)) == len(expected)
            assert np.allclose([found.distances[: found.count], distances[cases]], expected)
    assert 2 * max(kept.made) + 1 < len(kept.nodes)
    leaves = {kept.leaves[case] for case in range(kept.count)}
    assert len(leaves) == 1 or min(kept.nodes[leaf].count for leaf in leaves) >= FEWEST


@pytest.mark.parametrize("kind", STREAMS)
def test_the_tree_stays_shallow(kind):
    kept, request, _, step = searcher(4000, 3, 1)
    for as_array(request.point)[:] in stream(kind, 12_000, 3, np.random.default_rng(0)):
        call(step)
    assert depth(kept, kept.root) <= 16


Shots = situations(100, 2)


class Battle(Record):
    turn: int
    shots: Shots
    found: Neighbours
    notes: Annotated[list[int], 100]


def turn(battle):
    battle.turn += 1
    battle.notes[remember(battle.shots, (battle.turn, battle.turn % 2 * 1.0), (1, 100.0))] = battle.turn
    find_nearest(battle.shots, (0, 0.0), (1, 100.0), 3, battle.found)


def test_a_task_can_keep_situations_in_fixed_lists_and_export_them():
    battle = Battle()
    check(turn, [Battle])
    step = bind(turn, battle)
    for turns, nearest in ((250, [152, 154, 156]), (3, [2, 1, 3])):
        clear(battle)
        for _ in range(turns):
            call(step)
        assert [battle.notes[case] for case in battle.found.cases[:3]] == nearest


@pytest.mark.parametrize(
    ("point", "k", "message"),
    [((1.0,), 1, "2 dimensions"), ((1.0, np.nan), 1, "not finite"), ((1.0, 2.0), 129, "1 to 128 neighbours")],
)
def test_a_bad_search_is_refused(point, k, message):
    with pytest.raises(CodeError, match=message):
        find_nearest(Shots(), point, (1.0, 1.0), k, Neighbours())


@pytest.mark.parametrize("case", [-1, 1, 10**9])
def test_a_case_can_be_put_only_where_one_is_or_the_next_would_be(case):
    with pytest.raises(CodeError, match=f"no case {case}"):
        put(Shots(), case, (1.0, 2.0), (1.0, 1.0))


def test_a_flag_that_is_seldom_set_leaves_the_two_sides_of_every_fork_apart():
    rng = np.random.default_rng(0)
    kept, request, _, add = searcher(4000, 3, 1)
    for point in np.c_[rng.random((4000, 2)), 2.0 * (rng.random(4000) < 0.05)]:
        as_array(request.point)[:] = point
        call(add)
    boxes = as_array(kept.boxes).reshape(-1, 2, 3)
    forks = [kept.nodes[2 * number] for number in range(1, kept.made[0] + 1)]
    assert len(forks) > 60
    assert all(boxes[fork.low, 1, fork.axis] < boxes[fork.high, 0, fork.axis] for fork in forks)
