"""Degree filtering at the root, as in subgraph isomorphism."""

from functools import cache

from seatwise.models.core.variable import as_values
from seatwise.solvers.search.posting.store import Posting
from seatwise.solvers.search.posting.variables import Domain


def filter_by_degree(posting: Posting, different: set[int]) -> None:
    """A variable with k neighbours that all differ, from it too, needs a value with k other partners."""
    degrees = [[(mask & ~(1 << bit)).bit_count() for bit, mask in enumerate(own.partners)] for own in posting.matrices]
    lowest = list(map(min, degrees))

    @cache
    def with_enough(matrix: int, needed: int) -> Domain:
        first = posting.origin + 64 * posting.matrices[matrix].first_word
        return as_values(first + bit for bit, degree in enumerate(degrees[matrix]) if degree >= needed)

    for x in different:
        for matrix, targets in posting.arcs.get(x, {}).items():
            if len(targets) > lowest[matrix]:
                posting.restrict(x, with_enough(matrix, len(different.intersection(targets))))
