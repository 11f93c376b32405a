"""Posts a variable or number that equals a function of variables and numbers."""

from typing import cast

from seatwise.models.core import Relation, Variable
from seatwise.models.core.constraints.definition import Definition
from seatwise.models.core.functions.aggregates import Maximum
from seatwise.models.core.functions.base import Function
from seatwise.solvers.search import arrays
from seatwise.solvers.search.arrays import BOUND_MOVED, INFINITY
from seatwise.solvers.search.atoms import view_of
from seatwise.solvers.search.posting import sums, tables
from seatwise.solvers.search.posting.store import Posting, Propagator
from seatwise.solvers.search.posting.variables import NARROW


def element(posting: Posting, constraint: Definition) -> None:
    result, *items, index = _operands(constraint)
    scope = [posting.plain(result), posting.plain(index)]
    posting.restrict(scope[1], range(len(items)))
    positions = posting.domains[scope[1]]
    if all(isinstance(items[position], int) for position in positions):
        tables.over(posting, scope, Relation((cast(int, items[position]), position) for position in positions))
        return
    if len(positions) > 1 and positions[-1] > positions[0] + 1:
        posting.with_bits.add(scope[1])
    scope += map(posting.plain, items)
    for x in scope:
        if len(posting.domains[x]) <= NARROW // 16:
            posting.grant_bits(x)
    posting.propagators.append(Propagator(arrays.ELEMENT, scope, scope))


def extremum(posting: Posting, constraint: Definition) -> None:
    """The least is the greatest of the negated views."""
    scope, sign = list(map(posting.plain, _operands(constraint))), 1 if constraint.kind is Maximum else -1
    views = [view_of(x, sign) for x in scope]
    posting.propagators.append(Propagator(arrays.EXTREMUM, scope, views, wakes_on=BOUND_MOVED))


def absolute(posting: Posting, constraint: Definition) -> None:
    result, x = map(posting.plain, _operands(constraint))
    posting.restrict(result, range(INFINITY))
    views = [view_of(result, 1), view_of(x, 1), view_of(x, -1)]
    posting.propagators.append(Propagator(arrays.EXTREMUM, (result, x, x), views, wakes_on=BOUND_MOVED))


def product(posting: Posting, constraint: Definition) -> None:
    result, x, y = scope = list(map(posting.plain, _operands(constraint)))
    few, other = sorted((x, y), key=lambda factor: len(posting.domains[factor]))
    if len(posting.domains[few]) <= 2:
        for value in posting.domains[few]:
            total = sums.Sum.of(posting, [(result, 1), (other, -value)], "==", 0)
            sums.require(posting, total, posting.equals(few, value))
    if len(posting.domains[few]) > 2 or (len(posting.domains[other]) > 2 and not posting.is_exact):
        posting.restrict(result, range(0 if x == y else -INFINITY + 1, INFINITY))
        posting.propagators.append(Propagator(arrays.PRODUCT, scope, scope, wakes_on=BOUND_MOVED))


def _operands(constraint: Definition) -> list[Variable | int]:
    return cast(list[Variable | int], [constraint.result, *cast(Function, constraint.term).operands])
