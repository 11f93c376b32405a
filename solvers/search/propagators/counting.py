"""Propagators that count: pigeonholes, cardinalities and counts. Each returns False on a failure."""

from seatwise.solvers.jit.bitops import Ints, lowest_bit, popcount, without_lowest
from seatwise.solvers.jit.decorators import inlined, step
from seatwise.solvers.search.arrays import NONE, Details, Domains, Network
from seatwise.solvers.search.domains import (
    first,
    is_small,
    keep_between,
    keep_ranks,
    keep_set,
    last,
    size,
    span,
    width,
    word,
)


@inlined
def pigeonhole(scope: Ints, domains: Domains, scratch: Ints) -> bool:
    """Open variables need as many values as they number; the fixed ones' values are gone from them already.
    With no value to spare, a value's only candidate must take it."""
    words, opened = width(domains), 0
    once, twice = scratch[:words], scratch[words:]
    if is_small(domains):  # in registers, and without a branch
        seen = again = 0
        for x in scope:
            own_word = word(domains, x, 0) if size(domains, x) > 1 else 0
            again |= seen & own_word
            seen |= own_word
            opened += own_word != 0
        once[0], twice[0] = seen, again
    else:
        for w in range(2 * words):
            scratch[w] = 0
        for x in scope:
            if size(domains, x) > 1:
                own = domains.bits[x * words :]
                for w in span(domains, x):
                    twice[w] |= once[w] & own[w]
                    once[w] |= own[w]
                opened += 1
    available = 0
    for w in range(words):
        available += popcount(once[w])
    if available != opened:
        return available > opened
    for w in range(words):
        if once[w] != twice[w]:
            for x in scope:
                only_here = word(domains, x, w) & once[w] & ~twice[w]
                if only_here:  # two such values leave one over, which the next pass finds
                    keep_ranks(domains, x, 64 * w + lowest_bit(only_here), 64 * w + lowest_bit(only_here) + 1)
    return True


@step
def count(net: Network, details: Details, domains: Domains, index: int) -> bool:
    """The number of variables with a value in a set lies between those that must and those that may."""
    start, members = details.value_set[index], range(net.scope_start[index], net.scope_start[index + 1])
    must = may = 0
    for member in members:
        inside, outside = overlap(domains, net.scope[member], net.sets, start)
        may += details.weight[member] * inside
        must += details.weight[member] * (not outside)
    least, most, total = max(details.low[index], must), min(details.high[index], may), details.total[index]
    if total != NONE:
        if not keep_between(domains, net.values, total, least, most):
            return False
        least, most = net.values[first(domains, total)], net.values[last(domains, total)]
    if least > most:
        return False
    for member in members:
        too_many, too_few = must + details.weight[member] > most, may - details.weight[member] < least
        if too_many or too_few:
            inside, outside = overlap(domains, net.scope[member], net.sets, start)
            if inside and outside:
                keep_set(domains, net.scope[member], net.sets, start, too_few)
    return True


@inlined
def overlap(domains: Domains, x: int, sets: Ints, start: int) -> tuple[bool, bool]:
    """Whether a domain has a value inside a set, and whether it has one outside."""
    inside = outside = 0
    for w in span(domains, x):
        inside |= word(domains, x, w) & sets[start + w]
        outside |= word(domains, x, w) & ~sets[start + w]
    return inside != 0, outside != 0


@step
def cardinality(net: Network, details: Details, domains: Domains, scratch: Ints, index: int) -> bool:
    """Bounds on how often each value is taken, by variables that may count more than once.

    The payload holds three numbers per value: least, most, and a variable for its total, or NONE.
    """
    capacity, need = details.per_value[0], details.per_value[1]
    for rank in range(len(net.values)):
        at = details.payload[index] + 3 * rank
        need[rank], capacity[rank], total = details.numbers[at], details.numbers[at + 1], details.numbers[at + 2]
        if total != NONE:
            need[rank] = max(need[rank], net.values[first(domains, total)])
            capacity[rank] = min(capacity[rank], net.values[last(domains, total)])
    scope = net.scope[net.scope_start[index] : net.scope_start[index + 1]]
    weight = details.weight[net.scope_start[index] : net.scope_start[index + 1]]
    # The variables that are open now stay so for this whole pass, whatever it does to them.
    open_members, opened, waiting = details.per_position[0], 0, 0
    for member in range(len(scope)):
        if size(domains, scope[member]) == 1:
            capacity[first(domains, scope[member])] -= weight[member]
            need[first(domains, scope[member])] -= weight[member]
        else:
            open_members[opened] = member
            opened += 1
            waiting += weight[member]
    unplaced = open_members[:opened]
    spare = _close_full_values(domains, scratch, scope, weight, unplaced, capacity) - waiting
    if spare < 0:
        return False
    needed = 0
    for rank in range(len(capacity)):
        if scratch[rank >> 6] >> (rank & 63) & 1:  # what the other values cannot hold must come here
            need[rank] = max(need[rank], capacity[rank] - spare)
        if need[rank] > capacity[rank] or capacity[rank] < 0:
            return False
        needed += max(need[rank], 0)
    if needed > waiting:
        return False
    return needed == 0 or _fill_needs(domains, scratch, scope, weight, unplaced, need, needed == waiting)


@step
def _close_full_values(
    domains: Domains, scratch: Ints, scope: Ints, weight: Ints, unplaced: Ints, capacity: Ints
) -> int:
    """Remove from each variable the values without capacity for it. Returns the capacity in the values that are left,
    and puts those in `scratch`. Variables come heaviest first, so the values that fit change seldom."""
    words, fits_weight = width(domains), 0
    for w in range(words):
        scratch[w] = 0
    for member in unplaced:
        if weight[member] != fits_weight:
            fits_weight = weight[member]
            _at_least(capacity, fits_weight, scratch[words : 2 * words])
        if not keep_set(domains, scope[member], scratch, words, True):
            return -1
        for w in range(words):
            scratch[w] |= word(domains, scope[member], w)
    total = 0
    for rank in range(len(capacity)):
        total += capacity[rank] * (scratch[rank >> 6] >> (rank & 63) & 1)
    return total


@step
def _fill_needs(
    domains: Domains, scratch: Ints, scope: Ints, weight: Ints, unplaced: Ints, need: Ints, none_to_spare: bool
) -> bool:
    """A value that needs all its candidates gets them. Counts `need` down as it finds candidates."""
    words = width(domains)
    _at_least(need, 1, scratch[:words])
    for member in unplaced if none_to_spare else unplaced[:0]:
        if not keep_set(domains, scope[member], scratch, 0, True):
            return False
    for w in range(words):
        short = scratch[w]  # the values with no candidate to spare so far
        for member in unplaced:
            offered = word(domains, scope[member], w) & short
            while offered:
                bit = lowest_bit(offered)
                offered = without_lowest(offered)
                need[64 * w + bit] -= weight[member]
                short &= ~((need[64 * w + bit] < 0) << bit)
        while short:
            rank = 64 * w + lowest_bit(short)
            short = without_lowest(short)
            if need[rank] > 0:
                return False
            for member in unplaced:
                if word(domains, scope[member], w) >> (rank & 63) & 1:
                    keep_ranks(domains, scope[member], rank, rank + 1)
    return True


@step
def _at_least(amounts: Ints, least: int, found: Ints) -> None:
    """The set of the ranks whose amount is at least this."""
    for w in range(len(found)):
        found[w] = 0
    for rank in range(len(amounts)):
        found[rank >> 6] |= (amounts[rank] >= least) << (rank & 63)
