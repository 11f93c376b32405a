"""What all-different implies beyond forward checking, which has always run before these."""

from seatwise.solvers.jit.bitops import Ints, lowest_bit, popcount
from seatwise.solvers.jit.decorators import inlined, step
from seatwise.solvers.search.arrays import ACTIVE, DEPTH, FAILED, INFINITY, NONE, WORK, Domains, Network, State, Trailed
from seatwise.solvers.search.atoms import OPPOSITE, sign_of, variable_of, view_of
from seatwise.solvers.search.domains import fail, fix, is_fixed, lower, raise_to, size, value_at, word, words
from seatwise.solvers.search.domains.past import because, because_domain, because_lacks, had, was_lower
from seatwise.solvers.search.domains.words import set_has
from seatwise.solvers.search.propagators import scope_of, sort_by, weights_of
from seatwise.solvers.search.reasons import detail_of, reason_for

ROOMY = 128  # values


@inlined
def pigeonhole(domains: Domains, net: Network, state: State, index: int) -> int:
    """Open variables need as many values as they number. With none to spare, a value's only candidate must take it.

    The values lie in the words from `low` to `high`. A permutation has the set of them as its payload.
    """
    scope, own_words = scope_of(net, index), words(domains, net.low[index], net.high[index])
    if own_words.stop - own_words.start > 2 and domains.counters[DEPTH] and _is_roomy(domains, scope):
        return ACTIVE
    once, twice = state.first, state.second
    opened = available = 0
    for w in own_words:
        seen = again = opened = 0
        for x in scope:
            own = 0 if is_fixed(domains, x) else word(domains, x, w)
            again |= seen & own
            seen |= own
            opened += not is_fixed(domains, x)
        once[w - own_words.start], twice[w - own_words.start] = seen, again
        available += popcount(seen)
    domains.counters[WORK] -= len(scope) * (own_words.stop - own_words.start)
    if available != opened:
        return ACTIVE if available > opened else fail(domains, reason_for(index, 0))
    for w in own_words:
        lonely = once[w - own_words.start] & ~twice[w - own_words.start]
        if lonely:
            for x in scope:
                only_here = word(domains, x, w) & lonely
                if only_here:  # two such values leave one over, which the next pass finds
                    fix(domains, x, value_at(domains, w, lowest_bit(only_here)), reason_for(index, 0))
    return ACTIVE


@step
def _is_roomy(domains: Domains, scope: Ints) -> bool:
    """While every open variable has this many values, one seldom runs out of candidates, and looking is slow."""
    for x in scope:
        if not is_fixed(domains, x) and size(domains, x) <= ROOMY:
            return False
    return True


@step
def explain_pigeonhole(domains: Trailed, net: Network, index: int, key: int, value: int) -> None:
    """In a permutation every value needs a variable, whatever has become of the other values."""
    scope = scope_of(net, index)
    if net.payload[index] == NONE:
        for x in scope:
            because_domain(domains, x)
        return
    lost = _lost_value(domains, net, index) if key == NONE else value
    for x in scope:
        if key == NONE or x != variable_of(key):
            because_lacks(domains, x, lost)


@inlined
def _lost_value(domains: Trailed, net: Network, index: int) -> int:
    for rank in range(64 * net.low[index], 64 * net.high[index] + 64):
        is_lost = set_has(net.sets, net.payload[index], rank)
        for x in scope_of(net, index):
            if not is_lost:
                break
            is_lost = not had(domains, x, domains.origin + rank)
        if is_lost:
            return domains.origin + rank
    return NONE


@step
def hall_intervals(domains: Trailed, net: Network, state: State, index: int) -> int:
    """As many variables as an interval has values fill it, and push the others' bounds out of it.

    The weights are the offsets. One variable too many is pushed past its own other bound, which is the failure.
    """
    scope, offsets = scope_of(net, index), weights_of(net, index)
    highs, members, lows = state.first, state.second, state.third
    domains.counters[WORK] -= len(scope) ** 2
    for sign in (1, -1):
        for member in range(len(scope)):
            highs[member] = sign * offsets[member] - lower(domains, view_of(scope[member], -sign))
            members[member] = member
        sort_by(highs, members, len(scope))
        for i in range(len(scope)):
            lows[i] = sign * offsets[members[i]] + lower(domains, view_of(scope[members[i]], sign))
        for start in lows[: len(scope)]:
            inside, filled_to = 0, -INFINITY
            for i in range(len(scope)):
                if lows[i] < start:
                    continue
                member = members[i]
                if lows[i] <= filled_to:
                    beyond = filled_to + 1 - sign * offsets[member]
                    if not raise_to(domains, view_of(scope[member], sign), beyond, reason_for(index, member)):
                        return FAILED
                inside += 1
                if inside == highs[i] - start + 1:
                    filled_to = highs[i]
    return ACTIVE


@step
def explain_hall_interval(
    domains: Trailed, net: Network, state: State, index: int, reason: int, key: int, value: int
) -> None:
    """It ends just before the new bound. Of those that hold the old bound, this takes the shortest."""
    scope, offsets, pushed, sign = scope_of(net, index), weights_of(net, index), detail_of(reason), sign_of(key)
    end, old = value - 1 + sign * offsets[pushed], was_lower(domains, key) + sign * offsets[pushed]
    distances, members, found = state.first, state.second, 0
    for member in range(len(scope)):
        view, offset = view_of(scope[member], sign), sign * offsets[member]
        if member != pushed and offset - was_lower(domains, view ^ OPPOSITE) <= end:
            distances[found], members[found] = end - offset - was_lower(domains, view), member
            found += 1
    sort_by(distances, members, found)
    length = end - old + 1
    while distances[length - 1] >= length:  # the variables nearest to the end do not all lie within it
        length += 1
    start = end - length + 1
    because(domains, key, start - sign * offsets[pushed])
    for member in members[:length]:
        because(domains, view_of(scope[member], sign), start - sign * offsets[member])
        because(domains, view_of(scope[member], -sign), sign * offsets[member] - end)
