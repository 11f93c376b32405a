"""Propagators for conditions on single variables."""

from seatwise.solvers.jit.bitops import Ints
from seatwise.solvers.jit.decorators import inlined
from seatwise.solvers.search.arrays import ACTIVE, ENTAILED, FAILED, NONE, Domains
from seatwise.solvers.search.domains import contains, keep_ranks, keep_set, size
from seatwise.solvers.search.literals import NEGATED, holds, impose
from seatwise.solvers.search.propagators.counting import overlap


@inlined
def clause(domains: Domains, scope: Ints, ranks: Ints) -> int:
    """One of the variables, which have two values at most, takes its rank. Nothing follows while two still can."""
    candidate = NONE
    for position in range(len(scope)):
        if contains(domains, scope[position], ranks[position]):
            if size(domains, scope[position]) == 1:
                return ENTAILED
            if candidate != NONE:
                return ACTIVE
            candidate = position
    if candidate == NONE:
        return FAILED
    keep_ranks(domains, scope[candidate], ranks[candidate], ranks[candidate] + 1)
    return ENTAILED


@inlined
def member(domains: Domains, x: int, sets: Ints, start: int, literal: int) -> int:
    """The literal holds exactly when x takes a value of the set."""
    inside, outside = overlap(domains, x, sets, start)
    if inside != outside:
        return ENTAILED if impose(domains, literal if inside else literal ^ NEGATED) else FAILED
    is_member = holds(domains, literal)
    if not is_member and not holds(domains, literal ^ NEGATED):
        return ACTIVE
    keep_set(domains, x, sets, start, is_member)
    return ENTAILED
