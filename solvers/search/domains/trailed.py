"""The domains of any model. Every change goes on the trail as an atom, with its reason.

A variable without bits cannot lose a value between its bounds. That only delays what a propagator infers, as each is
run again when the bounds move. No atom x == v or x != v of such a variable is ever on the trail or in a clause.
"""

from seatwise.solvers.jit.bitops import lowest_bit, popcount, without_lowest
from seatwise.solvers.jit.decorators import inlined, step
from seatwise.solvers.search.arrays import (
    CHANGED,
    CHANGED_HEAD,
    CHANGED_TAIL,
    CONFLICT_KEY,
    CONFLICT_REASON,
    CONFLICT_VALUE,
    DEPTH,
    FAILED,
    LOWEST_TOP,
    NONE,
    NOWHERE,
    STALE_TOP,
    TRAIL_HEAD,
    TRAIL_TOP,
    WORK,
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
    sign_of,
    variable_of,
)
from seatwise.solvers.search.domains.words import between
from seatwise.solvers.search.reasons import AS_FIXING, AS_REMOVAL, BOUNDS_MEET, FIXING, HOLES, reason_for

WORK_PER_ENTRY = 8


@inlined
def low(domains: Trailed, x: int) -> int:
    return int(domains.bound[4 * x + AT_LEAST])


@inlined
def high(domains: Trailed, x: int) -> int:
    return int(-domains.bound[4 * x + AT_MOST])


def lower(domains: Trailed, view: int) -> int:
    return int(domains.bound[view])


@inlined
def is_fixed(domains: Trailed, x: int) -> bool:
    return low(domains, x) == high(domains, x)


def size(domains: Trailed, x: int) -> int:
    least, most = low(domains, x), high(domains, x)
    if least == most or not has_bits(domains, x):
        return most - least + 1
    first, last = least - domains.origin >> 6, most - domains.origin >> 6
    values = popcount(word(domains, x, first)) + (popcount(word(domains, x, last)) if last > first else 0)
    for bits in domains.bits[domains.bits_at[x] + first + 1 : domains.bits_at[x] + last]:  # no bound cuts these
        values += popcount(bits)
    return values


@inlined
def has_bits(domains: Trailed, x: int) -> bool:
    return bool(domains.bits_at[x] != NOWHERE)


@inlined
def bit_of(domains: Trailed, x: int, value: int) -> int:
    """Its number in `bits` as a whole."""
    return int(64 * domains.bits_at[x] + value - domains.origin)


@inlined
def is_hole(domains: Trailed, x: int, value: int) -> bool:
    """Whether a value within the first bounds of a variable with bits was removed by itself."""
    bit = bit_of(domains, x, value)
    return not domains.bits[bit >> 6] >> (bit & 63) & 1


@inlined
def contains(domains: Trailed, x: int, value: int) -> bool:
    return low(domains, x) <= value <= high(domains, x) and not (has_bits(domains, x) and is_hole(domains, x, value))


@inlined
def word(domains: Trailed, x: int, w: int) -> int:
    within = between(w, low(domains, x) - domains.origin, high(domains, x) - domains.origin)
    return within & domains.bits[domains.bits_at[x] + w] if within and has_bits(domains, x) else within


@inlined
def words(domains: Trailed, first: int, last: int) -> range:
    return range(first, last + 1)


@inlined
def raise_to(domains: Trailed, view: int, value: int, reason: int) -> bool:
    return value <= domains.bound[view] or _raise(domains, view, value, reason)


@step
def _raise(domains: Trailed, view: int, value: int, reason: int) -> bool:
    if value > -domains.bound[view ^ OPPOSITE]:
        return _conflict(domains, view, value, reason)
    _push(domains, view, value, reason)
    if has_bits(domains, variable_of(view)):
        _skip_holes(domains, view)
    return True


@inlined
def remove(domains: Trailed, x: int, value: int, reason: int) -> bool:
    return not contains(domains, x, value) or _remove(domains, x, value, reason)


@step
def _remove(domains: Trailed, x: int, value: int, reason: int) -> bool:
    if is_fixed(domains, x):
        return _conflict(domains, key_of(x, DIFFERS), value, reason)
    view = key_of(x, AT_LEAST if value == low(domains, x) else AT_MOST)
    is_at_bound = sign_of(view) * value == domains.bound[view]
    if has_bits(domains, x):
        bit = bit_of(domains, x, value)
        domains.bits[bit >> 6] &= ~(1 << (bit & 63))
        domains.removed_by[bit] = _push(domains, key_of(x, DIFFERS), value, reason)
        if is_at_bound:
            _skip_holes(domains, view)
    elif is_at_bound:
        _push(domains, view, domains.bound[view] + 1, reason | AS_REMOVAL)
    return True


def fix(domains: Trailed, x: int, value: int, reason: int) -> bool:
    return (is_fixed(domains, x) and low(domains, x) == value) or _fix(domains, x, value, reason)


