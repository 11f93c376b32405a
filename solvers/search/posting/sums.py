"""Posts a weighted sum as the most special thing that it is: an atom, clauses, an equality, or a difference."""

from collections.abc import Iterable
from itertools import product
from operator import mul
from typing import NamedTuple, cast

from seatwise.models.common import limits
from seatwise.models.core import Linear, Variable
from seatwise.models.core.constraints.definition import Enforced, Reified
from seatwise.solvers.search import arrays
from seatwise.solvers.search.arrays import BOUND_MOVED, FIXED, HIGH_FELL, INFINITY, LOW_ROSE, NONE
from seatwise.solvers.search.posting.store import Clique, Posting, Propagator
from seatwise.solvers.search.posting.variables import NARROW, Atom, Literal, opposite

MOST_ENUMERATED = 3  # variables of two values, in an equation that becomes a clause for each way to break it
LARGEST_OFFSET = 2**20  # of an alias; with a larger one, a weighted sum of what it stands for might overflow


class Sum(NamedTuple):
    """It lies from `low` to `high`; or if `unequal`, it is not the one number that those are."""

    scope: list[int]
    weights: list[int]
    low: int
    high: int
    unequal: bool = False

    @classmethod
    def of(cls, posting: Posting, terms: Iterable[tuple[int, int]], comparison: str, constant: int) -> "Sum":
        merged: dict[int, int] = {}
        for x, coefficient in terms:
            if len(domain := posting.domains[x]) == 1:
                constant -= coefficient * domain[0]
            elif weight := merged.pop(x, 0) + coefficient:
                merged[x] = weight
        low = -INFINITY if comparison == "<=" else constant
        high = INFINITY if comparison == ">=" else constant
        return cls(list(merged), list(merged.values()), low, high, comparison == "!=")

    @property
    def opposite(self) -> "Sum":
        if self.low == self.high:
            return self._replace(unequal=not self.unequal)
        low, high = (self.high + 1, INFINITY) if self.low == -INFINITY else (-INFINITY, self.low - 1)
        return Sum(self.scope, self.weights, low, high)

    @property
    def shift(self) -> int | None:
        """The k of `x == y + k` or `x != y + k`, if it is one of these."""
        return self.low * self.weights[0] if self.low == self.high and self.weights in ([1, -1], [-1, 1]) else None


def sum_of(
    posting: Posting, variables: Iterable[Variable], coefficients: Iterable[int], comparison: str, constant: int
) -> Sum:
    terms = []
    for variable, coefficient in zip(variables, coefficients, strict=True):
        x, offset = posting.term(variable)
        if offset and abs(coefficient) > limits.SUM // LARGEST_OFFSET**2:
            x, offset = posting.plain(variable), 0
        terms.append((x, coefficient))
        constant -= coefficient * offset
    return Sum.of(posting, terms, comparison, constant)


def _sum_in(posting: Posting, linear: Linear) -> Sum:
    return sum_of(posting, linear.variables, linear.coefficients, linear.comparison, linear.constant)


def presolve(posting: Posting, constraint: Linear) -> bool:
    """Narrow a variable, or make it an alias. Returns whether that leaves the constraint nothing to say."""
    if (
        len(constraint.variables) > 2
        or constraint.comparison == "!="
        or not all(abs(c) == 1 for c in constraint.coefficients)
    ):
        return False
    total = _sum_in(posting, constraint)
    if len(total.scope) == 1 and abs(weight := total.weights[0]) == 1:
        least, most = sorted((weight * total.low, weight * total.high))
        posting.restrict(total.scope[0], range(least, most + 1))
        return True
    if (shift := total.shift) is not None and abs(shift) <= LARGEST_OFFSET:
        posting.unite(*total.scope, shift)  # type: ignore[call-arg]
        return True
    return False


def linear(posting: Posting, constraint: Linear) -> None:
    require(posting, _sum_in(posting, constraint))


def reified(posting: Posting, constraint: Reified) -> None:
    total, (flag, offset) = _sum_in(posting, constraint.linear), posting.term(cast(Variable, constraint.result))
    if len(total.scope) <= 1 and not offset and len(posting.domains[flag]) == 2:
        posting.define(flag, _as_literal(posting, total))
        return
    holds = posting.at_least(flag, 1 - offset)
    require(posting, total, holds)
    require(posting, total.opposite, opposite(holds))


def enforced(posting: Posting, constraint: Enforced) -> None:
    either(
        posting,
        [*(_sum_in(posting, premise).opposite for premise in constraint.when), _sum_in(posting, constraint.linear)],
    )


def either(posting: Posting, sums: list[Sum]) -> None:
    """At least one holds. A literal for each implies it; only for a count must it also be implied."""
    literals = [_as_literal(posting, total) for total in sums if len(total.scope) <= 1]
    longer = [total for total in sums if len(total.scope) > 1]
    if True in literals:
        return
    literals = [literal for literal in literals if literal is not False]
    for number, total in enumerate(longer, 1):
        if number == len(longer) and len(literals) <= 1:
            require(posting, total, opposite(literals[0]) if literals else True)
            return
        literals.append(_implying(posting, total))
    posting.clause(literals)


