"""Connected blocks of a graph whose vertices may be inside or not."""

from collections.abc import Mapping, Sequence

from seatwise.solvers.transform.clauses.cnf import FALSE, Cnf, Literal

Neighbours = Sequence[Sequence[int]]


def require_one_block(cnf: Cnf, inside: Sequence[Literal], neighbours: Neighbours, most: int) -> None:
    """The first vertex that is inside reaches all others, of which there are fewer than `most`."""
    first, earlier = {}, FALSE
    for vertex, member in enumerate(inside):
        first[vertex], earlier = cnf.all_of((member, -earlier)), cnf.any_of((member, earlier))
    reached = _reached(cnf, first, inside, neighbours, most)
    for vertex, member in enumerate(inside):
        cnf.add(-member, reached[vertex])


def leaders(cnf: Cnf, inside: Sequence[Literal], neighbours: Neighbours, most: int) -> list[Literal]:
    """For each vertex, whether it is the first of a block. No block has more than `most` vertices."""
    found = []
    for vertex, member in enumerate(inside):
        reached = _reached(cnf, {vertex: member}, inside, neighbours, most)
        found.append(cnf.all_of([member, *(-literal for other, literal in reached.items() if other < vertex)]))
    return found


def _reached(
    cnf: Cnf, starts: Mapping[int, Literal], inside: Sequence[Literal], neighbours: Neighbours, most: int
) -> Mapping[int, Literal]:
    """Whether a path of at most `most` vertices, all inside, leads to each vertex from a start."""
    reached = starts
    for _ in range(min(most, len(inside)) - 1):
        nearby = sorted({*reached, *(other for vertex in reached for other in neighbours[vertex])})
        arrivals = {v: cnf.any_of(reached.get(other, FALSE) for other in (v, *neighbours[v])) for v in nearby}
        reached = {vertex: cnf.all_of((inside[vertex], arrives)) for vertex, arrives in arrivals.items()}
    return reached
