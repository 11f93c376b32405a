"""What every function has."""

from abc import abstractmethod
from collections.abc import Iterable, Sequence
from typing import Any, ClassVar

from seatwise.models.common import limits
from seatwise.models.common.errors import InputError, quote
from seatwise.models.core.constraints.logic import all_of
from seatwise.models.core.expression import Expression
from seatwise.models.core.record import set_slot
from seatwise.models.core.terms import Bounds, Node, few_among

Operands = Sequence[Expression]


class Function(Node):
    """A whole number that follows from its operands. It has no value if one of them has none."""

    __slots__ = ("bounds", "few_variables", "partial")

    function: ClassVar[str]  # its name in a file

    def __post_init__(self) -> None:
        operands, bounds, partial = self.operands, [], False
        for operand in operands:
            bounds.append((operand, operand) if isinstance(operand, int) else operand.bounds)
            if isinstance(operand, Node) and operand.partial:
                partial = True
        low, high = own = self.extremes(*bounds)
        set_slot(self, "few_variables", few_among(operands))
        set_slot(self, "bounds", own)
        set_slot(self, "partial", partial or self.may_fail(*bounds))
        if low < -limits.SUM or high > limits.SUM:
            cause = f"{quote(self)} can pass 2**61, and solvers work in 64 bits"
            raise InputError(f"{cause}; narrow the domains, or use smaller numbers")

    @abstractmethod
    def compute(self, *values: int) -> int | None:
        """Its meaning; None where it has no value."""

    @abstractmethod
    def extremes(self, *bounds: Bounds) -> Bounds:
        """Bounds on its value, from those of its operands."""

    @abstractmethod
    def decompose(self, result: Expression, operands: Operands) -> Iterable[Any]:
        """Simpler conditions that all hold exactly when `result` is its value. It is not partial by now."""

    def may_fail(self, *bounds: Bounds) -> bool:
        """Whether some operands within these bounds give it no value. If so, it overrides `total`."""
        return False

    def total(self, operands: Operands, defined: Sequence[Any]) -> tuple[Expression, Any]:
        """An expression that always has a value, and the condition under which that is this function's.

        `operands` and `defined` are those two things for each operand.
        """
        return Expression.of(self.with_operands(operand.term for operand in operands)), all_of(defined)

    def evaluate(self, values: Sequence[Any]) -> int | None:
        return None if None in values else self.compute(*values)
