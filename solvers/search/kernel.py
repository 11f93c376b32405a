"""The search: propagate and decide; on a failure, learn a clause and jump back, or else refute the last decision.

Without learning it is a depth-first search, which meets each solution once. That serves to count and to list.
"""

from seatwise.solvers.jit.bitops import Ints, leading_zeros
from seatwise.solvers.jit.decorators import inlined, kernel, step
from seatwise.solvers.search.arrays import (
    ASSUMED,
    ASSUMPTIONS,
    CLAUSES,
    DEPTH,
    ENTAILED_TOP,
    FAILED,
    FAILURES,
    FLOOR,
    FOUND,
    LEARNING,
    LEAST_GAIN,
    NODES,
    NONE,
    RESTART_AT,
    RESTART_GAP,
    RESTARTS,
    SHUFFLE,
    STOP_AT,
    Domains,
    Network,
    State,
    Trailed,
)
from seatwise.solvers.search.atoms import variable_of
from seatwise.solvers.search.branching import choose
from seatwise.solvers.search.domains import either, holds, impose, is_false, low, mark, raise_to, refute, undo
from seatwise.solvers.search.learning.analysis import explain_conflict, explain_entry, find_core, learn
from seatwise.solvers.search.priorities import add_conflict_weight, decay_weights
from seatwise.solvers.search.propagation import UNFINISHED, empty_queues, propagate
from seatwise.solvers.search.reasons import CLAUSE, DECISION, reason_for

# How a call ends. After PAUSED the next goes on from there. After the rest, the search is back at the root.
PAUSED = 0  # the allowance of work is spent, `found` is full, or the arrays must grow
SOLVED = 1  # only while learning
STOPPED = 2  # by the limit on failures
EXHAUSTED = 3  # there are no more solutions under the assumptions
IMPOSSIBLE = 4  # nor under any others

_GO_ON = -1


@kernel
def search(domains: Domains, net: Network, state: State, found: Ints) -> int:
    """Solutions go into the rows of `found`; with no rows they are only counted."""
    counters, ending = domains.counters, _GO_ON
    while ending == _GO_ON:
        outcome = FAILED
        if net.gain == NONE or raise_to(domains, net.gain, counters[LEAST_GAIN], reason_for(DECISION, 0)):
            outcome = propagate(domains, net, state)
        if outcome == UNFINISHED:
            return PAUSED
        if outcome == FAILED:
            ending = _recover(domains, net, state)
        elif counters[FAILURES] >= counters[STOP_AT] >= 0:
            ending = STOPPED
        elif counters[ASSUMED] <= counters[ASSUMPTIONS]:
            ending = _assume(domains, net, state)
        elif counters[FAILURES] >= counters[RESTART_AT]:
            _restart(domains, state)
        else:
            ending = _decide(domains, net, state, found)
    if ending != PAUSED:
        _ascend(domains, state, 0)
    return ending


@inlined
def _assume(domains: Domains, net: Network, state: State) -> int:
    """Each on a level of its own. One more level has none, so that no refutation ever narrows the root."""
    counters = domains.counters
    number = counters[ASSUMED]
    if number == counters[ASSUMPTIONS]:
        if not counters[LEARNING]:
            _open_level(domains, NONE, 0)
        counters[FLOOR] = counters[DEPTH]
    elif is_false(domains, state.assumed_key[number], state.assumed_value[number]):
        if counters[LEARNING]:
            _find_core(domains, net, state, state.assumed_key[number], state.assumed_value[number])
        return EXHAUSTED
    elif not holds(domains, state.assumed_key[number], state.assumed_value[number]):
        _open_level(domains, state.assumed_key[number], state.assumed_value[number])
    counters[ASSUMED] += 1
    return _GO_ON


@inlined
def _decide(domains: Domains, net: Network, state: State, found: Ints) -> int:
    counters = domains.counters
    key, value = choose(domains, net, state)
    if key != NONE:
        counters[NODES] += 1
        _open_level(domains, key, value)
        return _GO_ON
    for x in range(found.shape[1]):
        found[counters[FOUND], x] = low(domains, x)
    counters[FOUND] += 1
    if counters[LEARNING]:
        return SOLVED
    ending = _refute_last(domains, state)
    return PAUSED if ending == _GO_ON and counters[FOUND] == len(found) else ending


