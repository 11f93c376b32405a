"""Bounds on a variable, the first of the scope, that equals a function of the others."""

from seatwise.solvers.jit.decorators import inlined, step
from seatwise.solvers.search.arrays import ACTIVE, FAILED, INFINITY, NONE, WORK, Domains, Network, Trailed
from seatwise.solvers.search.atoms import AT_LEAST, OPPOSITE, key_of, view_of
from seatwise.solvers.search.domains import at_least, at_most, contains, high, low, lower, raise_to, remove, size
from seatwise.solvers.search.domains.past import because, because_bounds, because_domain, because_lower, was_lower
from seatwise.solvers.search.propagators import scope_of, weights_of
from seatwise.solvers.search.reasons import detail_of, reason_for

# The lowest two bits of a maximum's detail; the rest is an item.
AN_ITEM_IS_HIGH, ALL_ARE_LOW, RESULT_IS_LOW, ONLY_ONE_REACHES = range(4)
# Those of a product's. Then come a bit for which factor is meant, and one for each factor that is negated.
SIGN_UNKNOWN, FROM_LOWS, FROM_HIGHS, FACTOR_AT_MOST, FACTOR_AT_LEAST = range(5)


@step
def maximum(domains: Domains, net: Network, index: int) -> int:
    """The weights are the views of the scope. No item may pass the result, and if only one can reach it, it must."""
    views = weights_of(net, index)
    result, most = views[0], -INFINITY
    for item in range(1, len(views)):
        most = max(most, -lower(domains, views[item] ^ OPPOSITE))
        if not raise_to(domains, result, lower(domains, views[item]), reason_for(index, 4 * item + AN_ITEM_IS_HIGH)):
            return FAILED
    if not raise_to(domains, result ^ OPPOSITE, -most, reason_for(index, ALL_ARE_LOW)):
        return FAILED
    least, most = lower(domains, result), -lower(domains, result ^ OPPOSITE)
    reaching, last = 0, NONE
    for item in range(1, len(views)):
        if not raise_to(domains, views[item] ^ OPPOSITE, -most, reason_for(index, RESULT_IS_LOW)):
            return FAILED
        if -lower(domains, views[item] ^ OPPOSITE) >= least:
            reaching, last = reaching + 1, item
    if reaching == 1 and not raise_to(domains, views[last], least, reason_for(index, 4 * last + ONLY_ONE_REACHES)):
        return FAILED
    return ACTIVE


@step
def explain_maximum(domains: Trailed, net: Network, index: int, reason: int, value: int) -> None:
    views, rule, own = weights_of(net, index), detail_of(reason) & 3, detail_of(reason) >> 2
    if rule == AN_ITEM_IS_HIGH:
        because(domains, views[own], value)
    elif rule == RESULT_IS_LOW:
        because(domains, views[0] ^ OPPOSITE, value)
    else:
        if rule == ONLY_ONE_REACHES:
            because_lower(domains, views[0])
            value = 1 - was_lower(domains, views[0])
        for item in range(1, len(views)):
            if item != own:
                because(domains, views[item] ^ OPPOSITE, value)


