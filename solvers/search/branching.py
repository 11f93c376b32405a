"""What to try next: an atom of recent conflicts, or a variable by its priority, with a value or half of its domain."""

from seatwise.solvers.jit.bitops import lowest_bit, popcount, random_below, without_lowest
from seatwise.solvers.jit.decorators import inlined, step
from seatwise.solvers.search.arrays import (
    BRANCHING,
    BY_ACTIVITY,
    BY_WEIGHT,
    GUIDED,
    IN_ORDER,
    INFINITY,
    NONE,
    NOWHERE,
    SEEKING,
    SHUFFLE,
    WORK,
    Domains,
    Network,
    State,
    Trailed,
)
from seatwise.solvers.search.atoms import AT_LEAST, AT_MOST, EQUALS, is_bound, key_of, negation, variable_of
from seatwise.solvers.search.domains import (
    after,
    contains,
    either,
    has_bits,
    high,
    is_fixed,
    low,
    size,
    span,
    value_at,
    word,
    words,
)
from seatwise.solvers.search.learning.activity import most_active
from seatwise.solvers.search.priorities import most_urgent
from seatwise.solvers.search.propagators import scope_of
from seatwise.solvers.search.propagators.binary import partners

LARGE_DOMAIN = 128  # with more values than this in the tightest domain, value ordering costs more than it saves
HALVED_ABOVE = 64  # values, of a variable without bits


@inlined
def choose(domains: Domains, net: Network, state: State) -> tuple[int, int]:
    """An atom to try. Its key is NONE when all variables are fixed."""
    if domains.counters[BRANCHING] == IN_ORDER:
        domains.counters[WORK] -= len(net.order)
        for x in net.order:
            if not is_fixed(domains, x):
                return _towards(domains, x, low(domains, x), True)
    elif domains.counters[BRANCHING] == BY_ACTIVITY:
        key, value = _by_activity(domains, state)
        if key != NONE:
            return key, value
    x, priority = most_urgent(domains, state)
    if x == NONE:
        return NONE, 0
    x, value = _placement(domains, net, state, x, priority)
    return _towards(domains, x, value, domains.counters[BRANCHING] == BY_WEIGHT)


def _active_atom(domains: Trailed, state: State) -> tuple[int, int]:
    """It or its negation, whichever is true of the target, or else of the value that its variable had last."""
    key, value = most_active(domains)
    if key == NONE:
        return NONE, 0
    x = variable_of(key)
    wanted = state.target[x] if domains.counters[GUIDED] and state.target[x] != NOWHERE else domains.phase[x]
    return (key, value) if (wanted >= value if is_bound(key) else wanted == value) else negation(key, value)


_by_activity = either(lambda domains, state: (NONE, 0), _active_atom)


@inlined
def _towards(domains: Domains, x: int, value: int, may_halve: bool) -> tuple[int, int]:
    """An undecided atom that is true of a value of the domain."""
    if has_bits(domains, x):
        return key_of(x, EQUALS), value
    least, most = low(domains, x), high(domains, x)
    if may_halve and most - least > HALVED_ABOVE:
        middle = least + (most - least >> 1)
        return (key_of(x, AT_MOST), -middle) if value <= middle else (key_of(x, AT_LEAST), middle + 1)
    return (key_of(x, AT_MOST), -value) if value == least else (key_of(x, AT_LEAST), value)


@inlined
def _placement(domains: Domains, net: Network, state: State, x: int, priority: float) -> tuple[int, int]:
    """The most promising value for x, unless some value needs a variable more urgently."""
    counters = domains.counters
    if net.gain != NONE and x == variable_of(net.gain):
        return x, high(domains, x) if net.slope[x] > 0 else low(domains, x)
    if counters[GUIDED] and state.target[x] != NOWHERE:  # better solutions lie near good ones
        nearest = min(max(state.target[x], low(domains, x)), high(domains, x))
        if contains(domains, x, nearest) and (nearest == state.target[x] or not has_bits(domains, x)):
            return x, nearest
    if net.slope[x]:
        return x, high(domains, x) if net.slope[x] > 0 else low(domains, x)
    if net.evenly_filled != NONE and counters[SEEKING] and has_bits(domains, x):
        return x, _emptiest_value(domains, net, state, x)
    if len(net.permutations) and has_bits(domains, x) and size(domains, x) <= LARGE_DOMAIN:
        chosen, value = net.permutations[0], NOWHERE
        for number in range(len(net.permutations)):
            scarcest, priority = _more_constrained_value(domains, net, state, number, priority)
            if scarcest != NOWHERE:
                chosen, value = net.permutations[number], scarcest
        if value != NOWHERE:
            return _random_candidate(domains, net, state, chosen, value), value
        if counters[SEEKING] and net.arcs.group_start[x] < net.arcs.group_start[x + 1]:
            return x, _least_supported_value(domains, net, state, chosen, x)
    if counters[SHUFFLE] and (has_bits(domains, x) or size(domains, x) == 2):
        return x, _random_value(domains, state, x)
    return x, low(domains, x)


