"""The search: propagate, choose, and on a failure refute the last choice."""

from seatwise.solvers.kernels.bitops import Ints
from seatwise.solvers.kernels.jit import inlined, kernel
from seatwise.solvers.search.arrays import (
    BEST,
    BOUND,
    DEPTH,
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
from seatwise.solvers.search.branching import choose, decay_weights
from seatwise.solvers.search.domains import first, keep_ranks, mark, remove, undo
from seatwise.solvers.search.nogoods import REFUTED, choice, remember_path, unpack
from seatwise.solvers.search.propagation import FAILED, UNFINISHED, propagate
from seatwise.solvers.search.root import start


@kernel
def search(net: Network, details: Details | None, domains: Domains, state: State, found: Ints) -> bool:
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
            decay_weights(state)
        else:
            if counters[DEPTH] == 0:
                counters[ROOT_BOUND] = counters[BOUND]
            x, rank = choose(net, details, domains, state)
            if x != NONE:
                _descend(domains, state, x, rank)
                continue
            _record(net, domains, found)
            if details is not None:
                counters[BEST] = counters[BOUND] if len(details.scored) else counters[BEST]
        if counters[DEPTH] == 0:
            return True
        _refute(domains, state)
        if counters[FAILURES] >= counters[RESTART_AT]:
            _restart(domains, state)
        if counters[FOUND] == len(found) > 0:
            return False


@inlined
def _descend(domains: Domains, state: State, x: int, rank: int) -> None:
    counters = domains.counters
    state.level_trail[counters[DEPTH]] = mark(domains)
    state.level_path[counters[DEPTH]] = counters[PATH_TOP]
    state.path[counters[PATH_TOP]] = choice(x, rank)
    counters[PATH_TOP] += 1
    counters[DEPTH] += 1
    counters[NODES] += 1
    keep_ranks(domains, x, rank, rank + 1)


@inlined
def _refute(domains: Domains, state: State) -> None:
    """Take back the last choice, and go on without its value. The variable had others."""
    counters = domains.counters
    counters[DEPTH] -= 1
    undo(domains, state.level_trail[counters[DEPTH]])
    at = state.level_path[counters[DEPTH]]
    state.path[at] |= REFUTED
    counters[PATH_TOP] = at + 1
    x, rank = unpack(state.path[at])
    remove(domains, x, rank)


@inlined
def _restart(domains: Domains, state: State) -> None:
    """Start again from the root with what has been learnt. The gaps grow, so the search stays complete."""
    counters = domains.counters
    if counters[DEPTH]:
        remember_path(domains, state, state.level_path[0])
        undo(domains, state.level_trail[0])
        counters[PATH_TOP], counters[DEPTH] = state.level_path[0], 0
    counters[RESTART_GAP] += counters[RESTART_GAP] // 5
    counters[RESTART_AT] = counters[FAILURES] + counters[RESTART_GAP]
    counters[SHUFFLE] = True


@inlined
def _record(net: Network, domains: Domains, found: Ints) -> None:
    for x in range(found.shape[1]):
        found[domains.counters[FOUND], x] = net.values[first(domains, x)]
    domains.counters[FOUND] += 1
