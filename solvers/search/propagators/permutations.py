"""Propagators on permutations of positions. That the variables differ is posted apart, and has been checked."""

from seatwise.solvers.jit.bitops import lowest_bit, popcount, without_lowest
from seatwise.solvers.jit.decorators import step
from seatwise.solvers.search.arrays import ACTIVE, FAILED, NONE, WORK, Domains, Network, State, Trailed
from seatwise.solvers.search.atoms import DIFFERS, kind_of, variable_of
from seatwise.solvers.search.domains import contains, fix, is_fixed, low, remove, span, value_at, word
from seatwise.solvers.search.domains.past import because_fixed, because_lacks, had, had_at_root, was_low
from seatwise.solvers.search.propagators import scope_of
from seatwise.solvers.search.reasons import detail_of, reason_for


@step
def circuit(domains: Domains, net: Network, state: State, index: int) -> int:
    """A position that is its own successor is left out. The other fixed successors make paths and cycles.

    A path may not close while a position off it must be visited. A cycle leaves out all that is off it.
    """
    successors = scope_of(net, index)
    following, is_entered, is_visited = state.first, state.second, state.third
    required = 0
    for position in range(len(successors)):
        is_entered[position] = is_visited[position] = False
    for position, x in enumerate(successors):
        required += not contains(domains, x, position)
        following[position] = low(domains, x) if is_fixed(domains, x) and low(domains, x) != position else NONE
        if following[position] != NONE:
            is_entered[following[position]] = True
    for start in range(len(successors)):
        if following[start] != NONE and not is_entered[start]:
            end, length = start, 1
            while following[end] != NONE:
                is_visited[end] = True
                end, length = following[end], length + 1
            if length < required and not remove(domains, successors[end], start, reason_for(index, start)):
                return FAILED
    for start in range(len(successors)):
        if following[start] != NONE and not is_visited[start]:  # so it is on a cycle
            position = start
            while following[position] != NONE:
                following[position], position = NONE, following[position]
                is_visited[position] = NONE
            for position, x in enumerate(successors):
                if is_visited[position] != NONE and not fix(domains, x, position, reason_for(index, start)):
                    return FAILED
            break
    return ACTIVE


@step
def explain_circuit(domains: Trailed, net: Network, state: State, index: int, reason: int, key: int) -> None:
    """The path or the cycle from the position that the detail names; for a path, with one position off it."""
    successors, is_on_it = scope_of(net, index), state.first
    for position in range(len(successors)):
        is_on_it[position] = False
    position, is_path = detail_of(reason), kind_of(key) == DIFFERS
    while not is_on_it[position]:
        is_on_it[position] = True
        if not is_path or successors[position] != variable_of(key):
            because_fixed(domains, successors[position])
            position = was_low(domains, successors[position])
    required = NONE
    for position, x in enumerate(successors):
        if is_path and not is_on_it[position] and not had(domains, x, position):
            required = position if required == NONE or not had_at_root(domains, x, position) else required
    if required != NONE:
        because_lacks(domains, successors[required], required)


@step
def inverse(domains: Domains, net: Network, index: int) -> int:
    """The scope is two permutations. A position of one keeps the positions of the other that still point back."""
    scope = scope_of(net, index)
    positions = len(scope) >> 1
    for own in range(len(scope)):
        x, others = scope[own], positions if own < positions else 0
        for w in span(domains, x):
            rest = word(domains, x, w)
            domains.counters[WORK] -= popcount(rest)
            while rest:
                value, rest = value_at(domains, w, lowest_bit(rest)), without_lowest(rest)
                if not contains(domains, scope[others + value], own + others - positions):
                    if not remove(domains, x, value, reason_for(index, own)):
                        return FAILED
    return ACTIVE


@step
def explain_inverse(domains: Trailed, net: Network, index: int, reason: int, value: int) -> None:
    scope, own = scope_of(net, index), detail_of(reason)
    positions = len(scope) >> 1
    others = positions if own < positions else 0
    because_lacks(domains, scope[others + value], own + others - positions)
