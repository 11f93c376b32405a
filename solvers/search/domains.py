"""Reading and narrowing domains. Narrowing can be undone, and returns False on a wipe-out."""

from seatwise.solvers.jit.bitops import Ints, leading_zeros, lowest_bit, popcount, without_lowest
from seatwise.solvers.jit.decorators import inlined, step
from seatwise.solvers.search.arrays import (
    BOUND_MOVED,
    CHANGED_HEAD,
    CHANGED_TAIL,
    NONE,
    PENDING,
    STALE_TOP,
    TRAIL_TOP,
    VALUE_LOST,
    Domains,
)


@inlined
def is_small(domains: Domains) -> bool:
    return len(domains.layout) == 1


@inlined
def width(domains: Domains) -> int:
    """The number of words in a set."""
    return 1 if is_small(domains) else len(domains.layout) - 1


@inlined
def size(domains: Domains, x: int) -> int:
    return popcount(domains.bits[x]) if is_small(domains) else int(domains.sizes[x])


@inlined
def word(domains: Domains, x: int, w: int) -> int:
    return int(domains.bits[x * width(domains) + w])


@inlined
def word_of(domains: Domains, rank: int) -> int:
    return 0 if is_small(domains) else rank >> 6


@inlined
def contains(domains: Domains, x: int, rank: int) -> bool:
    return word(domains, x, word_of(domains, rank)) >> (rank & 63) & 1 != 0


@inlined
def first(domains: Domains, x: int) -> int:
    """The lowest rank in a domain that is not empty."""
    return lowest_bit(domains.bits[x]) if is_small(domains) else int(domains.low[x])


@inlined
def last(domains: Domains, x: int) -> int:
    return 63 - leading_zeros(domains.bits[x]) if is_small(domains) else int(domains.high[x])


@inlined
def span(domains: Domains, x: int) -> range:
    """The words of a domain from the first that is not empty to the last."""
    return range(word_of(domains, first(domains, x)), word_of(domains, last(domains, x)) + 1)


@inlined
def after(domains: Domains, x: int, rank: int) -> int:
    """The next rank in the domain, or NONE. Start from NONE to walk through it all."""
    rank += 1
    for w in range(rank >> 6, word_of(domains, last(domains, x)) + 1):
        rest = word(domains, x, w) & (-1 << (rank & 63) if w == rank >> 6 else -1)
        if rest:
            return 64 * w + lowest_bit(rest)
    return NONE


@inlined
def keep(domains: Domains, x: int, w: int, mask: int) -> bool:
    """Narrow one word of a domain."""
    if is_small(domains):
        domains.bits[x] &= mask
        return bool(domains.bits[x])
    if domains.bits[x * width(domains) + w] & ~mask:
        _narrow(domains, x, w, mask)
    return bool(domains.sizes[x])


@step
def _narrow(domains: Domains, x: int, w: int, mask: int) -> None:
    """Take values from a large model's domain. A wipe-out leaves its bounds as they were."""
    counters, row = domains.counters, x * width(domains)
    domains.trail_cell[counters[TRAIL_TOP]] = x << 32 | w
    domains.trail_word[counters[TRAIL_TOP]] = domains.bits[row + w]
    counters[TRAIL_TOP] += 1
    domains.sizes[x] -= popcount(domains.bits[row + w] & ~mask)
    domains.bits[row + w] &= mask
    if not domains.event[x]:
        domains.changed[counters[CHANGED_TAIL] & len(domains.changed) - 1] = x
        counters[CHANGED_TAIL] += 1
        domains.event[x] = VALUE_LOST
    if domains.sizes[x] and not (contains(domains, x, domains.low[x]) and contains(domains, x, domains.high[x])):
        bottom, top = domains.low[x] >> 6, domains.high[x] >> 6
        while not domains.bits[row + bottom]:
            bottom += 1
        while not domains.bits[row + top]:
            top -= 1
        domains.low[x] = 64 * bottom + lowest_bit(domains.bits[row + bottom])
        domains.high[x] = 64 * top + 63 - leading_zeros(domains.bits[row + top])
        domains.event[x] = BOUND_MOVED


@inlined
def remove(domains: Domains, x: int, rank: int) -> bool:
    return keep(domains, x, word_of(domains, rank), ~(1 << (rank & 63)))


@inlined
def keep_set(domains: Domains, x: int, sets: Ints, start: int, inside: bool) -> bool:
    """Keep the values that are inside a set, or those outside it."""
    for w in span(domains, x):
        keep(domains, x, w, sets[start + w] if inside else ~sets[start + w])
    return size(domains, x) > 0


