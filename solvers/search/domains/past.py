"""What an explanation is written with: the domains as they were just before some entry of the trail, and `because`.

The atoms that it gives held then, and together imply what the propagator inferred. The fewer and the weaker they
are, the more often the learnt clause applies.
"""

from seatwise.solvers.jit.bitops import Ints, lowest_bit, without_lowest
from seatwise.solvers.jit.decorators import inlined, step
from seatwise.solvers.search.arrays import EXPLAINED, THEN, Trailed
from seatwise.solvers.search.atoms import AT_LEAST, AT_MOST, DIFFERS, EQUALS, is_bound, key_of, kind_of, variable_of
from seatwise.solvers.search.domains.trailed import bit_of, has_bits, is_hole
from seatwise.solvers.search.domains.words import between, set_word


@inlined
def was_lower(domains: Trailed, view: int) -> int:
    entry, bound = domains.last_entry[view], domains.bound[view]
    while entry >= domains.counters[THEN]:
        entry, bound = domains.trail.previous[entry], domains.trail.old[entry]
    return int(bound)


@inlined
def was_low(domains: Trailed, x: int) -> int:
    return was_lower(domains, key_of(x, AT_LEAST))


@inlined
def was_high(domains: Trailed, x: int) -> int:
    return -was_lower(domains, key_of(x, AT_MOST))


@inlined
def was_fixed(domains: Trailed, x: int) -> bool:
    return was_low(domains, x) == was_high(domains, x)


@inlined
def _was_hole(domains: Trailed, x: int, value: int) -> bool:
    if not has_bits(domains, x) or not is_hole(domains, x, value):
        return False
    return bool(domains.removed_by[bit_of(domains, x, value)] < domains.counters[THEN])


@step
def had(domains: Trailed, x: int, value: int) -> bool:
    return was_low(domains, x) <= value <= was_high(domains, x) and not _was_hole(domains, x, value)


@inlined
def root_values(domains: Trailed, x: int) -> range:
    """Between its bounds at the root."""
    return range(domains.root_bound[key_of(x, AT_LEAST)], 1 - domains.root_bound[key_of(x, AT_MOST)])


@inlined
def had_at_root(domains: Trailed, x: int, value: int) -> bool:
    if not root_values(domains, x).start <= value < root_values(domains, x).stop:
        return False
    return (
        not has_bits(domains, x) or not is_hole(domains, x, value) or domains.removed_by[bit_of(domains, x, value)] > 0
    )


@step
def because(domains: Trailed, key: int, value: int) -> None:
    """Add an atom to the explanation."""
    x = variable_of(key)
    if is_bound(key) or has_bits(domains, x):
        _append(domains, key, value)
        return
    is_equal = kind_of(key) == EQUALS
    is_above = was_low(domains, x) > value
    if is_equal or is_above:
        _append(domains, key_of(x, AT_LEAST), value if is_equal else value + 1)
    if not is_above:
        _append(domains, key_of(x, AT_MOST), -value if is_equal else 1 - value)


@inlined
def _append(domains: Trailed, key: int, value: int) -> None:
    if not is_bound(key) or value > domains.root_bound[key]:
        at = domains.counters[EXPLAINED]
        domains.analysis.key[at], domains.analysis.value[at] = key, value
        domains.counters[EXPLAINED] += 1


@step
def because_lower(domains: Trailed, view: int) -> None:
    _append(domains, view, was_lower(domains, view))


@inlined
def because_bounds(domains: Trailed, x: int) -> None:
    because_lower(domains, key_of(x, AT_LEAST))
    because_lower(domains, key_of(x, AT_MOST))


@inlined
def because_fixed(domains: Trailed, x: int) -> None:
    because(domains, key_of(x, EQUALS), was_low(domains, x))


@inlined
def because_lacks(domains: Trailed, x: int, value: int) -> None:
    if had_at_root(domains, x, value):
        because(domains, key_of(x, DIFFERS), value)


@step
def because_domain(domains: Trailed, x: int) -> None:
    """All that was known of a variable. Given that for its whole scope, any propagator would infer the same again."""
    least, most = was_low(domains, x), was_high(domains, x)
    if least == most:
        because_fixed(domains, x)
        return
    because_bounds(domains, x)
    if has_bits(domains, x):
        for value in range(least + 1, most):
            if _was_hole(domains, x, value):
                because_lacks(domains, x, value)


@step
def because_if_within(domains: Trailed, x: int, sets: Ints, start: int, inside: bool) -> None:
    """If a variable was sure to lie inside a constant set, or outside it, add why. Otherwise add nothing."""
    explained = domains.counters[EXPLAINED]
    least, most = root_values(domains, x).start - domains.origin, root_values(domains, x).stop - 1 - domains.origin
    for w in range(least >> 6, (most >> 6) + 1):
        others = between(w, least, most) & (~set_word(sets, start, w) if inside else set_word(sets, start, w))
        while others:
            value = domains.origin + 64 * w + lowest_bit(others)
            others = without_lowest(others)
            if had(domains, x, value):
                domains.counters[EXPLAINED] = explained
                return
            because_lacks(domains, x, value)
    if domains.counters[EXPLAINED] > explained + 1 and was_fixed(domains, x):
        domains.counters[EXPLAINED] = explained
        because_fixed(domains, x)
