"""Neighbour search with inserts, beside SciPy's and scikit-learn's trees: python benchmarks/neighbours.py

Each turn searches for a new point's neighbours and then keeps it in place of the oldest, as a robot does. The peers'
trees cannot change, so they are rebuilt every so often, and the points since then are searched by brute force. They
get their best period and leaf size, and need not even hide the evicted points. All are called from Python.
It needs scikit-learn, and exits with 1 if qarena is not twice as fast as the best of them.
"""

import itertools
import sys
import time

import numpy as np
import sklearn
from scipy.spatial import cKDTree
from scipy.spatial.distance import cdist
from sklearn.neighbors import BallTree, KDTree
from threadpoolctl import threadpool_limits

from qarena import Record
from qarena.compiler.kernels import library_kernel
from qarena.core.links import call
from qarena.core.records import Buffer, as_array
from qarena.learn.cases.tree import new_situations
from qarena.neighbours import Neighbours, find_nearest, remember

DIMENSIONS, TURNS, PEER_TURNS, TARGET = 8, 10_000, 400, 2.0
PERIODS, LEAF_SIZES = (50, 200, 800, 3200), (16, 64)
PEERS = {
    "SciPy cKDTree": lambda points, leaf: cKDTree(points, leaf, balanced_tree=False),
    "scikit-learn KDTree": KDTree,
    "scikit-learn BallTree": BallTree,
}


class Request(Record):
    point: Buffer[float]
    weights: Buffer[float]
    k: int


def turn(kept, request, found):
    find_nearest(kept, request.point, request.weights, request.k, found)
    remember(kept, request.point, request.weights)


def ours(points, cases, k):
    """Seconds a turn, after the first cases have all been replaced once."""
    request = Request(point=Buffer[float].of(DIMENSIONS), weights=Buffer[float](np.ones(DIMENSIONS)), k=1)
    found, point = Neighbours(), as_array(request.point)
    step = library_kernel(turn).bind(new_situations(cases, DIMENSIONS), request, found)
    for point[:] in points[:-TURNS]:
        call(step)
    request.k, started = k, time.process_time()
    for point[:] in points[-TURNS:]:
        call(step)
    seconds = (time.process_time() - started) / TURNS
    assert np.allclose(found.distances[:k], np.sort(cdist(points[-1:], points[-1 - cases : -1])[0])[:k])
    return seconds


def peer(build, points, cases, k):
    """Seconds a turn at its best: a search of the tree, one of half a period's points, and a share of a build."""
    queries, costs = points[-PEER_TURNS:, None], []
    for leaf in LEAF_SIZES:
        started = time.process_time()
        tree = build(points[:cases], leaf)
        built = time.process_time()
        answers = [tree.query(query, k) for query in queries]
        search = (time.process_time() - built) / PEER_TURNS
        for period in (period for period in PERIODS if period < cases):
            recent, merging = points[cases : cases + period // 2], time.process_time()
            for query, (distances, _) in zip(queries, answers, strict=True):
                np.argpartition(np.concatenate([distances[0], cdist(query, recent)[0]]), k)[:k]
            costs.append(search + (time.process_time() - merging) / PEER_TURNS + (built - started) / period)
    return min(costs)


def main():
    met = True
    print(f"cases | k | microseconds a turn: qarena | {' | '.join(PEERS)} | ratio to the best")
    for cases, k in itertools.product((1000, 50_000), (10, 100)):
        points = np.random.default_rng(0).random((2 * cases + TURNS, DIMENSIONS))
        own, others = ours(points, cases, k), [peer(build, points, cases, k) for build in PEERS.values()]
        times = " | ".join(f"{seconds * 1e6:.1f}" for seconds in (own, *others))
        print(f"{cases:,} | {k} | {times} | {min(others) / own:.1f}", flush=True)
        met &= min(others) / own >= TARGET
    return int(not met)


if __name__ == "__main__":
    with threadpool_limits(1), sklearn.config_context(assume_finite=True):
        sys.exit(main())
