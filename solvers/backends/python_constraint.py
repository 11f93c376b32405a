"""python-constraint's backtracking search, with forward checking for each core constraint.

The library's own constraints are not used: its sums fail on some impossible models, its all-different
knows no offsets, and while only they run, neither a time limit nor Ctrl-C gets through.
"""

import math
import random
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import Any

import constraint as library

from seatwise.models.common import limits
from seatwise.models.common.bits import blocks, mask_of
from seatwise.models.core import AllDifferent, Connected, Constraint, Count, Linear, Model, Objective, Table
from seatwise.models.core.constraints.linear import COMPARISONS
from seatwise.solvers.backends.base import Backend
from seatwise.solvers.runtime.answers import Unsupported, Values
from seatwise.solvers.runtime.run import Run

Assigned = dict[int, int]  # values by the variables' positions in the model
# Told which variable was just assigned, a filter narrows the others' domains, or says False at a dead end.
# Once its whole scope is assigned, it says whether its constraint holds.
Propagator = Callable[[int, Assigned], bool]


class PythonConstraint(Backend):
    """Plain Python on one thread: a second opinion on small problems."""

    name = "python-constraint"
    native = frozenset()

    def solutions(self, model: Model, run: Run) -> Iterator[Values]:
        return _search(model, run)

    def solve(self, model: Model, run: Run) -> Iterator[Values]:
        if model.gain is None:
            yield from super().solve(model, run)
            return
        bound = _Bound(model, model.gain, run)
        run.bound = bound.optimistic({})
        for values in _search(model, run, bound):
            gain = model.gain.value(model.named(values))
            if gain > bound.best:
                bound.best = gain
                yield values


class _Domain(library.Domain):  # type: ignore[misc]
    def keep(self, wanted: Callable[[int], object]) -> bool:
        """Hide the other values in one pass (`hideValue` takes a pass each), and say if any are left."""
        kept: list[int] = []
        for value in self:
            (kept if wanted(value) else self._hidden).append(value)
        self[:] = kept
        return bool(kept)


class _OnAssignment(library.Constraint):  # type: ignore[misc]
    """All that must be checked when one variable gets a value."""

    def __init__(self, variable: int, filters: list[Propagator], run: Run) -> None:
        self.variable, self.filters, self.run = variable, filters, run

    def __call__(self, _scope: Any, _domains: Any, assigned: Assigned, _forward: Any = False) -> bool:
        run, variable = self.run, self.variable
        run.check()
        run.nodes = (run.nodes or 0) + 1
        for accepts in self.filters:
            if not accepts(variable, assigned):
                run.failures = (run.failures or 0) + 1
                return False
        return True


def _search(model: Model, run: Run, *more: Propagator) -> Iterator[Values]:
    run.method, run.nodes, run.failures = "forward checking", 0, 0
    domains = []
    for variable in model.variables:
        run.check()
        if variable.domain[limits.DOMAIN :]:
            raise Unsupported(f"an expression takes over {limits.DOMAIN:,} values, too many to list; use cpsat")
        domains.append(_Domain(variable.domain))
        if run.seed is not None:
            random.Random(f"{run.seed} {variable.name}").shuffle(domains[-1])
    filters: list[list[Propagator]] = [[] for _ in domains]
    for constraint in model.constraints:
        run.check()
        scope = set(model.positions(constraint.scope))
        if len(scope) > 1:
            accepts = _filter(constraint, model, domains, run)
            for x in scope:
                filters[x].append(accepts)
        elif not _settle(constraint, [domains[x] for x in scope]):
            return
    if not all(domains):
        return

    # The solver takes the variable with the most constraints, and among those the smallest domain. One
    # constraint each leaves the choice to the domains; an idle second one puts the rest before the totals.
    totals = {c.total.name for c in model.constraints if isinstance(c, Count | Connected) and c.total}
    checks = {}
    for x, variable in enumerate(model.variables):
        checks[x] = [(_OnAssignment(x, [*filters[x], *more], run), [x])]
        if variable.name not in totals:
            checks[x].append((library.Constraint(), [x]))
    busiest_first = sorted(checks, key=lambda x: -len(filters[x]))
    run.built()
    solver = library.BacktrackingSolver()
    for assigned in solver.getSolutionIter({x: domains[x] for x in busiest_first}, [], checks):
        yield [assigned[x] for x in checks]


