"""Sets of small integers held as the bits of a Python int."""

from collections.abc import Iterable, Iterator, Sequence

_IN_LOW_BYTE = [[bit for bit in range(8) if byte >> bit & 1] for byte in range(256)]
_IN_HIGH_BYTE = [[8 + bit for bit in bits] for bits in _IN_LOW_BYTE]


def mask_of(members: Iterable[int]) -> int:
    mask = 0
    for member in members:
        mask |= 1 << member
    return mask


def members(mask: int) -> list[int]:
    """The set bits, lowest first."""
    if mask < 1 << 16:
        return _IN_LOW_BYTE[mask & 255] + _IN_HIGH_BYTE[mask >> 8]
    found = []
    while mask:
        lowest = mask & -mask
        found.append(lowest.bit_length() - 1)
        mask ^= lowest
    return found


def blocks(mask: int, neighbours: Sequence[int]) -> list[int]:
    """The connected parts of a set of vertices, in a graph given as a mask of neighbours per vertex."""
    found = []
    while mask:
        block = frontier = mask & -mask
        while frontier:
            reached = 0
            for vertex in members(frontier):
                reached |= neighbours[vertex]
            frontier = reached & mask & ~block
            block |= frontier
        found.append(block)
        mask &= ~block
    return found


def clique_partition(neighbours: Sequence[int]) -> list[int]:
    """Greedily, so not always the fewest, cliques that between them hold every vertex of a graph once."""
    left, cliques = (1 << len(neighbours)) - 1, []
    while candidates := left:
        clique = 0
        while vertex := candidates & -candidates:
            clique |= vertex
            candidates &= neighbours[vertex.bit_length() - 1] & ~vertex
        cliques.append(clique)
        left ^= clique
    return cliques


def clique_cover(neighbours: Sequence[int]) -> Iterator[list[int]]:
    """Greedily, cliques that between them hold every edge of a graph."""
    uncovered = list(neighbours)
    for vertex in range(len(neighbours)):
        while uncovered[vertex]:
            clique, candidates = [vertex], neighbours[vertex]
            while candidates:
                fresh = candidates & uncovered[vertex] or candidates
                clique.append((fresh & -fresh).bit_length() - 1)
                candidates &= neighbours[clique[-1]]
            covered = mask_of(clique)
            for member in clique:
                uncovered[member] &= ~covered
            yield clique
