"""Held and Karp's bound on a tour.

A 1-tree spans all stops but the first, which has two more edges. Every tour is one, so none earns more than the
best. Charging each edge the potentials of its two stops costs every tour the same, and steers the best 1-tree
towards being a tour.
"""

import math
from typing import NamedTuple

import numpy as np

from seatwise.solvers.bounds.form import Floats
from seatwise.solvers.jit.bitops import Ints
from seatwise.solvers.jit.decorators import bundle, kernel, step

FORCED, BANNED = math.inf, -math.inf
MOMENTUM = 0.3  # the share of the last direction in the next, which damps zigzags


@bundle
class Tree(NamedTuple):
    points: Floats
    locks: Floats  # by edge: 0, FORCED or BANNED
    potentials: Floats
    best_potentials: Floats
    direction: Floats
    ends: Ints  # of each edge
    degree: Ints
    offer: Floats  # by stop that is not yet spanned: the worth of its best edge to one that is
    outside: Ints


def new_tree(points: Floats) -> Tree:
    stops = len(points)
    potentials, best_potentials, direction, offer = np.zeros((4, stops))
    degree, outside = np.zeros((2, stops), np.int64)
    ends = np.zeros((stops, 2), np.int64)
    return Tree(points, np.zeros_like(points), potentials, best_potentials, direction, ends, degree, offer, outside)


@kernel
def descend(tree: Tree, attained: float, stride: float, decay: float, rounds: int) -> float:
    """Adjust the potentials by subgradient steps towards what some tour earns. Ends at the least bound."""
    least, stops = math.inf, len(tree.potentials)
    for _ in range(rounds):
        bound = _span(tree)
        norm = 0
        for stop in range(stops):
            norm += (tree.degree[stop] - 2) ** 2
        if bound < least or not norm:
            least = bound
            for stop in range(stops):
                tree.best_potentials[stop] = tree.potentials[stop]
        if not norm or bound < attained + 0.5:
            break
        for stop in range(stops):
            tree.direction[stop] += (1 - MOMENTUM) * (tree.degree[stop] - 2 - tree.direction[stop])
            tree.potentials[stop] += stride * (bound - attained) / norm * tree.direction[stop]
        stride *= decay
    for stop in range(stops):
        tree.potentials[stop] = tree.best_potentials[stop]
    return _span(tree)


@step
def _span(tree: Tree) -> float:
    """Prim's algorithm. Returns the best 1-tree's bound, or minus infinity if it needs a banned edge."""
    stops, ends, outside = len(tree.potentials), tree.ends, tree.outside
    for stop in range(stops):
        tree.degree[stop], tree.offer[stop], ends[stop, 0], ends[stop, 1] = 0, BANNED, stop, 1
        outside[stop] = stops - 1 - stop
    newest = 1
    for left in range(stops - 2, 0, -1):
        chosen, most = 0, BANNED
        for i in range(left):
            stop = outside[i]
            worth = _worth(tree, newest, stop)
            if worth > tree.offer[stop]:
                tree.offer[stop], ends[stop, 1] = worth, newest
            if tree.offer[stop] > most:
                chosen, most = i, tree.offer[stop]
        newest, outside[chosen] = outside[chosen], outside[left - 1]
    best, second = (1, 2) if _worth(tree, 0, 1) >= _worth(tree, 0, 2) else (2, 1)
    for stop in range(3, stops):
        if _worth(tree, 0, stop) > _worth(tree, 0, second):
            best, second = (stop, best) if _worth(tree, 0, stop) > _worth(tree, 0, best) else (best, stop)
    ends[0, 1], ends[1, 0], ends[1, 1] = best, 0, second
    bound = 0.0
    for edge in range(stops):
        a, b = ends[edge, 0], ends[edge, 1]
        tree.degree[a] += 1
        tree.degree[b] += 1
        bound += tree.points[a, b] + min(0.0, tree.locks[a, b])
    for stop in range(stops):
        bound += tree.potentials[stop] * (2 - tree.degree[stop])
    return bound


@step
def _worth(tree: Tree, a: int, b: int) -> float:
    return float(tree.points[a, b] - tree.potentials[a] - tree.potentials[b] + tree.locks[a, b])
