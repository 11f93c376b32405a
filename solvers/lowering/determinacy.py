"""Whether a Model's other variables determine its helpers.

If they do, each assignment that a backend finds is a solution of its own, and every fast way to count applies.
The reasoning here is sound but not complete: a helper that it cannot vouch for is projected away instead.
"""

import math
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence, Set
from itertools import combinations, product

from seatwise.models.core import Connected, Constraint, Count, Linear, Model, Table, Variable
from seatwise.models.core.constraints.comparison import Comparison
from seatwise.models.core.constraints.inverse import Inverse
from seatwise.models.core.constraints.logic import And, any_of
from seatwise.models.core.expression import Expression
from seatwise.models.core.functions.arithmetic import Sum
from seatwise.models.core.terms import parts_of
from seatwise.models.problem.base import Problem

MOST_TRIED = 4096  # assignments of one constraint, or of all those on one helper
MOST_PAIRS = 100_000  # of a helper's values


def has_free_helpers(problem: Problem) -> bool:
    """Whether two assignments may differ in their helpers alone. Those of a lowering never do."""
    if not isinstance(problem, Model):
        return False
    free = {x for x in problem.variables if x.helper and len(x.domain) > 1}
    reading: dict[Variable, list[Constraint]] = defaultdict(list)
    unknown: dict[int, set[Variable]] = {}  # by constraint
    for constraint in _conjuncts(problem.constraints if free else ()):
        unknown[id(constraint)] = free.intersection(constraint.scope)
        for helper in unknown[id(constraint)]:
            reading[helper].append(constraint)
    waiting = deque(reading)
    while waiting:
        if (helper := waiting.popleft()) not in free:
            continue
        settled = [c for c in reading[helper] if len(unknown[id(c)]) == 1]
        if any(_defines(c, helper, free) for c in reading[helper]) or _separate(settled, helper):
            free.remove(helper)
            for constraint in reading[helper]:
                (left := unknown[id(constraint)]).discard(helper)
                waiting += left if len(left) == 1 or isinstance(constraint, Inverse) else ()
    return bool(free)


def with_two_completions(model: Model) -> Model:
    """A Model that has a solution exactly if some solution of this one leaves its helpers a choice."""
    prefix = "'" * (1 + max(len(x.name) for x in model.variables))
    twin = {x: x.replace(name=prefix + x.name) for x in model.variables if x.helper}
    again = [constraint.map_variables(lambda x: twin.get(x, x)) for constraint in model.constraints]
    differ = any_of(Expression.of(x) != other for x, other in twin.items())
    return Model(variables=model.variables, constraints=[*model.constraints, *again, differ])


def _conjuncts(constraints: Iterable[object]) -> Iterator[Constraint]:
    stack, seen = list(constraints), set()
    while stack:
        if isinstance(constraint := stack.pop(), Constraint) and id(constraint) not in seen:
            seen.add(id(constraint))
            if isinstance(constraint, And):
                stack += constraint.conditions
            else:
                yield constraint


def _defines(constraint: Constraint, helper: Variable, free: Set[Variable]) -> bool:
    """Whether by its very form it gives the helper's value from variables that are not free."""
    match constraint:
        case Count() | Connected() if constraint.total == helper:
            return free.isdisjoint(constraint.variables)
        case Inverse():
            return free.isdisjoint(constraint.forward) or free.isdisjoint(constraint.backward)
        case Linear(comparison="==") | Comparison(comparison="=="):
            return all(x == helper or x not in free for x in constraint.scope) and _is_solvable(constraint, helper)
    return False


def _is_solvable(equation: Linear | Comparison, helper: Variable) -> bool:
    """Whether the helper stands in it only as an addend, and does not cancel out."""
    if isinstance(equation, Linear):
        return bool(sum(c for x, c in zip(equation.variables, equation.coefficients, strict=True) if x == helper))
    weight = 0
    for side, sign in (equation.left, 1), (equation.right, -1):
        for addend, own in zip(side.addends, side.coefficients, strict=True) if isinstance(side, Sum) else [(side, 1)]:
            if any(isinstance(part, Variable) and part == helper for part in parts_of(addend)):
                if not isinstance(addend, Variable):
                    return False
                weight += sign * own
    return bool(weight)


def _separate(constraints: Sequence[Constraint], helper: Variable) -> bool:
    """Whether each two of the helper's values are told apart by one of the constraints, or by all together."""
    confused: set[tuple[int, int]] | None = None
    for group in [[constraint] for constraint in constraints] + [list(constraints)] * (len(constraints) > 1):
        choices = _choices(group, helper)
        if choices is not None and sum(math.comb(len(values), 2) for values in choices) <= MOST_PAIRS:
            pairs = {pair for values in choices for pair in combinations(sorted(values), 2)}
            if not (confused := pairs if confused is None else confused & pairs):
                return True
    return False


def _choices(constraints: Sequence[Constraint], helper: Variable) -> set[frozenset[int]] | None:
    """The sets of values that the other variables can leave to the helper; None if that takes too long to find."""
    scope = list(dict.fromkeys(x for constraint in constraints for x in constraint.scope))
    rows: Iterable[Sequence[int]]
    if len(constraints) == 1 and isinstance(table := constraints[0], Table) and len(scope) == len(table.scope):
        rows = table.relation
    elif len(scope) <= MOST_TRIED and math.prod(len(x.domain) for x in scope) <= MOST_TRIED:
        places = [(constraint, [scope.index(x) for x in constraint.scope]) for constraint in constraints]
        every = product(*(x.domain for x in scope))
        rows = (row for row in every if all(c.holds([row[i] for i in own]) for c, own in places))
    else:
        return None
    at, left = scope.index(helper), defaultdict(set)
    for row in rows:
        left[(*row[:at], *row[at + 1 :])].add(row[at])
    return set(map(frozenset, left.values()))
