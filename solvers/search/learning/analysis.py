"""Conflict analysis: resolve back to the first unique implication point, and minimise the clause.

An atom is traced to the entry of the trail that made it true. The entry may say more, as `x >= 7` does for `x >= 5`
or `x != 3`, so each keeps the weakest atom that the conflict needs of it.
"""

from seatwise.solvers.jit.decorators import inlined, step
from seatwise.solvers.search import arrays
from seatwise.solvers.search.arrays import (
    ATTACHED,
    CLAUSES,
    CONFLICT_KEY,
    CONFLICT_REASON,
    CONFLICT_VALUE,
    CORE,
    EXPLAINED,
    FAILURES,
    NONE,
    THEN,
    TRAIL_TOP,
    WORK,
    Network,
    State,
    Trailed,
)
from seatwise.solvers.search.atoms import (
    AT_LEAST,
    AT_MOST,
    DIFFERS,
    EQUALS,
    OPPOSITE,
    is_bound,
    key_of,
    kind_of,
    negation,
    sign_of,
    variable_of,
)
from seatwise.solvers.search.domains.past import because
from seatwise.solvers.search.domains.trailed import bit_of, is_hole, low
from seatwise.solvers.search.learning.activity import bump, decay
from seatwise.solvers.search.learning.watches import swap, watch
from seatwise.solvers.search.propagators import scope_of
from seatwise.solvers.search.propagators.dispatch import explain
from seatwise.solvers.search.reasons import DECISION, cause_of

# Marks of entries. One that is implied follows from those that are needed.
UNMARKED, NEEDED, IMPLIED, NOT_IMPLIED = range(4)
LONGEST_RETRACED = 16  # variables; minimisation does not ask a propagator with more to explain itself


@step
def explain_conflict(domains: Trailed, net: Network, state: State) -> None:
    """Atoms that hold, and cannot all hold."""
    counters = domains.counters
    key, value = counters[CONFLICT_KEY], counters[CONFLICT_VALUE]
    counters[THEN], counters[EXPLAINED] = counters[TRAIL_TOP], 0
    needed = 1 - domains.bound[key ^ OPPOSITE] if key != NONE and is_bound(key) else value
    explain(domains, net, state, counters[CONFLICT_REASON], key, value, needed)
    if key != NONE:  # a clause, or the like, may have explained no less than the whole atom, and that does no harm
        opposite, opposite_value = negation(key, needed)
        because(domains, opposite, opposite_value)


@step
def explain_entry(domains: Trailed, net: Network, state: State, entry: int, needed: int) -> None:
    trail = domains.trail
    domains.counters[THEN], domains.counters[EXPLAINED] = entry, 0
    explain(domains, net, state, trail.reason[entry], trail.key[entry], trail.value[entry], needed)
    domains.counters[WORK] -= 8 + 4 * domains.counters[EXPLAINED]


@step
def entry_of(domains: Trailed, key: int, value: int) -> int:
    """The first after which a true atom held; 0 if it holds at the root."""
    x = variable_of(key)
    if kind_of(key) == EQUALS:
        return int(domains.last_entry[key])
    if kind_of(key) == DIFFERS:
        if not domains.root_bound[key_of(x, AT_LEAST)] <= value <= -domains.root_bound[key_of(x, AT_MOST)]:
            return 0
        if is_hole(domains, x, value):
            return int(domains.removed_by[bit_of(domains, x, value)])
        key = key_of(x, AT_LEAST if value < low(domains, x) else AT_MOST)
        value = sign_of(key) * value + 1
    entry = domains.last_entry[key]
    while entry and domains.trail.old[entry] >= value:
        entry = domains.trail.previous[entry]
    return int(entry)


@inlined
def _as_bound(view: int, key: int, value: int) -> int:
    """The weakest bound on a view that implies an atom which the view's entry made true."""
    return value if is_bound(key) else sign_of(view) * value + 1


@inlined
def _needed_bound(domains: Trailed, entry: int) -> int:
    analysis, own = domains.analysis, domains.trail.key[entry]
    value = analysis.needed_value[entry]
    return _as_bound(own, analysis.needed_key[entry], value) if is_bound(own) else value


