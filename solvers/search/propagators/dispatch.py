"""From a propagator's number to its function, and from a reason to its explanation."""

from seatwise.solvers.jit.decorators import inlined, step
from seatwise.solvers.search import arrays, reasons
from seatwise.solvers.search.arrays import (
    ACTIVE,
    ENTAILED,
    FAILED,
    NONE,
    Copied,
    Domains,
    Network,
    State,
    Trailed,
)
from seatwise.solvers.search.atoms import (
    AT_LEAST,
    AT_MOST,
    DIFFERS,
    EQUALS,
    is_bound,
    key_of,
    sign_of,
    variable_of,
)
from seatwise.solvers.search.domains import either, holds, is_false, refute
from seatwise.solvers.search.domains.past import because, because_fixed, because_lower, was_lower
from seatwise.solvers.search.propagators import all_different, counting, equal, functions, linear, permutations
from seatwise.solvers.search.propagators.binary import explain_arc
from seatwise.solvers.search.propagators.connected import connected, explain_connected
from seatwise.solvers.search.propagators.cumulative import cumulative, explain_cumulative
from seatwise.solvers.search.propagators.table import explain_table, table
from seatwise.solvers.search.reasons import cause_of, detail_of


@inlined
def run(domains: Domains, net: Network, state: State, index: int, enforced: bool) -> int:
    """Only the first three kinds take a guard."""
    kind = net.kind[index]
    if kind == arrays.LINEAR:
        return linear.linear(domains, net, index, enforced)
    if kind == arrays.NOT_EQUAL:
        return linear.not_equal(domains, net, index, enforced)
    if kind == arrays.EQUAL:
        return equal.equal(domains, net, index, enforced)
    if kind == arrays.PIGEONHOLE:
        return all_different.pigeonhole(domains, net, state, index)
    if kind == arrays.EXTREMUM:
        return functions.maximum(domains, net, index)
    if kind == arrays.ELEMENT:
        return equal.element(domains, net, state, index)
    if kind == arrays.COUNT:
        return counting.count(domains, net, index)
    if kind == arrays.TABLE:
        return table(domains, net, state, index)
    if kind == arrays.INVERSE:
        return permutations.inverse(domains, net, index)
    if kind == arrays.CIRCUIT:
        return permutations.circuit(domains, net, state, index)
    if kind == arrays.CARDINALITY:
        return counting.cardinality(domains, net, state, index)
    if kind == arrays.CONNECTED:
        return connected(domains, net, state, index)
    return _run_other(domains, net, state, index)


def _run_without_trail(domains: Copied, net: Network, state: State, index: int) -> int:
    """Clauses have no watches here, and are read through. Hall intervals are not worth their time."""
    if net.kind[index] != arrays.SCANNED_CLAUSE:
        return ENTAILED
    atoms, undecided = net.numbers[net.payload[index] :], NONE
    for at in range(0, 2 * net.low[index], 2):
        if is_false(domains, atoms[at], atoms[at + 1]):  # type: ignore[arg-type]
            return ENTAILED
        if not holds(domains, atoms[at], atoms[at + 1]):  # type: ignore[arg-type]
            if undecided != NONE:
                return ACTIVE
            undecided = at
    if undecided == NONE:
        return FAILED
    refute(domains, atoms[undecided], atoms[undecided + 1], 0)  # type: ignore[arg-type]
    return ENTAILED


def _run_with_trail(domains: Trailed, net: Network, state: State, index: int) -> int:
    kind = net.kind[index]
    if kind == arrays.PRODUCT:
        return functions.product(domains, net, index)
    if kind == arrays.PAIR_COST:
        return functions.pair_cost(domains, net, index)
    if kind == arrays.HALL_INTERVALS:
        return all_different.hall_intervals(domains, net, state, index)
    if kind == arrays.CUMULATIVE:
        return cumulative(domains, net, state, index)
    return ENTAILED  # a scanned clause, which is watched too


_run_other = either(_run_without_trail, _run_with_trail)


