"""No two items are equal."""

import operator
from collections.abc import Iterable, Sequence
from itertools import combinations
from typing import Any

from seatwise.models.common.errors import InputError
from seatwise.models.core import notation
from seatwise.models.core.constraints.base import Constraint, FlatConstraint, Operands
from seatwise.models.core.constraints.logic import among
from seatwise.models.core.expression import Expression, flattened, terms_of
from seatwise.models.core.notation import Notation
from seatwise.models.core.record import record
from seatwise.models.core.terms import operands_are
from seatwise.models.core.variable import (
    Integer,
    Listed,
    Variable,
    as_integers,
    as_listed,
    as_variables,
)


@record
class AllDifferent(FlatConstraint):
    """No two of `variable + offset` are equal, unless that sum is exempt."""

    constraint = "all_different"
    variables: tuple[Variable, ...]
    offsets: tuple[Integer, ...] = ()  # none, or one per variable
    exempt: Listed = ()

    def __post_init__(self) -> None:
        self._convert("variables", as_variables)
        self._convert("offsets", as_integers)
        self._convert("exempt", as_listed)
        if self.offsets and len(self.offsets) != len(self.variables):
            raise InputError("give one offset per variable", ("offsets",))

    scope = operands = operands_are("variables")

    @property
    def shifts(self) -> tuple[int, ...]:
        """The offsets, with zeros if none were given."""
        return self.offsets or (0,) * len(self.variables)

    def holds(self, values: Sequence[int]) -> bool:
        sums = [total for total in map(operator.add, values, self.shifts) if total not in self.exempt]
        return len(set(sums)) == len(sums)

    def is_broken_by(self, values: Sequence[int | None]) -> bool:
        sums = [value + shift for value, shift in zip(values, self.shifts, strict=True) if value is not None]
        sums = [total for total in sums if total not in self.exempt]
        return len(set(sums)) < len(sums)

    def decompose(self, operands: Operands) -> Iterable[Any]:
        for one, other in combinations(map(operator.add, operands, self.shifts), 2):
            yield (one != other) | among(one, self.exempt) if self.exempt else one != other

    def write(self, operands: Sequence[Notation]) -> Notation:
        sums = [notation.weighted_sum([(x, 1)], shift) for x, shift in zip(operands, self.shifts, strict=True)]
        return notation.call("all_different", sums, exempt=self.exempt or None)


def all_different(terms: Any, *, exempt: int | Iterable[int] = ()) -> Constraint:
    """No two terms are equal, unless their value is exempt."""
    items, values = (
        [Expression.of(item) for item in flattened(terms)],
        exempt if isinstance(exempt, range) else tuple(flattened(exempt)),
    )
    if not all(item.is_linear and [weight for _, weight in item.weighted] == [1] for item in items):
        return AllDifferent.over(variables=terms_of(items), exempt=values)
    variables, offsets = tuple(item.weighted[0][0] for item in items), tuple(item.constant for item in items)
    return AllDifferent.over(variables=variables, offsets=offsets if any(offsets) else (), exempt=values)
