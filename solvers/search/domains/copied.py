"""The domains of a small model. Nothing is learnt here, so no reason is kept, and a change is one `and`."""

from seatwise.solvers.jit.bitops import leading_zeros, lowest_bit, popcount, without_lowest
from seatwise.solvers.search.arrays import CHANGED, FAILED, HIGH_FELL, LOW_ROSE, PENDING, TRAIL_TOP, Copied
from seatwise.solvers.search.atoms import AT_LEAST, kind_of, variable_of
from seatwise.solvers.search.domains.words import from_bit


def low(domains: Copied, x: int) -> int:
    return domains.origin + lowest_bit(domains.bits[x])


def high(domains: Copied, x: int) -> int:
    return domains.origin + 63 - leading_zeros(domains.bits[x])


def lower(domains: Copied, view: int) -> int:
    bits = domains.bits[variable_of(view)]
    return domains.origin + lowest_bit(bits) if kind_of(view) == AT_LEAST else leading_zeros(bits) - 63 - domains.origin


def is_fixed(domains: Copied, x: int) -> bool:
    return without_lowest(domains.bits[x]) == 0


def size(domains: Copied, x: int) -> int:
    return popcount(domains.bits[x])


def has_bits(domains: Copied, x: int) -> bool:
    return True


def contains(domains: Copied, x: int, value: int) -> bool:
    rank = value - domains.origin
    return bool(domains.bits[x] >> (rank & 63) & (rank >> 6 == 0))


def word(domains: Copied, x: int, w: int) -> int:
    return int(domains.bits[x]) if w == 0 else 0


def words(domains: Copied, first: int, last: int) -> range:
    return range(1)


def raise_to(domains: Copied, view: int, value: int, reason: int) -> bool:
    x, origin = variable_of(view), domains.origin
    domains.bits[x] &= from_bit(value - origin) if kind_of(view) == AT_LEAST else ~from_bit(1 - value - origin)
    return bool(domains.bits[x])


def remove(domains: Copied, x: int, value: int, reason: int) -> bool:
    rank = value - domains.origin
    domains.bits[x] &= ~((rank >> 6 == 0) << (rank & 63))
    return bool(domains.bits[x])


def fix(domains: Copied, x: int, value: int, reason: int) -> bool:
    rank = value - domains.origin
    domains.bits[x] &= (rank >> 6 == 0) << (rank & 63)
    return bool(domains.bits[x])


def keep(domains: Copied, x: int, w: int, mask: int, reason: int) -> bool:
    domains.bits[x] &= mask
    return bool(domains.bits[x])


def fail(domains: Copied, reason: int) -> int:
    return FAILED


def has_changed(domains: Copied) -> bool:
    if not domains.counters[PENDING]:
        pending = 0
        for x in range(len(domains.bits)):
            pending |= (domains.bits[x] != domains.seen[x]) << x
        domains.counters[PENDING] = pending
    return bool(domains.counters[PENDING])


def next_changed(domains: Copied) -> tuple[int, int]:
    x = lowest_bit(domains.counters[PENDING])
    domains.counters[PENDING] = without_lowest(domains.counters[PENDING])
    now, before = domains.bits[x], domains.seen[x]
    domains.seen[x] = now
    low_rose, high_fell = lowest_bit(now) != lowest_bit(before), leading_zeros(now) != leading_zeros(before)
    return x, CHANGED | LOW_ROSE * low_rose | HIGH_FELL * high_fell


def mark_stale(domains: Copied, x: int) -> None:
    """So few variables are simply looked through."""


def mark(domains: Copied) -> int:
    top = int(domains.counters[TRAIL_TOP])
    saved = domains.copies[top:]
    for x in range(len(domains.bits)):
        saved[x] = domains.bits[x]
    domains.counters[TRAIL_TOP] += len(domains.bits)
    return top


def undo(domains: Copied, top: int) -> None:
    saved = domains.copies[top:]
    for x in range(len(domains.bits)):
        domains.bits[x] = domains.seen[x] = saved[x]
    domains.counters[PENDING], domains.counters[TRAIL_TOP] = 0, top
