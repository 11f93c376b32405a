"""A weighted sum of variables, compared with a constant."""

import operator
from collections.abc import Callable, Iterable, Sequence
from typing import Any, Literal

from seatwise.models.common import limits
from seatwise.models.common.errors import InputError, unknown
from seatwise.models.core import notation
from seatwise.models.core.constraints.base import FlatConstraint, Operands
from seatwise.models.core.expression import Expression, total
from seatwise.models.core.notation import Notation
from seatwise.models.core.record import record
from seatwise.models.core.terms import few_among, operands_are
from seatwise.models.core.variable import (
    Integer,
    Variable,
    as_integers,
    as_model_integer,
    as_variables,
    shared,
)

Comparator = Literal["==", "!=", "<=", ">="]
COMPARISONS: dict[str, Callable[[Any, Any], Any]] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_SMALL = 2**20  # so many products of two such numbers add up within the limit
# Each with the change in the constant.
_STRICT = {"<": ("<=", -1), ">": (">=", 1)}
_OPPOSITES: dict[str, tuple[Comparator, int]] = {"==": ("!=", 0), "!=": ("==", 0), "<=": (">=", 1), ">=": ("<=", -1)}


def magnitude(variables: Sequence[Variable], coefficients: Sequence[int]) -> int:
    """How far from zero a weighted sum can get."""
    if len(variables) != len(coefficients):
        raise InputError("give one coefficient per variable", ("coefficients",))
    reach = 0
    for position, x in enumerate(variables):
        low, high = x.bounds
        reach += abs(coefficients[position]) * (high if high > -low else -low)
    return reach


@record
class Linear(FlatConstraint):
    """The weighted sum of the variables compares with `constant` as `comparison` says."""

    constraint = "linear"
    variables: tuple[Variable, ...]  # may be empty, and may name a variable more than once
    coefficients: tuple[Integer, ...]
    comparison: Comparator
    constant: Integer

    def __post_init__(self) -> None:
        if self._is_small():
            return
        self._convert("variables", as_variables)
        self._convert("coefficients", as_integers)
        if type(self.constant) is not int or abs(self.constant) > limits.INTEGER + 1:  # as `opposite` may add 1
            self._convert("constant", as_model_integer)
        if self.comparison not in _OPPOSITES:
            raise unknown("comparison", self.comparison, _OPPOSITES, ("comparison",))
        if magnitude(self.variables, self.coefficients) > limits.SUM:
            raise InputError(
                "this sum can pass 2**61, and solvers work in 64 bits; use smaller coefficients or domains"
            )

    def _is_small(self) -> bool:
        """Whether it is well formed and far from every limit. Most are, and this takes half the time to tell."""
        variables, coefficients, constant = self.variables, self.coefficients, self.constant
        if type(variables) is not tuple or type(coefficients) is not tuple or len(variables) != len(coefficients):
            return False
        for x in variables:
            if type(x) is not Variable or x.bounds[0] < -_SMALL or x.bounds[1] > _SMALL:
                return False
        for number in (*coefficients, constant):
            if type(number) is not int or not -_SMALL <= number <= _SMALL:
                return False
        return len(variables) <= _SMALL and self.comparison in _OPPOSITES

    @classmethod
    def of(cls, variables: Iterable[Variable], coefficients: Iterable[int], comparison: Any, constant: int) -> "Linear":
        """For any of Python's comparisons."""
        if comparison in _STRICT:
            comparison, step = _STRICT[comparison]
            constant += step
        if abs(constant) > limits.INTEGER:
            as_model_integer(constant)  # which refuses it
        return cls(tuple(variables), shared(tuple(coefficients)), comparison, constant)

    @property
    def few_variables(self) -> tuple[Variable, ...] | None:
        return self.variables if len(self.variables) == 1 else few_among(self.variables)

    scope = operands = operands_are("variables")

    def holds(self, values: Sequence[int]) -> bool:
        return bool(COMPARISONS[self.comparison](sum(map(operator.mul, self.coefficients, values)), self.constant))

    @property
    def opposite(self) -> "Linear":
        """It holds exactly when this does not."""
        comparison, step = _OPPOSITES[self.comparison]
        return Linear(self.variables, self.coefficients, comparison, self.constant + step)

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