def _implying(posting: Posting, total: Sum) -> Atom:
    """Equal sums share one, so that what is learnt of it serves all their clauses."""
    if (key := (*total.scope, *total.weights, *total[2:])) not in posting.implying:
        posting.implying[key] = posting.new_atom()
        require(posting, total, posting.implying[key])
        if posting.is_exact:
            require(posting, total.opposite, opposite(posting.implying[key]))
    return posting.implying[key]


def require(posting: Posting, total: Sum, guard: Literal = True) -> None:
    """It holds if the guard does."""
    if guard is False:
        return
    if len(total.scope) <= 1:
        posting.clause([opposite(guard), _as_literal(posting, total)])
        return
    lowest, highest, most_values = extremes(posting, total)
    if total.low > highest or total.high < lowest:
        posting.clause([opposite(guard), total.unequal])
    elif total.low <= lowest and highest <= total.high and not total.unequal:
        return
    elif most_values > 2 or not _as_clauses(posting, total, guard, lowest, highest):
        _as_propagator(posting, total, guard, lowest, highest)


def extremes(posting: Posting, total: Sum) -> tuple[int, int, int]:
    """The least and the most that it comes to, and the size of its largest domain."""
    lowest = highest = most_values = 0
    for x, weight in zip(total.scope, total.weights, strict=True):
        domain = posting.domains[x]
        lowest += weight * domain[0 if weight > 0 else -1]
        highest += weight * domain[-1 if weight > 0 else 0]
        most_values = max(most_values, len(domain))
    return lowest, highest, most_values


def _as_literal(posting: Posting, total: Sum) -> Literal:
    """For a sum of at most one term, that has one limit or is an equation."""
    if not total.scope:
        return (total.low <= 0 <= total.high) != total.unequal
    (x,), (weight,) = total.scope, total.weights
    if total.low == total.high:
        is_equal = not total.low % weight and posting.equals(x, total.low // weight)
        return opposite(is_equal) if total.unequal else is_equal
    limit = total.high if total.low == -INFINITY else total.low
    if (total.low == -INFINITY) == (weight > 0):
        return posting.at_most(x, limit // weight)
    return posting.at_least(x, -(-limit // weight))


def _as_clauses(posting: Posting, total: Sum, guard: Literal, lowest: int, highest: int) -> bool:
    """Over variables of two values: if it asks for any or for all of some literals, or is short."""
    unless, domains = opposite(guard), [posting.domains[x] for x in total.scope]
    steps = [abs(weight) * (domain[-1] - domain[0]) for weight, domain in zip(total.weights, domains, strict=True)]
    if not total.unequal and (total.low <= lowest or total.high >= highest):
        wants_high = total.low > lowest
        need = total.low - lowest if wants_high else highest - total.high
        asks_any, asks_all = need <= min(steps), need > highest - lowest - min(steps)
        if asks_any or asks_all:
            helping = [
                posting.at_least(x, domain[-1]) if (weight > 0) == wants_high else posting.at_most(x, domain[0])
                for x, weight, domain in zip(total.scope, total.weights, domains, strict=True)
            ]
            for literals in [helping] if asks_any else ([literal] for literal in helping):
                posting.clause([unless, *literals])
            return True
    if total.low != total.high or len(domains) > MOST_ENUMERATED:
        return False
    for values in product(*domains):
        if (sum(map(mul, total.weights, values)) == total.low) == total.unequal:
            posting.clause(
                [unless, *(opposite(posting.equals(x, v)) for x, v in zip(total.scope, values, strict=True))]
            )
    return True


def _as_propagator(posting: Posting, total: Sum, guard: Literal, lowest: int, highest: int) -> None:
    scope, shift = list(map(posting.live, total.scope)), total.shift
    if total.unequal or shift is not None:
        for x in scope:
            if len(posting.domains[x]) <= NARROW:
                posting.grant_bits(x)
    if shift is not None and total.unequal and guard is True:
        posting.cliques.append(Clique(scope, (0, shift), (NONE, NONE)))
        return
    if total.unequal:
        made = Propagator(arrays.NOT_EQUAL, scope, total.weights, total.low, wakes_on=FIXED)
    elif shift is not None:
        made = Propagator(arrays.EQUAL, scope, total.weights, shift)
    else:
        low, high = total.low if total.low > lowest else -INFINITY, total.high if total.high < highest else INFINITY
        rises, falls = (LOW_ROSE, HIGH_FELL) if low == -INFINITY else (HIGH_FELL, LOW_ROSE)
        events = [rises if weight > 0 else falls for weight in total.weights]
        is_two_sided = low > -INFINITY and high < INFINITY
        made = Propagator(
            arrays.LINEAR, scope, total.weights, low, high, wakes_on=BOUND_MOVED if is_two_sided else events
        )
    posting.propagators.append(made if isinstance(guard, bool) else made._replace(guard=guard))
