"""Cheap paths through the subsets of variables, from none to all."""

from collections.abc import Iterator, Sequence

import numpy as np

from seatwise.solvers.ordering.estimate import Estimate, Floats
from seatwise.solvers.runtime.run import Run

MOST_EXACT = 20  # variables: a million subsets
WINDOW = 12  # variables that the heuristic puts in their best order at a time
STARTS = 8
PASSES = 4
_TIE = 1e-12  # a smaller difference between logarithms is rounding
_WORTHWHILE = 1e-4  # a smaller gain does not pay for a stranger order


def better_orders(estimate: Estimate, run: Run) -> Iterator[list[int]]:
    """Ever cheaper orders than the one in which the variables come."""
    best = list(range(estimate.size))
    least, margin = estimate.cost(best), _TIE if estimate.size <= MOST_EXACT else _WORTHWHILE
    for order in _candidates(estimate, run):
        if (cost := estimate.cost(order)) < least - margin:
            best, least = order, cost
            yield best


def _candidates(estimate: Estimate, run: Run) -> Iterator[list[int]]:
    listed = list(range(estimate.size))
    if estimate.size <= MOST_EXACT:
        yield _best_after(estimate, set(), listed, run)
        return
    drafts = [listed]
    for first in listed[:: -(-estimate.size // STARTS)]:
        drafts += [_grown(estimate, first, run), _peeled(estimate, first, run)]
        yield from drafts[-2:]
    for order in sorted(drafts, key=estimate.cost)[:3]:
        for _ in range(PASSES):
            before, order = order, _polished(estimate, order, run)
            yield order
            if estimate.cost(order) > estimate.cost(before) - _WORTHWHILE:
                break


def _best_after(estimate: Estimate, filled: set[int], variables: Sequence[int], run: Run) -> list[int]:
    """The best order of some variables once others are filled. Bit i of a subset is `variables[i]`."""
    ways, sizes = np.zeros(1), np.zeros(1, np.int8)
    for i, x in enumerate(variables):
        links = estimate.links[x]
        step = np.array([estimate.alone[x] + sum(chance for y, chance in links.items() if y in filled)])
        for y in variables[:i]:
            step = np.concatenate([step, step + links.get(y, 0.0)])
        ways, sizes = np.concatenate([ways, ways + step]), np.concatenate([sizes, sizes + 1])
    ways += estimate.dealt[len(filled) :][sizes]
    cost = np.full(len(ways), np.inf)  # of the cheapest path to each subset
    cost[0] = -np.inf
    for size in range(1, len(variables) + 1):
        run.check()
        subsets = np.flatnonzero(sizes == size)
        before = np.full(len(subsets), np.inf)
        for i in range(len(variables)):  # flipping a bit on leads to a subset that is still infinite
            np.minimum(before, cost[subsets ^ 1 << i], out=before)
        cost[subsets] = np.logaddexp(before, ways[subsets])
    return [variables[i] for i in _walk_back(cost, len(variables))]


def _walk_back(cost: Floats, size: int) -> list[int]:
    """Of equally good paths, the one that leaves the later variables for last."""
    subset, backwards = (1 << size) - 1, []
    while subset:
        options = {i: cost[subset ^ 1 << i] for i in range(size) if subset >> i & 1}
        backwards.append(max(i for i in options if options[i] <= min(options.values()) + _TIE))
        subset ^= 1 << backwards[-1]
    return backwards[::-1]


def _polished(estimate: Estimate, order: list[int], run: Run) -> list[int]:
    """Reordering a window changes no prefix outside it, so each can be made the best by itself."""
    order, filled, stride = list(order), set[int](), WINDOW // 2
    for start in range(0, len(order) - stride, stride):
        order[start : start + WINDOW] = _best_after(estimate, filled, order[start : start + WINDOW], run)
        filled.update(order[start : start + stride])
    return order


def _grown(estimate: Estimate, first: int, run: Run) -> list[int]:
    """Next, always the variable that is hardest to fill."""
    return _greedily(estimate, estimate.alone.copy(), first, run)


def _peeled(estimate: Estimate, last: int, run: Run) -> list[int]:
    """Last of what is left, always the variable that is easiest to fill."""
    hardness = -estimate.alone - [sum(links.values()) for links in estimate.links]
    return _greedily(estimate, hardness, last, run)[::-1]


def _greedily(estimate: Estimate, price: Floats, x: int, run: Run) -> list[int]:
    taken = []
    for _ in range(estimate.size):
        run.check()
        taken.append(x)
        price[x] = np.inf
        for y, chance in estimate.links[x].items():
            price[y] += chance
        x = int(price.argmin())
    return taken
