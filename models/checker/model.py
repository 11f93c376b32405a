"""Checks an assignment to a core Model's variables."""

from collections.abc import Mapping
from typing import Any

from seatwise.models.checker.helpers import completed, is_broken
from seatwise.models.common.errors import InputError, listing, quote, unknown, within
from seatwise.models.common.fields import as_integer, is_blank
from seatwise.models.core import Model
from seatwise.models.problem.solutions import Assignment
from seatwise.models.problem.verdict import Verdict, Violation


def check_model(model: Model, solution: Any, partial: bool) -> Verdict:
    if not isinstance(solution, Mapping):
        raise InputError(f"a solution maps variables' names to integers, as in {{'x': 1}}, not {quote(solution)}")
    values: dict[str, int] = {}
    violations = []
    for name, value in solution.items():
        if name not in model.position:
            violations.append(Violation("unknown", unknown("variable", name, model.position).cause))
        elif not is_blank(value):
            with within(name):
                values[name] = as_integer(value)
            if values[name] not in model.variables[model.position[name]].domain:
                violations.append(Violation("domain", f"{name} = {value} is outside its domain", guests=(name,)))
    decisions = [x.name for x in model.variables if not x.helper]
    missing = tuple(name for name in decisions if name not in values)
    if missing and not partial:
        violations.append(Violation("unseated", f"{listing(missing)}: no value", guests=missing, shortfall=True))
    read = Assignment.of(model, ((name, values[name]) for name in decisions if name in values))
    if not missing and len(values) < len(model.variables):
        if (completion := with_helpers(model, solution, values)) is None:
            violations.append(_without_completion(model, values))
        else:
            if len(values) == len(read):  # helpers that were given may not be the best
                read.completion = completion
            values = dict(completion)
    for index, constraint in enumerate(model.constraints):
        if is_broken(constraint, values):
            violations.append(_violation(model, index, values))
    objective = model.maximize or model.minimize
    score = None
    if objective and len(values) == len(model.variables):
        if objective.has_value(values):
            score = objective.value(values)
        else:
            violations.append(
                Violation("objective", "the objective has no value: a divisor is 0, or an index is outside")
            )
    return Verdict(model, read, not missing, tuple(violations), score, unseated=missing)


def with_helpers(model: Model, solution: object, values: Mapping[str, int]) -> Mapping[str, int] | None:
    """A solution that the checker has read before remembers its helpers."""
    if isinstance(solution, Assignment) and solution.problem is model and solution.completion is not None:
        return solution.completion
    return completed(model, values)


def _without_completion(model: Model, values: Mapping[str, int]) -> Violation:
    helpers = tuple(x.name for x in model.variables if x.name not in values)
    if len(helpers) == 1:
        return Violation("helper", f"no value of the helper {helpers[0]} meets its constraints", guests=helpers)
    return Violation("helper", f"no values of the helpers {listing(helpers)} meet their constraints", guests=helpers)


def _violation(model: Model, index: int, values: Mapping[str, int]) -> Violation:
    constraint = model.constraints[index]
    names = tuple(dict.fromkeys(x.name for x in constraint.scope if x.name in values))
    shown = listing(f"{name} = {values[name]}" for name in names) or "any values"
    message = f"{constraint.in_brief()} does not hold for {shown}"
    return Violation(constraint.constraint, message, guests=names, index=index)
