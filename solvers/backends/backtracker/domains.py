"""Reading and narrowing domains. Narrowing is recorded on a trail, and returns False on a wipe-out."""

from seatwise.solvers.backends.backtracker.arrays import CHANGED_TAIL, NONE, TRAIL_TOP, Domains
from seatwise.solvers.jit import inlined, step
from seatwise.solvers.words import Ints, leading_zeros, lowest_bit, popcount


@inlined
def size(domains: Domains, x: int) -> int:
    return popcount(domains.bits[x]) if len(domains.words) == 1 else int(domains.sizes[x])


@inlined
def word(domains: Domains, x: int, w: int) -> int:
    return int(domains.bits[x * len(domains.words) + w])


@inlined
def word_of(domains: Domains, rank: int) -> int:
    return 0 if len(domains.words) == 1 else rank >> 6


@inlined
def contains(domains: Domains, x: int, rank: int) -> bool:
    return word(domains, x, word_of(domains, rank)) >> (rank & 63) & 1 != 0


@inlined
def first(domains: Domains, x: int) -> int:
    """The lowest rank in a domain that is not empty."""
    w = 0
    while w + 1 < len(domains.words) and not word(domains, x, w):
        w += 1
    return 64 * w + lowest_bit(word(domains, x, w))


@inlined
def last(domains: Domains, x: int) -> int:
    w = len(domains.words) - 1
    while w and not word(domains, x, w):
        w -= 1
    return 64 * w + 63 - leading_zeros(word(domains, x, w))


@inlined
def after(domains: Domains, x: int, rank: int) -> int:
    """The next rank in the domain, or NONE. Start from NONE to walk through it all."""
    rank += 1
    for w in range(rank >> 6, len(domains.words)):
        rest = word(domains, x, w) & (-1 << (rank & 63) if w == rank >> 6 else -1)
        if rest:
            return 64 * w + lowest_bit(rest)
    return NONE


@inlined
def keep(domains: Domains, x: int, w: int, mask: int) -> bool:
    """Narrow one word of a domain. Whether it changes is unpredictable, so nothing here branches on that."""
    counters, cell = domains.counters, x * len(domains.words) + w
    old = domains.bits[cell]
    shrinks = old & ~mask != 0
    domains.bits[cell] = old & mask
    top, tail = counters[TRAIL_TOP], counters[CHANGED_TAIL]
    domains.trail_cell[top] = cell
    domains.trail_word[top] = old
    counters[TRAIL_TOP] = top + shrinks
    domains.changed[tail & len(domains.changed) - 1] = x
    counters[CHANGED_TAIL] = tail + (shrinks > domains.is_changed[x])
    domains.is_changed[x] |= shrinks
    if len(domains.words) == 1:
        return bool(old & mask)
    domains.sizes[x] -= popcount(old & ~mask)
    return bool(domains.sizes[x])


@inlined
def remove(domains: Domains, x: int, rank: int) -> bool:
    return keep(domains, x, word_of(domains, rank), ~(1 << (rank & 63)))


@inlined
def keep_set(domains: Domains, x: int, sets: Ints, start: int, inside: bool) -> bool:
    """Keep the values that are inside a set, or those outside it."""
    alive = True
    for w in range(len(domains.words)):
        alive = keep(domains, x, w, sets[start + w] if inside else ~sets[start + w])
    return alive


@inlined
def keep_ranks(domains: Domains, x: int, lowest: int, beyond: int) -> bool:
    """Keep the ranks from `lowest` up to, but without, `beyond`."""
    alive = True
    for w in range(len(domains.words)):
        alive = keep(domains, x, w, _from_bit(lowest - 64 * w) & ~_from_bit(beyond - 64 * w))
    return alive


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
def undo(domains: Domains, top: int) -> None:
    """Put back every word that changed since the trail was this high."""
    for entry in range(domains.counters[TRAIL_TOP] - 1, top - 1, -1):
        cell = domains.trail_cell[entry]
        if len(domains.words) > 1:
            domains.sizes[cell // len(domains.words)] += popcount(
                domains.trail_word[entry] ^ domains.bits[cell]
            )
        domains.bits[cell] = domains.trail_word[entry]
    domains.counters[TRAIL_TOP] = top
