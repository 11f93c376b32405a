"""Two permutations that undo each other."""

from collections.abc import Iterable, Sequence
from typing import Any

from seatwise.models.core import notation
from seatwise.models.core.constraints.all_different import all_different
from seatwise.models.core.constraints.base import Constraint, FlatConstraint, Operands, same_length
from seatwise.models.core.expression import terms_of
from seatwise.models.core.notation import Notation
from seatwise.models.core.record import record
from seatwise.models.core.variable import Variable


@record
class Inverse(FlatConstraint):
    """`forward[i] == j` exactly when `backward[j] == i`, and every value is a position."""

    constraint = "inverse"
    forward: tuple[Variable, ...]
    backward: tuple[Variable, ...]

    def __post_init__(self) -> None:
        same_length(forward=self.forward, backward=self.backward)

    def holds(self, values: Sequence[int]) -> bool:
        forward, backward = self.split(values)
        return all(0 <= j < len(backward) and backward[j] == i for i, j in enumerate(forward))

    def decompose(self, operands: Operands) -> Iterable[Any]:
        forward, backward = self.split(operands)
        yield from (all_different(forward), all_different(backward))
        for item in operands:
            yield from (item >= 0, item < len(forward))
        for i, there in enumerate(forward):
            yield from ((there == j) == (back == i) for j, back in enumerate(backward))

    def write(self, operands: Sequence[Notation]) -> Notation:
        return notation.call("inverse", *self.split(operands))


def inverse(forward: Any, backward: Any) -> Constraint:
    """`forward[i] == j` exactly when `backward[j] == i`."""
    return Inverse.over(forward=terms_of(forward), backward=terms_of(backward))
