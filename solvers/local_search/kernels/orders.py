"""Keeps count of the descents in each order: the places whose guests come before those of the last place taken."""

from collections.abc import Sequence

import numpy as np

from seatwise.solvers.jit.bitops import Ints
from seatwise.solvers.jit.decorators import inlined, step
from seatwise.solvers.local_search.kernels.instance import BROKEN, SCORE, Orders
from seatwise.solvers.lowering.patterns import RisingOrder

LOWEST, HIGHEST = range(2)  # of the ranks in a unit or at a place
ABOVE, BELOW = 2**30, -1  # those two where there is no rank, so that no descent begins or ends there


def encode_orders(found: Sequence[RisingOrder], units: Sequence[Sequence[int]]) -> Orders:
    ranks = np.empty((len(found), len(units), 2), np.int32)
    for number, pattern in enumerate(found):
        rank_of = {guest: rank for rank, tier in enumerate(pattern.tiers) for guest in tier}
        own = ([rank_of[guest] for guest in heads if guest in rank_of] for heads in units)
        ranks[number] = [(min(some, default=ABOVE), max(some, default=BELOW)) for some in own]
    return Orders(np.array([pattern.weight or 0 for pattern in found], np.int64), ranks)


@step
def count_descents(orders: Orders, after: Ints, costs: Ints, unit: int, place: int, sign: int) -> None:
    """Add or subtract the descents that a unit makes at a place, while it is in no ring itself."""
    places = len(after) - orders.ranks.shape[1] - 1
    for order in range(len(orders.weights)):
        if orders.ranks[order, unit, HIGHEST] == BELOW:
            continue
        previous, following = BELOW, ABOVE
        for there in range(place - 1, -1, -1):
            previous = _ranks_at(orders, after, order, there)[HIGHEST]
            if previous != BELOW:
                break
        for there in range(place + 1, places):
            following = _ranks_at(orders, after, order, there)[LOWEST]
            if following != ABOVE:
                break
        lowest, highest = _ranks_at(orders, after, order, place)
        without = int(previous > following) if highest == BELOW else int(previous > lowest) + int(highest > following)
        lowest = min(lowest, orders.ranks[order, unit, LOWEST])
        highest = max(highest, orders.ranks[order, unit, HIGHEST])
        change = sign * (int(previous > lowest) + int(highest > following) - without)
        if orders.weights[order]:
            costs[SCORE] -= orders.weights[order] * change
        else:
            costs[BROKEN] += change


@inlined
def _ranks_at(orders: Orders, after: Ints, order: int, place: int) -> tuple[int, int]:
    units, lowest, highest = orders.ranks.shape[1], ABOVE, BELOW
    unit = after[units + place]
    while unit < units:
        lowest = min(lowest, orders.ranks[order, unit, LOWEST])
        highest = max(highest, orders.ranks[order, unit, HIGHEST])
        unit = after[unit]
    return lowest, highest
