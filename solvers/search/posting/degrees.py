"""Degree filtering at the root, as in subgraph isomorphism."""

from collections.abc import Mapping, Sequence

from seatwise.models.common.bits import mask_of

Arcs = Mapping[int, Sequence[int]]  # one variable's targets, by relation


def filter_by_degree(
    domains: list[int], arcs: Sequence[Arcs], relations: Sequence[Sequence[int]], different: Sequence[int]
) -> None:
    """A variable with k neighbours that all differ, from it too, needs a value with k other partners."""
    inside = set(different)
    degrees = [[(mask & ~(1 << rank)).bit_count() for rank, mask in enumerate(masks)] for masks in relations]
    lowest = list(map(min, degrees))
    enough: dict[tuple[int, int], int] = {}
    for x in different:
        for relation, targets in arcs[x].items():
            if len(targets) > lowest[relation]:
                needed = len(inside.intersection(targets))
                if (relation, needed) not in enough:
                    enough[relation, needed] = mask_of(r for r, n in enumerate(degrees[relation]) if n >= needed)
                domains[x] &= enough[relation, needed]
