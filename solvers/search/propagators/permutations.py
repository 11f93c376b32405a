"""Propagators on permutations of positions. Position i has the rank `zero + i`; that they differ is posted apart."""

from seatwise.solvers.jit.bitops import Ints
from seatwise.solvers.jit.decorators import step
from seatwise.solvers.search.arrays import ACTIVE, FAILED, NONE, WORK, Domains
from seatwise.solvers.search.domains import after, contains, first, remove, size


@step
def circuit(domains: Domains, successors: Ints, zero: int, is_entered: Ints) -> int:
    """The fixed successors make paths, and one that leaves a position out may not return to its start."""
    positions = len(successors)
    for position in range(positions):
        is_entered[position] = False
    for x in successors:
        if size(domains, x) == 1:
            if is_entered[first(domains, x) - zero]:
                return FAILED
            is_entered[first(domains, x) - zero] = True
    on_paths = 0
    for start in range(positions):
        if not is_entered[start]:
            end, length = start, 1
            while size(domains, successors[end]) == 1:
                end, length = first(domains, successors[end]) - zero, length + 1
            on_paths += length
            if length < positions:
                remove(domains, successors[end], zero + start)  # no other path reads it, and it had two values
    if on_paths:
        return ACTIVE if on_paths == positions else FAILED  # whatever is on no path is on a cycle
    position, length = first(domains, successors[0]) - zero, 1
    while position:
        position, length = first(domains, successors[position]) - zero, length + 1
    return ACTIVE if length == positions else FAILED


@step
def inverse(domains: Domains, scope: Ints, zero: int) -> int:
    """The scope is two permutations. A position of one keeps the positions of the other that still point back."""
    positions = len(scope) >> 1
    for own in range(len(scope)):
        x, others = scope[own], positions if own < positions else 0
        back, rank = zero + own + others - positions, first(domains, x)
        domains.counters[WORK] -= size(domains, x)
        while rank != NONE:
            if not contains(domains, scope[others + rank - zero], back) and not remove(domains, x, rank):
                return FAILED
            rank = after(domains, x, rank)
    return ACTIVE
