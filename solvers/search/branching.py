"""Variable and value ordering: the smallest domain for its failure weight (dom/wdeg), with decay."""

from seatwise.solvers.kernels.bitops import Ints, lowest_bit, popcount, random_below, without_lowest
from seatwise.solvers.kernels.jit import inlined
from seatwise.solvers.search.arrays import (
    FIXED_ORDER,
    INFINITY,
    NONE,
    SEEKING,
    SHUFFLE,
    WORK,
    Details,
    Domains,
    Network,
    State,
)
from seatwise.solvers.search.domains import after, contains, first, size, width, word
from seatwise.solvers.search.propagators.binary import partners
from seatwise.solvers.search.propagators.objective import best_rank

LARGE_DOMAIN = 128  # with more values than this in the tightest domain, value ordering costs more than it saves
WEIGHT_GROWTH = 1.001  # each failure counts this much more than the one before


@inlined
def decay_weights(state: State) -> None:
    state.increment[0] *= WEIGHT_GROWTH
    if state.increment[0] > 1e30:
        for weights in (state.variable_weight, state.value_weight):
            for i in range(len(weights)):
                weights[i] = max(weights[i] / state.increment[0], 1e-30)
        state.increment[0] = 1


@inlined
def choose(net: Network, details: Details | None, domains: Domains, state: State) -> tuple[int, int]:
    """A variable and a rank to try; NONE for the variable when all are fixed."""
    domains.counters[WORK] -= len(domains.bits)
    if domains.counters[FIXED_ORDER]:
        for x in net.order:
            if size(domains, x) > 1:
                return x, first(domains, x)
        return NONE, NONE
    x, priority = NONE, 0.0
    for candidate in range(len(state.variable_weight)):
        options = size(domains, candidate)
        own = state.variable_weight[candidate] / options if options > 1 else 0.0
        if own > priority:
            x, priority = candidate, own
    if x == NONE:
        return NONE, NONE
    if details is not None:
        for position in range(len(details.scored)):
            if details.scored[position] == x:
                return x, best_rank(details, domains, position)
        if details.fill_evenly and domains.counters[SEEKING]:
            return x, _emptiest_rank(details.per_value[0], domains, state, x)
    if net.permutation != NONE and size(domains, x) <= LARGE_DOMAIN:
        scope = net.scope[net.scope_start[net.permutation] : net.scope_start[net.permutation + 1]]
        rank = _more_constrained_value(domains, state, scope, priority)
        if rank != NONE:
            return _random_candidate(domains, state, scope, rank), rank
        if domains.counters[SEEKING] and net.group_start[x] < net.group_start[x + 1]:
            return x, _least_supported_rank(net, domains, state, scope, x)
    return x, _random_rank(domains, state, x) if domains.counters[SHUFFLE] else first(domains, x)


@inlined
def _more_constrained_value(domains: Domains, state: State, scope: Ints, priority: float) -> int:
    """In a permutation each value needs a variable too, and may have fewer to choose from."""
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
            own = state.value_weight[64 * w + bit] / options
            if own > priority:
                chosen, priority = 64 * w + bit, own
    return chosen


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
    skip, w = random_below(state.random, size(domains, x)), 0
    while skip >= popcount(word(domains, x, w)):
        skip -= popcount(word(domains, x, w))
        w += 1
    bits = word(domains, x, w)
    for _ in range(skip):
        bits = without_lowest(bits)
    return 64 * w + lowest_bit(bits)
