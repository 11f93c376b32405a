"""The value of a term for given values of its variables: the meaning that the checker goes by."""

import math
from collections.abc import Hashable, Mapping, Sequence
from itertools import product
from typing import Any

from seatwise.models.core.terms import Node, Placeholder, Term, bounds_of, few_variables, fold
from seatwise.models.core.variable import Variable, as_values

MOST_TRIED = 4096  # combinations of values, to find which a term can take
DENSE = 256  # values; a narrower range serves as it is


class Program:
    """A term as a list of steps, for evaluating it many times."""

    def __init__(self, root: Term) -> None:
        self._steps: list[tuple[Term, list[int]]] = []  # each with the steps that give its operands
        self._places: dict[Variable, int] = {}
        fold(root, self._add)
        self.scope = tuple(self._places)

    def _add(self, term: Term, operands: list[int]) -> int:
        if type(term) is Variable:
            operands = [self._places.setdefault(term, len(self._places))]
        elif not operands and isinstance(term, Placeholder):
            raise term.misplaced()
        self._steps.append((term, operands))
        return len(self._steps) - 1

    def __len__(self) -> int:
        return len(self._steps)

    def __call__(self, values: Sequence[int]) -> int | None:
        """For a value of each variable of `scope`. None if the term has no value there."""
        found: list[int | None] = []
        for term, operands in self._steps:
            if isinstance(term, int):
                found.append(term)
            elif type(term) is Variable:
                found.append(values[operands[0]])
            else:
                found.append(term.evaluate([found[step] for step in operands]))  # type: ignore[union-attr]
        return found[-1]

    def named(self, values: Mapping[str, int]) -> int | None:
        return self([values[x.name] for x in self.scope])

    def over(self, rows: Sequence[Sequence[int]]) -> Sequence[int | None]:
        """Its value for each row, found a step at a time, which is several times quicker."""
        columns: list[Sequence[Any]] = []
        for term, operands in self._steps:
            if isinstance(term, Variable):
                columns.append([row[operands[0]] for row in rows])
            elif isinstance(term, Node) and operands:
                columns.append(list(map(term.evaluate, zip(*(columns[step] for step in operands), strict=True))))
            else:
                columns.append([term.evaluate(()) if isinstance(term, Node) else term] * len(rows))
        return columns[-1]

    @property
    def shape(self) -> Hashable:
        """Equal for terms that differ only in the names of their variables."""
        return tuple(
            term.signature(operands)
            if isinstance(term, Node)
            else (term if isinstance(term, int) else (operands[0], term.domain))
            for term, operands in self._steps
        )


def values_of(term: Term) -> Sequence[int]:
    """In ascending order, every value that a term can take, and perhaps more."""
    if isinstance(term, Variable):
        return term.domain
    low, high = bounds_of(term)
    scope = few_variables(term)
    if scope is None or (combinations := math.prod(len(x.domain) for x in scope)) > MOST_TRIED:
        return range(low, high + 1)
    if high - low <= 1 or (high - low < DENSE and high - low < combinations):  # there is little to gain
        return range(low, high + 1)
    program = Program(term)
    return as_values(program.over(list(product(*(x.domain for x in program.scope)))))
