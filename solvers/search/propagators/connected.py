"""The propagator for connectedness. It returns False on a failure."""

from seatwise.solvers.jit.bitops import Ints
from seatwise.solvers.jit.decorators import step
from seatwise.solvers.search.arrays import INFINITY, NONE, Details, Domains, Network
from seatwise.solvers.search.domains import (
    keep_between,
    keep_set,
    last,
)
from seatwise.solvers.search.propagators.counting import overlap

OUT, MAYBE, IN = range(3)


@step
def connected(net: Network, details: Details, domains: Domains, index: int) -> bool:
    """Members that cannot reach each other are in different blocks. With no block to spare, a position
    that no member can reach stays out. The payload is the graph: starts, then neighbours."""
    scope = net.scope[net.scope_start[index] : net.scope_start[index + 1]]
    values, total = details.value_set[index], details.total[index]
    status, distance = details.per_position[0], details.per_position[1]
    may_join, undecided = details.high[index], 0
    for position in range(len(scope)):
        inside, outside = overlap(domains, scope[position], net.sets, values)
        status[position] = OUT if not inside else MAYBE if outside else IN
        distance[position] = INFINITY
        may_join -= status[position] == IN
        undecided += status[position] == MAYBE
    allowed = 1 if total == NONE else net.values[last(domains, total)]
    # A depth-limited search could block another from its own component, so the limit needs a single block.
    reach, blocks = may_join if allowed == 1 else len(scope), 0
    for position in range(len(scope)):
        if status[position] == IN and distance[position] == INFINITY:
            _spread(
                details.numbers[details.payload[index] :], status, distance, details.per_position[2], position, reach
            )
            blocks += 1
    if may_join < 0 or blocks > allowed:
        return False
    for position in range(len(scope)):
        cut_off = may_join == 0 or (blocks == allowed and distance[position] == INFINITY)
        if status[position] == MAYBE and cut_off and not keep_set(domains, scope[position], net.sets, values, False):
            return False
    return total == NONE or keep_between(domains, net.values, total, blocks, allowed if undecided else blocks)


@step
def _spread(graph: Ints, status: Ints, distance: Ints, deque: Ints, seed: int, reach: int) -> None:
    """Breadth first, where a distance is the number of undecided positions that would have to join."""
    head = len(deque) // 2
    tail, deque[head], distance[seed] = head + 1, seed, 0
    while head < tail:
        here = deque[head]
        head += 1
        for there in graph[graph[here] : graph[here + 1]]:
            if distance[there] != INFINITY:
                continue
            if status[there] == IN:
                head -= 1
                deque[head], distance[there] = there, distance[here]
            elif status[there] == MAYBE and distance[here] < reach:
                deque[tail], distance[there] = there, distance[here] + 1
                tail += 1
