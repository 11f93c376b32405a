"""The descents in each order: the places whose guests come before those of the last place taken."""

from typing import NamedTuple

import numpy as np

from seatwise.solvers.jit.bitops import Ints
from seatwise.solvers.jit.decorators import inlined, step
from seatwise.solvers.jit.references import by_reference
from seatwise.solvers.local_search.encoding import FRIENDS_PER_RULE, Encoding
from seatwise.solvers.local_search.state import State, charge, first_at, ints, spend
from seatwise.solvers.lowering.patterns import RisingOrder

ABOVE, BELOW = 2**30, -1  # the lowest and the highest rank where there is none, so that no descent begins or ends there


@by_reference
class Orders(NamedTuple):
    lowest: Ints  # by order and unit: of the ranks of its heads
    highest: Ints
    constraint: Ints  # by order


@inlined
def count_descents(orders: Orders, state: State, unit: int, place: int, sign: int) -> None:
    for order in range(len(orders.constraint)):
        if orders.highest[order, unit] != BELOW:
            charge(state, orders.constraint[order], sign * _descents_added(orders, state, order, unit, place))


@step
def _descents_added(orders: Orders, state: State, order: int, unit: int, place: int) -> int:
    previous, following, back, ahead = BELOW, ABOVE, place - 1, place + 1
    while previous == BELOW and back >= 0:
        previous, back = _ranks_at(orders, state, order, back)[1], back - 1
    while following == ABOVE and ahead < state.unseated:
        following, ahead = _ranks_at(orders, state, order, ahead)[0], ahead + 1
    spend(state, 3 * (ahead - back))
    lowest, highest = _ranks_at(orders, state, order, place)
    without = int(previous > following) if highest == BELOW else int(previous > lowest) + int(highest > following)
    lowest, highest = min(lowest, orders.lowest[order, unit]), max(highest, orders.highest[order, unit])
    return int(previous > lowest) + int(highest > following) - without


@inlined
def _ranks_at(orders: Orders, state: State, order: int, place: int) -> tuple[int, int]:
    lowest, highest, unit = ABOVE, BELOW, first_at(state, place)
    while unit < state.units:
        lowest, highest = min(lowest, orders.lowest[order, unit]), max(highest, orders.highest[order, unit])
        unit = state.after[unit]
    return lowest, highest


def encode(encoding: Encoding) -> Orders:
    found = encoding.take(RisingOrder)
    lowest, highest = np.zeros((2, len(found), len(encoding.units)), np.int64)
    for number, pattern in enumerate(found):
        rank_of = {guest: rank for rank, tier in enumerate(pattern.tiers) for guest in tier}
        ranks = [[rank_of[guest] for guest in heads if guest in rank_of] for heads in encoding.units]
        lowest[number] = [min(own, default=ABOVE) for own in ranks]
        highest[number] = [max(own, default=BELOW) for own in ranks]
        tiers = [[unit for guest in tier for unit in encoding.units_of[guest]] for tier in pattern.tiers]
        for earlier, tier, later in zip([[], *tiers], tiers, [*tiers[1:], []], strict=False):
            encoding.befriend(tier, [*earlier[:1], *tier[:FRIENDS_PER_RULE], *later[:1]], ("adjacent",))
    return Orders(lowest, highest, ints(encoding.constraints(pattern.weight) for pattern in found))
