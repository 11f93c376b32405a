"""A quick first try at a small Model that embeds one graph in another, as seating a ferry does.

Setting up the general search takes far longer than most such Models take to solve. This needs two rows of masks.
"""

from typing import NamedTuple

import numpy as np

from seatwise.models.core import AllDifferent, Model, SymmetricRelation, Table
from seatwise.solvers.runtime.answers import Values
from seatwise.solvers.runtime.run import Run
from seatwise.solvers.search.embedding import kernel
from seatwise.solvers.search.seeds import scrambled

LARGEST = 63  # variables or values, so that a set of either is a positive word
ALLOWANCE = 1_500_000  # failures times variables squared: some milliseconds, after which restarts and symmetry pay


class Embedding(NamedTuple):
    """The variables take each value once, and neighbours take partners."""

    neighbours: list[int]  # by variable
    partners: tuple[int, ...]  # by value

    def attempt(self, run: Run) -> list[Values] | None:
        """One solution, or none if there is none. None if the allowance ran out first."""
        variables = len(self.neighbours)
        graphs = np.array([*self.neighbours, *self.partners], np.int64)
        rows = np.empty((kernel.ROOT + variables + 1, variables), np.int64)
        seed, allowance = scrambled(run.seed or 0), ALLOWANCE // variables**2
        outcome, run.nodes, run.failures = kernel.embed(graphs, rows, seed, allowance)
        if outcome == kernel.UNDECIDED:
            return None
        return [rows[kernel.SOLUTION].tolist()] if outcome == kernel.EMBEDDED else []


def as_embedding(model: Model) -> Embedding | None:
    """If the Model is a permutation of all its variables, and then one symmetric relation on pairs of them."""
    variables, size = model.variables, len(model.variables)
    if size > LARGEST or len(model.constraints) < 2 or model.scored:
        return None
    different, first = model.constraints[:2]
    if type(different) is not AllDifferent or different.offsets or different.exempt or different.variables != variables:
        return None
    if type(first) is not Table or type(relation := first.relation) is not SymmetricRelation:
        return None
    if len(relation.masks) != size or [x.domain for x in variables] != [range(size)] * size:
        return None
    position, neighbours = model.position, [0] * size
    for table in model.constraints[1:]:
        if type(table) is not Table or table.relation is not relation:
            return None
        one, other = table.variables
        x, y = position[one.name], position[other.name]
        if x == y:
            return None
        neighbours[x] |= 1 << y
        neighbours[y] |= 1 << x
    return Embedding(neighbours, relation.masks)
