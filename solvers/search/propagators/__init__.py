"""The propagators, each beside its explanation. Only the kernel calls them.

A propagator takes the domains, the Network, the State and its own number. Its explanation takes the reason too, and
the atom that was inferred, whose key is NONE for an outright failure.
"""

from seatwise.solvers.jit.bitops import Ints
from seatwise.solvers.jit.decorators import inlined, step
from seatwise.solvers.search.arrays import Network


@inlined
def scope_of(net: Network, index: int) -> Ints:
    return net.scope[net.scope_start[index] : net.scope_start[index + 1]]


@inlined
def weights_of(net: Network, index: int) -> Ints:
    return net.weight[net.scope_start[index] : net.scope_start[index + 1]]


@step
def sort_by(keys: Ints, items: Ints, length: int) -> None:
    """Sort the first so many keys in place, and the items with them, by Shell's method."""
    gap = 1
    while gap < length // 3:
        gap = 3 * gap + 1
    while gap:
        for i in range(gap, length):
            key, item, j = keys[i], items[i], i
            while j >= gap and keys[j - gap] > key:
                keys[j], items[j] = keys[j - gap], items[j - gap]
                j -= gap
            keys[j], items[j] = key, item
        gap //= 3