def _settle(constraint: Constraint, domains: list[_Domain]) -> bool:
    """Apply a constraint on one variable, or on none, before the search."""
    if not domains:
        return constraint.holds([])
    return domains[0].keep(lambda value: constraint.holds([value] * len(constraint.scope)))


def _filter(constraint: Constraint, model: Model, domains: list[_Domain], run: Run) -> Propagator:
    scope = model.positions(constraint.scope)
    match constraint:
        case AllDifferent() if len(set(scope)) == len(scope):
            return _all_different(constraint, scope, domains)
        case Table() if len(scope) == 2:
            return _pair(constraint, scope, domains)
        case Count():
            return _count(constraint, scope, domains)
        case Linear():
            return _linear(constraint, scope, domains, run)
        case Connected():
            return _connected(constraint, scope, domains)
    return _last_variable(constraint, scope, domains)


def _last_variable(constraint: Constraint, scope: list[int], domains: list[_Domain]) -> Propagator:
    """Any constraint, by its plain meaning, once at most one of its variables is open."""
    distinct = set(scope)

    def accepts(_: int, assigned: Assigned) -> bool:
        match list(distinct.difference(assigned)):
            case []:
                return constraint.holds([assigned[x] for x in scope])
            case [last]:
                return domains[last].keep(lambda v: constraint.holds([assigned.get(x, v) for x in scope]))
        return True

    return accepts


def _all_different(constraint: AllDifferent, scope: list[int], domains: list[_Domain]) -> Propagator:
    shift_of = dict(zip(scope, constraint.shifts, strict=True))
    terms = [(x, shift, domains[x]) for x, shift in shift_of.items()]
    exempt = frozenset(constraint.exempt)

    def accepts(latest: int, assigned: Assigned) -> bool:
        taken = assigned[latest] + shift_of[latest]
        if taken in exempt:
            return True
        for x, shift, domain in terms:
            if x not in assigned and taken - shift in domain:
                domain.hideValue(taken - shift)
                if not domain:
                    return False
        return True

    return accepts


def _pair(constraint: Table, scope: list[int], domains: list[_Domain]) -> Propagator:
    (x, y), relation = scope, constraint.relation
    partners_of_x = cache(lambda a: {b for b in constraint.variables[1].domain if (a, b) in relation})
    partners_of_y = cache(lambda b: {a for a in constraint.variables[0].domain if (a, b) in relation})

    def accepts(latest: int, assigned: Assigned) -> bool:
        other, partners = (y, partners_of_x) if latest == x else (x, partners_of_y)
        return other in assigned or domains[other].keep(partners(assigned[latest]).__contains__)

    return accepts


def _count(constraint: Count, scope: list[int], domains: list[_Domain]) -> Propagator:
    weights = Counter(scope[: len(constraint.variables)])
    values, total = frozenset(constraint.values), scope[-1] if constraint.total else None

    def accepts(_: int, assigned: Assigned) -> bool:
        found = sum(weight for x, weight in weights.items() if assigned.get(x) in values)
        undecided = [x for x in weights if x not in assigned and not values.isdisjoint(domains[x])]
        reach = found + sum(weights[x] for x in undecided)
        least, most = max(constraint.min, found), min(constraint.most, reach)
        if total in assigned:
            least, most = max(least, assigned[total]), min(most, assigned[total])
        elif total is not None:
            if not domains[total].keep(range(least, most + 1).__contains__):
                return False
            least, most = min(domains[total]), max(domains[total])
        for x in undecided:
            if found + weights[x] > most and not domains[x].keep(lambda value: value not in values):
                return False
            if reach - weights[x] < least and not domains[x].keep(values.__contains__):
                return False
        return least <= most

    return accepts


