"""Propagators for a variable, the first of the scope, that equals a function of the others."""

from seatwise.solvers.jit.bitops import Ints
from seatwise.solvers.jit.decorators import inlined, step
from seatwise.solvers.search.arrays import ACTIVE, FAILED, INFINITY, NONE, Domains
from seatwise.solvers.search.domains import after, first, keep_ranks, keep_set, last, remove, size, span, word
from seatwise.solvers.search.propagators.linear import equal


@step
def element(domains: Domains, offered: Ints, values: Ints, scope: Ints) -> int:
    """The scope is the result, the index, which is in range, and the items.

    An index stays while its item shares a value with the result, and the result keeps what such items offer.
    """
    result, index, items = scope[0], scope[1], scope[2:]
    rank = first(domains, index)
    if size(domains, index) == 1:
        return equal(domains, result, items[values[rank]], 0, True)
    for w in span(domains, result):
        offered[w] = 0
    while rank != NONE:
        shared = 0
        for w in span(domains, result):
            own = word(domains, items[values[rank]], w) & word(domains, result, w)
            offered[w] |= own
            shared |= own
        if not shared and not remove(domains, index, rank):
            return FAILED
        rank = after(domains, index, rank)
    return ACTIVE if keep_set(domains, result, offered, 0, True) else FAILED


@step
def extremum(domains: Domains, scope: Ints, sign: int) -> int:
    """The result is the greatest item, once all ranks are multiplied by `sign`.

    No item may pass the result, and if only one can reach it, that one must.
    """
    least = most = -INFINITY
    for x in scope[1:]:
        low, high = _signed_bounds(domains, x, sign)
        least, most = max(least, low), max(most, high)
    if not _keep_signed(domains, scope[0], sign, least, most):
        return FAILED
    least, most = _signed_bounds(domains, scope[0], sign)
    reaching = 0
    for x in scope[1:]:
        reaching += _signed_bounds(domains, x, sign)[1] >= least
    for x in scope[1:]:
        must_reach = reaching == 1 and _signed_bounds(domains, x, sign)[1] >= least
        if not _keep_signed(domains, x, sign, least if must_reach else -INFINITY, most):
            return FAILED
    return ACTIVE


@inlined
def _signed_bounds(domains: Domains, x: int, sign: int) -> tuple[int, int]:
    return (first(domains, x), last(domains, x)) if sign > 0 else (-last(domains, x), -first(domains, x))


@inlined
def _keep_signed(domains: Domains, x: int, sign: int, least: int, most: int) -> bool:
    return keep_ranks(domains, x, least if sign > 0 else -most, 1 + (most if sign > 0 else -least))
