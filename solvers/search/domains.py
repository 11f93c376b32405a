"""Reading and narrowing domains. Narrowing can be undone, and returns False on a wipe-out."""

from seatwise.solvers.kernels.bitops import Ints, leading_zeros, lowest_bit, popcount, without_lowest
from seatwise.solvers.kernels.jit import inlined, step
from seatwise.solvers.search.arrays import CHANGED_HEAD, CHANGED_TAIL, NONE, PENDING, TRAIL_TOP, Domains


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
    w = 0
    while w + 1 < width(domains) and not word(domains, x, w):
        w += 1
    return 64 * w + lowest_bit(word(domains, x, w))


@inlined
def last(domains: Domains, x: int) -> int:
    w = width(domains) - 1
    while w and not word(domains, x, w):
        w -= 1
    return 64 * w + 63 - leading_zeros(word(domains, x, w))


@inlined
def after(domains: Domains, x: int, rank: int) -> int:
    """The next rank in the domain, or NONE. Start from NONE to walk through it all."""
    rank += 1
    for w in range(rank >> 6, width(domains)):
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
    counters, cell = domains.counters, x * width(domains) + w
    lost = domains.bits[cell] & ~mask
    if lost:
        domains.trail_cell[counters[TRAIL_TOP]] = cell
        domains.trail_word[counters[TRAIL_TOP]] = domains.bits[cell]
        counters[TRAIL_TOP] += 1
        domains.bits[cell] &= mask
        domains.sizes[x] -= popcount(lost)
        if not domains.is_changed[x]:
            domains.is_changed[x] = True
            domains.changed[counters[CHANGED_TAIL] & len(domains.changed) - 1] = x
            counters[CHANGED_TAIL] += 1
    return bool(domains.sizes[x])


@inlined
def remove(domains: Domains, x: int, rank: int) -> bool:
    return keep(domains, x, word_of(domains, rank), ~(1 << (rank & 63)))


@inlined
def keep_set(domains: Domains, x: int, sets: Ints, start: int, inside: bool) -> bool:
    """Keep the values that are inside a set, or those outside it."""
    consistent = True
    for w in range(width(domains)):
        consistent = keep(domains, x, w, sets[start + w] if inside else ~sets[start + w])
    return consistent


@inlined
def keep_ranks(domains: Domains, x: int, lowest: int, beyond: int) -> bool:
    """Keep the ranks from `lowest` up to, but without, `beyond`."""
    consistent = True
    for w in range(width(domains)):
        consistent = keep(domains, x, w, _from_bit(lowest - 64 * w) & ~_from_bit(beyond - 64 * w))
    return consistent


@inlined
def _from_bit(bit: int) -> int:
    return -1 if bit <= 0 else 0 if bit >= 64 else -1 << bit


@step
def keep_between(domains: Domains, values: Ints, x: int, least: int, most: int) -> bool:
    """Keep the values from `least` to `most`."""
    return keep_ranks(domains, x, rank_from(values, least), rank_from(values, most + 1))


@step
def rank_from(values: Ints, value: int) -> int:
    """The rank of the first value that is at least this one."""
    low, high = 0, len(values)
    while low < high:
        middle = (low + high) >> 1
        if values[middle] < value:
            low = middle + 1
        else:
            high = middle
    return low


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
def next_changed(domains: Domains) -> int:
    counters = domains.counters
    if is_small(domains):
        x = lowest_bit(counters[PENDING])
        counters[PENDING] = without_lowest(counters[PENDING])
        domains.seen[x] = domains.bits[x]
        return x
    x = int(domains.changed[counters[CHANGED_HEAD] & len(domains.changed) - 1])
    counters[CHANGED_HEAD] += 1
    domains.is_changed[x] = False
    return x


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
            cell = domains.trail_cell[entry]
            domains.sizes[cell // width(domains)] += popcount(domains.trail_word[entry] ^ domains.bits[cell])
            domains.bits[cell] = domains.trail_word[entry]
    domains.counters[TRAIL_TOP] = top
