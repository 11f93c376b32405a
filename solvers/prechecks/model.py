"""Simple reasons why a core Model has no solution: one variable or one constraint is enough."""

from collections.abc import Iterator

from seatwise.models.common.errors import counted
from seatwise.models.core import AllDifferent, Constraint, Count, Linear, Model, Table
from seatwise.solvers.prechecks.reason import Reason


def model_reasons(model: Model) -> Iterator[Reason]:
    if empty := [x.name for x in model.variables if not x.domain]:
        yield Reason(f"{empty[0]} has no value to take", (empty[0],))
        return
    for index, constraint in enumerate(model.constraints):
        if fault := _fault(constraint):
            names = tuple(dict.fromkeys(x.name for x in constraint.scope))
            yield Reason(f"{constraint_name(model, index)} cannot hold: {fault}", names)


def constraint_name(model: Model, index: int) -> str:
    return f"constraints[{index}] ({model.constraints[index].in_brief()})"


def _fault(constraint: Constraint) -> str | None:
    match constraint:
        case AllDifferent() if (size := len(constraint.variables)) and not constraint.exempt:
            terms = list(zip(constraint.variables, constraint.shifts, strict=True))
            low, high = min(x.domain[0] + k for x, k in terms), max(x.domain[-1] + k for x, k in terms)
            if high - low + 1 < size:
                return f"{size} variables must differ, but have only {counted(high - low + 1, 'value')}"
        case Count() if constraint.min > constraint.most:
            return f"it asks for at least {constraint.min}, but at most {constraint.most} can count"
        case Table() if not len(constraint.relation):
            return "its relation has no rows"
        case Linear():
            terms = list(zip(constraint.variables, constraint.coefficients, strict=True))
            ends = [sorted((c * x.domain[0], c * x.domain[-1])) for x, c in terms]
            low, high = sum(end[0] for end in ends), sum(end[1] for end in ends)
            if constraint.comparison in ("==", "<=") and low > constraint.constant:
                return f"its sum is at least {low}, which is above {constraint.constant}"
            if constraint.comparison in ("==", ">=") and high < constraint.constant:
                return f"its sum is at most {high}, which is below {constraint.constant}"
    return None
