"""Breaks a layout's symmetry when one solution will do."""

from collections import defaultdict

from seatwise.solvers.runtime.run import Run
from seatwise.solvers.search.posting import Posting
from seatwise.solvers.transform.automorphisms import ColouredGraph


def may_be_symmetric(posting: Posting) -> bool:
    """Whether the model is a permutation of all its variables with symmetric tables, and nothing more."""
    only_permutation = len(posting.cliques) == len(posting.propagators) == 1 and bool(posting.permutations)
    whole = only_permutation and len(set(posting.propagators[0].scope)) == len(posting.domains)
    return whole and bool(posting.relations) and all(a == b for a, b in posting.directions.values())


def narrowed_domains(posting: Posting, run: Run) -> list[int]:
    """The domains, with the value that has the fewest partners confined to one variable of each orbit.

    Some variable takes that value, and an automorphism carries any such solution to one where it is
    the first of its orbit that does.
    """
    edges: dict[int, list[tuple[int, int]]] = defaultdict(list)
    for x, arcs in enumerate(posting.arcs):
        for relation, targets in arcs.items():
            edges[relation] += [(x, y) for y in targets]
    domains = list(posting.domains)
    open_ranks = (rank for rank in range(len(posting.index.values)) if any(d >> rank & 1 for d in domains))
    scarcest = min(open_ranks, key=lambda rank: sum(partners[rank].bit_count() for partners in posting.relations))
    for orbit in ColouredGraph(domains, *edges.values(), run=run).orbits:
        for x in orbit[1:]:
            domains[x] &= ~(1 << scarcest)
    return domains
