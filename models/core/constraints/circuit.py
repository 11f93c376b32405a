"""One cycle through all positions."""

from collections.abc import Iterable, Sequence
from typing import Any

from seatwise.models.core import notation
from seatwise.models.core.constraints.all_different import all_different
from seatwise.models.core.constraints.base import Constraint, FlatConstraint, Operands
from seatwise.models.core.expression import terms_of
from seatwise.models.core.functions.choices import element
from seatwise.models.core.notation import Notation
from seatwise.models.core.record import record
from seatwise.models.core.variable import Variable


@record
class Circuit(FlatConstraint):
    """Going from each position to its successor visits every position, and ends where it began."""

    constraint = "circuit"
    successors: tuple[Variable, ...]

    def holds(self, values: Sequence[int]) -> bool:
        position, visited = 0, set()
        while 0 <= position < len(values) and position not in visited:
            visited.add(position)
            position = values[position]
        return len(visited) == len(values) and position == 0

    def decompose(self, operands: Operands) -> Iterable[Any]:
        """The stops after position 0 all differ, and the last is position 0 again."""
        if not operands:
            return
        yield all_different(operands)
        for position, successor in enumerate(operands if len(operands) > 1 else ()):
            yield from (successor >= 0, successor < len(operands), successor != position)
        stops = [operands[0]]
        while len(stops) < len(operands):
            stops.append(element(operands, stops[-1]))
        yield from (all_different(stops), stops[-1] == 0)

    def write(self, operands: Sequence[Notation]) -> Notation:
        return notation.call("circuit", operands)


def circuit(successors: Any) -> Constraint:
    """The successors of positions 0, 1, ... make one cycle through them all."""
    return Circuit.over(successors=terms_of(successors))
