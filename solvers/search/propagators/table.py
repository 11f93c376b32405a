"""Tables that are not posted as arcs, with the rows as the bits of `low` blocks. The weights are the columns."""

from seatwise.solvers.jit.bitops import Ints
from seatwise.solvers.jit.decorators import inlined, step
from seatwise.solvers.search.arrays import (
    ACTIVE,
    FAILED,
    INFINITY,
    NONE,
    WORK,
    Domains,
    Network,
    State,
    Tables,
    Trailed,
)
from seatwise.solvers.search.atoms import is_bound, sign_of, variable_of
from seatwise.solvers.search.domains import at_least, at_most, contains, fail, has_bits, is_fixed, remove
from seatwise.solvers.search.domains.past import because_lacks, had, had_at_root
from seatwise.solvers.search.propagators import scope_of, weights_of
from seatwise.solvers.search.reasons import reason_for


@step
def table(domains: Domains, net: Network, state: State, index: int) -> int:
    """Keep the values of the rows that are still possible. A variable has no value that its column lacks."""
    scope, columns, tables = scope_of(net, index), weights_of(net, index), net.tables
    possible, allowed = state.first[: net.low[index]], state.second
    for block in range(len(possible)):
        possible[block], allowed[block] = -1, 0
    for member in range(len(scope)):
        entries = _entries(tables, columns[member])
        for entry in entries:
            if contains(domains, scope[member], tables.value[entry]):
                _add_rows(tables, entry, allowed)
        left = 0
        for block in range(len(possible)):
            possible[block] &= allowed[block]
            left, allowed[block] = left | possible[block], 0
        domains.counters[WORK] -= tables.part_start[entries.stop] - tables.part_start[entries.start]
        if not left:
            return fail(domains, reason_for(index, 0))
    for member in range(len(scope)):
        if not is_fixed(domains, scope[member]):
            if not _keep_supported(domains, tables, scope[member], columns[member], possible, reason_for(index, 0)):
                return FAILED
    return ACTIVE


@inlined
def _keep_supported(domains: Domains, tables: Tables, x: int, column: int, possible: Ints, reason: int) -> bool:
    least, most = INFINITY, -INFINITY
    for entry in _entries(tables, column):
        value = tables.value[entry]
        if contains(domains, x, value):
            if _has_a_row(tables, entry, possible):
                least, most = min(least, value), value
            elif has_bits(domains, x):
                remove(domains, x, value, reason)  # a possible row has another of its values
    return has_bits(domains, x) or (at_least(domains, x, least, reason) and at_most(domains, x, most, reason))


@step
def explain_table(domains: Trailed, net: Network, state: State, index: int, key: int, value: int) -> None:
    """Each row that goes against the atom had lost a value. Values that were gone at the root cost nothing."""
    scope, columns, tables = scope_of(net, index), weights_of(net, index), net.tables
    against = state.first[: net.low[index]]
    for block in range(len(against)):
        against[block] = -1 if key == NONE else 0
    for member in range(len(scope)):
        if key != NONE and scope[member] == variable_of(key):
            for entry in _entries(tables, columns[member]):
                own = tables.value[entry]
                if sign_of(key) * own < value if is_bound(key) else own == value:
                    _add_rows(tables, entry, against)
    for is_at_root in (True, False):
        for member in range(len(scope)):
            x = scope[member]
            for entry in _entries(tables, columns[member]):
                own = tables.value[entry]
                if _has_a_row(tables, entry, against):
                    if not (had_at_root(domains, x, own) if is_at_root else had(domains, x, own)):
                        because_lacks(domains, x, own)
                        for part in _parts(tables, entry):
                            against[tables.block[part]] &= ~tables.rows[part]


@inlined
def _entries(tables: Tables, column: int) -> range:
    return range(tables.entry_start[column], tables.entry_start[column + 1])


@inlined
def _parts(tables: Tables, entry: int) -> range:
    return range(tables.part_start[entry], tables.part_start[entry + 1])


@inlined
def _add_rows(tables: Tables, entry: int, rows: Ints) -> None:
    for part in _parts(tables, entry):
        rows[tables.block[part]] |= tables.rows[part]


@inlined
def _has_a_row(tables: Tables, entry: int, rows: Ints) -> bool:
    for part in _parts(tables, entry):
        if rows[tables.block[part]] & tables.rows[part]:
            return True
    return False
