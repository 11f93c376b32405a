"""Checks an assignment to a core Model's variables."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from seatwise.models.common.errors import InputError, listing, quote, unknown, within
from seatwise.models.common.fields import as_integer, is_blank
from seatwise.models.core import Constraint, Model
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
    if not missing:
        violations += _derive_helpers(model, values)
    for index, constraint in enumerate(model.constraints):
        if _is_broken(constraint, values):
            violations.append(_violation(model, index, values))
    objective = model.maximize or model.minimize
    score = objective.value(values) if objective and len(values) == len(model.variables) else None
    read = Assignment.of(model, ((name, values[name]) for name in decisions if name in values))
    return Verdict(model, read, not missing, tuple(violations), score, unseated=missing)


def _is_broken(constraint: Constraint, values: Mapping[str, int]) -> bool:
    if all(x.name in values for x in constraint.scope):
        return not constraint.holds([values[x.name] for x in constraint.scope])
    if constraint.constraint == "all_different":  # a clash does not wait for the other variables
        terms = zip(constraint.variables, constraint.shifts, strict=True)
        sums = [values[x.name] + shift for x, shift in terms if x.name in values]
        sums = [total for total in sums if total not in constraint.exempt]
        return len(set(sums)) < len(sums)
    return False


def _violation(model: Model, index: int, values: Mapping[str, int]) -> Violation:
    constraint = model.constraints[index]
    names = tuple(dict.fromkeys(x.name for x in constraint.scope if x.name in values))
    shown = listing(f"{name} = {values[name]}" for name in names) or "any values"
    message = f"{constraint.source or constraint.constraint} does not hold for {shown}"
    return Violation(constraint.constraint, message, guests=names, index=index)


def _derive_helpers(model: Model, values: dict[str, int]) -> list[Violation]:
    """Fill in the helpers that a solution leaves out, by plain backtracking."""
    helpers = [x for x in model.variables if x.name not in values]
    if not helpers:
        return []
    reading = defaultdict(list)
    for constraint in model.constraints:
        for name in {x.name for x in constraint.scope}:
            reading[name].append(constraint)
    untried = [iter(helpers[0].domain)]
    deepest = 0
    while untried:
        depth = len(untried) - 1
        name, deepest = helpers[depth].name, max(deepest, depth)
        value = next(untried[-1], None)
        if value is None:
            values.pop(name, None)
            untried.pop()
            continue
        values[name] = value
        if any(_is_broken(constraint, values) for constraint in reading[name]):
            continue
        if depth + 1 == len(helpers):
            return []
        untried.append(iter(helpers[depth + 1].domain))
    stuck = helpers[deepest].name
    return [Violation("helper", f"no value of the helper {stuck} meets its constraints", guests=(stuck,))]
