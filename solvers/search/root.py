"""Sets the search up at its root. NumPy calls from Python would take longer than a small search does."""

from seatwise.solvers.kernels.bitops import Ints, lowest_bit, popcount, without_lowest
from seatwise.solvers.kernels.jit import inlined, step
from seatwise.solvers.search.arrays import CHANGED_TAIL, STARTED, TABULATED, WOKEN_TAIL, Domains, Network, State
from seatwise.solvers.search.domains import width, word


@step
def start(net: Network, domains: Domains, state: State) -> None:
    """Given the domains' bits, queue every variable and propagator, and forget the values' weights."""
    counters = domains.counters
    if not counters[TABULATED]:
        _tabulate_bytes(net.supports, state.byte_supports)
    for x in range(len(domains.sizes)):
        domains.seen[x] = domains.sizes[x] = 0
        for w in range(width(domains)):
            domains.sizes[x] += popcount(word(domains, x, w))
    counters[CHANGED_TAIL] = _enqueue_all(domains.changed, domains.is_changed)
    counters[WOKEN_TAIL] = _enqueue_all(state.woken, state.is_woken)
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
def _enqueue_all(ring: Ints, is_queued: Ints) -> int:
    for item in range(len(is_queued)):
        ring[item], is_queued[item] = item, True
    return len(is_queued)
