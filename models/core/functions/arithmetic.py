"""Sums, products, powers and absolute values."""

import operator
from collections.abc import Iterable, Sequence
from typing import Any

from seatwise.models.common.errors import InputError
from seatwise.models.core import notation
from seatwise.models.core.constraints.logic import all_of
from seatwise.models.core.expression import Expression, Operand, total
from seatwise.models.core.functions.aggregates import greatest
from seatwise.models.core.functions.base import Function, Operands
from seatwise.models.core.functions.choices import element
from seatwise.models.core.notation import Notation
from seatwise.models.core.record import record
from seatwise.models.core.terms import Bounds, Term, operands_are
from seatwise.models.core.variable import Integer, is_wide

HIGHEST_POWER = 64  # of a base other than -1, 0 and 1; it is past every limit, and higher ones take long to work out


@record
class Sum(Function):
    """A constant plus weighted addends."""

    function = "sum"
    addends: tuple[Operand, ...] = ()
    coefficients: tuple[Integer, ...] = ()
    constant: Integer = 0
    operands = operands_are("addends")

    def compute(self, *values: int) -> int:
        return self.constant + sum(map(operator.mul, self.coefficients, values))

    def extremes(self, *bounds: Bounds) -> Bounds:
        if len(bounds) != len(self.coefficients):
            raise InputError("give one coefficient per addend", ("coefficients",))
        least = most = self.constant
        for position, c in enumerate(self.coefficients):
            low, high = bounds[position]
            least += c * (low if c > 0 else high)
            most += c * (high if c > 0 else low)
        return least, most

    def of(self, operands: Operands) -> Expression:
        """The same sum of other addends."""
        found = Expression({}, self.constant)
        for operand, coefficient in zip(operands, self.coefficients, strict=True):
            found = found.plus(operand, coefficient)
        return found

    def decompose(self, result: Expression, operands: Operands) -> Iterable[Any]:
        yield result == self.of(operands)

    def write(self, operands: Sequence[Notation]) -> Notation:
        return notation.weighted_sum(zip(operands, self.coefficients, strict=True), self.constant)


@record
class Binary(Function):
    left: Operand
    right: Operand
    operands = operands_are("left", "right")


@record
class Product(Binary):
    function = "product"

    def compute(self, *values: int) -> int:
        return values[0] * values[1]

    def extremes(self, *bounds: Bounds) -> Bounds:
        corners = [a * b for a in bounds[0] for b in bounds[1]]
        return max(0, min(corners)) if self.left is self.right else min(corners), max(corners)

    def decompose(self, result: Expression, operands: Operands) -> Iterable[Any]:
        """For each value of the narrower factor the product is linear; or if both are wide, for each of its bits."""
        narrow, wide = sorted(operands, key=lambda operand: len(operand.values))
        if is_wide(narrow.values):
            low, high = narrow.bounds
            places = (1 << bit for bit in range((high - low).bit_length()))
            return [result == low * wide + total(place * ((narrow - low) // place % 2 * wide) for place in places)]
        return ((narrow == value).implies(result == value * wide) for value in narrow.values)

    def write(self, operands: Sequence[Notation]) -> Notation:
        return notation.infix("*", notation.PRODUCT, operands)


@record
class Power(Binary):
    """It has no value for a negative exponent."""

    function = "power"

    def compute(self, *values: int) -> int | None:
        base, exponent = values
        return None if exponent < 0 else int(base ** (exponent if abs(base) <= 1 else min(exponent, HIGHEST_POWER)))

    def extremes(self, *bounds: Bounds) -> Bounds:
        (low, high), (fewest, most) = bounds[0], (max(0, end) for end in bounds[1])
        bases = {low, high, *(base for base in (-1, 0, 1) if low <= base <= high)}
        exponents = {fewest, min(fewest + 1, most), max(fewest, most - 1), most}  # the ends of each parity
        powers = [self.compute(base, exponent) or 0 for base in bases for exponent in exponents]
        return min(powers), max(powers)

    def may_fail(self, *bounds: Bounds) -> bool:
        return bounds[1][0] < 0

    def total(self, operands: Operands, defined: Sequence[Any]) -> tuple[Expression, Any]:
        base, exponent = operands
        return base ** greatest(exponent, 0), all_of([*defined, exponent >= 0])

    def decompose(self, result: Expression, operands: Operands) -> Iterable[Any]:
        base, exponent = operands
        fewest, most = exponent.bounds
        if fewest < most:
            yield result == element([base**k for k in range(fewest, most + 1)], exponent - fewest)
        elif most <= 2:
            yield result == (base * base if most == 2 else base if most else 1)
        else:
            yield result == (base * base ** (most - 1) if most % 2 else (base ** (most // 2)) ** 2)

    def write(self, operands: Sequence[Notation]) -> Notation:
        return Notation(f"{operands[0].within(notation.ATOM)} ** {operands[1].within(notation.UNARY)}", notation.POWER)


@record
class Absolute(Function):
    function = "abs"
    operand: Operand

    @property
    def operands(self) -> tuple[Term, ...]:
        return (self.operand,)

    def compute(self, *values: int) -> int:
        return abs(values[0])

    def extremes(self, *bounds: Bounds) -> Bounds:
        low, high = bounds[0]
        return max(0, low, -high), max(-low, high)

    def decompose(self, result: Expression, operands: Operands) -> Iterable[Any]:
        yield result == greatest(operands[0], -operands[0])

    def write(self, operands: Sequence[Notation]) -> Notation:
        return notation.call("abs", *operands)