def _linear(constraint: Linear, scope: list[int], domains: list[_Domain], run: Run) -> Propagator:
    if constraint.comparison == "!=":
        return _last_variable(constraint, scope, domains)
    weights: Counter[int] = Counter()
    for x, coefficient in zip(scope, constraint.coefficients, strict=True):
        weights[x] += coefficient
    least = -math.inf if constraint.comparison == "<=" else constraint.constant
    most = math.inf if constraint.comparison == ">=" else constraint.constant

    def narrow(x: int, low: float, high: float) -> bool:
        run.check()  # a pass over a wide domain takes a while
        return domains[x].keep(lambda value: low <= weights[x] * value <= high)

    def accepts(_: int, assigned: Assigned) -> bool:
        fixed = sum(c * assigned[x] for x, c in weights.items() if x in assigned)
        spans = {x: sorted((c * min(domains[x]), c * max(domains[x]))) for x, c in weights.items() if x not in assigned}
        if not spans:
            return bool(COMPARISONS[constraint.comparison](fixed, constraint.constant))
        # How far the sum may rise above its lowest value, and fall below its highest.
        rise = most - fixed - sum(low for low, _ in spans.values())
        fall = fixed + sum(high for _, high in spans.values()) - least
        return all(
            high - low <= min(rise, fall) or narrow(x, high - fall, low + rise) for x, (low, high) in spans.items()
        )

    return accepts


def _connected(constraint: Connected, scope: list[int], domains: list[_Domain]) -> Propagator:
    exactly = _last_variable(constraint, scope, domains)
    values, neighbours = frozenset(constraint.values), constraint.neighbours
    vertices = list(enumerate(scope[: len(constraint.variables)]))

    def accepts(latest: int, assigned: Assigned) -> bool:
        inside = mask_of(i for i, x in vertices if assigned.get(x) in values)
        if inside.bit_count() > constraint.max:
            return False
        if inside and constraint.total is None:  # the members so far must still be able to join up
            maybe = mask_of(i for i, x in vertices if x not in assigned and not values.isdisjoint(domains[x]))
            if sum(1 for block in blocks(inside | maybe, neighbours) if block & inside) > 1:
                return False
        return exactly(latest, assigned)

    return accepts


class _Bound:
    """Branch and bound: a filter that refuses whatever cannot beat the best gain so far."""

    def __init__(self, model: Model, gain: Objective, run: Run) -> None:
        self.best = -math.inf
        self.constant = gain.constant
        self.linear = [
            (model.position[x.name], c, max(c * x.domain[0], c * x.domain[-1]) if x.domain else 0)
            for x, c in zip(gain.variables, gain.coefficients, strict=True)
        ]
        ceilings: dict[tuple[int, bool], dict[Sequence[int | None], int]] = {}
        self.tables = []
        for table in gain.tables:
            run.check()
            key, sign = (id(table.costs), table.weight < 0), -1 if table.weight < 0 else 1
            if key not in ceilings:
                ceilings[key] = _ceilings({row: sign * cost for row, cost in table.costs.items()})
            self.tables.append((model.positions(table.variables), abs(table.weight), ceilings[key]))

    def optimistic(self, assigned: Assigned) -> int:
        gain = sum(c * assigned[x] if x in assigned else most for x, c, most in self.linear)
        for scope, weight, ceilings in self.tables:
            gain += weight * ceilings.get(tuple(map(assigned.get, scope)), 0)
        return gain + self.constant

    def __call__(self, _: int, assigned: Assigned) -> bool:
        return self.optimistic(assigned) > self.best


def _ceilings(gains: dict[tuple[int, ...], int]) -> dict[Sequence[int | None], int]:
    """The gains, and with None for one value or for all, no less than the most that can still be had."""
    ceilings: dict[Sequence[int | None], int] = dict(gains.items())
    for row, gain in gains.items():
        for partly in ((None,) * len(row), (None, *row[1:]), (*row[:-1], None)):
            ceilings[partly] = max(ceilings.get(partly, 0), gain)
    return ceilings
