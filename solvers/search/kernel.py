"""The search: propagate, choose, and on a failure refute the last choice."""

from seatwise.solvers.jit.bitops import Ints
from seatwise.solvers.jit.decorators import inlined, kernel
from seatwise.solvers.search.arrays import (
    BEST,
    BOUND,
    DEPTH,
    ENTAILED_TOP,
    FAILED,
    FAILURES,
    FOUND,
    NODES,
    NONE,
    PATH_TOP,
    RESTART_AT,
    RESTART_GAP,
    ROOT_BOUND,
    SHUFFLE,
    STARTED,
    Details,
    Domains,
    Network,
    State,
)
from seatwise.solvers.search.branching import choose
from seatwise.solvers.search.domains import first, mark, undo
from seatwise.solvers.search.literals import NEGATED, REFUTATION, impose
from seatwise.solvers.search.nogoods import remember_path
from seatwise.solvers.search.priorities import decay_weights
from seatwise.solvers.search.propagation import UNFINISHED, propagate
from seatwise.solvers.search.root import start


@kernel
def search(net: Network, details: Details, domains: Domains, state: State, found: Ints) -> bool:
    """Go on until the allowance of work is spent or `found` is full. True once the whole tree is done.

    Solutions go into the rows of `found`; with no rows they are only counted.
    """
    counters = domains.counters
    if not counters[STARTED]:
        start(net, domains, state)
    while True:
        outcome = propagate(net, details, domains, state)
        if outcome == UNFINISHED:
            return False
        if outcome == FAILED:
            counters[FAILURES] += 1
            decay_weights(domains, state)
        else:
            if counters[DEPTH] == 0:
                counters[ROOT_BOUND] = counters[BOUND]
            literal = choose(net, details, domains, state)
            if literal != NONE:
                _descend(domains, state, literal)
                continue
            _record(net, domains, found)
            if details.optimising:
                _keep_as_incumbent(domains, state)
        if counters[DEPTH] == 0:
            return True
        _refute(domains, state)
        if counters[FAILURES] >= counters[RESTART_AT]:
            _restart(domains, state)
        if counters[FOUND] == len(found) > 0:
            return False


@inlined
def _descend(domains: Domains, state: State, literal: int) -> None:
    counters = domains.counters
    state.level_trail[counters[DEPTH]] = mark(domains)
    state.level_entailed[counters[DEPTH]] = counters[ENTAILED_TOP]
    state.level_path[counters[DEPTH]] = counters[PATH_TOP]
    state.path[counters[PATH_TOP]] = literal
    counters[PATH_TOP] += 1
    counters[DEPTH] += 1
    counters[NODES] += 1
    impose(domains, literal)


@inlined
def _ascend(domains: Domains, state: State, depth: int) -> None:
    """Go back to just before the choice at this depth."""
    counters = domains.counters
    undo(domains, state.level_trail[depth])
    for entry in range(state.level_entailed[depth], counters[ENTAILED_TOP]):
        state.is_woken[state.entailed[entry]] = False
    counters[DEPTH], counters[PATH_TOP] = depth, state.level_path[depth]
    counters[ENTAILED_TOP] = state.level_entailed[depth]


@inlined
def _refute(domains: Domains, state: State) -> None:
    """Take back the last choice, and go on with its opposite. That leaves its variable some values."""
    _ascend(domains, state, domains.counters[DEPTH] - 1)
    at = domains.counters[PATH_TOP]
    state.path[at] ^= NEGATED | REFUTATION
    domains.counters[PATH_TOP] += 1
    impose(domains, state.path[at])


@inlined
def _restart(domains: Domains, state: State) -> None:
    """Start again from the root with what has been learnt. The gaps grow, so the search stays complete."""
    counters = domains.counters
    if counters[DEPTH]:
        remember_path(domains, state, state.level_path[0])
        _ascend(domains, state, 0)
    counters[RESTART_GAP] += counters[RESTART_GAP] // 5
    counters[RESTART_AT] = counters[FAILURES] + counters[RESTART_GAP]
    counters[SHUFFLE] = True


@inlined
def _record(net: Network, domains: Domains, found: Ints) -> None:
    for x in range(found.shape[1]):
        found[domains.counters[FOUND], x] = net.values[first(domains, x)]
    domains.counters[FOUND] += 1


@inlined
def _keep_as_incumbent(domains: Domains, state: State) -> None:
    domains.counters[BEST] = domains.counters[BOUND]
    for x in range(len(state.incumbent)):
        state.incumbent[x] = first(domains, x)
