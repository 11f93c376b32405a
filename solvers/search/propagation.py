"""Runs the clauses and the propagators to a fixed point, the cheap ones first."""

from seatwise.solvers.jit.bitops import Ints, lowest_bit, without_lowest
from seatwise.solvers.jit.decorators import inlined
from seatwise.solvers.search.arrays import (
    ACTIVE,
    CHEAP_HEAD,
    CLAUSES,
    CONFLICT_REASON,
    DEAR_HEAD,
    ENTAILED,
    ENTAILED_TOP,
    FAILED,
    FIXED,
    NONE,
    PIGEONHOLE,
    TRAIL_TOP,
    WORK,
    Domains,
    Network,
    State,
    Trailed,
)
from seatwise.solvers.search.atoms import variable_of
from seatwise.solvers.search.domains import (
    either,
    has_changed,
    holds,
    is_false,
    is_fixed,
    next_changed,
    refute,
    word,
    words,
)
from seatwise.solvers.search.learning.watches import has_unseen, propagate_clauses
from seatwise.solvers.search.priorities import add_conflict_weight
from seatwise.solvers.search.propagators import scope_of
from seatwise.solvers.search.propagators.binary import forward_check, revise_arcs
from seatwise.solvers.search.propagators.dispatch import run
from seatwise.solvers.search.reasons import GUARD_FALSE

LOST_VALUE = 6  # failures that a value with no candidate counts for: it is a better guide than a wipe-out
SETTLED, UNFINISHED = FAILED + 1, FAILED + 2
TAIL = 1  # a queue's counter comes just after that of its head


@inlined
def has_room(domains: Trailed) -> bool:
    """For any one step of propagation, and for the clause that a conflict after it would give."""
    counters, clauses = domains.counters, domains.clauses
    entries = counters[TRAIL_TOP] + domains.trail.margin + 3 * counters[CLAUSES]
    if entries >= len(domains.trail.key) or counters[CLAUSES] + 1 >= len(clauses.size):
        return False
    return bool(clauses.start[counters[CLAUSES]] + entries < len(clauses.key))


def _never_wiped_out(domains: Trailed, x: int) -> bool:
    """A trailed domain refuses the change that would empty it."""
    return False


_has_room = either(lambda domains: True, has_room)
_has_unseen = either(lambda domains: False, has_unseen)
_propagate_clauses = either(lambda domains: True, propagate_clauses)
_is_wiped_out = either(lambda domains, x: not domains.bits[x], _never_wiped_out)


@inlined
def propagate(domains: Domains, net: Network, state: State) -> int:
    """UNFINISHED means that the allowance or the room ran out; the queues then hold what is left to do."""
    counters = domains.counters
    while counters[WORK] > 0 and _has_room(domains):
        if _has_unseen(domains):
            consistent = _propagate_clauses(domains)
        elif has_changed(domains):
            consistent = _follow_change(domains, net, state)
        else:
            if counters[CHEAP_HEAD] < counters[CHEAP_HEAD + TAIL]:
                index = _next_woken(counters, state, state.cheap, CHEAP_HEAD)
            elif counters[DEAR_HEAD] < counters[DEAR_HEAD + TAIL]:
                index = _next_woken(counters, state, state.dear, DEAR_HEAD)
            else:
                return SETTLED
            consistent = _run_propagator(domains, net, state, index)
        if not consistent:
            return FAILED
    return UNFINISHED


@inlined
def empty_queues(counters: Ints, state: State) -> None:
    while counters[CHEAP_HEAD] < counters[CHEAP_HEAD + TAIL]:
        _next_woken(counters, state, state.cheap, CHEAP_HEAD)
    while counters[DEAR_HEAD] < counters[DEAR_HEAD + TAIL]:
        _next_woken(counters, state, state.dear, DEAR_HEAD)


@inlined
def _next_woken(counters: Ints, state: State, ring: Ints, head: int) -> int:
    index = ring[counters[head] & len(ring) - 1]
    counters[head] += 1
    state.is_woken[index] = False
    return int(index)


@inlined
def _follow_change(domains: Domains, net: Network, state: State) -> bool:
    counters = domains.counters
    x, event = next_changed(domains)
    if _is_wiped_out(domains, x):
        add_conflict_weight(domains, state, x, 2.0)
        return False
    wiped_out = NONE
    if is_fixed(domains, x):
        event |= FIXED
        wiped_out = forward_check(domains, net, x)
    if wiped_out == NONE:
        wiped_out = revise_arcs(domains, net.arcs, state, x)
    if wiped_out != NONE:
        add_conflict_weight(domains, state, x, 1.0)
        add_conflict_weight(domains, state, wiped_out, 1.0)
        return False
    counters[WORK] -= 1 + net.watcher_start[x + 1] - net.watcher_start[x]
    for watch in range(net.watcher_start[x], net.watcher_start[x + 1]):
        index = net.watcher[watch]
        if net.wakes_on[watch] & event and not state.is_woken[index]:
            ring, tail = (state.dear, DEAR_HEAD + TAIL) if net.is_dear[index] else (state.cheap, CHEAP_HEAD + TAIL)
            state.is_woken[index], ring[counters[tail] & len(ring) - 1] = True, index
            counters[tail] += 1
    return True


@inlined
def _run_propagator(domains: Domains, net: Network, state: State, index: int) -> bool:
    """While its guard is open it prunes nothing, and a failure makes the guard false."""
    counters, scope = domains.counters, scope_of(net, index)
    counters[WORK] -= 4 + len(scope)
    key, value = net.guard_key[index], net.guard_value[index]
    enforced = key == NONE or holds(domains, key, value)
    is_off = not enforced and is_false(domains, key, value)
    outcome = ENTAILED if is_off else run(domains, net, state, index, enforced)
    if outcome == ACTIVE:
        return True
    if outcome == ENTAILED or not enforced:
        state.is_woken[index], state.entailed[counters[ENTAILED_TOP]] = True, index
        counters[ENTAILED_TOP] += 1
        return outcome == ENTAILED or refute(domains, key, value, counters[CONFLICT_REASON] | GUARD_FALSE)
    if key != NONE:
        add_conflict_weight(domains, state, variable_of(key), 1.0)
    if net.kind[index] == PIGEONHOLE:
        for number in range(len(net.permutations)):
            if net.permutations[number] == index:
                _weigh_lost_values(domains, net, state, number)
                return False
    for x in scope:
        add_conflict_weight(domains, state, x, 1 / len(scope))
    return False


@inlined
def _weigh_lost_values(domains: Domains, net: Network, state: State, permutation: int) -> None:
    index = net.permutations[permutation]
    weights = state.value_weight[permutation * len(state.value_weight) // len(net.permutations) :]
    for w in words(domains, net.low[index], net.high[index]):
        lost = net.sets[net.payload[index] + 2 + w - net.low[index]]
        for x in scope_of(net, index):
            lost &= ~word(domains, x, w)
        while lost:
            weights[64 * (w - net.low[index]) + lowest_bit(lost)] += LOST_VALUE * state.increment[0]
            lost = without_lowest(lost)
