"""Unit propagation with two watched atoms. An atom needs no Boolean variable: a watch waits on its list.

A variable has a list for each value that it may take or lose, and for each bound, or run of bounds if it is wide.
"""

from seatwise.solvers.jit.decorators import inlined, step
from seatwise.solvers.search.arrays import ATTACHED, CLAUSES, DEPTH, NONE, TRAIL_HEAD, TRAIL_TOP, WORK, Clauses, Trailed
from seatwise.solvers.search.atoms import DIFFERS, is_bound, key_of, sign_of, variable_of
from seatwise.solvers.search.domains import holds, is_false, refute
from seatwise.solvers.search.domains.trailed import has_bits, is_hole
from seatwise.solvers.search.reasons import CLAUSE, reason_for

# The numbers of a watch. While its blocker, another atom of the clause, is false, the clause need not be read.
NEXT, VALUE, BLOCKER_KEY, BLOCKER_VALUE, WATCH_SIZE = range(5)
END = 0  # of a list; no atom has the list of that number


@inlined
def list_of(clauses: Clauses, key: int, value: int) -> int:
    return int(clauses.list_at[key] + (value >> clauses.shift[variable_of(key)] if is_bound(key) else value))


@step
def watch(clauses: Clauses, clause: int, side: int) -> None:
    """Put one of a clause's two watches on the list of the atom that is now on that side."""
    watches, own, other = clauses.watches, clauses.start[clause] + side, clauses.start[clause] + 1 - side
    at, head = clauses.lists + WATCH_SIZE * (2 * clause + side), list_of(clauses, clauses.key[own], clauses.value[own])
    watches[at + NEXT], watches[head], watches[at + VALUE] = watches[head], at, clauses.value[own]
    watches[at + BLOCKER_KEY], watches[at + BLOCKER_VALUE] = clauses.key[other], clauses.value[other]


@inlined
def swap(clauses: Clauses, one: int, other: int) -> None:
    clauses.key[one], clauses.key[other] = clauses.key[other], clauses.key[one]
    clauses.value[one], clauses.value[other] = clauses.value[other], clauses.value[one]


@inlined
def has_unseen(domains: Trailed) -> bool:
    counters = domains.counters
    return counters[TRAIL_HEAD] < counters[TRAIL_TOP] or (
        counters[ATTACHED] < counters[CLAUSES] and not counters[DEPTH]
    )


def propagate_clauses(domains: Trailed) -> bool:
    """Show the clauses the next entry of the trail. At the root, when none is left, attach the next new clause."""
    counters, trail, clauses = domains.counters, domains.trail, domains.clauses
    entry = counters[TRAIL_HEAD]
    if entry == counters[TRAIL_TOP]:
        return _attach(domains)
    key, value, old = trail.key[entry], trail.value[entry], trail.old[entry]
    counters[TRAIL_HEAD] = entry + 1 if counters[ATTACHED] else counters[TRAIL_TOP]
    if not counters[DEPTH] and counters[TRAIL_HEAD] == counters[TRAIL_TOP]:  # nothing at the root is ever explained
        counters[TRAIL_HEAD] = counters[TRAIL_TOP] = 1
    if not counters[ATTACHED]:
        return True
    if not is_bound(key):
        return _visit(domains, list_of(clauses, key, value), value - 1, value)
    for head in range(list_of(clauses, key, old + 1), list_of(clauses, key, value) + 1):
        if clauses.watches[head] != END and not _visit(domains, head, old, value):
            return False
    x = variable_of(key)
    if has_bits(domains, x):
        for bound in range(old, value):
            lost = sign_of(key) * bound
            head = list_of(clauses, key_of(x, DIFFERS), lost)
            if clauses.watches[head] != END and not is_hole(domains, x, lost):
                if not _visit(domains, head, lost - 1, lost):
                    return False
    return True


@step
def _visit(domains: Trailed, head: int, above: int, most: int) -> bool:
    """The atoms of a list whose values are above one and at most another have become true."""
    clauses, watches, link = domains.clauses, domains.clauses.watches, head
    while watches[link] != END:
        at = watches[link]
        domains.counters[WORK] -= 2
        if not above < watches[at + VALUE] <= most or is_false(
            domains, watches[at + BLOCKER_KEY], watches[at + BLOCKER_VALUE]
        ):
            link = at + NEXT
            continue
        number = (at - clauses.lists) >> 2
        clause, side = number >> 1, number & 1
        start = clauses.start[clause]
        key, value = clauses.key[start + 1 - side], clauses.value[start + 1 - side]
        watches[at + BLOCKER_KEY], watches[at + BLOCKER_VALUE] = key, value
        if is_false(domains, key, value):
            link = at + NEXT
            continue
        spare = _spare_atom(domains, clause)
        if spare != NONE:
            swap(clauses, start + side, spare)
            watches[link] = watches[at + NEXT]
            watch(clauses, clause, side)
        elif refute(domains, key, value, reason_for(CLAUSE, number ^ 1)):
            link = at + NEXT
        else:
            return False
    return True


@inlined
def _spare_atom(domains: Trailed, clause: int) -> int:
    """The place of one that does not hold and is not watched, or NONE. Going on in a circle avoids quadratic time."""
    clauses = domains.clauses
    start, size, position = clauses.start[clause], clauses.size[clause], clauses.resume_at[clause]
    for tried in range(size - 2):
        position = position + 1 if 2 <= position < size - 1 else 2
        if not holds(domains, clauses.key[start + position], clauses.value[start + position]):
            clauses.resume_at[clause] = position
            domains.counters[WORK] -= 10 + tried
            return int(start + position)
    domains.counters[WORK] -= 8 + size
    return NONE


@inlined
def _attach(domains: Trailed) -> bool:
    """Atoms that hold at the root are dropped. A clause with one that is false there is left with no size."""
    counters, clauses = domains.counters, domains.clauses
    clause = counters[ATTACHED]
    start, size, kept = clauses.start[clause], clauses.size[clause], 0
    counters[ATTACHED] += 1
    counters[WORK] -= 8 + size
    clauses.size[clause] = 0
    for at in range(start, start + size):
        if is_false(domains, clauses.key[at], clauses.value[at]):
            return True
        if not holds(domains, clauses.key[at], clauses.value[at]):
            swap(clauses, start + kept, at)
            kept += 1
    if kept < 2:
        return kept == 1 and refute(domains, clauses.key[start], clauses.value[start], reason_for(CLAUSE, 2 * clause))
    clauses.size[clause] = kept
    watch(clauses, clause, 0)
    watch(clauses, clause, 1)
    return True
