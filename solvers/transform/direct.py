"""Which variables are best given a Boolean for each value: the direct encoding of SAT."""

from collections.abc import Iterator

from seatwise.models.core import AllDifferent, Connected, Count, Linear, Model, Table, Variable
from seatwise.models.core.constraints.circuit import Circuit
from seatwise.models.core.constraints.inverse import Inverse


def told_apart(model: Model) -> Iterator[Variable]:
    """The variables whose values some constraint tells apart one by one, with repeats. Arithmetic needs only bounds."""
    by_bounds = set(map(id, different_numbers(model)))
    for constraint in model.constraints:
        if type(constraint) in (AllDifferent, Connected, Count, Table) and id(constraint) not in by_bounds:
            yield from constraint.variables  # type: ignore[attr-defined]
        elif type(constraint) in (Circuit, Inverse):
            yield from constraint.scope


def different_numbers(model: Model) -> list[AllDifferent]:
    """The all-differents whose variables are mostly addends of sums, which move their bounds and not their Booleans."""
    candidates = [c for c in model.constraints if type(c) is AllDifferent and not c.exempt]
    if not candidates:
        return []
    added = {x.name for c in model.constraints if type(c) is Linear and len(c.variables) > 2 for x in c.variables}
    return [c for c in candidates if 2 * sum(x.name in added for x in c.variables) > len(c.variables)]