@inlined
def _is_covered(domains: Trailed, entry: int, key: int, value: int) -> bool:
    """Whether what is needed of an atom's entry implies the atom."""
    needed_key, needed_value = domains.analysis.needed_key[entry], domains.analysis.needed_value[entry]
    if is_bound(needed_key):
        return bool(needed_value >= _as_bound(needed_key, key, value))
    return bool(needed_key == key and needed_value == value)


@inlined
def _need(domains: Trailed, entry: int, key: int, value: int) -> bool:
    """Returns whether the entry is new to the conflict."""
    analysis = domains.analysis
    if analysis.mark[entry] == UNMARKED:
        analysis.mark[entry], analysis.needed_key[entry], analysis.needed_value[entry] = NEEDED, key, value
        bump(domains, key, value)
        return True
    if not _is_covered(domains, entry, key, value):  # so the entry is a bound
        view = domains.trail.key[entry]
        analysis.needed_value[entry] = max(_needed_bound(domains, entry), _as_bound(view, key, value))
        analysis.needed_key[entry] = view
    return False


@step
def learn(domains: Trailed, net: Network, state: State) -> int:
    """Store a clause that is unit at an earlier level, with the atom to refute first. Returns that level.

    Returns NONE, and stores nothing, if the conflict holds at the root.
    """
    explain_conflict(domains, net, state)
    point, earlier = _resolve(domains, net, state)
    if not point:
        return NONE
    marked = _minimise(domains, net, state, earlier)
    level = _store(domains, point, earlier)
    analysis = domains.analysis
    analysis.mark[point] = UNMARKED
    for entry in analysis.marked[:marked]:
        analysis.mark[entry] = UNMARKED
    decay(domains)
    return level


@step
def find_core(domains: Trailed, net: Network, state: State, key: int, value: int) -> None:
    """List an assumption that has been found false, and the earlier ones that led to that."""
    counters, analysis, trail = domains.counters, domains.analysis, domains.trail
    opposite, opposite_value = negation(key, value)
    last = entry_of(domains, opposite, opposite_value)
    state.assumed_key[0], state.assumed_value[0], counters[CORE] = key, value, 1
    analysis.mark[last] = NEEDED
    for entry in range(last, 0, -1):
        if analysis.mark[entry] == UNMARKED:
            continue
        analysis.mark[entry] = UNMARKED
        if cause_of(trail.reason[entry]) == DECISION:
            at = counters[CORE]
            state.assumed_key[at], state.assumed_value[at], counters[CORE] = (
                trail.key[entry],
                trail.value[entry],
                at + 1,
            )
        else:
            explain_entry(domains, net, state, entry, trail.value[entry])
            for i in range(counters[EXPLAINED]):
                analysis.mark[entry_of(domains, analysis.key[i], analysis.value[i])] = NEEDED
    analysis.mark[0] = UNMARKED


@inlined
def _resolve(domains: Trailed, net: Network, state: State) -> tuple[int, int]:
    """The one entry that is left of the conflict's highest level, and how many of earlier levels are `marked`."""
    counters, analysis, levels = domains.counters, domains.analysis, domains.trail.level
    point = 0
    for i in range(counters[EXPLAINED]):
        point = max(point, entry_of(domains, analysis.key[i], analysis.value[i]))
    level, unresolved, earlier = levels[point], 0, 0
    while point:
        for i in range(counters[EXPLAINED]):
            entry = entry_of(domains, analysis.key[i], analysis.value[i])
            if entry and _need(domains, entry, analysis.key[i], analysis.value[i]):
                if levels[entry] == level:
                    unresolved += 1
                else:
                    analysis.marked[earlier] = entry
                    earlier += 1
        while analysis.mark[point] == UNMARKED:
            point -= 1
        if unresolved == 1:
            break
        explain_entry(domains, net, state, point, _needed_bound(domains, point))
        analysis.mark[point], unresolved = UNMARKED, unresolved - 1
    return point, earlier


