"""The bound of branch and bound."""

from seatwise.solvers.kernels.jit import step
from seatwise.solvers.search.arrays import BEST, BOUND, INFINITY, NONE, WORK, Details, Domains
from seatwise.solvers.search.domains import after, contains, first, remove, size


@step
def bound_gain(details: Details, domains: Domains) -> bool:
    """Credit each value with the most that it could earn, and remove those that cannot beat the best so far.

    Each cost table is credited to just one of its variables, so the best credits add up to a bound,
    which is exact once all are fixed.
    """
    gain, scored = details.gain, details.scored
    domains.counters[WORK] -= gain.size
    for position in range(len(scored)):
        for rank in range(gain.shape[1]):
            gain[position, rank] = details.base_gain[position, rank]
    for table in range(len(details.pair)):
        _credit(details, domains, table)
    bound = 0
    for position in range(len(scored)):
        bound += gain[position, best_rank(details, domains, position)]
    domains.counters[BOUND] = bound
    if bound <= domains.counters[BEST]:
        return False
    for position, x in enumerate(scored):
        others = bound - gain[position, best_rank(details, domains, position)]
        rank = first(domains, x)
        while rank != NONE:
            if others + gain[position, rank] <= domains.counters[BEST]:
                remove(domains, x, rank)
            rank = after(domains, x, rank)
    return True


@step
def best_rank(details: Details, domains: Domains, position: int) -> int:
    x = details.scored[position]
    best = rank = first(domains, x)
    while rank != NONE:
        if details.gain[position, rank] > details.gain[position, best]:
            best = rank
        rank = after(domains, x, rank)
    return best


@step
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
        for entry in range(start[rank], start[rank + 1]):
            if contains(domains, y, details.entry_rank[entry]):
                most = max(most, weight * details.entry_cost[entry])
                listed += 1
        details.gain[one, rank] += most if listed == size(domains, y) else max(most, 0)
        domains.counters[WORK] -= 1 + start[rank + 1] - start[rank]
        rank = after(domains, x, rank)
