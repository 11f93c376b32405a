"""The core constraints. Each carries its plain meaning in `holds`, which the backends are held to."""

import operator
from collections.abc import Sequence
from typing import Annotated, Any, Literal, Self

from pydantic import PlainValidator, model_validator

from seatwise.models.common.bits import blocks, mask_of
from seatwise.models.common.errors import InputError
from seatwise.models.common.fields import Text
from seatwise.models.common.value import Value
from seatwise.models.core.relations import Relation
from seatwise.models.core.variable import Domain, Integer, Variable

LARGEST_SUM = 2**61  # backends add in 64 bits, and need room to subtract one sum from another
COMPARISONS = {"==": operator.eq, "!=": operator.ne, "<=": operator.le, ">=": operator.ge}


def _as_relation(rows: Any) -> Relation:
    return rows if isinstance(rows, Relation) else Relation(rows)


SharedRelation = Annotated[Relation, PlainValidator(_as_relation)]


def magnitude(variables: Sequence[Variable], coefficients: Sequence[int]) -> int:
    """How far from zero a weighted sum can get."""
    if len(variables) != len(coefficients):
        raise InputError("give one coefficient per variable", ("coefficients",))
    terms = zip(variables, coefficients, strict=True)
    return sum(abs(c) * max(-x.domain[0], x.domain[-1]) for x, c in terms if x.domain)


class BaseConstraint(Value):
    variables: tuple[Variable, ...]  # may be empty, and may name a variable more than once
    source: Text | None = None  # the rule that it came from

    @property
    def scope(self) -> tuple[Variable, ...]:
        """Every variable that it reads, in the order that `holds` takes their values."""
        return self.variables

    def holds(self, values: Sequence[int]) -> bool:
        raise NotImplementedError

    def __bool__(self) -> bool:
        raise TypeError("a constraint has no truth value; list it in a Model, and split a < b < c in two")


class AllDifferent(BaseConstraint):
    """No two of `variable + offset` are equal, unless that sum is exempt."""

    constraint: Literal["all_different"] = "all_different"
    offsets: tuple[Integer, ...] = ()  # none, or one per variable
    exempt: Domain = ()

    @model_validator(mode="after")
    def _has_offset_per_variable(self) -> Self:
        if self.offsets and len(self.offsets) != len(self.variables):
            raise InputError("give one offset per variable", ("offsets",))
        return self

    @property
    def shifts(self) -> tuple[int, ...]:
        """The offsets, with zeros if none were given."""
        return self.offsets or (0,) * len(self.variables)

    def holds(self, values: Sequence[int]) -> bool:
        sums = [total for total in map(operator.add, values, self.shifts) if total not in self.exempt]
        return len(set(sums)) == len(sums)


class Table(BaseConstraint):
    """The variables' values form a row of the relation."""

    constraint: Literal["table"] = "table"
    relation: SharedRelation

    @model_validator(mode="after")
    def _fits_relation(self) -> Self:
        if self.relation.arity not in (None, len(self.variables)):
            raise InputError(f"each row needs {len(self.variables)} numbers, one per variable", ("relation",))
        return self

    def holds(self, values: Sequence[int]) -> bool:
        return tuple(values) in self.relation


class Count(BaseConstraint):
    """From `min` to `max` of the variables take one of `values`; `total`, if given, equals how many."""

    constraint: Literal["count"] = "count"
    values: Domain
    min: Integer = 0
    max: Integer | None = None
    total: Variable | None = None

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


class Linear(BaseConstraint):
    """The weighted sum of the variables compares with `constant` as `comparison` says."""

    constraint: Literal["linear"] = "linear"
    coefficients: tuple[Integer, ...]
    comparison: Literal["==", "!=", "<=", ">="]
    constant: Integer

    @model_validator(mode="after")
    def _cannot_overflow(self) -> Self:
        if magnitude(self.variables, self.coefficients) > LARGEST_SUM:
            raise InputError("this sum can pass 2**61; use smaller coefficients or domains")
        return self

    def holds(self, values: Sequence[int]) -> bool:
        total = sum(map(operator.mul, self.coefficients, values))
        return bool(COMPARISONS[self.comparison](total, self.constant))


class Connected(BaseConstraint):
    """The variables that take one of `values`, at most `max` of them, form at most one block.

    `edges` joins positions in `variables`, in either direction. With `total`, there may be any number
    of blocks, and `total` equals it.
    """

    constraint: Literal["connected"] = "connected"
    edges: SharedRelation
    values: Domain
    max: Integer
    total: Variable | None = None

    @model_validator(mode="after")
    def _joins_pairs(self) -> Self:
        if self.edges.arity not in (None, 2):
            raise InputError("each edge is a pair of positions in `variables`", ("edges",))
        if not self.edges.is_within(range(len(self.variables))):
            raise InputError(f"an edge leaves the positions 0 to {len(self.variables) - 1}; mend it", ("edges",))
        return self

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


Constraint = AllDifferent | Table | Count | Linear | Connected
CONSTRAINTS: dict[str, type[Constraint]] = {
    "all_different": AllDifferent,
    "table": Table,
    "count": Count,
    "linear": Linear,
    "connected": Connected,
}
