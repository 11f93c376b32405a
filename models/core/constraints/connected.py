"""The items that take some values form a connected block."""

from collections.abc import Iterable, Sequence
from typing import Any

from seatwise.models.common.bits import blocks, mask_of, members
from seatwise.models.common.errors import InputError
from seatwise.models.core import notation
from seatwise.models.core.constraints.base import Constraint, FlatConstraint, Operands
from seatwise.models.core.constraints.logic import among
from seatwise.models.core.expression import as_term, flattened, terms_of, total
from seatwise.models.core.functions.aggregates import least
from seatwise.models.core.functions.choices import where
from seatwise.models.core.notation import Notation
from seatwise.models.core.record import record
from seatwise.models.core.relations import Relation, SharedRelation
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
class Connected(FlatConstraint):
    """The variables that take one of `values`, at most `max` of them, form at most one block.

    `edges` joins positions in `variables`, in either direction. With `total`, there may be any number
    of blocks, and `total` equals it.
    """

    constraint = "connected"
    variables: tuple[Variable, ...]
    edges: SharedRelation
    values: Listed
    max: Integer
    total: Variable | None = None

    def __post_init__(self) -> None:
        self._convert("variables", as_variables)
        if not isinstance(self.edges, Relation):
            self._convert("edges", Relation)
        self._convert("values", as_listed)
        self._convert("max", as_model_integer)
        if self.total is not None:
            self._convert("total", as_variable)
        if self.edges.arity not in (None, 2):
            raise InputError("each edge is a pair of positions in `variables`", ("edges",))
        if not self.edges.is_within(range(len(self.variables))):
            raise InputError(f"an edge leaves the positions 0 to {len(self.variables) - 1}; mend it", ("edges",))

    @property
    def scope(self) -> tuple[Variable, ...]:
        return self.variables if self.total is None else (*self.variables, self.total)

    @property
    def neighbours(self) -> list[int]:
        """For each position, a bit mask of the other positions joined to it."""
        right, left = self.edges.supports(range(len(self.variables)))
        return [(a | b) & ~(1 << i) for i, (a, b) in enumerate(zip(right, left, strict=True))]

    def holds(self, values: Sequence[int]) -> bool:
        inside = mask_of(i for i in range(len(self.variables)) if values[i] in self.values)
        found = len(blocks(inside, self.neighbours))
        return inside.bit_count() <= self.max and (found <= 1 if self.total is None else values[-1] == found)

    def decompose(self, operands: Operands) -> Iterable[Any]:
        """Each member takes the lowest label around it until its block has one, which only one member began with."""
        size = len(self.variables)
        inside = [among(x, self.values) for x in operands[:size]]
        around = [members(mask | 1 << position) for position, mask in enumerate(self.neighbours)]
        labels = [where(member, position, size) for position, member in enumerate(inside)]
        for _ in range(min(size, self.max) - 1):
            labels = [where(inside[i], least(labels[j] for j in around[i]), size) for i in range(size)]
        found = total(label == position for position, label in enumerate(labels))
        return total(inside) <= self.max, found <= 1 if self.total is None else found == operands[-1]

    def write(self, operands: Sequence[Notation]) -> Notation:
        items, equal = operands[: len(self.variables)], None if self.total is None else operands[-1]
        edges = Notation(self.edges.in_brief())
        return notation.call("connected", items, edges, self.values, max=self.max, total=equal)


def connected(items: Any, edges: Any, values: int | Iterable[int], *, max: Any = None, total: Any = None) -> Constraint:
    """The items that take one of `values` form at most one block, or `total` blocks. `edges` pairs positions."""
    terms, equal = terms_of(items), None if total is None else as_term(total)
    most = len(terms) if max is None else max
    return Connected.over(variables=terms, edges=edges, values=tuple(flattened(values)), max=most, total=equal)
