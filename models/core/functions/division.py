"""Division as Python does it: the quotient rounds down, and the remainder has the sign of the divisor."""

from collections.abc import Iterable, Sequence
from typing import Any

from seatwise.models.core import notation
from seatwise.models.core.constraints.logic import all_of
from seatwise.models.core.expression import Expression
from seatwise.models.core.functions.aggregates import greatest
from seatwise.models.core.functions.arithmetic import Binary
from seatwise.models.core.functions.base import Operands
from seatwise.models.core.functions.choices import where
from seatwise.models.core.notation import Notation
from seatwise.models.core.record import record
from seatwise.models.core.terms import Bounds


@record
class Division(Binary):
    """It has no value for a divisor of 0."""

    def may_fail(self, *bounds: Bounds) -> bool:
        return bounds[1][0] <= 0 <= bounds[1][1]

    def total(self, operands: Operands, defined: Sequence[Any]) -> tuple[Expression, Any]:
        """Each sign of the divisor is a case of its own, with the divisor held away from 0."""
        dividend, divisor = operands
        value = self._over(dividend, greatest(divisor, 1))
        if divisor.bounds[0] < 0:
            value = where(divisor < 0, self._over(dividend, -greatest(-divisor, 1)), value)
        return value, all_of([*defined, divisor != 0])

    def _over(self, dividend: Expression, divisor: Expression) -> Expression:
        return Expression.of(self.with_operands([dividend.term, divisor.term]))


@record
class Quotient(Division):
    function = "quotient"

    def compute(self, *values: int) -> int | None:
        return values[0] // values[1] if values[1] else None

    def extremes(self, *bounds: Bounds) -> Bounds:
        low, high = bounds[1]
        divisors = [divisor for divisor in (low, -1, 1, high) if divisor and low <= divisor <= high]
        quotients = [dividend // divisor for dividend in bounds[0] for divisor in divisors] or [0]
        return min(quotients), max(quotients)

    def decompose(self, result: Expression, operands: Operands) -> Iterable[Any]:
        dividend, divisor = operands
        sign = 1 if divisor.bounds[0] > 0 else -1
        remainder = sign * (dividend - divisor * result)
        return remainder >= 0, remainder < sign * divisor

    def write(self, operands: Sequence[Notation]) -> Notation:
        return notation.infix("//", notation.PRODUCT, operands)


@record
class Remainder(Division):
    function = "remainder"

    def compute(self, *values: int) -> int | None:
        return values[0] % values[1] if values[1] else None

    def extremes(self, *bounds: Bounds) -> Bounds:
        (least, most), (low, high) = bounds
        highest = max(0, high - 1)
        return min(0, low + 1), min(highest, most) if least >= 0 else highest

    def decompose(self, result: Expression, operands: Operands) -> Iterable[Any]:
        dividend, divisor = operands
        yield result == dividend - divisor * (dividend // divisor)

    def write(self, operands: Sequence[Notation]) -> Notation:
        return notation.infix("%", notation.PRODUCT, operands)


def truncated_quotient(a: Expression, b: Expression) -> Any:
    """Rounded toward zero, as CPMpy and MiniZinc divide."""
    if a.bounds[0] >= 0 and b.bounds[0] >= 0:
        return a // b
    return where((a < 0) ^ (b < 0), -(abs(a) // abs(b)), abs(a) // abs(b))


def truncated_remainder(a: Expression, b: Expression) -> Any:
    """It has the sign of the dividend."""
    if a.bounds[0] >= 0 and b.bounds[0] >= 0:
        return a % b
    return where(a < 0, -(-a % abs(b)), a % abs(b))
