"""Small parts of a Model as tables, which propagate all that the part implies and need no helpers inside."""

import math
from collections.abc import Hashable, Sequence
from functools import cached_property
from itertools import product

from seatwise.models.core import Costs, Relation, Variable
from seatwise.models.core.evaluation import Program, as_values
from seatwise.models.core.terms import Node

ALLOWANCE = 3_000_000  # steps of evaluation for one Model: about a second


class Tabulated:
    """A term's value for each combination of its variables' values. Terms of one shape share it."""

    def __init__(self, program: Program) -> None:
        rows = list(product(*(x.domain for x in program.scope)))
        self._entries = [(row, value) for row, value in zip(rows, program.over(rows), strict=True) if value is not None]

    @cached_property
    def holding(self) -> Relation:
        """For a condition: the combinations for which it holds."""
        return Relation.of_sorted(row for row, value in self._entries if value)

    @cached_property
    def graph(self) -> Relation:
        """Each combination, followed by its value."""
        return Relation.of_sorted((*row, value) for row, value in self._entries)

    @cached_property
    def image(self) -> Sequence[int]:
        return as_values(value for _, value in self._entries)

    @cached_property
    def costs(self) -> Costs:
        return Costs((row, value) for row, value in self._entries if value)


class Tabulator:
    def __init__(self) -> None:
        self._allowance = ALLOWANCE
        self._shapes: dict[Hashable, Tabulated] = {}

    def of(self, node: Node, most_rows: int) -> tuple[tuple[Variable, ...], Tabulated] | None:
        """The node's variables and its table, if that is small and there is time for it."""
        if (scope := node.few_variables) is None or (rows := math.prod(len(x.domain) for x in scope)) > most_rows:
            return None
        if self._allowance <= 0:
            return None
        program = Program(node)
        self._allowance -= len(program)
        if (table := self._shapes.get(shape := program.shape)) is None:
            if rows * len(program) > self._allowance:
                return None
            self._allowance -= rows * len(program)
            table = self._shapes[shape] = Tabulated(program)
        return program.scope, table
