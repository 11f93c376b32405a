"""Propagators that count. Their weights say how many times each variable counts."""

from seatwise.solvers.jit.bitops import Ints, lowest_bit, without_lowest
from seatwise.solvers.jit.decorators import step
from seatwise.solvers.search.arrays import ACTIVE, FAILED, NONE, WORK, Domains, Network, State, Trailed
from seatwise.solvers.search.atoms import AT_LEAST, AT_MOST, key_of
from seatwise.solvers.search.domains import (
    at_least,
    at_most,
    fail,
    fix,
    high,
    is_fixed,
    keep,
    keep_set,
    low,
    overlap,
    span,
    value_at,
    word,
    words,
)
from seatwise.solvers.search.domains.past import (
    because_bounds,
    because_domain,
    because_fixed,
    because_if_within,
    because_lacks,
    because_lower,
    had,
    was_fixed,
    was_low,
)
from seatwise.solvers.search.propagators import scope_of, weights_of
from seatwise.solvers.search.reasons import detail_of, reason_for

MANY_INSIDE, MANY_OUTSIDE, ON_TOTAL = 0, 1, 2  # a count's detail: one of the first two, and perhaps the third
BY_ALL_VALUES, VALUE_IS_FULL, VALUE_IS_SHORT = range(3)  # a cardinality's
LEAST, MOST, TOTAL = range(3)  # the numbers of each rank in a cardinality's payload


@step
def count(domains: Domains, net: Network, index: int) -> int:
    """From `low` to `high` variables have a value in a set: no fewer than must, and no more than may.

    The last of the scope is not counted. If it has a weight, it equals the number.
    """
    scope, weights, values = scope_of(net, index), weights_of(net, index), net.payload[index]
    total, must, may = scope[len(scope) - 1], 0, 0
    for member in range(len(scope) - 1):
        inside, outside = overlap(domains, scope[member], net.sets, values)
        may += weights[member] * inside
        must += weights[member] * (not outside)
    least, most = net.low[index], net.high[index]
    if must > most or may < least:
        return fail(domains, reason_for(index, MANY_INSIDE if must > most else MANY_OUTSIDE))
    if weights[len(scope) - 1]:
        if not at_least(domains, total, must, reason_for(index, MANY_INSIDE | ON_TOTAL)):
            return FAILED
        if not at_most(domains, total, may, reason_for(index, MANY_OUTSIDE | ON_TOTAL)):
            return FAILED
        least, most = low(domains, total), high(domains, total)
    for member in range(len(scope) - 1):
        too_many, too_few = must + weights[member] > most, may - weights[member] < least
        if too_many or too_few:
            inside, outside = overlap(domains, scope[member], net.sets, values)
            if inside and outside:
                reason = reason_for(index, MANY_OUTSIDE if too_few else MANY_INSIDE)
                keep_set(domains, scope[member], net.sets, values, too_few, reason)
    return ACTIVE


@step
def explain_count(domains: Trailed, net: Network, index: int, reason: int) -> None:
    scope, inside = scope_of(net, index), detail_of(reason) & 1 == MANY_INSIDE
    for x in scope[: len(scope) - 1]:
        because_if_within(domains, x, net.sets, net.payload[index], inside)
    if weights_of(net, index)[len(scope) - 1] and not detail_of(reason) & ON_TOTAL:
        because_lower(domains, key_of(scope[len(scope) - 1], AT_MOST if inside else AT_LEAST))


@step
def cardinality(domains: Domains, net: Network, state: State, index: int) -> int:
    """Bounds on how often each of `high` ranks is taken, from the start of word `low`. The heaviest come first."""
    scope, weights, first = scope_of(net, index), weights_of(net, index), 64 * net.low[index]
    room, need = state.room_left[: net.high[index]], state.third[: net.high[index]]
    domains.counters[WORK] -= len(room)
    for rank in range(len(room)):
        own = net.numbers[net.payload[index] + 3 * rank :]
        need[rank], room[rank] = own[LEAST], own[MOST]
        if own[TOTAL] != NONE:
            need[rank], room[rank] = (
                max(own[LEAST], low(domains, own[TOTAL])),
                min(own[MOST], high(domains, own[TOTAL])),
            )
    # The variables that are open now stay so for this whole pass, whatever it does to them.
    opened = waiting = 0
    for member in range(len(scope)):
        if is_fixed(domains, scope[member]):
            room[low(domains, scope[member]) - domains.origin - first] -= weights[member]
            need[low(domains, scope[member]) - domains.origin - first] -= weights[member]
        else:
            state.fourth[opened] = member
            opened, waiting = opened + 1, waiting + weights[member]
    unplaced, offered = state.fourth[:opened], state.first
    if not _close_full_values(domains, net, state, index, unplaced):
        return FAILED
    spare, needed = -waiting, 0
    for rank in range(len(room)):
        spare += room[rank] * (offered[rank >> 6] >> (rank & 63) & 1)
    for rank in range(len(room)):
        if offered[rank >> 6] >> (rank & 63) & 1:  # what the other values cannot hold must come here
            need[rank] = max(need[rank], room[rank] - spare)
        if need[rank] > room[rank] or room[rank] < 0:
            return fail(domains, reason_for(index, BY_ALL_VALUES))
        needed += max(need[rank], 0)
    if spare < 0 or needed > waiting:
        return fail(domains, reason_for(index, BY_ALL_VALUES))
    return _fill_needs(domains, net, state, index, unplaced, needed == waiting) if needed else ACTIVE