@step
def product(domains: Trailed, net: Network, index: int) -> int:
    """Once the factors' signs are known, it goes by views that are not negative. Division is stated by a product."""
    z, x, y = scope_of(net, index)[0], scope_of(net, index)[1], scope_of(net, index)[2]
    if low(domains, x) < 0 < high(domains, x) or low(domains, y) < 0 < high(domains, y):
        return ACTIVE if _bound_by_corners(domains, z, x, y, reason_for(index, SIGN_UNKNOWN)) else FAILED
    negated = (low(domains, x) < 0) << 4 | (low(domains, y) < 0) << 5
    for side in range(2):
        detail = negated | side << 3
        result, factor, other = _product_views(net, index, detail)
        least, most = lower(domains, other), -lower(domains, other ^ OPPOSITE)
        highest = most * lower(domains, factor ^ OPPOSITE)
        consistent = raise_to(domains, result, least * lower(domains, factor), reason_for(index, detail | FROM_LOWS))
        consistent = consistent and raise_to(
            domains, result ^ OPPOSITE, highest, reason_for(index, detail | FROM_HIGHS)
        )
        if consistent and least > 0:
            bound = -lower(domains, result ^ OPPOSITE) // least
            consistent = raise_to(domains, factor ^ OPPOSITE, -bound, reason_for(index, detail | FACTOR_AT_MOST))
        if consistent and most > 0:
            bound = -(-lower(domains, result) // most)
            consistent = raise_to(domains, factor, bound, reason_for(index, detail | FACTOR_AT_LEAST))
        if not consistent:
            return FAILED
    return ACTIVE


@inlined
def _product_views(net: Network, index: int, detail: int) -> tuple[int, int, int]:
    """The result, the factor that is meant, and the other."""
    scope, x_sign, y_sign = scope_of(net, index), -1 if detail & 16 else 1, -1 if detail & 32 else 1
    result, x, y = view_of(scope[0], x_sign * y_sign), view_of(scope[1], x_sign), view_of(scope[2], y_sign)
    return (result, y, x) if detail & 8 else (result, x, y)


@inlined
def _bound_by_corners(domains: Trailed, z: int, x: int, y: int, reason: int) -> bool:
    """A factor is no further from 0 than the product, unless the other can be 0."""
    a, b = low(domains, x) * low(domains, y), low(domains, x) * high(domains, y)
    c, d = high(domains, x) * low(domains, y), high(domains, x) * high(domains, y)
    consistent = at_least(domains, z, min(a, b, c, d), reason) and at_most(domains, z, max(a, b, c, d), reason)
    for factor, other in ((x, y), (y, x)):
        nearest = max(low(domains, other), -high(domains, other))
        if consistent and nearest > 0:
            reach = max(high(domains, z), -low(domains, z)) // nearest
            consistent = at_least(domains, factor, -reach, reason) and at_most(domains, factor, reach, reason)
    return consistent


@step
def explain_product(domains: Trailed, net: Network, index: int, reason: int) -> None:
    rule = detail_of(reason) & 7
    if rule == SIGN_UNKNOWN:
        for x in scope_of(net, index):
            because_bounds(domains, x)
        return
    result, factor, other = _product_views(net, index, detail_of(reason))
    because(domains, factor, 0)
    because(domains, other, 0)
    because_lower(domains, other if rule in (FROM_LOWS, FACTOR_AT_MOST) else other ^ OPPOSITE)
    known = factor if rule in (FROM_LOWS, FROM_HIGHS) else result
    because_lower(domains, known if rule in (FROM_LOWS, FACTOR_AT_LEAST) else known ^ OPPOSITE)


@step
def pair_cost(domains: Trailed, net: Network, index: int) -> int:
    """The first variable is at most `high` times the cost of the other two, which is 0 unless it is listed.

    The payload has `low` rows: a value of x, how many pairs follow, and each a value of y with its cost.
    """
    gain, x, y = scope_of(net, index)[0], scope_of(net, index)[1], scope_of(net, index)[2]
    numbers, at, reason = net.numbers, net.payload[index], reason_for(index, 0)
    most, unlisted, options = -INFINITY, size(domains, x), size(domains, y)
    for _ in range(net.low[index]):
        value, pairs = numbers[at], range(at + 2, at + 2 + 2 * numbers[at + 1], 2)
        at = pairs.stop
        if not contains(domains, x, value):
            continue
        best, listed = -INFINITY, 0
        for pair in pairs:
            if contains(domains, y, numbers[pair]):
                best, listed = max(best, net.high[index] * numbers[pair + 1]), listed + 1
        best = best if listed == options else max(best, 0)
        most, unlisted = max(most, best), unlisted - 1
        domains.counters[WORK] -= pairs.stop - pairs.start
        if best < low(domains, gain) and not remove(domains, x, value, reason):
            return FAILED
    domains.counters[WORK] -= net.low[index]
    return ACTIVE if at_most(domains, gain, max(most, 0) if unlisted else most, reason) else FAILED


@step
def explain_pair_cost(domains: Trailed, net: Network, index: int, key: int) -> None:
    gain, x, y = scope_of(net, index)[0], scope_of(net, index)[1], scope_of(net, index)[2]
    because_domain(domains, y)
    if key == key_of(gain, AT_LEAST) ^ OPPOSITE:
        because_domain(domains, x)
    else:
        because_lower(domains, key_of(gain, AT_LEAST))
