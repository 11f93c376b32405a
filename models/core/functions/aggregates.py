"""The least, the greatest, and the number of different values."""

from collections.abc import Iterable, Sequence
from typing import Any

from seatwise.models.common.errors import InputError
from seatwise.models.core import notation
from seatwise.models.core.constraints.logic import all_of, any_of
from seatwise.models.core.expression import Expression, Operand, terms_of, total
from seatwise.models.core.functions.base import Function, Operands
from seatwise.models.core.notation import Notation
from seatwise.models.core.record import record
from seatwise.models.core.terms import Bounds, operands_are


@record
class Aggregate(Function):
    items: tuple[Operand, ...]
    operands = operands_are("items")

    def write(self, operands: Sequence[Notation]) -> Notation:
        return notation.call(self.function, operands)


@record
class Extremum(Aggregate):
    def extremes(self, *bounds: Bounds) -> Bounds:
        if not bounds:
            raise InputError(f"there is no {self.function} of nothing; give it at least one item")
        lows, highs = zip(*bounds, strict=True)
        return self.compute(*lows) or 0, self.compute(*highs) or 0


@record
class Minimum(Extremum):
    function = "min"

    def compute(self, *values: int) -> int:
        return min(values)

    def decompose(self, result: Expression, operands: Operands) -> Iterable[Any]:
        return *(result <= item for item in operands), any_of(result >= item for item in operands)


@record
class Maximum(Extremum):
    function = "max"

    def compute(self, *values: int) -> int:
        return max(values)

    def decompose(self, result: Expression, operands: Operands) -> Iterable[Any]:
        return *(result >= item for item in operands), any_of(result <= item for item in operands)


@record
class Distinct(Aggregate):
    function = "distinct"

    def compute(self, *values: int) -> int:
        return len(set(values))

    def extremes(self, *bounds: Bounds) -> Bounds:
        if not bounds:
            return 0, 0
        return 1, min(len(bounds), max(high for _, high in bounds) - min(low for low, _ in bounds) + 1)

    def decompose(self, result: Expression, operands: Operands) -> Iterable[Any]:
        """The values that are taken; or where values far outnumber items, the items that repeat no earlier one."""
        if sum(len(item.values) for item in operands) <= 2 * len(operands) ** 2:
            values = sorted({value for item in operands for value in item.values})
            yield result == total(any_of(item == value for item in operands) for value in values)
        else:
            yield result == total(all_of(item != other for other in operands[:i]) for i, item in enumerate(operands))


def least(*items: Any) -> Expression:
    """The least of the items."""
    return Expression.of(Minimum(items=terms_of(items)))


def greatest(*items: Any) -> Expression:
    """The greatest of the items."""
    return Expression.of(Maximum(items=terms_of(items)))


def distinct(*items: Any) -> Expression:
    """How many different values the items take."""
    return Expression.of(Distinct(items=terms_of(items)))
