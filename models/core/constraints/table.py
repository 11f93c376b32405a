"""The items form one of the listed rows."""

import itertools
import math
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from seatwise.models.common import limits
from seatwise.models.common.errors import InputError
from seatwise.models.core import notation
from seatwise.models.core.constraints.base import Constraint, FlatConstraint, Operands
from seatwise.models.core.constraints.logic import all_of, any_of
from seatwise.models.core.expression import Expression, terms_of
from seatwise.models.core.notation import Notation
from seatwise.models.core.record import record
from seatwise.models.core.relations import Relation, SharedRelation
from seatwise.models.core.terms import has_placeholder, operands_are
from seatwise.models.core.variable import Variable, as_variables


@record
class Table(FlatConstraint):
    """The variables' values form a row of the relation."""

    constraint = "table"
    variables: tuple[Variable, ...]
    relation: SharedRelation

    def __post_init__(self) -> None:
        self._convert("variables", as_variables)
        if not isinstance(self.relation, Relation):
            self._convert("relation", Relation)
        if self.relation.arity not in (None, len(self.variables)):
            raise InputError(f"each row needs {len(self.variables)} numbers, one per variable", ("relation",))

    scope = operands = operands_are("variables")

    def holds(self, values: Sequence[int]) -> bool:
        return tuple(values) in self.relation

    def decompose(self, operands: Operands) -> Iterable[Any]:
        yield any_of(all_of(x == value for x, value in zip(operands, row, strict=True)) for row in self.relation)

    def write(self, operands: Sequence[Notation]) -> Notation:
        return notation.call("table", operands, Notation(self.relation.in_brief()))


def table(variables: Any, allowed: Iterable[Iterable[int]] | Callable[..., object]) -> Constraint:
    """The items take one of the allowed rows. A function of their values is tabulated once."""
    terms = terms_of(variables)
    if callable(allowed):
        function = allowed
        allowed = (row for row in combinations(list(map(Expression.of, terms))) if function(*row))
    return Table.over(variables=terms, relation=allowed if isinstance(allowed, Relation) else Relation(allowed))


def combinations(items: Sequence[Expression]) -> Iterable[tuple[int, ...]]:
    """Every row of values that the items might take."""
    if any(has_placeholder(item.term) for item in items):
        raise InputError("which values these take depends on the room; list the rows, or write cp.apply(function, ...)")
    domains = [item.values for item in items]
    if math.prod(map(len, domains)) > limits.TABLE_ROWS:
        raise InputError(f"more than {limits.TABLE_ROWS:,} combinations to try; list the rows instead")
    return itertools.product(*domains)
