"""Writing a Model by hand: Python's operators over variables, and a function per constraint."""

import itertools
import math
import numbers
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Literal

from seatwise.models.common import limits
from seatwise.models.common.errors import InputError, quote
from seatwise.models.core.constraints import AllDifferent, Count, Linear, Table
from seatwise.models.core.objective import CostTable, Objective
from seatwise.models.core.relations import Costs, Relation
from seatwise.models.core.variable import Variable, as_domain


@dataclass(frozen=True, eq=False)
class Expression:
    """A sum of weighted variables, a constant and, in an objective, cost tables."""

    terms: Mapping[Variable, int]
    constant: int = 0
    tables: tuple[CostTable, ...] = ()

    __array_ufunc__ = None  # so that NumPy's integers hand their arithmetic to us

    @property
    def variable(self) -> Variable:
        """The variable, if the expression is nothing more."""
        return as_variable(self)

    @property
    def name(self) -> str:
        """The variable's name, which is its key in a solution."""
        return self.variable.name

    def __add__(self, other: "Expression | int") -> "Expression":
        other = as_expression(other)
        terms = dict(self.terms)
        for variable, coefficient in other.terms.items():
            terms[variable] = terms.get(variable, 0) + coefficient
        return Expression(terms, self.constant + other.constant, self.tables + other.tables)

    def __mul__(self, factor: int) -> "Expression":
        if isinstance(factor, Expression):
            raise InputError("variables cannot be multiplied together; state the product with table()")
        factor = as_expression(factor).constant
        terms = {variable: coefficient * factor for variable, coefficient in self.terms.items()}
        tables = tuple(table.replace(weight=table.weight * factor) for table in self.tables)
        return Expression(terms, self.constant * factor, tables)

    __radd__ = __add__
    __rmul__ = __mul__

    def __neg__(self) -> "Expression":
        return self * -1

    def __sub__(self, other: "Expression | int") -> "Expression":
        return self + -as_expression(other)

    def __rsub__(self, other: int) -> "Expression":
        return -self + other

    def __eq__(self, other: "Expression | int") -> Linear:  # type: ignore[override]
        return (self - other)._against_zero("==")

    def __ne__(self, other: "Expression | int") -> Linear:  # type: ignore[override]
        return (self - other)._against_zero("!=")

    def __le__(self, other: "Expression | int") -> Linear:
        return (self - other)._against_zero("<=")

    def __ge__(self, other: "Expression | int") -> Linear:
        return (self - other)._against_zero(">=")

    def __lt__(self, other: "Expression | int") -> Linear:
        return self + 1 <= other

    def __gt__(self, other: "Expression | int") -> Linear:
        return self - 1 >= other

    def __bool__(self) -> bool:
        raise TypeError("an expression has no truth value until it is solved; put constraints in a Model")

    def __repr__(self) -> str:
        parts = [x.name if c == 1 else f"{c}*{x.name}" for x, c in self.terms.items()]
        parts += ["cost(...)"] * len(self.tables)
        return " + ".join([*parts, str(self.constant)] if self.constant or not parts else parts)

    def _against_zero(self, comparison: Literal["==", "!=", "<=", ">="]) -> Linear:
        if self.tables:
            raise InputError("cost() belongs in an objective; use table() in a constraint")
        variables, coefficients = tuple(self.terms), tuple(self.terms.values())
        return Linear(variables=variables, coefficients=coefficients, comparison=comparison, constant=-self.constant)


def as_expression(value: object) -> Expression:
    if isinstance(value, Expression):
        return value
    if isinstance(value, Variable):
        return Expression({value: 1})
    if isinstance(value, numbers.Integral):
        return Expression({}, int(value))
    raise InputError(f"expected a variable or a whole number, not {quote(value)}")


def as_variable(value: object) -> Variable:
    variable, offset = _variable_and_offset(value)
    if offset:
        raise InputError(f"expected a plain variable, not {quote(value)}")
    return variable


def as_objective(value: Any) -> Any:
    if not isinstance(value, Expression):
        return value
    variables, coefficients = tuple(value.terms), tuple(value.terms.values())
    return Objective(variables=variables, coefficients=coefficients, constant=value.constant, tables=value.tables)


def _variable_and_offset(value: object) -> tuple[Variable, int]:
    expression = as_expression(value)
    if list(expression.terms.values()) != [1] or expression.tables:
        raise InputError(f"{quote(value)} is not one variable; declare a variable that equals it")
    return next(iter(expression.terms)), expression.constant


def variable(name: str, domain: Iterable[int], *, helper: bool = False) -> Expression:
    """One variable that takes a value from `domain`."""
    return as_expression(Variable(name=name, domain=as_domain(domain), helper=helper))


def variables(names: str | Iterable[str], domain: Iterable[int]) -> list[Expression]:
    """A variable for each name, all with one domain. A string is split at its spaces."""
    domain = as_domain(domain)
    return [variable(name, domain) for name in (names.split() if isinstance(names, str) else names)]


def all_different(terms: Iterable[Expression], *, exempt: int | Iterable[int] = ()) -> AllDifferent:
    """No two terms, each a variable plus a constant, are equal, unless their value is exempt."""
    pairs = [_variable_and_offset(term) for term in terms]
    offsets = tuple(offset for _, offset in pairs)
    return AllDifferent(
        variables=tuple(x for x, _ in pairs), offsets=offsets if any(offsets) else (), exempt=_set(exempt)
    )


def table(variables: Iterable[Expression], allowed: Iterable[Iterable[int]] | Callable[..., object]) -> Table:
    """The variables take one of the allowed rows. A function of their values is tabulated once."""
    scope = tuple(map(as_variable, variables))
    rows = (row for row in _combinations(scope) if allowed(*row)) if callable(allowed) else allowed
    return Table(variables=scope, relation=rows if isinstance(rows, Relation) else Relation(rows))


def count(
    variables: Iterable[Expression],
    values: int | Iterable[int],
    *,
    min: int = 0,
    max: int | None = None,
    total: Expression | None = None,
) -> Count:
    """From `min` to `max` of the variables take one of `values`; the variable `total` equals how many."""
    scope = tuple(map(as_variable, variables))
    equal = None if total is None else as_variable(total)
    return Count(variables=scope, values=_set(values), min=min, max=max, total=equal)


def cost(variables: Iterable[Expression], costs: Mapping[Any, int] | Callable[..., int]) -> Expression:
    """A term of an objective that depends on the values of one or two variables."""
    scope = tuple(map(as_variable, variables))
    if callable(costs):
        costs = {row: entry for row in _combinations(scope) if (entry := costs(*row))}
    return Expression({}, 0, (CostTable(variables=scope, costs=Costs.of(costs)),))


def _set(values: int | Iterable[int]) -> Any:
    return values if isinstance(values, Iterable) else (values,)


def _combinations(scope: tuple[Variable, ...]) -> Iterable[tuple[int, ...]]:
    if math.prod(len(x.domain) for x in scope) > limits.TABLE_ROWS:
        raise InputError(f"more than {limits.TABLE_ROWS:,} combinations to try; list the rows instead")
    return itertools.product(*(x.domain for x in scope))
