"""python-constraint's backtracking search, with forward checking.

A constraint is checked by the library's own class where there is one, and otherwise by its plain meaning, `holds`.
Sums are not: the library's fail on some impossible models, and by `holds` SEND + MORE takes 1,000 times as long.
"""

import math
import random
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import constraint as library

from seatwise.models.core import AllDifferent, Connected, Constraint, Count, Linear, Model, Objective
from seatwise.solvers.backends.base import Backend, refuse_wide
from seatwise.solvers.runtime.answers import Values
from seatwise.solvers.runtime.run import Run

Assigned = dict[int, int]  # values by the variables' positions in the model
Domains = dict[int, Any]  # the library's, likewise
Check = Callable[[Assigned], bool]  # it may narrow the open variables' domains, and says False at a dead end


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


class _OnAssignment(library.Constraint):  # type: ignore[misc]
    """All that must be checked when one variable gets a value. The library has no time limit but this."""

    def __init__(self, checks: list[Check], run: Run) -> None:
        self.checks, self.run = checks, run

    def __call__(self, _scope: Any, _domains: Any, assigned: Assigned, _forward: Any = False) -> bool:
        run = self.run
        run.check()
        run.nodes = (run.nodes or 0) + 1
        for check in self.checks:
            if not check(assigned):
                run.failures = (run.failures or 0) + 1
                return False
        return True


def _search(model: Model, run: Run, *more: Check) -> Iterator[Values]:
    run.method, run.nodes, run.failures = "forward checking", 0, 0
    refuse_wide(model, PythonConstraint.name)
    domains: Domains = {}
    for x, variable in enumerate(model.variables):
        run.check()
        domains[x] = library.Domain(variable.domain)
        if run.seed is not None:
            random.Random(f"{run.seed} {variable.name}").shuffle(domains[x])
    checks: list[list[Check]] = [[] for _ in domains]
    for constraint in model.constraints:
        run.check()
        scope = model.positions(constraint.scope)
        if len(set(scope)) <= 1:
            if not _by_meaning(constraint.holds, scope, domains)({}):
                return
            continue
        for check, watched in _checks(constraint, scope, domains):
            for x in set(watched):
                checks[x].append(check)
    if not all(domains.values()):
        return

    # The solver takes the variable with the most constraints, and among those the smallest domain. One
    # constraint each leaves the choice to the domains; an idle second one puts the rest before the totals.
    totals = {c.total.name for c in model.constraints if isinstance(c, Count | Connected) and c.total is not None}
    posted = {}
    for x, variable in enumerate(model.variables):
        posted[x] = [(_OnAssignment([*checks[x], *more], run), [x])]
        if variable.name not in totals:
            posted[x].append((library.Constraint(), [x]))
    busiest_first = sorted(domains, key=lambda x: -len(checks[x]))
    run.built()
    solver = library.BacktrackingSolver()
    for assigned in solver.getSolutionIter({x: domains[x] for x in busiest_first}, [], posted):
        yield [assigned[x] for x in domains]


def _checks(constraint: Constraint, scope: list[int], domains: Domains) -> Iterator[tuple[Check, list[int]]]:
    """Each with the variables that it reads. Between them they decide the constraint once those are assigned."""
    match constraint:
        case AllDifferent() if not any(constraint.offsets) and not constraint.exempt:
            different = library.AllDifferentConstraint()
            yield (lambda assigned: different(scope, domains, assigned, True)), scope
            return
        case AllDifferent() if len(set(scope)) == len(scope):
            shifts = dict(zip(scope, constraint.shifts, strict=True))
            yield from ((_rules_out(x, shifts, constraint.exempt, domains), [x]) for x in scope)
            return
        case Count():
            yield _count(constraint, scope, domains), scope
        case Linear() if constraint.comparison != "!=":
            yield _sum_within_bounds(constraint, scope, domains), scope
    yield _by_meaning(constraint.holds, scope, domains), scope


def _by_meaning(holds: Callable[[list[int]], bool], scope: list[int], domains: Domains) -> Check:
    """Any constraint, once at most one of its variables is open."""
    distinct = set(scope)

    def check(assigned: Assigned) -> bool:
        match list(distinct.difference(assigned)):
            case []:
                return holds([assigned[x] for x in scope])
            case [last]:
                return _keep(domains[last], lambda value: holds([assigned.get(x, value) for x in scope]))
        return True

    return check


def _rules_out(latest: int, shifts: dict[int, int], exempt: Sequence[int], domains: Domains) -> Check:
    """The library's all-different knows neither offsets nor exempt values."""

    def check(assigned: Assigned) -> bool:
        if (taken := assigned[latest] + shifts[latest]) not in exempt:
            for x, shift in shifts.items():
                if x not in assigned and taken - shift in domains[x]:
                    domains[x].hideValue(taken - shift)
                    if not domains[x]:
                        return False
        return True

    return check


def _count(constraint: Count, scope: list[int], domains: Domains) -> Check:
    """Without the library's forward checks, which take quadratic time in a domain and cannot be interrupted."""
    counted, values = scope[: len(constraint.variables)], frozenset(constraint.values)
    least, most = constraint.min, constraint.most
    if constraint.total is not None and (totals := constraint.total.domain):
        least, most = max(least, totals[0]), min(most, totals[-1])
    inside = library.SomeInSetConstraint(values, least)
    outside = library.SomeNotInSetConstraint(values, len(counted) - most)
    return lambda assigned: inside(counted, domains, assigned) and outside(counted, domains, assigned)


def _sum_within_bounds(constraint: Linear, scope: list[int], domains: Domains) -> Check:
    weights: Counter[int] = Counter()
    for x, coefficient in zip(scope, constraint.coefficients, strict=True):
        weights[x] += coefficient
    least = -math.inf if constraint.comparison == "<=" else constraint.constant
    most = math.inf if constraint.comparison == ">=" else constraint.constant

    def narrow(x: int, low: float, high: float) -> bool:
        return _keep(domains[x], lambda value: low <= weights[x] * value <= high)

    def check(assigned: Assigned) -> bool:
        fixed = sum(c * assigned[x] for x, c in weights.items() if x in assigned)
        spans = {x: sorted((c * min(domains[x]), c * max(domains[x]))) for x, c in weights.items() if x not in assigned}
        # How far the sum may rise above its lowest value, and fall below its highest.
        rise = most - fixed - sum(low for low, _ in spans.values())
        fall = fixed + sum(high for _, high in spans.values()) - least
        return all(
            high - low <= min(rise, fall) or narrow(x, high - fall, low + rise) for x, (low, high) in spans.items()
        )

    return check


def _keep(domain: Any, wanted: Callable[[int], bool]) -> bool:
    """Hide the other values, and say if any are left."""
    values, kept = list(domain), []
    for value in values:
        if wanted(value):
            kept.append(value)
        else:
            domain[:] = [value]  # or `hideValue` would take a pass over the domain for each
            domain.hideValue(value)
    domain[:] = kept
    return bool(kept)


class _Bound:
    """Branch and bound: refuses whatever cannot beat the best gain so far."""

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

    def __call__(self, assigned: Assigned) -> bool:
        return self.optimistic(assigned) > self.best


def _ceilings(gains: dict[tuple[int, ...], int]) -> dict[Sequence[int | None], int]:
    """The gains, and with None for one value or for all, no less than the most that can still be had."""
    ceilings: dict[Sequence[int | None], int] = dict(gains.items())
    for row, gain in gains.items():
        for partly in ((None,) * len(row), (None, *row[1:]), (*row[:-1], None)):
            ceilings[partly] = max(ceilings.get(partly, 0), gain)
    return ceilings
