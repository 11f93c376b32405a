"""Small parts of a Model as tables, which propagate all that the part implies and need no helpers inside."""

import math
from collections import defaultdict
from collections.abc import Hashable, Sequence
from functools import cached_property
from itertools import product

from seatwise.models.core import AllDifferent, Costs, Model, Relation, Variable
from seatwise.models.core.evaluation import MOST_TRIED, Program, values_of
from seatwise.models.core.terms import Node
from seatwise.models.core.variable import as_values

ALLOWANCE = 3_000_000  # steps of evaluation for one Model: about a second


class Tabulated:
    """A term's value for each combination of its variables' values. Terms of one shape share it."""

    def __init__(self, program: Program, all_differ: bool) -> None:
        rows = list(product(*(x.domain for x in program.scope)))
        if all_differ:
            rows = [row for row in rows if len(set(row)) == len(row)]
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
    """It leaves out the combinations that an all-different of the Model forbids anyway.

    That tells a solver that `abs(x - y)` is never 0, and so perhaps that each of its other values must be taken.
    """

    def __init__(self, model: Model) -> None:
        self._cliques: dict[str, set[int]] = defaultdict(set)  # the all-differents that each variable is in
        for number, constraint in enumerate(model.constraints):
            if type(constraint) is AllDifferent and not constraint.exempt and not any(constraint.offsets):
                for x in constraint.variables:
                    self._cliques[x.name].add(number)
        self._allowance = ALLOWANCE
        self._shapes: dict[Hashable, Tabulated] = {}

    def of(self, node: Node, most_rows: int) -> tuple[tuple[Variable, ...], Tabulated] | None:
        """The node's variables and its table, if that is small and there is time for it."""
        if (scope := node.few_variables) is None or (rows := math.prod(len(x.domain) for x in scope)) > most_rows:
            return None
        if self._allowance <= 0:
            return None
        program, all_differ = Program(node), self._all_differ(scope)
        self._allowance -= len(program)
        if (table := self._shapes.get(shape := (program.shape, all_differ))) is None:
            if rows * len(program) > self._allowance:
                return None
            self._allowance -= rows * len(program)
            table = self._shapes[shape] = Tabulated(program, all_differ)
        return program.scope, table

    def values(self, written: Node, flat: Node) -> Sequence[int]:
        """Every value that a function can take, and perhaps more. `flat` is the same function of helpers."""
        if self._all_differ(written.few_variables or ()) and (found := self.of(written, MOST_TRIED)):
            return found[1].image
        return values_of(flat)

    def _all_differ(self, scope: Sequence[Variable]) -> bool:
        """Never where that would leave no combination, since a helper needs a value."""
        if len(scope) < 2 or not all(x.name in self._cliques and len(x.domain) >= len(scope) for x in scope):
            return False
        return bool(set.intersection(*(self._cliques[x.name] for x in scope)))
