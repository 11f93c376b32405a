"""Sets of ranks, 64 to a word."""

from seatwise.solvers.jit.bitops import Ints
from seatwise.solvers.jit.decorators import inlined


@inlined
def from_bit(bit: int) -> int:
    """The bits from this one up. It may lie outside the word."""
    return -1 if bit <= 0 else 0 if bit >= 64 else -1 << bit


@inlined
def between(w: int, lowest: int, highest: int) -> int:
    """One word of the set of the ranks from `lowest` to `highest`."""
    return from_bit(lowest - 64 * w) & ~from_bit(highest + 1 - 64 * w)


@inlined
def set_word(sets: Ints, start: int, w: int) -> int:
    """One word of a constant set."""
    place = w - sets[start]
    return int(sets[start + 2 + place]) if 0 <= place < sets[start + 1] else 0


@inlined
def set_has(sets: Ints, start: int, rank: int) -> bool:
    return set_word(sets, start, rank >> 6) >> (rank & 63) & 1 != 0
