"""Variable ordering: the smallest domain for its conflict weight (dom/wdeg), with decay."""

from seatwise.solvers.jit.decorators import inlined
from seatwise.solvers.search.arrays import BRANCHING, EARLIEST_FIRST, NONE, STALE_TOP, WORK, Domains, State, Trailed
from seatwise.solvers.search.domains import either, is_fixed, low, mark_stale, size

WEIGHT_GROWTH = 1.001  # each failure counts this much more than the one before


@inlined
def add_conflict_weight(domains: Domains, state: State, x: int, failures: float) -> None:
    state.variable_weight[x] += failures * state.increment[0]
    mark_stale(domains, x)


@inlined
def decay_weights(domains: Domains, state: State) -> None:
    state.increment[0] *= WEIGHT_GROWTH
    if state.increment[0] > 1e30:
        for weights in (state.variable_weight, state.value_weight):
            for i in range(len(weights)):
                weights[i] = max(weights[i] / state.increment[0], 1e-30)
        state.increment[0] = 1
        for x in range(len(state.variable_weight)):
            mark_stale(domains, x)


@inlined
def _look_through(domains: Domains, state: State) -> tuple[int, float]:
    domains.counters[WORK] -= len(state.variable_weight)
    chosen, highest = NONE, 0.0
    for x in range(len(state.variable_weight)):
        own = _priority(domains, state, x)
        if own > highest:
            chosen, highest = x, own
    return chosen, highest


@inlined
def _priority(domains: Domains, state: State, x: int) -> float:
    if is_fixed(domains, x):
        return 0.0
    if domains.counters[BRANCHING] == EARLIEST_FIRST:
        return float(state.variable_weight[x] / (1 + abs(low(domains, x))))
    return float(state.variable_weight[x] / size(domains, x))


def _winner(domains: Trailed, state: State) -> tuple[int, float]:
    """Only the matches of stale variables are played again, so a choice costs what has changed since the last."""
    if not len(state.tournament):
        return _look_through(domains, state)
    tree, leaves = state.tournament, len(state.tournament) >> 1
    domains.counters[WORK] -= 1 + domains.counters[STALE_TOP]
    for x in domains.changes.stale[: domains.counters[STALE_TOP]]:
        domains.changes.is_stale[x] = False
        node, highest = leaves + x, _priority(domains, state, x)
        while node and tree[node] != highest:
            tree[node] = highest
            node, highest = node >> 1, max(highest, tree[node ^ 1])
    domains.counters[STALE_TOP] = 0
    node = 1
    while node < leaves:
        node = 2 * node + (tree[2 * node] < tree[2 * node + 1])
    return node - leaves if tree[1] else NONE, tree[1]


# The first of the open variables with the highest priority, or NONE, and that priority.
most_urgent = either(_look_through, _winner)
