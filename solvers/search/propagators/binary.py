"""What follows each change of a domain: arc consistency, and forward checking of all-different."""

from seatwise.solvers.jit.bitops import Ints, shift_right
from seatwise.solvers.jit.decorators import inlined
from seatwise.solvers.search.arrays import NONE, WORK, Details, Domains, Network, State
from seatwise.solvers.search.domains import (
    after,
    first,
    is_small,
    keep_set,
    remove,
    size,
    width,
    word,
    word_of,
)

# A larger domain seldom leaves a neighbour's value unsupported, and is slow to go through. Waiting
# loses no correctness, since the arcs are revised at the latest when the variable is fixed.
LARGEST_REVISED = 128


@inlined
def revise_arcs(net: Network, domains: Domains, state: State, x: int) -> int:
    """Keep in each neighbour the values that some value of x supports. Returns one wiped out, or NONE."""
    if size(domains, x) > LARGEST_REVISED:
        return NONE
    for group in range(net.group_start[x], net.group_start[x + 1]):
        _gather_supports(net, domains, state, x, net.group_supports[group])
        domains.counters[WORK] -= (net.arc_start[group + 1] - net.arc_start[group]) * width(domains)
        for arc in range(net.arc_start[group], net.arc_start[group + 1]):
            if not keep_set(domains, net.arc_target[arc], state.scratch, 0, True):
                return int(net.arc_target[arc])
    return NONE


@inlined
def partners(net: Network, domains: Domains, group: int, rank: int, w: int) -> int:
    """One word of the set of values that a value supports along a group of arcs."""
    return int(net.supports[net.group_supports[group] + rank * width(domains) + w])


@inlined
def _gather_supports(net: Network, domains: Domains, state: State, x: int, start: int) -> None:
    words = width(domains)
    if words == 1:
        union = 0
        for byte in range((len(net.values) + 7) >> 3):
            union |= state.byte_supports[32 * start + 256 * byte + (shift_right(word(domains, x, 0), 8 * byte) & 255)]
        state.scratch[0] = union
        return
    for w in range(words):
        state.scratch[w] = 0
    rank = after(domains, x, NONE)
    while rank != NONE:
        for w in range(words):
            state.scratch[w] |= net.supports[start + rank * words + w]
        rank = after(domains, x, rank)
    domains.counters[WORK] -= size(domains, x) * words


@inlined
def forward_check(net: Network, details: Details, domains: Domains, x: int) -> int:
    """Remove a fixed variable's value from all that must differ from it. Returns one wiped out, or NONE."""
    rank = first(domains, x)
    for membership in range(net.membership_start[x], net.membership_start[x + 1]):
        if len(net.sets) > 0 and _is_exempt(net, domains, details.exempt[membership], rank):
            continue
        clique = net.membership_clique[membership]
        taken = rank + net.membership_offset[membership]
        domains.counters[WORK] -= net.clique_start[clique + 1] - net.clique_start[clique]
        start, end = net.clique_start[clique], net.clique_start[clique + 1]
        if is_small(domains):
            _remove_from_all(domains.bits, net.clique_offset[start:end], taken)
            domains.bits[x] = 1 << rank
            continue
        for member in range(start, end):
            other, lost = net.clique_member[member], taken - net.clique_offset[member]
            if other != x and domains.low[other] <= lost <= domains.high[other] and not remove(domains, other, lost):
                return int(other)
    return NONE


@inlined
def _remove_from_all(bits: Ints, offsets: Ints, taken: int) -> None:
    """With no branch, so that it is vectorised. A wipe-out is noticed when the change is followed."""
    for x in range(len(offsets)):
        lost = taken - offsets[x]
        bits[x] &= ~((lost >> 6 == 0) << (lost & 63))


@inlined
def _is_exempt(net: Network, domains: Domains, start: int, rank: int) -> bool:
    return start != NONE and net.sets[start + word_of(domains, rank)] >> (rank & 63) & 1 != 0
