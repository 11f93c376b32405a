"""The inner loops of counting along a path.

A layer has a row for each set of k tokens, in ascending order of their bit masks, and a column for each
member: the number of ways to put the set on the first k variables with that member last.
"""

import numpy as np
from numpy.typing import NDArray

from seatwise.solvers.jit.bitops import Ints, lowest_bit, popcount
from seatwise.solvers.jit.decorators import inlined, kernel

Layer = NDArray[np.int32]
LOW_BITS = 13  # a set's row is looked up in two parts
_LOW = (1 << LOW_BITS) - 1


@inlined
def _next_set(used: int) -> int:
    """The next larger mask with as many bits, by Gosper's hack."""
    carried = used + (used & -used)
    return carried | (used ^ carried) >> lowest_bit(used) + 2


@inlined
def _ways_on(layer: Layer, row: int, used: int, follows: Layer, ways: Layer) -> None:
    """For each token, the ways of this row that it may follow. `follows` is all ones where it may."""
    for token in range(len(ways)):
        ways[token] = 0
    for member in range(layer.shape[1]):
        last, count = np.uint64(lowest_bit(used)), layer[row, member]
        used &= used - 1
        for token in range(len(ways)):
            ways[token] += count & follows[last, token]


@kernel
def lengthen(rows: Layer, used: int, tokens: int, follows: Layer, ways: Layer, ranks: Ints, longer: Layer) -> int:
    """Carry some rows, whose first set is `used`, into the next layer. Returns the set after the last."""
    for row in range(len(rows)):
        _ways_on(rows, row, used, follows, ways)
        free = tokens & ~used
        while free:
            bit = free & -free
            free ^= bit
            rank = ranks[0, (used | bit) & _LOW] + ranks[1, (used | bit) >> LOW_BITS & _LOW]
            longer[np.uint64(rank), popcount(used & bit - 1)] = ways[lowest_bit(bit)]
        used = _next_set(used)
    return used


@kernel
def meet(rows: Layer, used: int, tokens: int, follows: Layer, ways: Layer, others: Layer, counts: Ints) -> int:
    """Count the ways to join each row to that of its complement, which `others` has in reverse order."""
    for row in range(len(rows)):
        _ways_on(rows, row, used, follows, ways)
        free, total = tokens & ~used, 0
        for member in range(others.shape[1]):
            total += np.int64(ways[lowest_bit(free)]) * others[len(others) - 1 - row, member]
            free &= free - 1
        counts[row] = total
        used = _next_set(used)
    return used
