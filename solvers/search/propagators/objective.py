"""The bound of branch and bound."""

from seatwise.solvers.jit.decorators import inlined, step
from seatwise.solvers.search.arrays import BEST, BOUND, INFINITY, NONE, WORK, Details, Domains, Network
from seatwise.solvers.search.domains import after, contains, first, keep_between, last, remove, size


@step
def bound_gain(net: Network, details: Details, domains: Domains) -> bool:
    """Credit each value with the most that it could earn, and remove those that cannot beat the best so far.

    Each cost table is credited to just one of its variables, so the best credits add up to a bound,
    which is exact once all are fixed.
    """
    gain, scored = details.gain, details.scored
    domains.counters[WORK] -= gain.size + len(details.summed)
    for position, x in enumerate(scored):
        for rank in range(first(domains, x), last(domains, x) + 1):
            gain[position, rank] = details.base_gain[position, rank]
    for table in range(len(details.pair)):
        _credit(details, domains, table)
    bound = 0
    for position in range(len(scored)):
        bound += gain[position, best_rank(details, domains, position)]
    for x in details.summed:
        bound += details.slope[x] * net.values[last(domains, x) if details.slope[x] > 0 else first(domains, x)]
    domains.counters[BOUND] = bound
    slack = bound - domains.counters[BEST] - 1
    if slack < 0:
        return False
    for position, x in enumerate(scored):
        best, rank = gain[position, best_rank(details, domains, position)], first(domains, x)
        while rank != NONE:
            if best - gain[position, rank] > slack:
                remove(domains, x, rank)
            rank = after(domains, x, rank)
    for x in details.summed:
        slope, low, high = details.slope[x], net.values[first(domains, x)], net.values[last(domains, x)]
        if abs(slope) * (high - low) > slack:
            low, high = (high - slack // slope, high) if slope > 0 else (low, low + slack // -slope)
            keep_between(domains, net.values, x, low, high)
    return True


@inlined
def best_rank(details: Details, domains: Domains, position: int) -> int:
    x = details.scored[position]
    best = rank = first(domains, x)
    while rank != NONE:
        if details.gain[position, rank] > details.gain[position, best]:
            best = rank
        rank = after(domains, x, rank)
    return best


@inlined
def _credit(details: Details, domains: Domains, table: int) -> None:
    one, other, weight = details.pair[table, 0], details.pair[table, 1], details.pair[table, 2]
    x, y, start = details.scored[one], details.scored[other], details.entry_start[details.pair[table, 3]]
    rank = first(domains, x)
    if size(domains, x) == 1:  # the table now depends on y alone
        for entry in range(start[rank], start[rank + 1]):
            details.gain[other, details.entry_rank[entry]] += weight * details.entry_cost[entry]
        return
    while rank != NONE:
        most, listed = -INFINITY, 0
        ranks, costs = details.entry_rank[start[rank] : start[rank + 1]], details.entry_cost[start[rank] :]
        for entry in range(len(ranks)):
            is_left, gain = contains(domains, y, ranks[entry]), weight * costs[entry]
            most = max(most, gain if is_left else -INFINITY)
            listed += is_left
        details.gain[one, rank] += most if listed == size(domains, y) else max(most, 0)
        domains.counters[WORK] -= 1 + start[rank + 1] - start[rank]
        rank = after(domains, x, rank)
