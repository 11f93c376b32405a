"""The propagator for connectedness."""

from seatwise.solvers.jit.bitops import Ints
from seatwise.solvers.jit.decorators import step
from seatwise.solvers.search.arrays import ACTIVE, FAILED, INFINITY, Domains, Network, State, Trailed
from seatwise.solvers.search.domains import at_least, at_most, fail, high, keep_set, overlap
from seatwise.solvers.search.domains.past import because_bounds, because_if_within
from seatwise.solvers.search.propagators import scope_of, weights_of
from seatwise.solvers.search.reasons import reason_for

OUT, MAYBE, IN = range(3)


@step
def connected(domains: Domains, net: Network, state: State, index: int) -> int:
    """Members that cannot reach each other are in different blocks. With no block to spare, a position that no
    member can reach stays out.

    At most `high` variables have a value of the set that starts at `low`. The payload is the graph: starts, then
    neighbours. The last of the scope is no position. If it has a weight, it is the number of blocks.
    """
    scope, values, reason = scope_of(net, index), net.low[index], reason_for(index, 0)
    positions, status, distance = len(scope) - 1, state.first, state.second
    total, has_total = scope[positions], weights_of(net, index)[positions]
    may_join, undecided = net.high[index], 0
    for position in range(positions):
        inside, outside = overlap(domains, scope[position], net.sets, values)
        status[position] = OUT if not inside else MAYBE if outside else IN
        distance[position] = INFINITY
        may_join -= status[position] == IN
        undecided += status[position] == MAYBE
    allowed = high(domains, total) if has_total else 1
    # A depth-limited search could block another from its own component, so the limit needs a single block.
    reach, blocks = may_join if allowed == 1 else positions, 0
    for position in range(positions):
        if status[position] == IN and distance[position] == INFINITY:
            _spread(net.numbers[net.payload[index] :], status, distance, state.third, position, reach)
            blocks += 1
    if may_join < 0 or blocks > allowed:
        return fail(domains, reason)
    for position in range(positions):
        cut_off = may_join == 0 or (blocks == allowed and distance[position] == INFINITY)
        if status[position] == MAYBE and cut_off:
            if not keep_set(domains, scope[position], net.sets, values, False, reason):
                return FAILED
    if has_total and not (
        at_least(domains, total, blocks, reason) and (undecided or at_most(domains, total, blocks, reason))
    ):
        return FAILED
    return ACTIVE


@step
def explain_connected(domains: Trailed, net: Network, index: int) -> None:
    """It reads only which positions are in and which are out."""
    scope = scope_of(net, index)
    for x in scope[: len(scope) - 1]:
        because_if_within(domains, x, net.sets, net.low[index], True)
        because_if_within(domains, x, net.sets, net.low[index], False)
    if weights_of(net, index)[len(scope) - 1]:
        because_bounds(domains, scope[len(scope) - 1])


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
