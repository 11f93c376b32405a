"""The propagator for tables that are wide or sparse. It returns False on a failure."""

from seatwise.solvers.kernels.bitops import Ints
from seatwise.solvers.kernels.jit import step
from seatwise.solvers.search.arrays import WORK, Details, Domains, Network
from seatwise.solvers.search.domains import (
    contains,
    keep_set,
    width,
)


@step
def table(net: Network, details: Details, domains: Domains, scratch: Ints, index: int) -> bool:
    """Keep the values of the rows that are still possible. The payload is `high` rows of ranks."""
    scope, words = net.scope[net.scope_start[index] : net.scope_start[index + 1]], width(domains)
    for w in range(len(scope) * words):
        scratch[w] = 0
    domains.counters[WORK] -= details.high[index]
    for row in range(details.high[index]):
        ranks, column = details.numbers[details.payload[index] + row * len(scope) :], 0
        while column < len(scope) and contains(domains, scope[column], ranks[column]):
            column += 1
        for supported in range(column if column == len(scope) else 0):
            scratch[supported * words + (ranks[supported] >> 6)] |= 1 << (ranks[supported] & 63)
    consistent = True
    for column in range(len(scope)):
        consistent &= keep_set(domains, scope[column], scratch, column * words, True)
    return consistent
