"""Runs the propagators to a fixed point, the cheap ones first."""

from seatwise.solvers.jit.bitops import Ints, lowest_bit, without_lowest
from seatwise.solvers.jit.decorators import inlined, step
from seatwise.solvers.search import arrays
from seatwise.solvers.search.arrays import (
    ACTIVE,
    ENTAILED,
    ENTAILED_TOP,
    FAILED,
    FIXED,
    NONE,
    WOKEN_HEAD,
    WOKEN_TAIL,
    WORK,
    Details,
    Domains,
    Floats,
    Network,
    State,
)
from seatwise.solvers.search.domains import has_changed, next_changed, size, width, word
from seatwise.solvers.search.literals import NEGATED, holds, impose, variable_of
from seatwise.solvers.search.nogoods import apply_nogoods
from seatwise.solvers.search.priorities import add_conflict_weight
from seatwise.solvers.search.propagators.binary import forward_check, revise_arcs
from seatwise.solvers.search.propagators.connected import connected
from seatwise.solvers.search.propagators.counting import cardinality, count, pigeonhole
from seatwise.solvers.search.propagators.functions import element, extremum
from seatwise.solvers.search.propagators.linear import equal, linear, not_equal
from seatwise.solvers.search.propagators.logic import clause, member
from seatwise.solvers.search.propagators.objective import bound_gain
from seatwise.solvers.search.propagators.permutations import circuit, inverse
from seatwise.solvers.search.propagators.regular import regular
from seatwise.solvers.search.propagators.table import compact_table, table

LOST_VALUE = 6  # failures that a value with no candidate counts for: it is a better guide than a wipe-out
SETTLED, UNFINISHED = FAILED + 1, FAILED + 2


@inlined
def propagate(net: Network, details: Details, domains: Domains, state: State) -> int:
    """UNFINISHED means that the allowance ran out; the queues then hold what is left to do."""
    counters = domains.counters
    while counters[WORK] > 0:
        if has_changed(domains):
            consistent = _follow_change(net, details, domains, state)
        elif counters[WOKEN_HEAD] < counters[WOKEN_TAIL]:
            consistent = _run_propagator(net, details, domains, state, _next_woken(domains, state))
        else:
            consistent = apply_nogoods(domains, state)
            if consistent and details.optimising:
                consistent = bound_gain(net, details, domains)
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
def _follow_change(net: Network, details: Details, domains: Domains, state: State) -> bool:
    counters = domains.counters
    x, event = next_changed(domains)
    if size(domains, x) == 0:
        add_conflict_weight(domains, state, x, 2.0)
        return False
    wiped_out = forward_check(net, details, domains, x) if size(domains, x) == 1 else NONE
    if wiped_out == NONE:
        wiped_out = revise_arcs(net, domains, state, x)
    if wiped_out != NONE:
        add_conflict_weight(domains, state, x, 1.0)
        add_conflict_weight(domains, state, wiped_out, 1.0)
        return False
    counters[WORK] -= 1 + net.watcher_start[x + 1] - net.watcher_start[x]
    event = FIXED if size(domains, x) == 1 else event
    for watch in range(net.watcher_start[x], net.watcher_start[x + 1]):
        index = net.watcher[watch]
        if not state.is_woken[index] and net.kind[index] < event:
            state.is_woken[index] = True
            state.woken[counters[WOKEN_TAIL] & len(state.woken) - 1] = index
            counters[WOKEN_TAIL] += 1
    return True


@inlined
def _run_propagator(net: Network, details: Details, domains: Domains, state: State, index: int) -> bool:
    scope = net.scope[net.scope_start[index] : net.scope_start[index + 1]]
    domains.counters[WORK] -= len(scope) * width(domains)
    if net.kind[index] == arrays.PIGEONHOLE:
        if pigeonhole(scope, domains, state.scratch):
            return True
        for number in range(len(net.permutations)):
            if net.permutations[number] == index:
                weights = state.value_weight[number * len(net.values) : (number + 1) * len(net.values)]
                _weigh_lost_values(domains, scope, weights, LOST_VALUE * state.increment[0])
                return False
    else:
        guard = details.guard[index]
        enforced = guard == NONE or holds(domains, guard)
        is_off = not enforced and holds(domains, guard ^ NEGATED)
        outcome = ENTAILED if is_off else _dispatch(net, details, domains, state, index, enforced)
        if outcome == ACTIVE:
            return True
        if outcome == ENTAILED or not enforced:
            state.is_woken[index], state.entailed[domains.counters[ENTAILED_TOP]] = True, index
            domains.counters[ENTAILED_TOP] += 1
            return outcome == ENTAILED or impose(domains, guard ^ NEGATED)
        if guard != NONE:
            add_conflict_weight(domains, state, variable_of(guard), 1.0)
    for x in scope:
        add_conflict_weight(domains, state, x, 1 / len(scope))
    return False


@step
def _dispatch(net: Network, details: Details, domains: Domains, state: State, index: int, enforced: bool) -> int:
    """Only the first three kinds take a guard. While it is open they are not `enforced`, and prune nothing."""
    start, end, scratch = net.scope_start[index], net.scope_start[index + 1], state.scratch
    kind, scope, weights = net.kind[index], net.scope[start:end], details.weight[start:end]
    low, high = details.low[index], details.high[index]
    if kind == arrays.LINEAR:
        return linear(domains, net.values, scope, weights, low, high, enforced)
    if kind == arrays.EQUAL:
        return equal(domains, scope[0], scope[1], low, enforced)
    if kind == arrays.NOT_EQUAL:
        return not_equal(domains, net.values, scope, weights, low, enforced)
    if kind == arrays.CLAUSE:
        return clause(domains, scope, weights)
    if kind == arrays.MEMBER:
        return member(domains, scope[0], net.sets, details.value_set[index], low)
    if kind == arrays.ELEMENT:
        return element(domains, scratch, net.values, scope)
    if kind == arrays.EXTREMUM:
        return extremum(domains, scope, low)
    payload = details.numbers[max(details.payload[index], 0) :]
    if kind == arrays.COMPACT_TABLE:
        return compact_table(domains, scratch, scope, weights, payload, low, high)
    if kind == arrays.REGULAR:
        return regular(domains, scratch, scope, payload, low, high, details.reached)
    if kind == arrays.CIRCUIT:
        return circuit(domains, scope, low, details.per_position[0])
    if kind == arrays.INVERSE:
        return inverse(domains, scope, low)
    if kind == arrays.TABLE:
        consistent = table(domains, scratch, scope, payload, high)
    elif kind == arrays.COUNT:
        consistent = count(net, details, domains, index)
    elif kind == arrays.CARDINALITY:
        consistent = cardinality(net, details, domains, scratch, index)
    else:
        consistent = connected(net, details, domains, index)
    return ACTIVE if consistent else FAILED


@inlined
def _weigh_lost_values(domains: Domains, scope: Ints, weights: Floats, amount: float) -> None:
    for w in range(width(domains)):
        lost = -1
        for x in scope:
            lost &= ~word(domains, x, w)
        while lost and 64 * w + lowest_bit(lost) < len(weights):
            weights[64 * w + lowest_bit(lost)] += amount
            lost = without_lowest(lost)