@step
def _fix(domains: Trailed, x: int, value: int, reason: int) -> bool:
    if not contains(domains, x, value):
        return _conflict(domains, key_of(x, EQUALS), value, reason)
    if has_bits(domains, x) and not is_fixed(domains, x):
        _push(domains, key_of(x, EQUALS), value, reason)
        reason = reason_for(FIXING, 0)
    else:
        reason |= AS_FIXING
    for view in range(key_of(x, AT_LEAST), key_of(x, AT_MOST) + 1):
        if sign_of(view) * value > domains.bound[view]:
            _push(domains, view, sign_of(view) * value, reason)
    return True


@inlined
def keep(domains: Trailed, x: int, w: int, mask: int, reason: int) -> bool:
    lost = word(domains, x, w) & ~mask
    return not lost or _remove_all(domains, x, w, lost, reason)


@step
def _remove_all(domains: Trailed, x: int, w: int, lost: int, reason: int) -> bool:
    """The lowest goes last, so that the lower bound moves once."""
    first, rest = domains.origin + 64 * w, without_lowest(lost)
    while rest:
        if not _remove(domains, x, first + lowest_bit(rest), reason):
            return False
        rest = without_lowest(rest)
    return _remove(domains, x, first + lowest_bit(lost), reason)


@step
def _skip_holes(domains: Trailed, view: int) -> None:
    """The other bound is no hole, so this ends there at the latest."""
    x, bound = variable_of(view), domains.bound[view]
    while is_hole(domains, x, sign_of(view) * bound):
        bound += 1
    if bound > domains.bound[view]:
        _push(domains, view, bound, reason_for(HOLES, 0))
    if is_fixed(domains, x):
        _push(domains, key_of(x, EQUALS), low(domains, x), reason_for(BOUNDS_MEET, 0))


@step
def _push(domains: Trailed, key: int, value: int, reason: int) -> int:
    """The one place where a domain changes, but for its bits. Returns the entry by which the atom is known."""
    counters, trail, x = domains.counters, domains.trail, variable_of(key)
    entry, depth = counters[TRAIL_TOP], counters[DEPTH]
    counters[TRAIL_TOP] += 1
    counters[WORK] -= WORK_PER_ENTRY
    trail.key[entry], trail.value[entry], trail.reason[entry], trail.level[entry] = key, value, reason, depth
    if is_bound(key):
        trail.old[entry], trail.previous[entry] = domains.bound[key], domains.last_entry[key]
        domains.bound[key] = value
        if not depth:
            domains.root_bound[key] = value
    domains.last_entry[key] = known_as = entry if depth else 0
    changes = domains.changes
    if not changes.event[x]:
        changes.ring[counters[CHANGED_TAIL] & len(changes.ring) - 1] = x
        counters[CHANGED_TAIL] += 1
    changes.event[x] |= CHANGED | 1 << kind_of(key)
    return int(known_as)


@inlined
def _conflict(domains: Trailed, key: int, value: int, reason: int) -> bool:
    counters = domains.counters
    counters[CONFLICT_KEY], counters[CONFLICT_VALUE], counters[CONFLICT_REASON] = key, value, reason
    return False


def fail(domains: Trailed, reason: int) -> int:
    _conflict(domains, NONE, 0, reason)
    return FAILED


@inlined
def has_changed(domains: Trailed) -> bool:
    return bool(domains.counters[CHANGED_HEAD] < domains.counters[CHANGED_TAIL])


@inlined
def next_changed(domains: Trailed) -> tuple[int, int]:
    changes = domains.changes
    x = int(changes.ring[domains.counters[CHANGED_HEAD] & len(changes.ring) - 1])
    domains.counters[CHANGED_HEAD] += 1
    event, changes.event[x] = int(changes.event[x]), 0
    mark_stale(domains, x)
    return x, event


@inlined
def mark_stale(domains: Trailed, x: int) -> None:
    changes = domains.changes
    if len(changes.stale) > 0 and not changes.is_stale[x]:
        changes.is_stale[x] = True
        changes.stale[domains.counters[STALE_TOP]] = x
        domains.counters[STALE_TOP] += 1


def mark(domains: Trailed) -> int:
    return int(domains.counters[TRAIL_TOP])


def undo(domains: Trailed, top: int) -> None:
    counters, trail = domains.counters, domains.trail
    while has_changed(domains):
        next_changed(domains)
    for entry in range(counters[TRAIL_TOP] - 1, top - 1, -1):
        key, value, x = trail.key[entry], trail.value[entry], variable_of(trail.key[entry])
        if is_bound(key):
            domains.bound[key], domains.last_entry[key] = trail.old[entry], trail.previous[entry]
            domains.phase[x] = sign_of(key) * max(sign_of(key) * domains.phase[x], value)
        elif kind_of(key) == DIFFERS:
            bit = bit_of(domains, x, value)
            domains.bits[bit >> 6] |= 1 << (bit & 63)
        mark_stale(domains, x)
    counters[TRAIL_TOP] = counters[TRAIL_HEAD] = top
    counters[LOWEST_TOP] = min(counters[LOWEST_TOP], top)
