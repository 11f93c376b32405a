"""Posts a variable or number that equals a function of variables and numbers, and the objective."""

from collections import defaultdict
from itertools import chain
from typing import cast

from seatwise.models.core import Costs, CostTable, Objective, Relation, Variable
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


def objective(posting: Posting, gain: Objective) -> None:
    """One view stands for it. That may understate a solution's gain, but every solution can be given its own."""
    total = sums.sum_of(posting, gain.variables, gain.coefficients, "==", 0)
    terms = [*zip(total.scope, total.weights, strict=True), *((_gain_from(posting, t), 1) for t in gain.tables)]
    total, offset = sums.Sum.of(posting, terms, "==", total.low), gain.constant
    posting.slopes = dict(zip(map(posting.live, total.scope), total.weights, strict=True))
    posting.gain_offset = offset - total.low
    if len(total.scope) == 1 and abs(total.weights[0]) == 1:
        posting.gain = view_of(total.scope[0], total.weights[0])
        return
    lowest, highest, _ = sums.extremes(posting, total)
    whole = posting.new(range(lowest, highest + 1))
    posting.gain, posting.slopes[whole] = view_of(whole, 1), 1
    sums.require(posting, sums.Sum.of(posting, [*zip(total.scope, total.weights, strict=True), (whole, -1)], "==", 0))


def _gain_from(posting: Posting, table: CostTable) -> int:
    """A variable that is at most what a table adds."""
    ends = [0, *(table.weight * cost for cost in table.costs.extremes)]
    gain, scope = posting.new(range(min(ends), max(ends) + 1)), posting.by_value(table.variables)
    x, y = scope if len(scope) == 2 else (scope[0], posting.constant(0))
    for is_reversed in range(len(scope)):
        key = id(table.costs), is_reversed
        start = posting.payload(key, lambda: _cost_rows(table.costs, is_reversed))  # noqa: B023
        members = (gain, y, x) if is_reversed else (gain, x, y)
        made = Propagator(arrays.PAIR_COST, members, members, posting.numbers[start], table.weight, start + 1)
        posting.propagators.append(made)
    return gain


def _cost_rows(costs: Costs, is_reversed: int) -> list[int]:
    """How many rows there are, and those."""
    rows: dict[int, list[int]] = defaultdict(list)
    for values, cost in costs.items():
        first, second = (*values, 0)[:2]
        rows[second if is_reversed else first] += first if is_reversed else second, cost
    return [len(rows), *chain.from_iterable((value, len(row) // 2, *row) for value, row in rows.items())]
