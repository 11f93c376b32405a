"""Subgraph isomorphism on one word for each domain, copied at each choice."""

from seatwise.solvers.jit.bitops import Ints, lowest_bit, popcount, random_below, without_lowest
from seatwise.solvers.jit.decorators import inlined, kernel

EMBEDDED, REFUTED, UNDECIDED = range(3)
NONE = -1
# Rows of the kernel's memory. From ROOT on they hold the domains at each depth.
SOLUTION, RANDOM, VARIABLE_WEIGHTS, VALUE_WEIGHTS, CHOSEN, ROOT = range(6)
LOST_VALUE = 3  # failures that a value with no candidate counts for


@kernel
def embed(graphs: Ints, rows: Ints, seed: int, allowance: int) -> tuple[int, int, int]:
    """`graphs` is each variable's neighbours, then each value's partners. Returns the outcome, nodes and failures."""
    variables = rows.shape[1]
    neighbours, partners = graphs[:variables], graphs[variables:]
    rows[RANDOM, 0] = seed
    for x in range(variables):
        rows[VARIABLE_WEIGHTS, x] = rows[VALUE_WEIGHTS, x] = 1
        rows[ROOT, x] = _with_partners_enough(partners, popcount(neighbours[x]))
    depth = nodes = failures = 0
    changed = (1 << variables) - 1
    while failures < allowance:
        domains = rows[ROOT + depth]
        if _propagate(domains, neighbours, partners, rows, changed):
            x, value = _choose(domains, partners, rows)
            if x == NONE:
                for y in range(variables):
                    rows[SOLUTION, y] = lowest_bit(domains[y])
                return EMBEDDED, nodes, failures
            for y in range(variables):
                rows[ROOT + depth + 1, y] = domains[y]
            rows[ROOT + depth + 1, x], rows[CHOSEN, depth] = 1 << value, x
            domains[x] &= ~(1 << value)  # what is left to try on coming back
            depth, nodes = depth + 1, nodes + 1
        elif depth:
            depth, failures = depth - 1, failures + 1
            x = rows[CHOSEN, depth]
        else:
            return REFUTED, nodes, failures + 1
        changed = 1 << x
    return UNDECIDED, nodes, failures


@inlined
def _with_partners_enough(partners: Ints, neighbours: int) -> int:
    """A variable's neighbours all differ, from it too, so its value needs as many other partners."""
    values = 0
    for value in range(len(partners)):
        values |= (popcount(partners[value] & ~(1 << value)) >= neighbours) << value
    return values


@inlined
def _propagate(domains: Ints, neighbours: Ints, partners: Ints, rows: Ints, changed: int) -> bool:
    """To a fixed point. False if a variable has no value left, or a value no variable."""
    while changed:
        x = lowest_bit(changed)
        if not domains[x]:
            rows[VARIABLE_WEIGHTS, x] += 1
            return False
        changed = without_lowest(changed) | _revise(domains, neighbours[x], partners, x)
        if not changed:
            changed = _place_lone_values(domains, rows[VALUE_WEIGHTS])
            if changed == NONE:
                return False
    return True


@inlined
def _revise(domains: Ints, neighbours: int, partners: Ints, x: int) -> int:
    """Neighbours keep the values that x supports, and if x is fixed, all others lose its value. Returns who changed."""
    own = rest = domains[x]
    supported = changed = 0
    while rest:
        supported |= partners[lowest_bit(rest)]
        rest = without_lowest(rest)
    free = -1 if without_lowest(own) else ~own
    for y in range(len(domains)):
        kept = domains[y] & free & (supported if neighbours >> y & 1 else -1)
        changed |= (kept != domains[y]) << y
        domains[y] = kept
    domains[x] = own
    return changed & ~(1 << x)


@inlined
def _place_lone_values(domains: Ints, weights: Ints) -> int:
    """A value's only candidate must take it. Returns who changed, or NONE if some value has no candidate."""
    once = twice = changed = 0
    for x in range(len(domains)):
        twice |= once & domains[x]
        once |= domains[x]
    if popcount(once) < len(domains):
        weights[lowest_bit(~once)] += LOST_VALUE
        return NONE
    for x in range(len(domains)):
        lone = domains[x] & ~twice
        if lone and without_lowest(domains[x]):  # two such values leave one over, which the next pass finds
            domains[x] = 1 << lowest_bit(lone)
            changed |= 1 << x
    return changed


@inlined
def _choose(domains: Ints, partners: Ints, rows: Ints) -> tuple[int, int]:
    """A variable and a value, starting from whichever has the fewest options for its failures. NONE if all is fixed."""
    x, value, options, weight, unplaced = NONE, NONE, 1, 0, 0
    for y in range(len(domains)):
        own = popcount(domains[y])
        unplaced |= domains[y] if own > 1 else 0
        if own > 1 and rows[VARIABLE_WEIGHTS, y] * options > weight * own:
            x, options, weight = y, own, rows[VARIABLE_WEIGHTS, y]
    rest = unplaced
    while rest:
        other, rest = lowest_bit(rest), without_lowest(rest)
        own = popcount(_candidates(domains, other))
        if rows[VALUE_WEIGHTS, other] * options > weight * own:
            value, options, weight = other, own, rows[VALUE_WEIGHTS, other]
    if value != NONE:
        return _any_of(_candidates(domains, value), rows[RANDOM]), value
    return x, NONE if x == NONE else _least_supported(domains[x], partners, unplaced, rows[RANDOM])


@inlined
def _candidates(domains: Ints, value: int) -> int:
    found = 0
    for x in range(len(domains)):
        found |= (domains[x] >> value & 1) << x
    return found


@inlined
def _any_of(members: int, random: Ints) -> int:
    for _ in range(random_below(random, popcount(members))):
        members = without_lowest(members)
    return lowest_bit(members)


@inlined
def _least_supported(values: int, partners: Ints, unplaced: int, random: Ints) -> int:
    """Warnsdorff's rule, with some noise: the value with the fewest partners left is the hardest to place later."""
    chosen, fewest = NONE, 1 << 30
    while values:
        value, values = lowest_bit(values), without_lowest(values)
        left = (1 + popcount(partners[value] & unplaced)) * (1000 + random_below(random, 300))
        if left < fewest:
            chosen, fewest = value, left
    return chosen
