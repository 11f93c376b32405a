"""Weighted sums. One that is not `enforced`, as its guard is open, only tells whether it has failed or is entailed."""

from seatwise.solvers.jit.decorators import inlined, step
from seatwise.solvers.search.arrays import ACTIVE, ENTAILED, EXPLAINED, FAILED, NONE, Domains, Network, Trailed
from seatwise.solvers.search.atoms import OPPOSITE, variable_of, view_of
from seatwise.solvers.search.domains import contains, fail, high, is_fixed, low, lower, raise_to, remove
from seatwise.solvers.search.domains.past import because, because_fixed, was_lower
from seatwise.solvers.search.propagators import scope_of, weights_of
from seatwise.solvers.search.reasons import detail_of, reason_for

TOO_HIGH, TOO_LOW = range(2)  # the lowest bit of a detail; the rest is the term that was pruned


@inlined
def linear(domains: Domains, net: Network, index: int, enforced: bool) -> int:
    """The sum lies from `low` to `high`. No term may move further from its own bound than the sum has slack."""
    scope, weights = scope_of(net, index), weights_of(net, index)
    lowest = highest = widest = 0
    for term in range(len(scope)):
        one, other = weights[term] * low(domains, scope[term]), weights[term] * high(domains, scope[term])
        lowest += min(one, other)
        highest += max(one, other)
        widest = max(widest, abs(one - other))
    may_rise, may_fall = net.high[index] - lowest, highest - net.low[index]
    slack = min(may_rise, may_fall)
    if slack < 0:
        return fail(domains, reason_for(index, TOO_HIGH if may_rise < 0 else TOO_LOW))
    if net.low[index] <= lowest and highest <= net.high[index]:
        return ENTAILED
    if not enforced or widest <= slack:
        return ACTIVE
    for term in range(len(scope)):
        view, factor = view_of(scope[term], weights[term]), abs(weights[term])
        least, most = lower(domains, view), -lower(domains, view ^ OPPOSITE)
        if factor * (most - least) > slack:
            up, down = may_rise, may_fall
            if factor > 1:  # a division takes longer than all the rest
                up, down = up // factor, down // factor
            up, down = min(up, most - least), min(down, most - least)
            if not raise_to(domains, view ^ OPPOSITE, -least - up, reason_for(index, 2 * term + TOO_HIGH)):
                return FAILED
            if not raise_to(domains, view, most - down, reason_for(index, 2 * term + TOO_LOW)):
                return FAILED
    return ACTIVE


@step
def explain_linear(domains: Trailed, net: Network, index: int, reason: int, key: int, value: int) -> None:
    """With the other terms at their bounds, the opposite of the atom would pass the limit.

    Whatever it passes that by is slack. Terms that fit into the slack are left out, and the rest weakens one more.
    """
    scope, weights = scope_of(net, index), weights_of(net, index)
    sign, pruned = 1 - 2 * (detail_of(reason) & 1), NONE if key == NONE else detail_of(reason) >> 1
    slack = (net.low[index] if sign < 0 else -net.high[index]) - 1
    for term in range(len(scope)):
        bound = 1 - value if term == pruned else was_lower(domains, view_of(scope[term], sign * weights[term]))
        slack += abs(weights[term]) * bound
    weakest, its_factor, latest = NONE, 1, 0
    for term in range(len(scope)):
        view, factor = view_of(scope[term], sign * weights[term]), abs(weights[term])
        if term == pruned:
            continue
        bound = was_lower(domains, view)
        if factor * (bound - domains.root_bound[view]) <= slack:
            slack -= factor * (bound - domains.root_bound[view])
            continue
        if factor <= slack and domains.last_entry[view] > latest:
            weakest, its_factor, latest = domains.counters[EXPLAINED], factor, domains.last_entry[view]
        because(domains, view, bound)
    if weakest != NONE:
        domains.analysis.value[weakest] -= slack // its_factor


@inlined
def not_equal(domains: Domains, net: Network, index: int, enforced: bool) -> int:
    """The sum is not `low`. Once a single term is open, it loses the value that would make it so."""
    scope, weights = scope_of(net, index), weights_of(net, index)
    rest, open_term = net.low[index], NONE
    for term in range(len(scope)):
        if is_fixed(domains, scope[term]):
            rest -= weights[term] * low(domains, scope[term])
        elif open_term == NONE:
            open_term = term
        else:
            return ACTIVE
    if open_term == NONE:
        return ENTAILED if rest else fail(domains, reason_for(index, 0))
    x, value = scope[open_term], rest // weights[open_term]
    if value * weights[open_term] != rest:
        return ENTAILED
    if enforced:
        remove(domains, x, value, reason_for(index, 0))
    return ACTIVE if contains(domains, x, value) else ENTAILED


@step
def explain_not_equal(domains: Trailed, net: Network, index: int, key: int) -> None:
    for x in scope_of(net, index):
        if key == NONE or x != variable_of(key):
            because_fixed(domains, x)
