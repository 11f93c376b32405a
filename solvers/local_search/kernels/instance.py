"""A seating as the arrays that the annealer reads.

What moves is a unit: one guest, or a party that cannot be split. Where it goes is a place: one seat, or
several that no rule tells apart, such as an open table. The last place holds the unseated.
"""

from collections.abc import Sequence
from enum import IntEnum
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from seatwise.solvers.jit.bitops import Ints
from seatwise.solvers.jit.decorators import bundle

Small = NDArray[np.int32]
OVERFULL, BROKEN, SCORE = range(3)  # the entries of `State.costs`
COST, RATE, RELATION, LEAST, MOST, CEILING, OR_EMPTY = range(7)  # the columns of a rule's terms
WHO, WHO_AND_OTHER, OTHERS = range(1, 4)  # in a row of `neighbour_counts`: the unit's heads in each role
NO_CEILING = 2**40
OP, FIRST, SECOND, LEVEL = range(4)  # the columns of a gate
NO_VALUE = -(2**62)  # below every value of an expression


@bundle
class Lists(NamedTuple):
    """List i is rows[start[i]:start[i + 1]]."""

    start: Ints
    rows: Small


def as_lists(lists: Sequence[Sequence[Any]], width: int | None = None) -> Lists:
    rows = np.array(list(chain(*lists)), np.int32)
    return Lists(np.cumsum([0, *map(len, lists)], dtype=np.int64), rows.reshape(-1, width) if width else rows)


class Op(IntEnum):
    """What a gate computes, and what its two parameters are. A table is a position in `Circuit.data`."""

    OF_UNIT = 0  # the unit; a table by place
    OF_PLACE = 1  # the place; a table by unit, and last for nobody
    SUM = 2  # the constant
    COMPARE = 3  # the signs of the difference for which it holds
    EXCESS = 4  # likewise, and the difference that makes one violation
    PRODUCT = 5
    QUOTIENT = 6
    REMAINDER = 7
    POWER = 8
    ABSOLUTE = 9
    WHERE = 10
    ELEMENT = 11  # how many inputs are items; a table of the axes' sizes
    LOOKUP = 12  # nothing; a table of the default, the number of rows, and the rows with their results
    MINIMUM = 13  # these last take any number of inputs
    MAXIMUM = 14
    DISTINCT = 15


@bundle
class Circuit(NamedTuple):
    """The formulas of the user's own rules."""

    gates: Ints
    rates: Ints  # by gate and cost: how much of its value is added
    inputs: Lists  # by gate
    weights: Ints  # by row of `inputs`; 0 except in sums
    users: Lists  # by gate: one that reads it, and in which row of `inputs`
    by_unit: Lists  # the gates that read where it is
    by_place: Lists  # the gates that read who is there
    data: Ints


@bundle
class Balances(NamedTuple):
    weights: Ints  # by balance; 0 if it is hard
    group: Small  # by balance and place, or -1
    tallies: Ints
    by_unit: Lists  # the tallies that count it
    amounts: Ints  # by row of `by_unit`: what it adds


@bundle
class Orders(NamedTuple):
    weights: Ints  # by order; 0 if it is hard
    ranks: Small  # by order and unit: the lowest and the highest of its heads


@bundle
class Instance(NamedTuple):
    size: Small  # heads, by unit
    capacity: Small  # seats, by place
    related: Lists  # places, by relation * len(capacity) + place
    kind: Small  # by unit; units of a kind have the same conflicts and points
    conflicts: Small  # by relation, kind and kind
    points: Ints  # likewise
    inner: Ints  # by relation and unit: the conflicts and the points among its own heads
    group_counts: Lists  # by unit: a group count, and how many of the unit's heads it counts
    group_count_terms: Ints
    group: Small  # by group count and place: where its count is kept, or -1
    neighbour_counts: Lists  # by unit
    neighbour_terms: Ints
    parties: Lists  # by unit, the hard ones first
    party_terms: Ints
    party_units: Lists
    friends: Lists  # by unit: another that it would gain by being near, and the relation
    allowed_places: Lists  # by unit: the places that a rule confines it to, if they are few
    onward: Small  # by place: the next single seat along its row or around its table, or -1
    backward: Small
    circuit: Circuit
    balances: Balances
    orders: Orders