@inlined
def _more_constrained_value(
    domains: Domains, net: Network, state: State, permutation: int, priority: float
) -> tuple[int, float]:
    """In a permutation each value needs a variable too, and may have fewer to choose from."""
    index, chosen = net.permutations[permutation], NOWHERE
    weights = state.value_weight[permutation * len(state.value_weight) // len(net.permutations) :]
    for w in words(domains, net.low[index], net.high[index]):
        ones = twos = fours = eights = many = 0  # each value's number of candidates, one binary digit a word
        for x in scope_of(net, index):
            carry = word(domains, x, w)
            ones, carry = ones ^ carry, ones & carry
            twos, carry = twos ^ carry, twos & carry
            fours, carry = fours ^ carry, fours & carry
            eights, many = eights ^ carry, many | eights & carry
        domains.counters[WORK] -= len(scope_of(net, index))
        undecided = (twos | fours | eights) & ~many
        while undecided:
            bit, undecided = lowest_bit(undecided), without_lowest(undecided)
            options = (ones >> bit & 1) + 2 * (twos >> bit & 1) + 4 * (fours >> bit & 1) + 8 * (eights >> bit & 1)
            own = weights[64 * (w - net.low[index]) + bit] / options
            if own > priority:
                chosen, priority = value_at(domains, w, bit), own
    return chosen, priority


@inlined
def _least_supported_value(domains: Domains, net: Network, state: State, permutation: int, x: int) -> int:
    """Warnsdorff's rule, with some noise: the value with the fewest partners left is the hardest to place later."""
    arcs, group, unplaced = net.arcs, net.arcs.group_start[x], state.first
    own_words = words(domains, arcs.first_word[group], arcs.first_word[group] + arcs.words[group] - 1)
    for w in own_words:
        unplaced[w - own_words.start] = 0
        for y in scope_of(net, permutation):
            unplaced[w - own_words.start] |= 0 if is_fixed(domains, y) else word(domains, y, w)
    chosen, fewest, value = NOWHERE, INFINITY, low(domains, x)
    while value != NOWHERE:
        left = 1
        for w in own_words:
            left += popcount(partners(arcs, group, value - domains.origin, w) & unplaced[w - own_words.start])
        left *= 1000 + random_below(state.random, 300)
        if left < fewest:
            chosen, fewest = value, left
        value = after(domains, x, value)
    return chosen


@step
def _emptiest_value(domains: Domains, net: Network, state: State, x: int) -> int:
    """The value with the most room left, so that the last variables are not all forced to one value."""
    chosen, most, value = NOWHERE, -INFINITY, low(domains, x)
    while value != NOWHERE:
        rank = value - domains.origin - 64 * net.low[net.evenly_filled]
        left = state.room_left[rank] if 0 <= rank < net.high[net.evenly_filled] else 1
        if domains.counters[SHUFFLE]:
            left *= 1 + random_below(state.random, 1000)
        if left > most:
            chosen, most = value, left
        value = after(domains, x, value)
    return chosen


@inlined
def _random_candidate(domains: Domains, net: Network, state: State, permutation: int, value: int) -> int:
    chosen, seen = NONE, 0
    for x in scope_of(net, permutation):
        if contains(domains, x, value):
            seen += 1
            if random_below(state.random, seen) == 0:
                chosen = x
    return chosen


@inlined
def _random_value(domains: Domains, state: State, x: int) -> int:
    skip, w = random_below(state.random, size(domains, x)), span(domains, x).start
    while skip >= popcount(word(domains, x, w)):
        skip -= popcount(word(domains, x, w))
        w += 1
    bits = word(domains, x, w)
    for _ in range(skip):
        bits = without_lowest(bits)
    return value_at(domains, w, lowest_bit(bits))
