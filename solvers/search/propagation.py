"""Runs the propagators to a fixed point, the cheap ones first."""

from seatwise.solvers.kernels.bitops import Ints, lowest_bit, without_lowest
from seatwise.solvers.kernels.jit import inlined
from seatwise.solvers.search.arrays import (
    CARDINALITY,
    COUNT,
    LINEAR,
    NONE,
    NOT_EQUAL,
    PIGEONHOLE,
    TABLE,
    WOKEN_HEAD,
    WOKEN_TAIL,
    WORK,
    Details,
    Domains,
    Network,
    State,
)
from seatwise.solvers.search.domains import has_changed, next_changed, size, width, word
from seatwise.solvers.search.nogoods import apply_nogoods
from seatwise.solvers.search.propagators.binary import forward_check, revise_arcs
from seatwise.solvers.search.propagators.connected import connected
from seatwise.solvers.search.propagators.counting import cardinality, count, pigeonhole
from seatwise.solvers.search.propagators.linear import linear, not_equal
from seatwise.solvers.search.propagators.objective import bound_gain
from seatwise.solvers.search.propagators.table import table

LOST_VALUE = 6  # failures that a value with no candidate counts for: it is a better guide than a wipe-out
FAILED, SETTLED, UNFINISHED = range(3)


@inlined
def propagate(net: Network, details: Details | None, domains: Domains, state: State) -> int:
    """UNFINISHED means that the allowance ran out; the queues then hold what is left to do."""
    counters = domains.counters
    while counters[WORK] > 0:
        if has_changed(domains):
            consistent = _follow_change(net, details, domains, state, next_changed(domains))
        elif counters[WOKEN_HEAD] < counters[WOKEN_TAIL]:
            consistent = _run_propagator(net, details, domains, state, _next_woken(domains, state))
        else:
            consistent = apply_nogoods(domains, state)
            if details is not None:
                consistent = consistent and (len(details.scored) == 0 or bound_gain(details, domains))
            if consistent and not has_changed(domains):
                return SETTLED
        if not consistent:
            while counters[WOKEN_HEAD] < counters[WOKEN_TAIL]:
                _next_woken(domains, state)
            return FAILED
    return UNFINISHED


@inlined
def _next_woken(domains: Domains, state: State) -> int:
    index = state.woken[domains.counters[WOKEN_HEAD] & len(state.woken) - 1]
    domains.counters[WOKEN_HEAD] += 1
    state.is_woken[index] = False
    return int(index)


@inlined
def _follow_change(net: Network, details: Details | None, domains: Domains, state: State, x: int) -> bool:
    counters = domains.counters
    if size(domains, x) == 0:
        state.variable_weight[x] += 2 * state.increment[0]
        return False
    wiped_out = forward_check(net, details, domains, x) if size(domains, x) == 1 else NONE
    if wiped_out == NONE:
        wiped_out = revise_arcs(net, domains, state, x)
    if wiped_out != NONE:
        state.variable_weight[x] += state.increment[0]
        state.variable_weight[wiped_out] += state.increment[0]
        return False
    counters[WORK] -= 1 + net.watcher_start[x + 1] - net.watcher_start[x]
    for watch in range(net.watcher_start[x], net.watcher_start[x + 1]):
        index = net.watcher[watch]
        if not state.is_woken[index]:
            state.is_woken[index] = True
            state.woken[counters[WOKEN_TAIL] & len(state.woken) - 1] = index
            counters[WOKEN_TAIL] += 1
    return True


@inlined
def _run_propagator(net: Network, details: Details | None, domains: Domains, state: State, index: int) -> bool:
    kind, scope = net.kind[index], net.scope[net.scope_start[index] : net.scope_start[index + 1]]
    domains.counters[WORK] -= len(scope) * width(domains)
    consistent = True
    if kind == PIGEONHOLE:
        consistent = pigeonhole(scope, domains, state.scratch)
        if not consistent and index == net.permutation:
            _weigh_lost_values(domains, state, scope)
            return False
    elif details is not None:
        if kind == CARDINALITY:
            consistent = cardinality(net, details, domains, state.scratch, index)
        elif kind == COUNT:
            consistent = count(net, details, domains, index)
        elif kind == LINEAR:
            consistent = linear(net, details, domains, index)
        elif kind == NOT_EQUAL:
            consistent = not_equal(net, details, domains, index)
        elif kind == TABLE:
            consistent = table(net, details, domains, state.scratch, index)
        else:
            consistent = connected(net, details, domains, index)
    if not consistent:
        for x in scope:
            state.variable_weight[x] += state.increment[0] / len(scope)
    return consistent


@inlined
def _weigh_lost_values(domains: Domains, state: State, scope: Ints) -> None:
    for w in range(width(domains)):
        lost = -1
        for x in scope:
            lost &= ~word(domains, x, w)
        while lost and 64 * w + lowest_bit(lost) < len(state.value_weight):
            state.value_weight[64 * w + lowest_bit(lost)] += LOST_VALUE * state.increment[0]
            lost = without_lowest(lost)
