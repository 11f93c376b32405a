"""Which variables are best given a Boolean for each value: the direct encoding of SAT."""

from collections.abc import Iterator

from seatwise.models.core import AllDifferent, Connected, Count, Model, Table, Variable
from seatwise.models.core.constraints.circuit import Circuit
from seatwise.models.core.constraints.inverse import Inverse


def told_apart(model: Model) -> Iterator[Variable]:
    """The variables whose values some constraint tells apart one by one, with repeats. Arithmetic needs only bounds."""
    for constraint in model.constraints:
        if isinstance(constraint, AllDifferent | Connected | Count | Table):
            yield from constraint.variables
        elif isinstance(constraint, Circuit | Inverse):
            yield from constraint.scope
