"""How often each value can occur among a group of variables.

Clause learning is poor at counting. Told only that no guest sits twice, it needs exponential time to see
that on a full boat every guest sits once; so that is worked out here, and stated.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from seatwise.models.core import AllDifferent, Constraint, Count, Model, Variable
from seatwise.solvers.runtime.run import Run

Scope = tuple[int, ...]  # positions in the model; a variable that is listed twice counts twice


class Quota:
    """The least and the most occurrences of each value in one scope."""

    def __init__(self, variables: Sequence[Variable], constraints: Sequence[AllDifferent | Count]) -> None:
        values = {constraint.values[0] for constraint in constraints if isinstance(constraint, Count)}
        values.update(*{variable.domain for variable in variables})
        self.least = dict.fromkeys(sorted(values), 0)
        self.most = dict.fromkeys(self.least, len(variables))
        for constraint in constraints:
            if isinstance(constraint, AllDifferent):
                for value in values.difference(constraint.exempt):
                    self.most[value] = min(self.most[value], 1)
            else:
                value = constraint.values[0]
                self.least[value] = max(self.least[value], constraint.min)
                self.most[value] = min(self.most[value], constraint.most)
        spare = sum(self.most.values()) - len(variables)
        for value, most in self.most.items():  # what the other values have no room for
            self.least[value] = max(self.least[value], most - spare)

    def exactly(self, values: Iterable[int]) -> int | None:
        """How many of the variables take one of these values, if that is certain."""
        present = [value for value in values if value in self.most]
        least, most = sum(self.least[v] for v in present), sum(self.most[v] for v in present)
        return most if least == most else None


def limits_values(constraint: Constraint) -> bool:
    """Whether a Quota can say all that the constraint does."""
    if isinstance(constraint, AllDifferent):
        return not any(constraint.offsets)
    return isinstance(constraint, Count) and len(constraint.values) == 1 and constraint.total is None


def quotas(model: Model, narrow: Sequence[bool], run: Run) -> dict[Scope, Quota]:
    """The quota of each scope that a constraint limits, and whose variables are all narrow."""
    grouped: dict[Scope, list[AllDifferent | Count]] = defaultdict(list)
    for constraint in model.constraints:
        if isinstance(constraint, AllDifferent | Count) and limits_values(constraint):
            run.check()
            grouped[tuple(model.positions(constraint.variables))].append(constraint)
    found = {}
    for scope, constraints in grouped.items():
        run.check()
        if all(narrow[x] for x in scope):
            found[scope] = Quota(constraints[0].variables, constraints)
    return found