@step
def explain(domains: Trailed, net: Network, state: State, reason: int, key: int, value: int, needed: int) -> None:
    """Add the atoms that implied one, as of `THEN`. Of a bound, the weaker one `needed` would do."""
    cause, x = cause_of(reason), variable_of(key)
    if reason & reasons.AS_REMOVAL:
        because_lower(domains, key)
        key, value = key_of(x, DIFFERS), sign_of(key) * (value - 1)
    elif reason & reasons.AS_FIXING:
        key, value = key_of(x, EQUALS), sign_of(key) * value
    elif reason & reasons.GUARD_FALSE:
        key = NONE
    needed = needed if is_bound(key) else value
    if cause >= 0:
        if net.guard_key[cause] != NONE and not reason & reasons.GUARD_FALSE:
            because(domains, net.guard_key[cause], net.guard_value[cause])
        _explain_propagator(domains, net, state, reason, key, value, needed)
    elif cause == reasons.CLAUSE:
        clauses, clause = domains.clauses, detail_of(reason) >> 1
        clauses.used_at[clause] = domains.counters[arrays.FAILURES]
        for position in range(clauses.size[clause]):
            if position != detail_of(reason) & 1:
                because(
                    domains,
                    clauses.key[clauses.start[clause] + position],
                    clauses.value[clauses.start[clause] + position],
                )
    elif cause == reasons.ARC:
        explain_arc(domains, net.arcs, detail_of(reason), value)
    elif cause == reasons.TAKEN:
        because_fixed(domains, detail_of(reason))
    elif cause == reasons.FIXING:
        because(domains, key_of(x, EQUALS), sign_of(key) * value)
    elif cause == reasons.BOUNDS_MEET:
        because(domains, key_of(x, AT_LEAST), value)
        because(domains, key_of(x, AT_MOST), -value)
    elif cause == reasons.HOLES:
        because_lower(domains, key)
        for passed in range(was_lower(domains, key), needed):
            because(domains, key_of(x, DIFFERS), sign_of(key) * passed)


@inlined
def _explain_propagator(
    domains: Trailed, net: Network, state: State, reason: int, key: int, value: int, needed: int
) -> None:
    index = cause_of(reason)
    kind = net.kind[index]
    if kind == arrays.LINEAR:
        linear.explain_linear(domains, net, index, reason, key, needed)
    elif kind == arrays.NOT_EQUAL:
        linear.explain_not_equal(domains, net, index, key)
    elif kind == arrays.EQUAL:
        equal.explain_equal(domains, net, index, key, needed)
    elif kind == arrays.PIGEONHOLE:
        all_different.explain_pigeonhole(domains, net, index, key, value)
    elif kind == arrays.EXTREMUM:
        functions.explain_maximum(domains, net, index, reason, needed)
    elif kind == arrays.ELEMENT:
        equal.explain_element(domains, net, index, reason, key, needed)
    elif kind == arrays.COUNT:
        counting.explain_count(domains, net, index, reason)
    elif kind == arrays.TABLE:
        explain_table(domains, net, state, index, key, needed)
    elif kind == arrays.INVERSE:
        permutations.explain_inverse(domains, net, index, reason, value)
    elif kind == arrays.CIRCUIT:
        permutations.explain_circuit(domains, net, state, index, reason, key)
    elif kind == arrays.CARDINALITY:
        counting.explain_cardinality(domains, net, index, reason, value)
    elif kind == arrays.CONNECTED:
        explain_connected(domains, net, index)
    elif kind == arrays.PRODUCT:
        functions.explain_product(domains, net, index, reason)
    elif kind == arrays.PAIR_COST:
        functions.explain_pair_cost(domains, net, index, key)
    elif kind == arrays.HALL_INTERVALS:
        all_different.explain_hall_interval(domains, net, state, index, reason, key, value)
    elif kind == arrays.CUMULATIVE:
        explain_cumulative(domains, net, index, reason, key, needed if detail_of(reason) == 0 else value)
