"""Propagators for weighted sums. One that is not `enforced` only tells whether it has failed or is entailed."""

from seatwise.solvers.jit.bitops import Ints, shift_right
from seatwise.solvers.jit.decorators import inlined, step
from seatwise.solvers.search.arrays import ACTIVE, ENTAILED, FAILED, NONE, Domains
from seatwise.solvers.search.domains import (
    contains,
    first,
    keep,
    keep_between,
    last,
    rank_from,
    remove,
    size,
    span,
    width,
    word,
)


@inlined
def linear(domains: Domains, values: Ints, scope: Ints, weights: Ints, low: int, high: int, enforced: bool) -> int:
    """No term may move further from its own bound than the whole sum has slack."""
    lowest = highest = widest = 0
    for term in range(len(scope)):
        one = weights[term] * values[first(domains, scope[term])]
        other = weights[term] * values[last(domains, scope[term])]
        lowest += min(one, other)
        highest += max(one, other)
        widest = max(widest, abs(one - other))
    may_rise, may_fall = high - lowest, highest - low
    slack = min(may_rise, may_fall)
    if slack < 0:
        return FAILED
    if low <= lowest and highest <= high:
        return ENTAILED
    for term in range(len(scope) if enforced and widest > slack else 0):
        x, factor = scope[term], abs(weights[term])
        least, most = values[first(domains, x)], values[last(domains, x)]
        if factor * (most - least) > slack:
            up, down = (may_rise, may_fall) if weights[term] > 0 else (may_fall, may_rise)
            if factor > 1:  # a division takes longer than all the rest
                up, down = up // factor, down // factor
            if not keep_between(domains, values, x, most - down, least + up):
                return FAILED
    return ACTIVE


@inlined
def not_equal(domains: Domains, values: Ints, scope: Ints, weights: Ints, constant: int, enforced: bool) -> int:
    """Once a single term is open, it loses the value that would make the sum equal."""
    rest, open_term = constant, NONE
    for term in range(len(scope)):
        if size(domains, scope[term]) == 1:
            rest -= weights[term] * values[first(domains, scope[term])]
        elif open_term == NONE:
            open_term = term
        else:
            return ACTIVE
    if open_term == NONE:
        return ENTAILED if rest else FAILED
    x, rank = scope[open_term], rank_from(values, rest // weights[open_term])
    if rank < len(values) and values[rank] * weights[open_term] == rest and contains(domains, x, rank):
        if not enforced:
            return ACTIVE
        remove(domains, x, rank)
    return ENTAILED


@step
def equal(domains: Domains, x: int, y: int, shift: int, enforced: bool) -> int:
    """The rank of x is that of y plus `shift`. Unlike `linear`, it carries holes across."""
    common = 0
    for w in span(domains, x):
        common |= word(domains, x, w) & _window(domains, y, 64 * w - shift)
    if not common:
        return FAILED
    if enforced:
        for one, other, offset in ((x, y, -shift), (y, x, shift)):
            for w in span(domains, one):
                keep(domains, one, w, _window(domains, other, 64 * w + offset))
    return ENTAILED if size(domains, x) == size(domains, y) == 1 else ACTIVE


@inlined
def _window(domains: Domains, x: int, rank: int) -> int:
    """The 64 bits of a domain from this rank on, which may lie outside it."""
    w, bit = rank >> 6, rank & 63
    lower = word(domains, x, w) if 0 <= w < width(domains) else 0
    upper = word(domains, x, w + 1) if 0 <= w + 1 < width(domains) else 0
    return shift_right(lower, bit) | upper << 1 << (63 - bit)