@inlined
def _minimise(domains: Trailed, net: Network, state: State, earlier: int) -> int:
    """Mark as implied the entries that follow from the others. Returns how many entries have a mark."""
    analysis, marked = domains.analysis, earlier
    for entry in analysis.marked[:earlier]:
        analysis.level_seen_at[domains.trail.level[entry]] = -domains.counters[FAILURES]
    for i in range(earlier):
        entry, before = analysis.marked[i], marked
        is_implied, marked = _is_implied(domains, net, state, entry, marked)
        analysis.pending[len(analysis.pending) - 1 - i] = is_implied
        if not is_implied:
            for other in analysis.marked[before:marked]:
                analysis.mark[other] = NOT_IMPLIED
    for i in range(earlier):
        if analysis.pending[len(analysis.pending) - 1 - i]:
            analysis.mark[analysis.marked[i]] = IMPLIED
    return marked


@inlined
def _is_implied(domains: Trailed, net: Network, state: State, first: int, marked: int) -> tuple[bool, int]:
    """Whether every chain of reasons from an entry ends in needed ones. Those on the way get a mark."""
    analysis, trail, counters = domains.analysis, domains.trail, domains.counters
    analysis.pending[0], pending = first, 1
    while pending:
        pending -= 1
        entry = analysis.pending[pending]
        if not _is_cheap_to_explain(net, trail.reason[entry]):
            return False, marked
        explain_entry(
            domains, net, state, entry, _needed_bound(domains, entry) if entry == first else trail.value[entry]
        )
        for i in range(counters[EXPLAINED]):
            cause = entry_of(domains, analysis.key[i], analysis.value[i])
            mark = analysis.mark[cause]
            if not cause or mark == IMPLIED:
                continue
            if mark == NEEDED and _is_covered(domains, cause, analysis.key[i], analysis.value[i]):
                continue
            if mark != UNMARKED or analysis.level_seen_at[trail.level[cause]] != -counters[FAILURES]:
                return False, marked
            analysis.mark[cause], analysis.marked[marked], analysis.pending[pending] = IMPLIED, cause, cause
            marked, pending = marked + 1, pending + 1
    return True, marked


@inlined
def _is_cheap_to_explain(net: Network, reason: int) -> bool:
    cause = cause_of(reason)
    if cause < 0:
        return cause != DECISION
    return bool(net.kind[cause] < arrays.TABLE and len(scope_of(net, cause)) <= LONGEST_RETRACED)


@inlined
def _store(domains: Trailed, point: int, earlier: int) -> int:
    """The second atom is one of the highest level left, since that is the first to be undone."""
    counters, analysis, clauses, trail = domains.counters, domains.analysis, domains.clauses, domains.trail
    _drop_weaker_bounds(domains, point)
    for entry in analysis.marked[:earlier]:
        if analysis.mark[entry] == NEEDED:
            _drop_weaker_bounds(domains, entry)
    clause = counters[CLAUSES]
    start, size, glue, highest = clauses.start[clause], 1, 1, 0
    clauses.key[start], clauses.value[start] = analysis.needed_key[point], analysis.needed_value[point]
    for entry in analysis.marked[:earlier]:
        if analysis.mark[entry] == NEEDED:
            clauses.key[start + size], clauses.value[start + size] = (
                analysis.needed_key[entry],
                analysis.needed_value[entry],
            )
            level = trail.level[entry]
            if level > highest:
                swap(clauses, start + 1, start + size)
                highest = level
            glue += analysis.level_seen_at[level] != counters[FAILURES]
            analysis.level_seen_at[level] = counters[FAILURES]
            size += 1
    clauses.size[clause], clauses.glue[clause], clauses.used_at[clause] = size, glue, counters[FAILURES]
    clauses.start[clause + 1] = start + size
    counters[CLAUSES] = counters[ATTACHED] = clause + 1
    if size > 1:
        watch(clauses, clause, 0)
        watch(clauses, clause, 1)
    return int(highest)


@inlined
def _drop_weaker_bounds(domains: Trailed, entry: int) -> None:
    """A bound implies whatever is needed of the earlier entries of its view."""
    if is_bound(domains.analysis.needed_key[entry]):
        while entry:
            entry = domains.trail.previous[entry]
            if domains.analysis.mark[entry] == NEEDED:
                domains.analysis.mark[entry] = IMPLIED