@inlined
def _open_level(domains: Domains, key: int, value: int) -> None:
    counters, levels, depth = domains.counters, domains.levels, domains.counters[DEPTH]
    levels.trail_top[depth], levels.entailed_top[depth] = mark(domains), counters[ENTAILED_TOP]
    levels.assumed[depth], levels.key[depth], levels.value[depth] = counters[ASSUMED], key, value
    counters[DEPTH] += 1
    if key != NONE:
        impose(domains, key, value, reason_for(DECISION, 0))


@step
def _ascend(domains: Domains, state: State, depth: int) -> None:
    """Go back to just before the decision at this depth, if there is one."""
    counters, levels = domains.counters, domains.levels
    if depth < counters[DEPTH]:
        empty_queues(counters, state)
        undo(domains, levels.trail_top[depth])
        for entry in range(levels.entailed_top[depth], counters[ENTAILED_TOP]):
            state.is_woken[state.entailed[entry]] = False
        counters[DEPTH], counters[ENTAILED_TOP] = depth, levels.entailed_top[depth]
        counters[ASSUMED] = levels.assumed[depth]


@inlined
def _recover(domains: Domains, net: Network, state: State) -> int:
    counters = domains.counters
    counters[FAILURES] += 1
    decay_weights(domains, state)
    if not counters[DEPTH]:
        return IMPOSSIBLE
    return _backjump(domains, net, state) if counters[LEARNING] else _refute_last(domains, state)


@inlined
def _refute_last(domains: Domains, state: State) -> int:
    """Take back the last decision, and go on with its opposite. That leaves its variable some values."""
    counters, depth = domains.counters, domains.counters[DEPTH] - 1
    if depth < counters[FLOOR] or counters[ASSUMED] <= counters[ASSUMPTIONS]:
        return EXHAUSTED
    _ascend(domains, state, depth)
    refute(domains, domains.levels.key[depth], domains.levels.value[depth], reason_for(DECISION, 0))
    return _GO_ON


def _learn_and_jump(domains: Trailed, net: Network, state: State) -> int:
    level = learn(domains, net, state)
    if level == NONE:
        return IMPOSSIBLE
    _ascend(domains, state, level)
    clauses, clause = domains.clauses, domains.counters[CLAUSES] - 1
    start, size = clauses.start[clause], clauses.size[clause]
    for key in clauses.key[start : start + size]:
        add_conflict_weight(domains, state, variable_of(key), 1 / size)
    refute(domains, clauses.key[start], clauses.value[start], reason_for(CLAUSE, 2 * clause))
    return _GO_ON


_backjump = either(lambda domains, net, state: IMPOSSIBLE, _learn_and_jump)  # a small model never learns
_find_core = either(lambda domains, net, state, key, value: None, find_core)


@inlined
def _restart(domains: Domains, state: State) -> None:
    """The gaps grow without bound, so the search stays complete."""
    counters = domains.counters
    _ascend(domains, state, counters[FLOOR])
    counters[RESTARTS] += 1
    if counters[LEARNING]:
        counters[RESTART_AT] = counters[FAILURES] + counters[RESTART_GAP] * _luby(counters[RESTARTS])
    else:
        counters[RESTART_GAP] += counters[RESTART_GAP] // 5
        counters[RESTART_AT], counters[SHUFFLE] = counters[FAILURES] + counters[RESTART_GAP], True


@inlined
def _luby(number: int) -> int:
    """The term of 1, 1, 2, 1, 1, 2, 4, ... with this number, from 1."""
    while number & number + 1:
        number -= (1 << 63 - leading_zeros(number)) - 1
    return number + 1 >> 1


@kernel
def explanation(domains: Trailed, net: Network, state: State, entry: int, needed: int) -> None:
    """Leave in `domains.analysis` why an entry of the trail holds; or for entry 0, why propagation failed.

    A search never calls this. It is there to check explanations with.
    """
    if entry:
        explain_entry(domains, net, state, entry, needed)
    else:
        explain_conflict(domains, net, state)


@kernel
def decide_and_propagate(domains: Trailed, net: Network, state: State, key: int, value: int) -> int:
    """One step of a search, for the same purpose."""
    if key != NONE:
        _open_level(domains, key, value)
    return propagate(domains, net, state)
