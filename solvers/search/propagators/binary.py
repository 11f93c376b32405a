"""What follows each change of a domain at once: arc consistency, and forward checking of all-different."""

from seatwise.solvers.jit.bitops import lowest_bit, shift_right, without_lowest
from seatwise.solvers.jit.decorators import inlined, step
from seatwise.solvers.search.arrays import NONE, WORK, Arcs, Cliques, Copied, Domains, Network, State, Trailed
from seatwise.solvers.search.domains import either, keep, low, remove, size, span, word, words
from seatwise.solvers.search.domains.past import because_lacks, root_values
from seatwise.solvers.search.domains.words import set_has
from seatwise.solvers.search.reasons import ARC, TAKEN, reason_for

# A larger domain seldom leaves a neighbour's value unsupported, and is slow to go through. Waiting
# loses no correctness, since the arcs are revised at the latest when the variable is fixed.
LARGEST_REVISED = 128


@inlined
def revise_arcs(domains: Domains, arcs: Arcs, state: State, x: int) -> int:
    """Keep in each neighbour the values that some value of x supports. Returns one wiped out, or NONE."""
    if arcs.group_start[x] == arcs.group_start[x + 1] or size(domains, x) > LARGEST_REVISED:
        return NONE
    for group in range(arcs.group_start[x], arcs.group_start[x + 1]):
        _gather_supports(domains, arcs, state, group)
        domains.counters[WORK] -= (arcs.target_start[group + 1] - arcs.target_start[group]) * arcs.words[group]
        for arc in range(arcs.target_start[group], arcs.target_start[group + 1]):
            y = arcs.target[arc]
            for w in span(domains, y):
                if not keep(domains, y, w, state.first[w - arcs.first_word[group]], reason_for(ARC, group)):
                    return int(y)
    return NONE


@inlined
def partners(arcs: Arcs, group: int, rank: int, w: int) -> int:
    """One word of the set of ranks that a rank supports along a group of arcs."""
    first = arcs.first_word[group]
    return int(arcs.supports[arcs.supports_at[group] + (rank - 64 * first) * arcs.words[group] + w - first])


@inlined
def _gather_supports(domains: Domains, arcs: Arcs, state: State, group: int) -> None:
    x, first, union = arcs.source[group], arcs.first_word[group], state.first
    own_words = words(domains, first, first + arcs.words[group] - 1)
    if own_words.stop - own_words.start == 1:
        rest, at, supported = word(domains, x, own_words.start), arcs.unions_at[group], 0
        while rest:
            supported |= arcs.unions[at + (rest & 255)]
            rest, at = shift_right(rest, 8), at + 256
        union[0] = supported
        return
    for w in own_words:
        union[w - first] = 0
    for own in span(domains, x):
        rest = word(domains, x, own)
        while rest:
            for w in own_words:
                union[w - first] |= partners(arcs, group, 64 * own + lowest_bit(rest), w)
            rest = without_lowest(rest)
            domains.counters[WORK] -= arcs.words[group]


@step
def explain_arc(domains: Trailed, arcs: Arcs, group: int, lost: int) -> None:
    """Every partner of the value had gone from the source."""
    x, rank = arcs.source[group], lost - domains.origin
    for value in root_values(domains, x):
        if partners(arcs, group, value - domains.origin, rank >> 6) >> (rank & 63) & 1:
            because_lacks(domains, x, value)


@inlined
def forward_check(domains: Domains, net: Network, x: int) -> int:
    """Remove a fixed variable's value from all that must differ from it. Returns one wiped out, or NONE."""
    cliques, value = net.cliques, low(domains, x)
    for membership in range(cliques.membership_start[x], cliques.membership_start[x + 1]):
        exempt, clique = cliques.exempt[membership], cliques.clique[membership]
        if exempt != NONE and set_has(net.sets, exempt, value - domains.origin):
            continue
        taken = value + cliques.own_offset[membership]
        domains.counters[WORK] -= cliques.member_start[clique + 1] - cliques.member_start[clique]
        if _removed_at_once(domains, cliques, clique, x, taken):
            continue
        for member in range(cliques.member_start[clique], cliques.member_start[clique + 1]):
            other = cliques.member[member]
            if other != x and not remove(domains, other, taken - cliques.offset[member], reason_for(TAKEN, x)):
                return int(other)
    return NONE


def _remove_from_all(domains: Copied, cliques: Cliques, clique: int, x: int, taken: int) -> bool:
    """With no branch, so that it is vectorised. A wipe-out is noticed when the change is followed."""
    if cliques.dense_at[clique] == NONE:
        return False
    bits, offsets = domains.bits, cliques.dense_offset[cliques.dense_at[clique] :]
    own, taken_rank = bits[x], taken - domains.origin
    for other in range(len(bits)):
        lost = taken_rank - offsets[other]
        bits[other] &= ~((lost >> 6 == 0) << (lost & 63))
    bits[x] = own
    return True


def _one_by_one(domains: Trailed, cliques: Cliques, clique: int, x: int, taken: int) -> bool:
    return False


_removed_at_once = either(_remove_from_all, _one_by_one)
