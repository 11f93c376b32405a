"""Items in order, and lists in the order of a dictionary."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Any

from seatwise.models.core import notation
from seatwise.models.core.constraints.base import Constraint, FlatConstraint, Operands, same_length
from seatwise.models.core.expression import terms_of
from seatwise.models.core.notation import Notation
from seatwise.models.core.record import record
from seatwise.models.core.variable import Variable


@record
class Increasing(FlatConstraint):
    """No variable is less than the one before it; with `strict`, each is greater."""

    constraint = "increasing"
    variables: tuple[Variable, ...]
    strict: bool = False

    def holds(self, values: Sequence[int]) -> bool:
        return all(a + self.strict <= b for a, b in pairwise(values))

    def decompose(self, operands: Operands) -> Iterable[Any]:
        return (a + self.strict <= b for a, b in pairwise(operands))

    def write(self, operands: Sequence[Notation]) -> Notation:
        return notation.call("increasing", operands, strict=self.strict or None)


@record
class LexLess(FlatConstraint):
    """`lesser` is less than `greater` where they first differ. Without `strict`, they may also be equal."""

    constraint = "lex_less"
    lesser: tuple[Variable, ...]
    greater: tuple[Variable, ...]
    strict: bool = True

    def __post_init__(self) -> None:
        same_length(lesser=self.lesser, greater=self.greater)

    def holds(self, values: Sequence[int]) -> bool:
        lesser, greater = map(tuple, self.split(values))
        return lesser < greater if self.strict else lesser <= greater

    def decompose(self, operands: Operands) -> Iterable[Any]:
        """From the last pair back: two items may be equal only if the rest is in order."""
        in_order = not self.strict
        for a, b in reversed(list(zip(*self.split(operands), strict=True))):
            in_order = a < b + in_order
        yield in_order

    def write(self, operands: Sequence[Notation]) -> Notation:
        return notation.call("lex_less", *self.split(operands), strict=None if self.strict else False)


def increasing(items: Any, strict: bool = False) -> Constraint:
    """The items never fall; with `strict`, they always rise."""
    return Increasing.over(variables=terms_of(items), strict=bool(strict))


def lex_less(a: Any, b: Any, strict: bool = True) -> Constraint:
    """`a` comes before `b` as words do in a dictionary. Without `strict`, they may be equal."""
    return LexLess.over(lesser=terms_of(a), greater=terms_of(b), strict=bool(strict))
