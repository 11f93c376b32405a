"""Posts a weighted sum as the most special thing that it is: a domain, arcs, an equality or a clause."""

from collections.abc import Iterable
from typing import NamedTuple, cast

from seatwise.models.core import Linear, Variable
from seatwise.models.core.constraints.definition import Reified
from seatwise.solvers.search import arrays
from seatwise.solvers.search.arrays import INFINITY, NONE
from seatwise.solvers.search.literals import takes
from seatwise.solvers.search.posting.store import Posting, Propagator

WIDEST_MEMBER = 4  # words; in a wider domain bounds are quicker to compare than sets


class Sum(NamedTuple):
    """It lies from `low` to `high`; or if `unequal`, it is not the one number that those are."""

    scope: list[int]
    weights: list[int]
    low: int
    high: int
    unequal: bool

    @classmethod
    def of(cls, terms: Iterable[tuple[int, int]], comparison: str, constant: int) -> "Sum":
        merged: dict[int, int] = {}
        for x, coefficient in terms:
            merged[x] = merged.get(x, 0) + coefficient
        scope = [x for x in merged if merged[x]]
        low = -INFINITY if comparison == "<=" else constant
        high = INFINITY if comparison == ">=" else constant
        return cls(scope, [merged[x] for x in scope], low, high, comparison == "!=")

    @property
    def opposite(self) -> "Sum":
        if self.low == self.high:
            return self._replace(unequal=not self.unequal)
        low, high = (self.high + 1, INFINITY) if self.low == -INFINITY else (-INFINITY, self.low - 1)
        return self._replace(low=low, high=high)

    @property
    def shift(self) -> int | None:
        """The k of `x == y + k` or `x != y + k`, if it is one of these."""
        return self.low * self.weights[0] if self.low == self.high and self.weights in ([1, -1], [-1, 1]) else None


def linear(posting: Posting, constraint: Linear) -> None:
    require(posting, _sum_of(posting, constraint))


def require(posting: Posting, total: Sum) -> None:
    index, shift = posting.index, total.shift
    if len(total.scope) == 1:
        posting.domains[total.scope[0]] &= _allowed(posting, total)
    elif shift is not None and index.words == 1 and index.gapless:
        posting.add_arcs(total.scope[0], total.scope[1], _shifted(posting, max(-64, min(shift, 64)), total.unequal))
    else:
        posting.propagators.append(_as_clause(posting, total) or _propagator(posting, total))


def reified(posting: Posting, constraint: Reified) -> None:
    total, flag = _sum_of(posting, constraint.linear), posting.variable(cast(Variable, constraint.result))
    false, true = (takes(flag, cast(int, posting.index.of(value))) for value in (0, 1))
    if len(total.scope) == 1 and posting.index.words <= WIDEST_MEMBER:
        values = posting.value_set(_allowed(posting, total))
        member = Propagator(arrays.MEMBER, total.scope, total.weights, true, value_set=values, also_watches=[flag])
        posting.propagators.append(member)
    else:
        posting.propagators += (
            _propagator(posting, total, true, flag),
            _propagator(posting, total.opposite, false, flag),
        )


def _sum_of(posting: Posting, constraint: Linear) -> Sum:
    terms = zip(posting.model.positions(constraint.variables), constraint.coefficients, strict=True)
    return Sum.of(terms, constraint.comparison, constraint.constant)


def _propagator(posting: Posting, total: Sum, guard: int = NONE, *watched: int) -> Propagator:
    kind, low, shift = arrays.NOT_EQUAL if total.unequal else arrays.LINEAR, total.low, total.shift
    if kind == arrays.LINEAR and shift is not None and (shift == 0 or posting.index.gapless):
        kind, low = arrays.EQUAL, shift
    return Propagator(kind, total.scope, total.weights, low, total.high, guard=guard, also_watches=watched)


def _allowed(posting: Posting, total: Sum) -> int:
    """The values that satisfy a sum of one term."""
    weight = total.weights[0]
    low, high = (total.low, total.high) if weight > 0 else (total.high, total.low)
    inside = posting.index.between(-(-low // weight), high // weight)
    return inside ^ posting.index.everything if total.unequal else inside


def _shifted(posting: Posting, shift: int, unequal: bool) -> tuple[int, int]:
    """The relation `x == y + shift`, or its complement."""
    if directions := posting.directions.get((shift, unequal)):
        return directions
    ranks, flipped = range(len(posting.index.values)), posting.index.everything if unequal else 0
    right, left = ([(1 << r + by if r + by in ranks else 0) ^ flipped for r in ranks] for by in (-shift, shift))
    return posting.add_relation((shift, unequal), right, left)


def _as_clause(posting: Posting, total: Sum) -> Propagator | None:
    """An inequality over variables of two values is a clause if only its worst case breaks it."""
    if total.low == total.high or not total.scope:
        return None
    sign, limit = (1, total.low) if total.high == INFINITY else (-1, -total.high)
    worst, least_step, ranks = 0, INFINITY, []
    for x, weight in zip(total.scope, total.weights, strict=True):
        if len(domain := posting.model.variables[x].domain) != 2:
            return None
        bad, good = domain if sign * weight > 0 else reversed(domain)
        worst, least_step = worst + sign * weight * bad, min(least_step, abs(weight * (good - bad)))
        ranks.append(cast(int, posting.index.of(good)))
    return Propagator(arrays.CLAUSE, total.scope, ranks) if worst < limit <= worst + least_step else None
