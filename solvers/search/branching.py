"""What to try next: a variable by its priority, and a value or half of its domain."""

from seatwise.solvers.jit.bitops import Ints, lowest_bit, popcount, random_below, without_lowest
from seatwise.solvers.jit.decorators import inlined
from seatwise.solvers.search.arrays import (
    FIXED_ORDER,
    INFINITY,
    NONE,
    SEEKING,
    SHUFFLE,
    WORK,
    Details,
    Domains,
    Floats,
    Network,
    State,
)
from seatwise.solvers.search.domains import after, contains, first, last, size, width, word, word_of
from seatwise.solvers.search.literals import NEGATED, at_most, takes
from seatwise.solvers.search.priorities import most_urgent
from seatwise.solvers.search.propagators.binary import partners
from seatwise.solvers.search.propagators.objective import best_rank

LARGE_DOMAIN = 128  # with more values than this in the tightest domain, value ordering costs more than it saves


@inlined
def choose(net: Network, details: Details, domains: Domains, state: State) -> int:
    """A literal to try; NONE when all variables are fixed."""
    if domains.counters[FIXED_ORDER]:
        domains.counters[WORK] -= len(net.order)
        for x in net.order:
            if size(domains, x) > 1:
                return takes(x, first(domains, x))
        return NONE
    x, priority = most_urgent(domains, state)
    if x == NONE:
        return NONE
    x, rank = _placement(net, details, domains, state, x, priority)
    if size(domains, x) <= net.split_above[x]:
        return takes(x, rank)
    middle = (first(domains, x) + last(domains, x)) >> 1
    return at_most(x, middle) ^ (NEGATED if rank > middle else 0)


@inlined
def _placement(
    net: Network, details: Details, domains: Domains, state: State, x: int, priority: float
) -> tuple[int, int]:
    """The most promising rank for x, unless some value needs a variable more urgently."""
    if details.optimising and details.score_position[x] != NONE:
        return x, best_rank(details, domains, details.score_position[x])
    if details.optimising and details.slope[x]:
        return x, last(domains, x) if details.slope[x] > 0 else first(domains, x)
    if details.fill_evenly and domains.counters[SEEKING]:
        return x, _emptiest_rank(details.per_value[0], domains, state, x)
    if len(net.permutations) and size(domains, x) <= LARGE_DOMAIN:
        scope, rank = net.scope, NONE
        for number, index in enumerate(net.permutations):
            own = net.scope[net.scope_start[index] : net.scope_start[index + 1]]
            weights = state.value_weight[number * len(net.values) :]
            scarcest, priority = _more_constrained_value(domains, weights, own, priority)
            if scarcest != NONE or number == 0:
                scope, rank = own, scarcest
        if rank != NONE:
            return _random_candidate(domains, state, scope, rank), rank
        if domains.counters[SEEKING] and net.group_start[x] < net.group_start[x + 1]:
            return x, _least_supported_rank(net, domains, state, scope, x)
    if state.incumbent[x] != NONE and contains(domains, x, state.incumbent[x]):  # better solutions lie near good ones
        return x, state.incumbent[x]
    return x, _random_rank(domains, state, x) if domains.counters[SHUFFLE] else first(domains, x)


@inlined
def _more_constrained_value(domains: Domains, weights: Floats, scope: Ints, priority: float) -> tuple[int, float]:
    """In a permutation each value needs a variable too, and may have fewer to choose from."""
    domains.counters[WORK] -= len(scope) * width(domains)
    chosen = NONE
    for w in range(width(domains)):
        ones = twos = fours = eights = many = 0  # each value's number of candidates, one binary digit a word
        for x in scope:
            carry = word(domains, x, w)
            ones, carry = ones ^ carry, ones & carry
            twos, carry = twos ^ carry, twos & carry
            fours, carry = fours ^ carry, fours & carry
            eights, many = eights ^ carry, many | eights & carry
        undecided = (twos | fours | eights) & ~many
        while undecided:
            bit = lowest_bit(undecided)
            undecided = without_lowest(undecided)
            options = (ones >> bit & 1) + 2 * (twos >> bit & 1) + 4 * (fours >> bit & 1) + 8 * (eights >> bit & 1)
            own = weights[64 * w + bit] / options
            if own > priority:
                chosen, priority = 64 * w + bit, own
    return chosen, priority


@inlined
def _least_supported_rank(net: Network, domains: Domains, state: State, scope: Ints, x: int) -> int:
    """Warnsdorff's rule, with some noise: the value with the fewest partners left is the hardest to place later."""
    unplaced = state.scratch
    for w in range(width(domains)):
        unplaced[w] = 0
        for y in scope:
            unplaced[w] |= word(domains, y, w) if size(domains, y) > 1 else 0
    chosen, fewest, rank = NONE, INFINITY, first(domains, x)
    while rank != NONE:
        left = 1
        for w in range(width(domains)):
            left += popcount(partners(net, domains, net.group_start[x], rank, w) & unplaced[w])
        left *= 1000 + random_below(state.random, 300)
        if left < fewest:
            chosen, fewest = rank, left
        rank = after(domains, x, rank)
    return chosen


@inlined
def _emptiest_rank(capacity: Ints, domains: Domains, state: State, x: int) -> int:
    """The value with the most capacity left, so that the last variables are not all forced to one value."""
    chosen, most, rank = NONE, -INFINITY, first(domains, x)
    while rank != NONE:
        left = capacity[rank] * (1 + random_below(state.random, 1000)) if domains.counters[SHUFFLE] else capacity[rank]
        if left > most:
            chosen, most = rank, left
        rank = after(domains, x, rank)
    return chosen


@inlined
def _random_candidate(domains: Domains, state: State, scope: Ints, rank: int) -> int:
    chosen, seen = NONE, 0
    for x in scope:
        if contains(domains, x, rank):
            seen += 1
            if random_below(state.random, seen) == 0:
                chosen = x
    return chosen


@inlined
def _random_rank(domains: Domains, state: State, x: int) -> int:
    skip, w = random_below(state.random, size(domains, x)), word_of(domains, first(domains, x))
    while skip >= popcount(word(domains, x, w)):
        skip -= popcount(word(domains, x, w))
        w += 1
    bits = word(domains, x, w)
    for _ in range(skip):
        bits = without_lowest(bits)
    return 64 * w + lowest_bit(bits)
