"""Values for the helpers that a solution leaves out. Where they have a choice, it is the one that scores best."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence

from seatwise.models.core import Constraint, Model, Variable
from seatwise.models.core.terms import Memo, Term

Values = dict[str, int]

# Gives a best solution of a Model, or None if it has none. The checker imports no solver, so the package sets one.
solvers: list[Callable[[Model], Mapping[str, int] | None]] = []
SPARE_TRIES = 2_000  # values that backtracking may try, beyond a pass over each helper's first thousand


class _TooManyTries(Exception):
    pass


def completed(model: Model, values: Mapping[str, int]) -> Values | None:
    """The values, with one for each helper too; None if no values meet the constraints on the helpers.

    Most helpers follow from the other variables, and backtracking finds them. A real choice goes to a solver.
    """
    if not (helpers := [x for x in model.variables if x.name not in values]):
        return dict(values)
    completions = _completions(model, dict(values), helpers)
    try:
        if (gain := model.gain) and any(x.name not in values for x in gain.scope):
            return max(completions, key=lambda full: (gain.has_value(full), gain.value(full)), default=None)
        return next(completions, None)
    except _TooManyTries:
        found = solvers[0](_subproblem(model, values))
        return None if found is None else {**found, **values}


def is_broken(constraint: Constraint, values: Mapping[str, int]) -> bool:
    """Whether it plainly cannot hold, though some of its variables may have no value yet."""
    known = [values.get(x.name) for x in constraint.scope]
    return constraint.is_broken_by(known) if None in known else not constraint.holds(known)  # type: ignore[arg-type]


def _completions(model: Model, values: Values, helpers: Sequence[Variable]) -> Iterator[Values]:
    reading = defaultdict(list)
    for constraint in model.constraints:
        for name in {x.name for x in constraint.scope}:
            reading[name].append(constraint)
    tries = SPARE_TRIES + sum(len(x.domain[:1000]) for x in helpers)
    untried = [iter(helpers[0].domain)]
    while untried:
        helper = helpers[len(untried) - 1]
        if (value := next(untried[-1], None)) is None:
            values.pop(helper.name, None)
            untried.pop()
            continue
        if (tries := tries - 1) < 0:
            raise _TooManyTries
        values[helper.name] = value
        if any(is_broken(constraint, values) for constraint in reading[helper.name]):
            continue
        if len(untried) == len(helpers):
            yield dict(values)
        else:
            untried.append(iter(helpers[len(untried)].domain))


def _subproblem(model: Model, values: Mapping[str, int]) -> Model:
    """All that reads a missing helper, with the given values fixed and the helpers as ordinary variables."""
    plain = {
        x: Variable(name=x.name, domain=[values[x.name]] if x.name in values else x.domain) for x in model.variables
    }

    def is_open(scope: Sequence[Variable]) -> bool:
        return any(x.name not in values for x in scope)

    memo: Memo[Term] = {}
    return Model(
        variables=[plain[x] for x in model.variables if x.name not in values],
        constraints=[c.map_variables(plain.__getitem__, memo) for c in model.constraints if is_open(c.scope)],
        maximize=gain.map_variables(plain.__getitem__) if (gain := model.gain) and is_open(gain.scope) else None,
    )
