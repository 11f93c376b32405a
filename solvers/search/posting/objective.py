"""Posts the objective as one view, and finds the terms that it is the sum of."""

from collections import Counter, defaultdict
from itertools import chain

from seatwise.models.core import Costs, CostTable, Objective
from seatwise.solvers.search import arrays
from seatwise.solvers.search.arrays import NONE
from seatwise.solvers.search.atoms import sign_of, variable_of, view_of
from seatwise.solvers.search.posting import sums
from seatwise.solvers.search.posting.store import Posting, Propagator


def objective(posting: Posting, gain: Objective) -> None:
    """The view may understate a solution's gain, but every solution can be given its own."""
    total = sums.sum_of(posting, gain.variables, gain.coefficients, "==", 0)
    terms = [*zip(total.scope, total.weights, strict=True), *((_gain_from(posting, t), 1) for t in gain.tables)]
    total = sums.Sum.of(posting, terms, "==", total.low)
    terms = list(zip(map(posting.live, total.scope), total.weights, strict=True))
    posting.gain_offset = gain.constant - total.low
    if len(terms) == 1 and abs(total.weights[0]) == 1:
        posting.gain = view_of(*terms[0])
    else:
        lowest, highest, _ = sums.extremes(posting, total)
        posting.gain = view_of(whole := posting.new(range(lowest, highest + 1)), 1)
        sums.require(posting, sums.Sum.of(posting, [*terms, (whole, -1)], "==", 0))
    _unfold(posting)


def _unfold(posting: Posting) -> None:
    """Put for the gain the sum that it equals, and so on for each term that serves only to name another sum."""
    uses, equations = Counter(chain.from_iterable(each.scope for each in posting.propagators)), defaultdict(list)
    for each in posting.propagators:
        if each.kind == arrays.LINEAR and each.low == each.high and each.guard[0] == NONE:
            for x, weight in zip(each.scope, each.weights, strict=True):
                if abs(weight) == 1:
                    equations[x].append((each, weight))
    root, used = variable_of(posting.gain), set()
    gains, pending = Counter({root: sign_of(posting.gain)}), [root]
    while pending:
        x = pending.pop()
        unused = [pair for pair in equations[x] if id(pair[0]) not in used]
        if unused and gains[x] and (x == root or (uses[x] == 2 and len(posting.domains[x]) > 2)):
            equation, own_weight = max(unused, key=lambda pair: len(pair[0].scope))
            used.add(id(equation))
            factor = gains[x] * own_weight
            posting.gain_limit += factor * equation.low
            gains.subtract({y: factor * weight for y, weight in zip(equation.scope, equation.weights, strict=True)})
            pending += equation.scope
    if not gains[root]:
        posting.costs = {view_of(x, -weight): abs(weight) for x, weight in gains.items() if weight}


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
