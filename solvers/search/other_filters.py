"""Filters for sums, tables and connected blocks. Each returns False on a failure."""

from seatwise.solvers.kernels.bitops import Ints
from seatwise.solvers.kernels.jit import step
from seatwise.solvers.search.arrays import INFINITY, NONE, WORK, Details, Domains, Network
from seatwise.solvers.search.counting_filters import overlap
from seatwise.solvers.search.domains import (
    contains,
    first,
    keep_between,
    keep_set,
    last,
    rank_from,
    remove,
    size,
    width,
)

OUT, MAYBE, IN = range(3)


@step
def linear(net: Network, details: Details, domains: Domains, index: int) -> bool:
    """No term may move further from its own bound than the whole sum has slack."""
    members = range(net.scope_start[index], net.scope_start[index + 1])
    lowest = highest = 0
    for member in members:
        x, factor = net.scope[member], details.weight[member]
        one, other = factor * net.values[first(domains, x)], factor * net.values[last(domains, x)]
        lowest += min(one, other)
        highest += max(one, other)
    may_rise, may_fall = details.high[index] - lowest, highest - details.low[index]
    if may_rise < 0 or may_fall < 0:
        return False
    for member in members:
        x, factor = net.scope[member], details.weight[member]
        up, down = (may_rise, may_fall) if factor > 0 else (may_fall, may_rise)
        least = net.values[last(domains, x)] - down // abs(factor)
        most = net.values[first(domains, x)] + up // abs(factor)
        if not keep_between(domains, net.values, x, least, most):
            return False
    return True


@step
def not_equal(net: Network, details: Details, domains: Domains, index: int) -> bool:
    """Once a single term is open, it loses the value that would make the sum equal."""
    rest, open_member = details.low[index], NONE
    for member in range(net.scope_start[index], net.scope_start[index + 1]):
        if size(domains, net.scope[member]) == 1:
            rest -= details.weight[member] * net.values[first(domains, net.scope[member])]
        elif open_member == NONE:
            open_member = member
        else:
            return True
    if open_member == NONE:
        return bool(rest)
    rank = rank_from(net.values, rest // details.weight[open_member])
    if rank < len(net.values) and net.values[rank] * details.weight[open_member] == rest:
        remove(domains, net.scope[open_member], rank)
    return True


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
    alive = True
    for column in range(len(scope)):
        alive &= keep_set(domains, scope[column], scratch, column * words, True)
    return alive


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
    # Floods that were cut short could wall each other in, so only a lone one may be.
    reach, blocks = may_join if allowed == 1 else len(scope), 0
    for position in range(len(scope)):
        if status[position] == IN and distance[position] == INFINITY:
            _flood(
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
def _flood(graph: Ints, status: Ints, distance: Ints, deque: Ints, seed: int, reach: int) -> None:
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