@step
def _close_full_values(domains: Domains, net: Network, state: State, index: int, unplaced: Ints) -> bool:
    """Remove from each variable the values without room for it, and put all that are left in `state.first`."""
    scope, weights, first = scope_of(net, index), weights_of(net, index), net.low[index]
    offered, fitting, fits_weight = state.first, state.second, 0
    for w in range((net.high[index] + 63) >> 6):
        offered[w] = 0
    for member in unplaced:
        if weights[member] != fits_weight:
            fits_weight = weights[member]
            _at_least(state.room_left[: net.high[index]], fits_weight, fitting)
        for w in span(domains, scope[member]):
            if not keep(domains, scope[member], w, fitting[w - first], reason_for(index, VALUE_IS_FULL)):
                return False
            offered[w - first] |= word(domains, scope[member], w)
    return True


@step
def _fill_needs(domains: Domains, net: Network, state: State, index: int, unplaced: Ints, none_to_spare: bool) -> int:
    """A value that needs all its candidates gets them. It counts each need down as it finds candidates."""
    scope, weights, first = scope_of(net, index), weights_of(net, index), net.low[index]
    need, wanting, reason = state.third[: net.high[index]], state.first, reason_for(index, BY_ALL_VALUES)
    _at_least(need, 1, wanting)
    if none_to_spare:
        for member in unplaced:
            for w in span(domains, scope[member]):
                if not keep(domains, scope[member], w, wanting[w - first], reason):
                    return FAILED
    for w in words(domains, first, first + (len(need) - 1 >> 6)):
        short, own_need = wanting[w - first], need[64 * (w - first) :]  # the values with no candidate to spare so far
        for member in unplaced:
            offered = word(domains, scope[member], w) & short
            while offered:
                bit, offered = lowest_bit(offered), without_lowest(offered)
                own_need[bit] -= weights[member]
                short &= ~((own_need[bit] < 0) << bit)
        while short:
            bit, short = lowest_bit(short), without_lowest(short)
            if own_need[bit] > 0:
                return fail(domains, reason)
            for member in unplaced:
                if word(domains, scope[member], w) >> bit & 1:
                    fix(domains, scope[member], value_at(domains, w, bit), reason_for(index, VALUE_IS_SHORT))
    return ACTIVE


@step
def _at_least(amounts: Ints, least: int, found: Ints) -> None:
    """The set of the ranks whose amount is at least this."""
    for w in range((len(amounts) + 63) >> 6):
        found[w] = 0
    for rank in range(len(amounts)):
        found[rank >> 6] |= (amounts[rank] >= least) << (rank & 63)


@step
def explain_cardinality(domains: Trailed, net: Network, index: int, reason: int, value: int) -> None:
    """One value's own limits explain most inferences. The rest follow from all values together."""
    scope, weights, numbers = scope_of(net, index), weights_of(net, index), net.numbers[net.payload[index] :]
    own = numbers[3 * (value - domains.origin - 64 * net.low[index]) :] if detail_of(reason) else numbers
    if detail_of(reason) == VALUE_IS_FULL:
        for x in scope:
            if was_fixed(domains, x) and was_low(domains, x) == value:
                because_fixed(domains, x)
        if own[TOTAL] != NONE:
            because_lower(domains, key_of(own[TOTAL], AT_MOST))
        return
    if detail_of(reason) == VALUE_IS_SHORT:
        candidates = 0
        for member in range(len(scope)):
            candidates += weights[member] * had(domains, scope[member], value)
        if candidates <= own[LEAST]:
            for x in scope:
                if not had(domains, x, value):
                    because_lacks(domains, x, value)
            return
    for x in scope:
        because_domain(domains, x)
    for rank in range(net.high[index]):
        if numbers[3 * rank + TOTAL] != NONE:
            because_bounds(domains, numbers[3 * rank + TOTAL])
