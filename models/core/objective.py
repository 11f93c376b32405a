"""What a Model maximises or minimises."""

from collections.abc import Mapping
from typing import Annotated, Self

from pydantic import Field, PlainValidator, model_validator

from seatwise.models.common.errors import InputError
from seatwise.models.common.fields import Text
from seatwise.models.common.value import Value
from seatwise.models.core.constraints import LARGEST_SUM, magnitude
from seatwise.models.core.relations import Costs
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


class Objective(Value):
    """A constant, plus a weighted sum of variables, plus cost tables."""

    variables: tuple[Variable, ...] = ()
    coefficients: tuple[Integer, ...] = ()
    constant: Integer = 0
    tables: tuple[CostTable, ...] = ()

    @model_validator(mode="after")
    def _cannot_overflow(self) -> Self:
        shared = {id(table.costs): table.costs for table in self.tables}
        largest = {key: max(map(abs, costs.values()), default=0) for key, costs in shared.items()}
        reach = sum(abs(table.weight) * largest[id(table.costs)] for table in self.tables)
        if reach + magnitude(self.variables, self.coefficients) > LARGEST_SUM:
            raise InputError("the score can pass 2**61; use smaller weights")
        return self

    @property
    def scope(self) -> tuple[Variable, ...]:
        return (*self.variables, *(variable for table in self.tables for variable in table.variables))

    def value(self, values: Mapping[str, int]) -> int:
        total = sum(c * values[x.name] for x, c in zip(self.variables, self.coefficients, strict=True))
        for table in self.tables:
            total += table.weight * table.costs.get(tuple(values[x.name] for x in table.variables), 0)
        return total + self.constant

    def __neg__(self) -> "Objective":
        return Objective(
            variables=self.variables,
            coefficients=tuple(-c for c in self.coefficients),
            constant=-self.constant,
            tables=tuple(table.replace(weight=-table.weight) for table in self.tables),
        )
