"""Sets the search up at its root. NumPy calls from Python would take longer than a small search does."""

from seatwise.solvers.jit.bitops import Ints, leading_zeros, lowest_bit, popcount, without_lowest
from seatwise.solvers.jit.decorators import inlined, step
from seatwise.solvers.search.arrays import (
    BOUND_MOVED,
    CHANGED_TAIL,
    INFINITY,
    NONE,
    STARTED,
    TABULATED,
    WOKEN_TAIL,
    Domains,
    Network,
    State,
)
from seatwise.solvers.search.domains import width, word


@step
def start(net: Network, domains: Domains, state: State) -> None:
    """Given the domains' bits, queue every variable and propagator, and forget the values' weights."""
    counters = domains.counters
    if not counters[TABULATED]:
        _tabulate_bytes(net.supports, state.byte_supports)
    for x in range(len(domains.sizes)):
        _measure(domains, x)
        domains.seen[x] = domains.is_stale[x] = 0
        domains.changed[x], domains.event[x], state.incumbent[x] = x, BOUND_MOVED, NONE
    for index in range(len(state.is_woken)):
        state.woken[index], state.is_woken[index] = index, True
    counters[CHANGED_TAIL], counters[WOKEN_TAIL] = len(domains.sizes), len(state.is_woken)
    for node in range(len(state.tournament)):
        state.tournament[node] = 0
    for rank in range(len(state.value_weight)):
        state.value_weight[rank] = 1
    state.increment[0] = 1
    counters[STARTED] = counters[TABULATED] = True


@inlined
def _tabulate_bytes(supports: Ints, byte_supports: Ints) -> None:
    """For each run of eight values, the union of the supports of each of its subsets."""
    for run in range(len(byte_supports) >> 8):
        byte_supports[256 * run] = 0
        for subset in range(1, 256):
            others = byte_supports[256 * run + without_lowest(subset)]
            byte_supports[256 * run + subset] = others | supports[8 * run + lowest_bit(subset)]


@inlined
def _measure(domains: Domains, x: int) -> None:
    domains.sizes[x], domains.low[x] = 0, INFINITY
    for w in range(width(domains)):
        bits = word(domains, x, w)
        if bits:
            domains.sizes[x] += popcount(bits)
            domains.low[x] = min(domains.low[x], 64 * w + lowest_bit(bits))
            domains.high[x] = 64 * w + 63 - leading_zeros(bits)