@inlined
def keep_ranks(domains: Domains, x: int, lowest: int, beyond: int) -> bool:
    """Keep the ranks from `lowest` up to, but without, `beyond`."""
    w, top = word_of(domains, first(domains, x)), word_of(domains, last(domains, x))
    while w <= top:
        keep(domains, x, w, _from_bit(lowest - 64 * w) & ~_from_bit(beyond - 64 * w))
        w = w + 1 if 64 * w < lowest else max(w + 1, beyond >> 6)  # the words in between lose nothing
    return size(domains, x) > 0


@inlined
def _from_bit(bit: int) -> int:
    return -1 if bit <= 0 else 0 if bit >= 64 else -1 << bit


@inlined
def keep_between(domains: Domains, values: Ints, x: int, least: int, most: int) -> bool:
    """Keep the values from `least` to `most`."""
    return keep_ranks(domains, x, rank_from(values, least), rank_from(values, most + 1))


@inlined
def rank_from(values: Ints, value: int) -> int:
    """The rank of the first value that is at least this one."""
    low, high = 0, len(values)
    if values[high - 1] - values[0] < high:  # there are no gaps
        return min(max(value - int(values[0]), 0), high)
    while low < high:
        middle = (low + high) >> 1
        if values[middle] < value:
            low = middle + 1
        else:
            high = middle
    return low


@inlined
def mark_stale(domains: Domains, x: int) -> None:
    """Note that a variable's priority has changed, if priorities are kept."""
    if not is_small(domains) and len(domains.stale) > 0 and not domains.is_stale[x]:
        domains.is_stale[x] = True
        domains.stale[domains.counters[STALE_TOP]] = x
        domains.counters[STALE_TOP] += 1


@inlined
def has_changed(domains: Domains) -> bool:
    """Whether some domain has shrunk since the constraints last saw it."""
    counters = domains.counters
    if not is_small(domains):
        return bool(counters[CHANGED_HEAD] < counters[CHANGED_TAIL])
    if not counters[PENDING]:
        pending = 0
        for x in range(len(domains.bits)):
            pending |= (domains.bits[x] != domains.seen[x]) << x
        counters[PENDING] = pending
    return bool(counters[PENDING])


@inlined
def next_changed(domains: Domains) -> tuple[int, int]:
    """A variable, and whether it has only lost a value or moved a bound too."""
    counters = domains.counters
    if is_small(domains):
        x = lowest_bit(counters[PENDING])
        counters[PENDING] = without_lowest(counters[PENDING])
        now, before = domains.bits[x], domains.seen[x]
        domains.seen[x] = now
        same_bounds = (lowest_bit(now) == lowest_bit(before)) & (leading_zeros(now) == leading_zeros(before))
        return x, VALUE_LOST if same_bounds else BOUND_MOVED
    x = int(domains.changed[counters[CHANGED_HEAD] & len(domains.changed) - 1])
    counters[CHANGED_HEAD] += 1
    event, domains.event[x] = int(domains.event[x]), 0
    mark_stale(domains, x)
    return x, event


@inlined
def mark(domains: Domains) -> int:
    """A point that `undo` can return to. The constraints must have seen every change."""
    top = int(domains.counters[TRAIL_TOP])
    if is_small(domains):
        saved = domains.trail_word[top:]
        for x in range(len(domains.bits)):
            saved[x] = domains.bits[x]
        domains.counters[TRAIL_TOP] += len(domains.bits)
    return top


@inlined
def undo(domains: Domains, top: int) -> None:
    if is_small(domains):
        saved = domains.trail_word[top:]
        for x in range(len(domains.bits)):
            domains.bits[x] = domains.seen[x] = saved[x]
        domains.counters[PENDING] = 0
    else:
        while has_changed(domains):
            next_changed(domains)
        for entry in range(domains.counters[TRAIL_TOP] - 1, top - 1, -1):
            x, w = domains.trail_cell[entry] >> 32, domains.trail_cell[entry] & 0xFFFFFFFF
            before, cell = domains.trail_word[entry], x * width(domains) + w
            domains.sizes[x] += popcount(before ^ domains.bits[cell])
            domains.bits[cell] = before
            domains.low[x] = min(domains.low[x], 64 * w + lowest_bit(before))
            domains.high[x] = max(domains.high[x], 64 * w + 63 - leading_zeros(before))
            mark_stale(domains, x)
    domains.counters[TRAIL_TOP] = top
