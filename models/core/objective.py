"""What a Model maximises or minimises."""

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Annotated, Any, Self

from pydantic import Field, PlainValidator, model_validator

from seatwise.models.common import limits
from seatwise.models.common.errors import InputError
from seatwise.models.common.fields import Text
from seatwise.models.common.value import Value
from seatwise.models.core import notation
from seatwise.models.core.constraints.linear import magnitude
from seatwise.models.core.constraints.table import combinations
from seatwise.models.core.evaluation import Program
from seatwise.models.core.expression import Expression, Operand, terms_of, total
from seatwise.models.core.functions.lookup import Lookup
from seatwise.models.core.relations import Costs
from seatwise.models.core.terms import Node, Term, are_alike, bounds_of, substitute
from seatwise.models.core.variable import Integer, Variable


class CostTable(Value):
    """Adds `weight` times the entry for the values of one or two variables."""

    variables: Annotated[tuple[Variable, ...], Field(min_length=1, max_length=2)]
    costs: Annotated[Costs, PlainValidator(Costs.of)]
    weight: Integer = 1
    source: Text | None = None

    @model_validator(mode="after")
    def _fits_costs(self) -> Self:
        if self.costs and len(next(iter(self.costs))) != len(self.variables):
            raise InputError("each row needs one value per variable, and then its cost", ("costs",))
        return self

    def __str__(self) -> str:
        call = notation.call("cost", [notation.Notation(x.name) for x in self.variables], notation.Notation("..."))
        return notation.weighted_sum([(call, self.weight)], 0).text


class Objective(Value):
    """A constant, plus a weighted sum of variables, plus cost tables, plus any other `expression`.

    Backends are never given the last: a helper variable takes its place.
    """

    variables: tuple[Variable, ...] = ()
    coefficients: tuple[Integer, ...] = ()
    constant: Integer = 0
    tables: tuple[CostTable, ...] = ()
    expression: Operand | None = None

    @classmethod
    def of(cls, value: Any) -> "Objective":
        whole = Expression.of(value)
        nested = [Expression.of(addend) * weight for addend, weight in whole.weighted if isinstance(addend, Node)]
        return cls(
            variables=tuple(whole.terms),
            coefficients=tuple(whole.terms.values()),
            constant=whole.constant,
            tables=whole.tables,
            expression=total(nested).term if nested else None,
        )

    @property
    def whole(self) -> Expression:
        """The inverse of `of`."""
        weighted = (Expression.of(x) * c for x, c in zip(self.variables, self.coefficients, strict=True))
        rest = [] if self.expression is None else [self.expression]
        return total([*weighted, *rest, Expression({}, self.constant, self.tables)])

    @model_validator(mode="after")
    def _cannot_overflow(self) -> Self:
        if self.magnitude > limits.SUM:
            raise InputError("the score can pass 2**61, and solvers work in 64 bits; use smaller weights")
        return self

    @property
    def magnitude(self) -> int:
        """How far the score can get from `constant`."""
        reach = sum(abs(table.weight) * max(map(abs, table.costs.extremes), default=0) for table in self.tables)
        if self.expression is not None:
            reach += max(map(abs, bounds_of(self.expression)))
        return reach + magnitude(self.variables, self.coefficients)

    @property
    def _nested(self) -> Term:
        return 0 if self.expression is None else self.expression

    @cached_property
    def _program(self) -> Program:
        return Program(self._nested)

    @property
    def scope(self) -> tuple[Variable, ...]:
        return (*self.variables, *(x for table in self.tables for x in table.variables), *self._program.scope)

    def has_value(self, values: Mapping[str, int]) -> bool:
        """An objective without a value forbids the solution."""
        return self._program.named(values) is not None

    def value(self, values: Mapping[str, int]) -> int:
        score = sum(c * values[x.name] for x, c in zip(self.variables, self.coefficients, strict=True))
        for table in self.tables:
            score += table.weight * table.costs.get(tuple(values[x.name] for x in table.variables), 0)
        return score + self.constant + (self._program.named(values) or 0)

    def map_variables(self, change: Callable[[Variable], Variable]) -> "Objective":
        rest = self.expression
        return self.replace(
            variables=tuple(map(change, self.variables)),
            tables=tuple(table.replace(variables=tuple(map(change, table.variables))) for table in self.tables),
            expression=None
            if rest is None
            else substitute(rest, lambda x: change(x) if isinstance(x, Variable) else x),
        )

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Objective):
            return NotImplemented
        return self._plain == other._plain and are_alike(self._nested, other._nested)

    def __hash__(self) -> int:
        return hash(self._plain)

    @property
    def _plain(self) -> tuple[object, ...]:
        return self.variables, self.coefficients, self.constant, self.tables

    def __neg__(self) -> "Objective":
        return Objective(
            variables=self.variables,
            coefficients=tuple(-c for c in self.coefficients),
            constant=-self.constant,
            tables=tuple(table.replace(weight=-table.weight) for table in self.tables),
            expression=None if self.expression is None else -Expression.of(self.expression),
        )

    def __str__(self) -> str:
        return repr(self.whole)

    def __getstate__(self) -> dict[Any, Any]:
        """Without the program, each step of which would be pickled with all that lies below it."""
        return super().__getstate__() | {"__dict__": dict(self)}


def cost(variables: Any, costs: Mapping[Any, int] | Callable[..., int]) -> Expression:
    """A term of an objective that depends on the values of one or two items."""
    terms = terms_of(variables)
    if callable(costs):
        costs = {row: entry for row in combinations(list(map(Expression.of, terms))) if (entry := costs(*row))}
    if len(scope := tuple(term for term in terms if isinstance(term, Variable))) == len(terms):
        return Expression({}, 0, (CostTable(variables=scope, costs=Costs.of(costs)),))
    return Expression.of(Lookup(arguments=terms, entries=Costs.of(costs), default=0, name="cost"))
