"""Two expressions compared."""

from collections.abc import Iterable, Sequence
from typing import Any, Literal

from seatwise.models.core import notation
from seatwise.models.core.constraints.base import Constraint, NestedConstraint, Operands
from seatwise.models.core.constraints.linear import COMPARISONS, Linear
from seatwise.models.core.expression import Expression, Operand
from seatwise.models.core.notation import Notation
from seatwise.models.core.record import record
from seatwise.models.core.terms import operands_are
from seatwise.models.core.variable import as_model_integer


@record
class Comparison(NestedConstraint):
    constraint = "comparison"
    left: Operand
    comparison: Literal["==", "!=", "<", "<=", ">", ">="]
    right: Operand
    operands = operands_are("left", "right")

    def test(self, values: Sequence[int]) -> bool:
        return bool(COMPARISONS[self.comparison](*values))

    def decompose(self, operands: Operands) -> Iterable[Any]:
        yield compare(self.comparison, *operands)

    def write(self, operands: Sequence[Notation]) -> Notation:
        return notation.infix(self.comparison, notation.COMPARISON, operands)


def compare(comparison: Any, left: Any, right: Any) -> Constraint:
    """A Linear if both sides are."""
    if type(left) is not Expression:
        left = Expression.of(left)
    if type(right) is int:  # the commonest, and it needs no arithmetic
        if not left.is_linear:
            return Comparison(left.term, comparison, as_model_integer(right))
        difference, limit = left, right
    elif (right := Expression.of(right)).is_linear and left.is_linear:
        difference, limit = left.plus(right, -1), 0
    else:
        return Comparison(left.term, comparison, right.term)
    terms = difference.terms
    return Linear.of(terms, terms.values(), comparison, limit - difference.constant)
