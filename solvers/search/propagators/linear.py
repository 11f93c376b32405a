"""Propagators for weighted sums. Each returns False on a failure."""

from seatwise.solvers.kernels.jit import step
from seatwise.solvers.search.arrays import NONE, Details, Domains, Network
from seatwise.solvers.search.domains import (
    first,
    keep_between,
    last,
    rank_from,
    remove,
    size,
)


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
