"""A weighted sum of variables, compared with a constant."""

import operator
from collections.abc import Callable, Collection, Iterable, Sequence
from typing import Any, Literal, Self

from pydantic import model_validator

from seatwise.models.common import limits
from seatwise.models.common.errors import InputError
from seatwise.models.core import notation
from seatwise.models.core.constraints.base import FlatConstraint, Operands
from seatwise.models.core.expression import Expression, total
from seatwise.models.core.notation import Notation
from seatwise.models.core.variable import Integer, Variable, as_model_integer

Comparator = Literal["==", "!=", "<=", ">="]
COMPARISONS: dict[str, Callable[[Any, Any], Any]] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_OPPOSITES = {"==": ("!=", 0), "!=": ("==", 0), "<=": (">=", 1), ">=": ("<=", -1)}  # and the change in the constant


def magnitude(variables: Sequence[Variable], coefficients: Sequence[int]) -> int:
    """How far from zero a weighted sum can get."""
    if len(variables) != len(coefficients):
        raise InputError("give one coefficient per variable", ("coefficients",))
    reach = 0
    for x, coefficient in zip(variables, coefficients, strict=True):
        if domain := x.domain:
            reach += abs(coefficient) * max(-domain[0], domain[-1])
    return reach


class Linear(FlatConstraint):
    """The weighted sum of the variables compares with `constant` as `comparison` says."""

    constraint: Literal["linear"] = "linear"
    variables: tuple[Variable, ...]  # may be empty, and may name a variable more than once
    coefficients: tuple[Integer, ...]
    comparison: Comparator
    constant: Integer

    @classmethod
    def of(cls, terms: Collection[tuple[Any, int]], comparison: str, constant: int) -> "Linear":
        """From variables with their coefficients, for any of Python's comparisons."""
        if comparison in ("<", ">"):
            comparison, constant = f"{comparison}=", constant + (1 if comparison == ">" else -1)
        variables, coefficients = zip(*terms, strict=True) if terms else ((), ())
        if (largest := max(map(abs, (constant, *coefficients)))) > limits.INTEGER:
            as_model_integer(largest)  # which refuses it
        linear = cls._trusted(variables=variables, coefficients=coefficients, comparison=comparison, constant=constant)
        return linear._refuse_overflow()

    def _refuse_overflow(self) -> Self:
        if magnitude(self.variables, self.coefficients) > limits.SUM:
            raise InputError(
                "this sum can pass 2**61, and solvers work in 64 bits; use smaller coefficients or domains"
            )
        return self

    _cannot_overflow = model_validator(mode="after")(_refuse_overflow)

    @property
    def scope(self) -> tuple[Variable, ...]:
        return self.variables

    operands = scope

    def holds(self, values: Sequence[int]) -> bool:
        return bool(COMPARISONS[self.comparison](sum(map(operator.mul, self.coefficients, values)), self.constant))

    @property
    def opposite(self) -> "Linear":
        """It holds exactly when this does not."""
        comparison, step = _OPPOSITES[self.comparison]
        terms = {"variables": self.variables, "coefficients": self.coefficients}
        return self._trusted(**terms, comparison=comparison, constant=self.constant + step)

    def sum_of(self, operands: Iterable[Any]) -> Expression:
        return total(Expression.of(x) * c for x, c in zip(operands, self.coefficients, strict=True))

    def decompose(self, operands: Operands) -> Iterable[Any]:
        yield COMPARISONS[self.comparison](self.sum_of(operands), self.constant)

    def write(self, operands: Sequence[Notation]) -> Notation:
        """Variables that are subtracted go to the right, unless all are."""
        if not operands:
            return Notation(str(self.holds(())))
        terms = list(zip(operands, self.coefficients, strict=True))
        left, right = [(x, c) for x, c in terms if c >= 0], [(x, -c) for x, c in terms if c < 0]
        left, right = (left, right) if left else (terms, [])
        symbol, constant = str(self.comparison), self.constant
        if right and (symbol, constant) in (("<=", -1), (">=", 1)):
            symbol, constant = symbol[0], 0
        sides = notation.weighted_sum(left, 0), notation.weighted_sum(right, constant)
        return notation.infix(symbol, notation.COMPARISON, sides)
