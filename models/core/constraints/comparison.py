"""Two expressions compared."""

from collections.abc import Iterable, Sequence
from typing import Any, Literal

from seatwise.models.core import notation
from seatwise.models.core.constraints.base import Constraint, NestedConstraint, Operands
from seatwise.models.core.constraints.linear import COMPARISONS, Linear
from seatwise.models.core.expression import Expression, Operand
from seatwise.models.core.notation import Notation
from seatwise.models.core.variable import as_model_integer


class Comparison(NestedConstraint):
    constraint: Literal["comparison"] = "comparison"
    left: Operand
    comparison: Literal["==", "!=", "<", "<=", ">", ">="]
    right: Operand

    def test(self, values: Sequence[int]) -> bool:
        return bool(COMPARISONS[self.comparison](*values))

    def decompose(self, operands: Operands) -> Iterable[Any]:
        yield compare(self.comparison, *operands)

    def write(self, operands: Sequence[Notation]) -> Notation:
        return notation.infix(self.comparison, notation.COMPARISON, operands)


def compare(comparison: Any, left: Any, right: Any) -> Constraint:
    """A Linear if both sides are."""
    left = Expression.of(left)
    if type(right) is int:  # the commonest, and it needs no arithmetic
        if left.is_linear:
            return Linear.of(left.terms.items(), comparison, right - left.constant)
        return Comparison.of_terms(left=left.term, comparison=comparison, right=as_model_integer(right))
    right = Expression.of(right)
    if left.is_linear and right.is_linear:
        difference = left.plus(right, -1)
        return Linear.of(difference.terms.items(), comparison, -difference.constant)
    return Comparison.of_terms(left=left.term, comparison=comparison, right=right.term)
