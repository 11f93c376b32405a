"""Checks an assignment to a core Model's variables."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

from seatwise.models.common.errors import InputError, listing, quote, unknown, within
from seatwise.models.common.fields import as_integer, is_blank
from seatwise.models.core import Constraint, Model, Variable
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
        violations += derive_helpers(model, values)
    for index, constraint in enumerate(model.constraints):
        if _is_broken(constraint, values):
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
    read = Assignment.of(model, ((name, values[name]) for name in decisions if name in values))
    return Verdict(model, read, not missing, tuple(violations), score, unseated=missing)


def _is_broken(constraint: Constraint, values: Mapping[str, int]) -> bool:
    if all(x.name in values for x in constraint.scope):
        return not constraint.holds([values[x.name] for x in constraint.scope])
    return constraint.is_broken_by([values.get(x.name) for x in constraint.scope])


def _violation(model: Model, index: int, values: Mapping[str, int]) -> Violation:
    constraint = model.constraints[index]
    names = tuple(dict.fromkeys(x.name for x in constraint.scope if x.name in values))
    shown = listing(f"{name} = {values[name]}" for name in names) or "any values"
    message = f"{constraint.in_brief()} does not hold for {shown}"
    return Violation(constraint.constraint, message, guests=names, index=index)


def derive_helpers(model: Model, values: dict[str, int]) -> list[Violation]:
    """Fill in the helpers that a solution leaves out. Where they have a choice, it is the one that scores best."""
    helpers = [x for x in model.variables if x.name not in values]
    if not helpers:
        return []
    reached: list[Variable] = []
    completions = _completions(model, dict(values), helpers, reached)
    if (gain := model.gain) and any(x.name not in values for x in gain.scope):
        best = max(completions, key=lambda full: (gain.has_value(full), gain.value(full)), default=None)
    else:
        best = next(completions, None)
    if best is None:
        stuck = reached[-1].name
        return [Violation("helper", f"no value of the helper {stuck} meets its constraints", guests=(stuck,))]
    values.update(best)
    return []


def _completions(
    model: Model, values: dict[str, int], helpers: list[Variable], reached: list[Variable]
) -> Iterator[dict[str, int]]:
    """By plain backtracking. `reached` gains each helper that the search gets as far as."""
    reading = defaultdict(list)
    for constraint in model.constraints:
        for name in {x.name for x in constraint.scope}:
            reading[name].append(constraint)
    untried = [iter(helpers[0].domain)]
    while untried:
        helper = helpers[len(untried) - 1]
        if len(untried) > len(reached):
            reached.append(helper)
        if (value := next(untried[-1], None)) is None:
            values.pop(helper.name, None)
            untried.pop()
            continue
        values[helper.name] = value
        if any(_is_broken(constraint, values) for constraint in reading[helper.name]):
            continue
        if len(untried) == len(helpers):
            yield dict(values)
        else:
            untried.append(iter(helpers[len(untried)].domain))
