"""A literal says that a variable takes a rank, or is at most that rank, or it denies one of these."""

from seatwise.solvers.jit.decorators import inlined, step
from seatwise.solvers.search.arrays import INFINITY, Domains
from seatwise.solvers.search.domains import contains, first, keep_ranks, last, remove, size

# The lowest bits. A refutation is no choice: it is what was left when its opposite had been searched.
NEGATED, IS_BOUND, REFUTATION = 1, 2, 4


@inlined
def takes(x: int, rank: int) -> int:
    return x << 32 | rank << 3


@inlined
def at_most(x: int, rank: int) -> int:
    return takes(x, rank) | IS_BOUND


@inlined
def variable_of(literal: int) -> int:
    return literal >> 32


@inlined
def _rank_of(literal: int) -> int:
    return (literal & 0xFFFFFFFF) >> 3


@inlined
def holds(domains: Domains, literal: int) -> bool:
    """Whether it is true of every value that is left."""
    x, rank = variable_of(literal), _rank_of(literal)
    if literal & IS_BOUND:
        return first(domains, x) > rank if literal & NEGATED else last(domains, x) <= rank
    if literal & NEGATED:
        return not contains(domains, x, rank)
    return size(domains, x) == 1 and first(domains, x) == rank


@step
def impose(domains: Domains, literal: int) -> bool:
    x, rank = variable_of(literal), _rank_of(literal)
    lowest, beyond = 0 if literal & IS_BOUND else rank, rank + 1
    if literal & NEGATED:
        if not literal & IS_BOUND:
            return remove(domains, x, rank)
        lowest, beyond = beyond, INFINITY
    return keep_ranks(domains, x, lowest, beyond)
