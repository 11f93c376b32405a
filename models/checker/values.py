"""The value of an expression in a solution."""

from collections.abc import Callable, Mapping
from functools import cache, partial
from typing import Any

from seatwise.models.checker.model import with_helpers
from seatwise.models.checker.seating import read_plan
from seatwise.models.common.errors import InputError, quote
from seatwise.models.core import Constraint, Model, Objective, Variable
from seatwise.models.core.expression import as_term
from seatwise.models.core.functions.choices import shape_of
from seatwise.models.core.operators import is_collection
from seatwise.models.problem.base import Problem
from seatwise.models.seating import Seating
from seatwise.models.seating.formulas.binding import Binder
from seatwise.models.seating.plan import Plan


def value_in(problem: Problem, solution: Any, items: Any) -> Any:
    """An int for an expression, a bool for a constraint, and a NumPy array for an array or a list of them."""
    if isinstance(problem, Model):
        evaluate = partial(_evaluate, _reader(problem, solution))
    elif isinstance(problem, Seating) and problem.rounds:
        raise InputError("an expression has a value in each round, so this cannot tell; read the plans themselves")
    elif isinstance(problem, Seating):
        evaluate = partial(_evaluate_in_plan, Binder(problem.room, problem.roster), read_plan(problem, solution)[0])
    else:
        raise InputError("only a Model or a Seating has expressions to evaluate; read the solution itself")
    if not is_collection(items):
        return evaluate(items)

    import numpy as np

    shape, flat = shape_of(items)
    return np.array(list(map(evaluate, flat)), dtype=None if flat else int).reshape(getattr(items, "shape", shape))


def _reader(model: Model, solution: Mapping[str, int]) -> Callable[[Variable], int]:
    @cache
    def completion() -> Mapping[str, int]:
        return with_helpers(model, solution, solution) or {}

    def read(x: Variable) -> int:
        if x.name not in model.position:
            raise InputError(f"the Model never mentions {quote(x.name)}; list it in the Model's `variables`")
        return solution[x.name] if x.name in solution else completion()[x.name]

    return read


def _evaluate(read: Callable[[Variable], int], item: Any) -> int:
    if isinstance(item, Constraint):
        return item.holds(list(map(read, item.scope)))
    whole = item if isinstance(item, Objective) else Objective.of(item)
    values = {x.name: read(x) for x in whole.scope}
    if not whole.has_value(values):
        raise InputError(f"{quote(item)} has no value in this solution: a divisor is 0, or an index is outside")
    return whole.value(values)


def _evaluate_in_plan(binder: Binder, plan: Plan, item: Any) -> int:
    value = binder.formula(binder.tabulated(as_term(item))).value(plan)
    if value is None:
        causes = "a guest has no seat, a seat is empty, a trait is blank, a divisor is 0, or an index is outside"
        raise InputError(f"{quote(item)} has no value in this solution: {causes}")
    return bool(value) if isinstance(item, Constraint) else value
