"""What flattening leaves of an expression: a variable that equals one function of plain operands."""

from collections.abc import Iterable, Sequence
from typing import Any, cast

from seatwise.models.common import limits
from seatwise.models.core import notation
from seatwise.models.core.constraints.base import NestedConstraint, Operands
from seatwise.models.core.constraints.count import Count
from seatwise.models.core.constraints.linear import Linear
from seatwise.models.core.constraints.logic import all_of
from seatwise.models.core.expression import Expression, Operand, total
from seatwise.models.core.functions.base import Function
from seatwise.models.core.notation import Notation
from seatwise.models.core.record import record
from seatwise.models.core.terms import Node, operands_are


@record
class Definition(NestedConstraint):
    """`result` equals `term`. A backend that lists the function's class as native gets it over variables and
    numbers, with every index in range."""

    constraint = "definition"
    result: Operand
    term: Operand
    operands = operands_are("result", "term")

    @property
    def kind(self) -> type[Node]:
        return type(cast(Node, self.term))

    def test(self, values: Sequence[int]) -> bool:
        return values[0] == values[1]

    def decompose(self, operands: Operands) -> Iterable[Any]:
        function = cast(Function, self.term)
        return function.decompose(operands[0], list(map(Expression.of, function.operands)))

    def write(self, operands: Sequence[Notation]) -> Notation:
        return notation.infix("==", notation.COMPARISON, operands)


@record
class Reified(Definition):
    """`result` is a variable that is 1 if `term`, a Linear, holds, and 0 if it does not."""

    @property
    def kind(self) -> type[Node]:
        return Reified

    @property
    def linear(self) -> Linear:
        return cast(Linear, self.term)

    def decompose(self, operands: Operands) -> Iterable[Any]:
        flag, linear = operands[0], self.linear
        if len(linear.variables) == 1 and len(domain := linear.variables[0].domain) <= limits.DOMAIN // 1000:
            values = [value for value in domain if linear.holds([value])]
            return [Count.over(variables=linear.variables, values=values, total=flag.term)]
        excess = linear.sum_of(linear.variables) - linear.constant
        if linear.comparison in ("==", "!="):
            unequal = total([excess < 0, excess > 0])
            return [flag == (unequal if linear.comparison == "!=" else 1 - unequal)]
        excess = excess if linear.comparison == "<=" else -excess
        low, high = excess.bounds  # each inequality says nothing once the flag moves its limit to the far bound
        return excess <= high * (1 - flag), excess >= 1 + (low - 1) * flag


@record
class Enforced(NestedConstraint):
    """`term`, a Linear, holds if all the Linears of `premises` do. Unlike Reified, it needs no variable for `term`."""

    constraint = "enforced"
    premises: tuple[Operand, ...]
    term: Operand

    @property
    def when(self) -> tuple[Linear, ...]:
        return cast(tuple[Linear, ...], self.premises)

    @property
    def linear(self) -> Linear:
        return cast(Linear, self.term)

    def test(self, values: Sequence[int]) -> bool:
        return bool(values[-1]) or not all(values[:-1])

    def decompose(self, operands: Operands) -> Iterable[Any]:
        yield all_of(operands[:-1]).implies(operands[-1])

    def write(self, operands: Sequence[Notation]) -> Notation:
        return Notation(f"{notation.call('all', operands[:-1]).text}.implies({operands[-1].text})")
