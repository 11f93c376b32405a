"""A seating as the arrays that the annealer reads.

What moves is a unit: one guest, or a party that cannot be split. Where it goes is a place: one seat, or
several that no rule tells apart, such as an open table. The last place is the bench, for those left out.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from seatwise.solvers.kernels.bitops import Ints
from seatwise.solvers.kernels.jit import bundle

Small = NDArray[np.int32]
OVERFULL, BROKEN, SCORE = range(3)  # the accounts of a ledger
ACCOUNT, RATE, RELATION, LEAST, MOST, CEILING = range(6)  # the columns of a rule's terms
WHO, WHO_AND_OTHER, OTHERS = range(1, 4)  # a unit's heads in a company, after the company's number
NO_CEILING = 2**40


@bundle
class Lists(NamedTuple):
    """List i is rows[start[i]:start[i + 1]]."""

    start: Ints
    rows: Small


@bundle
class Landscape(NamedTuple):
    size: Small  # heads, by unit
    capacity: Small  # seats, by place
    related: Lists  # places, by relation * len(capacity) + place
    kind: Small  # by unit; units of a kind have the same clashes and points
    clashes: Small  # by relation, kind and kind
    points: Ints  # likewise
    inner: Ints  # by relation and unit: the clashes and the points among its own heads
    tallies: Lists  # by unit: a tally, and how many of the unit's heads it counts
    tally_terms: Ints
    group: Small  # by tally and place: where its count is kept, or -1
    companies: Lists  # by unit
    company_terms: Ints
    blocks: Lists  # by unit, the hard ones first
    block_terms: Ints
    block_units: Lists
    friends: Lists  # by unit: another that it would gain by being near, and the relation
    haunts: Lists  # by unit: the places that a rule confines it to, if they are few
    onward: Small  # by place: the next single seat along its row or around its table, or -1
    backward: Small
