"""One cycle through all positions, or through some."""

from collections.abc import Iterable, Sequence
from typing import Any

from seatwise.models.core import notation
from seatwise.models.core.constraints.all_different import all_different
from seatwise.models.core.constraints.base import Constraint, FlatConstraint, Operands
from seatwise.models.core.expression import Expression, terms_of, total
from seatwise.models.core.functions.aggregates import least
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
        return _is_one_cycle(values)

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


@record
class Subcircuit(FlatConstraint):
    """A position that is its own successor is left out. The rest form one cycle, or there are none."""

    constraint = "subcircuit"
    successors: tuple[Variable, ...]

    def holds(self, values: Sequence[int]) -> bool:
        rank = {position: i for i, position in enumerate(p for p, value in enumerate(values) if value != p)}
        return _is_one_cycle([rank.get(values[position], -1) for position in rank])

    def decompose(self, operands: Operands) -> Iterable[Any]:
        """It is a permutation, whose cycle through the first position that takes part is as long as they are many."""
        if not (size := len(operands)):
            return
        yield all_different(operands)
        yield from (bound for successor in operands for bound in (successor >= 0, successor < size))
        taking_part = [Expression.of(successor != position) for position, successor in enumerate(operands)]
        first = least(size - 1 + (position - size + 1) * flag for position, flag in enumerate(taking_part))
        stop, length = first, total(taking_part)
        for steps in range(1, size):
            stop = element(operands, stop)
            yield (length <= steps) | (stop != first)

    def write(self, operands: Sequence[Notation]) -> Notation:
        return notation.call("circuit", operands, optional=True)


def _is_one_cycle(successors: Sequence[int]) -> bool:
    position, visited = 0, set()
    while 0 <= position < len(successors) and position not in visited:
        visited.add(position)
        position = successors[position]
    return len(visited) == len(successors) and position == 0


def circuit(successors: Any, *, optional: bool = False) -> Constraint:
    """The successors of positions 0, 1, ... make one cycle through them all.

    With `optional`, a position that is its own successor is left out, and the rest form one cycle or none.
    """
    return (Subcircuit if optional else Circuit).over(successors=terms_of(successors))
