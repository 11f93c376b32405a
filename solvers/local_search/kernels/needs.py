"""Rules of the kind `near`, as needs: one guest's, for so many of some others on related seats.

Each hard need has a penalty of its own, which rises while it is unmet and ebbs while it is met. So the search
crosses the invalid plans that lie between valid ones, and does not settle where a few needs stay unmet.
"""

from typing import NamedTuple

from seatwise.solvers.bounds.form import Floats
from seatwise.solvers.jit.bitops import Ints
from seatwise.solvers.jit.decorators import bundle, inlined

LEAST, MOST, WEIGHT = range(3)  # the columns of a need's terms; the weight of a hard one is 0
NEED, RELATION, OWNER, OTHER, HEADS = range(5)  # the columns of a link
UNMET, STRAIN, LOST = range(3)  # the hard needs' shortfall, its penalty, and the points that the wishes lose
RISE = 2.0  # what a penalty gains in a period while its need is unmet
EBB = 0.03  # the share of itself that it gains besides, and loses while the need is met
LEAST_PENALTY, MOST_PENALTY = 1.0, 1e9


@bundle
class Needs(NamedTuple):
    terms: Ints
    start: Ints  # by unit: its first row of `links`
    links: Ints  # between the unit that has a need and one that it counts, listed under both
    counts: Ints  # by relation, the owner's place and the other's: 1 if the other counts there
    held: Ints  # by need
    penalty: Floats  # by need, in units of the temperature; 0 for a wish
    totals: Floats


@inlined
def move(needs: Needs, place_of: Ints, unit: int, target: int) -> int:
    """Put a unit at a place, and count again. Returns the steps of work."""
    if unit == len(place_of):
        return 0
    links, rows = needs.links, range(needs.start[unit], needs.start[unit + 1])
    for row in rows:
        owner, other, relation = links[row, OWNER], links[row, OTHER], links[row, RELATION]
        here, there = place_of[owner], place_of[other]
        after = needs.counts[relation, target if owner == unit else here, target if other == unit else there]
        change = after - needs.counts[relation, here, there]
        if change:
            need = links[row, NEED]
            _charge(needs, need, -1)
            needs.held[need] += change * links[row, HEADS]
            _charge(needs, need, 1)
    place_of[unit] = target
    return len(rows)


@inlined
def reweigh(needs: Needs) -> None:
    needs.totals[STRAIN] = 0
    for need in range(len(needs.held)):
        if not needs.terms[need, WEIGHT]:
            short = _shortfall(needs, need)
            penalty = needs.penalty[need] * (1 + EBB) + RISE if short else needs.penalty[need] * (1 - EBB)
            needs.penalty[need] = min(max(penalty, LEAST_PENALTY), MOST_PENALTY)
            needs.totals[STRAIN] += needs.penalty[need] * short


@inlined
def _charge(needs: Needs, need: int, sign: int) -> None:
    short = _shortfall(needs, need)
    if short:
        if needs.terms[need, WEIGHT]:
            needs.totals[LOST] += sign * needs.terms[need, WEIGHT]
        else:
            needs.totals[UNMET] += sign * short
            needs.totals[STRAIN] += sign * short * needs.penalty[need]


@inlined
def _shortfall(needs: Needs, need: int) -> int:
    return int(max(needs.terms[need, LEAST] - needs.held[need], needs.held[need] - needs.terms[need, MOST], 0))
