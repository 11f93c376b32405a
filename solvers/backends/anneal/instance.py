"""A seating as the arrays that the annealer reads.

What moves is a unit: one guest, or a party that cannot be split. Where it goes is a place: one seat, or
several that no rule tells apart, such as an open table. The last place holds the unseated.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from seatwise.solvers.kernels.bitops import Ints
from seatwise.solvers.kernels.jit import bundle

Small = NDArray[np.int32]
OVERFULL, BROKEN, SCORE = range(3)  # the entries of `State.costs`
COST, RATE, RELATION, LEAST, MOST, CEILING = range(6)  # the columns of a rule's terms
WHO, WHO_AND_OTHER, OTHERS = range(1, 4)  # in a row of `neighbour_counts`: the unit's heads in each role
NO_CEILING = 2**40


@bundle
class Lists(NamedTuple):
    """List i is rows[start[i]:start[i + 1]]."""

    start: Ints
    rows: Small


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
