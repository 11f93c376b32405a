"""The most that one ring or bench can earn: Held and Karp's bound, tightened by branching on edges."""

import heapq
import math
from collections.abc import Iterator
from itertools import count

import numpy as np

from seatwise.solvers.bounds.form import Floats, Ints
from seatwise.solvers.bounds.kernels.one_trees import BANNED, FORCED, Tree, descend, new_tree
from seatwise.solvers.bounds.relaxation import Relation, Relaxation
from seatwise.solvers.bounds.rounding import whole

ROOT_STRIDES = (2.0, 1.0, 0.5, 0.25, 0.1, 0.05, 0.02, 0.01)
ROUNDS = 30  # of the subgradient method, for each stride and each branch
MOST_BRANCHES = 20_000

Lock = tuple[int, int, float]


def of_a_line(relaxation: Relaxation, relation: Relation, seat_of: Ints) -> Iterator[int] | None:
    form = relaxation.priced([relation])
    (layer,) = form.layers
    if not layer.is_line():
        return None
    return (bound + int(form.constant) for bound in tour_bounds(layer.tour_points(), int(layer.value(seat_of))))


def node_potentials(points: Floats) -> Floats:
    """Rough ones, by stop. Taking them from each pair's points changes every tour's by the same amount."""
    order, left = _loner_first(points), np.arange(len(points)) > 0
    stop, greedy = 0, 0.0
    while left.any():
        following = int(np.where(left, points[stop], -np.inf).argmax())
        stop, greedy, left[following] = following, greedy + points[stop, following], False
    tree = new_tree(points[np.ix_(order, order)])
    descend(tree, greedy + points[stop, 0], 0.5, 0.93, ROUNDS)
    return tree.potentials[order.argsort()]


def tour_bounds(points: Floats, attained: int) -> Iterator[int]:
    """Ever lower. The branch with the highest bound is split next, so its bound holds for all."""
    order = _loner_first(points)
    tree, largest = new_tree(points[np.ix_(order, order)]), float(abs(points).max())

    def tighten(stride: float, decay: float) -> int:
        """No bound is given below `attained`, so branches that cannot beat that are done with."""
        bound = descend(tree, float(attained), stride, decay, ROUNDS)
        magnitude = len(points) * (largest + 4 * float(abs(tree.potentials).max()))
        return max(attained, whole(bound, magnitude)) if bound > -math.inf else attained

    for stride in ROOT_STRIDES:
        yield (bound := tighten(stride, 0.99))
    number = count()
    branches: list[tuple[int, int, tuple[Lock, ...], Floats, tuple[int, int] | None]]
    branches = [(-bound, next(number), (), tree.potentials.copy(), _doubtful_edge(tree))]
    while len(branches) < MOST_BRANCHES:
        negated, _, locks, potentials, edge = heapq.heappop(branches)
        if edge is None or -negated == attained:
            return
        for lock in (BANNED, FORCED):
            _lock(tree, tighter := (*locks, (*edge, lock)))
            tree.potentials[:] = potentials
            bound = min(-negated, tighten(1.5, 0.9))
            heapq.heappush(branches, (-bound, -next(number), tighter, tree.potentials.copy(), _doubtful_edge(tree)))
        yield -branches[0][0]


def _lock(tree: Tree, locks: tuple[Lock, ...]) -> None:
    """A stop with two forced edges can have no other."""
    tree.locks[:] = 0
    forced = np.array([end for a, b, lock in locks if lock == FORCED for end in (a, b)], np.int64)
    full = np.bincount(forced, minlength=len(tree.locks)) >= 2
    tree.locks[full] = tree.locks[:, full] = BANNED
    for a, b, lock in locks:
        tree.locks[a, b] = tree.locks[b, a] = lock


def _doubtful_edge(tree: Tree) -> tuple[int, int] | None:
    """The best open edge at the stop with the most edges. None if the tree is a tour."""
    stop = int(tree.degree.argmax())
    others = [a + b - stop for a, b in tree.ends.tolist() if stop in (a, b) and not tree.locks[a, b]]
    if tree.degree[stop] == 2 or not others:
        return None
    return stop, max(others, key=lambda other: tree.points[stop, other] - tree.potentials[other])


def _loner_first(points: Floats) -> Ints:
    """An order of the stops for 1-trees. Their one cycle passes the first, and should not close round a party."""
    return np.argsort(np.where(np.eye(len(points), dtype=bool), -np.inf, points).max(1))
