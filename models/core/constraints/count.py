"""How many items take one of some values."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import field
from typing import Any, Self

from seatwise.models.common.errors import InputError
from seatwise.models.core import notation
from seatwise.models.core.constraints.base import Applied, Constraint, FlatConstraint, Operands
from seatwise.models.core.constraints.logic import among
from seatwise.models.core.expression import as_term, flattened, terms_of, total
from seatwise.models.core.notation import Notation
from seatwise.models.core.operators import Operators
from seatwise.models.core.record import record, set_slot
from seatwise.models.core.variable import (
    Integer,
    Listed,
    Variable,
    as_listed,
    as_model_integer,
    as_variable,
    as_variables,
)


@record
class Count(FlatConstraint):
    """From `min` to `max` of the variables take one of `values`; `total`, if given, equals how many."""

    constraint = "count"
    variables: tuple[Variable, ...]
    values: Listed
    min: Integer = 0
    max: Integer | None = None
    total: Variable | None = None
    is_bare: bool = field(default=False, init=False)  # `count` was given no limit

    def __post_init__(self) -> None:
        self._convert("variables", as_variables)
        self._convert("values", as_listed)
        self._convert("min", as_model_integer)
        if self.max is not None:
            self._convert("max", as_model_integer)
        if self.total is not None:
            self._convert("total", as_variable)

    @property
    def scope(self) -> tuple[Variable, ...]:
        return self.variables if self.total is None else (*self.variables, self.total)

    @property
    def most(self) -> int:
        """`max`, or the number of variables if that is lower or there is no `max`."""
        return len(self.variables) if self.max is None else min(self.max, len(self.variables))

    def holds(self, values: Sequence[int]) -> bool:
        found = sum(value in self.values for value in values[: len(self.variables)])
        return self.min <= found <= self.most and (self.total is None or values[-1] == found)

    def decompose(self, operands: Operands) -> Iterable[Any]:
        found = total(among(x, self.values) for x in operands[: len(self.variables)])
        return found >= self.min, found <= self.most, self.total is None or found == operands[-1]

    def as_operand(self) -> Self:
        """Other packages' `count` is a number. Here one with no limit given is always true, so it would pass for 1."""
        if self.is_bare:
            raise InputError("cp.count is a constraint, not a number; give it min, max or total, or write sum(x == 1)")
        return self

    def write(self, operands: Sequence[Notation]) -> Notation:
        items, equal = operands[: len(self.variables)], None if self.total is None else operands[-1]
        values = self.values[0] if len(self.values) == 1 else self.values
        return notation.call("count", items, values, min=self.min or None, max=self.max, total=equal)


def count(
    variables: Any, values: int | Iterable[int], *, min: Any = None, max: Any = None, total: Any = None
) -> Constraint:
    """From `min` to `max` of the items take one of `values`; `total`, if given, equals how many."""
    wanted = values if isinstance(values, range | Mapping) else tuple(flattened(values))
    if any(isinstance(item, Operators) for item in (min, max, *(wanted if isinstance(wanted, tuple) else ()))):
        raise InputError("the values, min and max of cp.count are numbers; with expressions, write sum(x == y) >= z")
    limits = {"min": min, "max": max, "total": None if total is None else as_term(total)}
    given = {name: limit for name, limit in limits.items() if limit is not None}
    made = Count.over(variables=terms_of(variables), values=wanted, **given)
    set_slot(made.template if isinstance(made, Applied) else made, "is_bare", not given)
    return made
