"""Breaks a layout's symmetry when one solution will do."""

from collections import defaultdict

from seatwise.solvers.runtime.run import Run
from seatwise.solvers.search.arrays import NONE
from seatwise.solvers.search.atoms import DIFFERS, key_of
from seatwise.solvers.search.posting import Posting
from seatwise.solvers.search.posting.variables import Atom
from seatwise.solvers.transform.automorphisms import ColouredGraph


def may_be_symmetric(posting: Posting) -> bool:
    """Whether the model is a permutation of all its variables with symmetric tables, and nothing more."""
    only_permutation = len(posting.cliques) == len(posting.propagators) == 1 and bool(posting.permutations)
    if not only_permutation or posting.clauses or posting.gain != NONE:
        return False
    return len(posting.cliques[0].members) == len(posting.domains) and 0 < len(posting.matrices) == len(posting.tables)


def symmetry_breaking(posting: Posting, run: Run) -> list[Atom]:
    """Assumptions that confine the value with the fewest partners to one variable of each orbit.

    Some variable takes that value, and an automorphism carries any such solution to one where it is
    the first of its orbit that does.
    """
    edges: dict[int, list[tuple[int, int]]] = defaultdict(list)
    for x, arcs in posting.arcs.items():
        for matrix, targets in arcs.items():
            edges[matrix] += [(x, y) for y in targets]

    def partners(value: int) -> int:
        ranks = ((own.partners, value - posting.origin - 64 * own.first_word) for own in posting.matrices)
        return sum(masks[rank].bit_count() for masks, rank in ranks if 0 <= rank < len(masks))

    scarcest = min(sorted(set().union(*posting.domains)), key=partners)
    orbits = ColouredGraph(list(map(tuple, posting.domains)), *edges.values(), run=run).orbits
    return [(key_of(x, DIFFERS), scarcest) for orbit in orbits for x in orbit[1:]]
