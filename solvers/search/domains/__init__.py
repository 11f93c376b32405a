"""Reading and narrowing domains, in either of two forms. A propagator is written once, and compiled for each.

Narrowing takes its reason, can be undone, and returns False on a wipe-out.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

from seatwise.solvers.jit.bitops import Ints, lowest_bit
from seatwise.solvers.jit.decorators import by_class, inlined, step
from seatwise.solvers.search.arrays import NOWHERE, Copied, Domains, Trailed
from seatwise.solvers.search.atoms import (
    AT_LEAST,
    AT_MOST,
    EQUALS,
    is_bound,
    key_of,
    kind_of,
    negation,
    variable_of,
)
from seatwise.solvers.search.domains import copied, trailed
from seatwise.solvers.search.domains.words import from_bit, set_word

F = TypeVar("F", bound=Callable[..., Any])


def either(for_copied: Callable[..., Any], for_trailed: F) -> F:
    """A step that takes the domains first."""
    return by_class({Copied: cast(F, for_copied), Trailed: for_trailed})


low = either(copied.low, trailed.low)
high = either(copied.high, trailed.high)
lower = either(copied.lower, trailed.lower)  # of a view
is_fixed = either(copied.is_fixed, trailed.is_fixed)
size = either(copied.size, trailed.size)
has_bits = either(copied.has_bits, trailed.has_bits)
contains = either(copied.contains, trailed.contains)
word = either(copied.word, trailed.word)  # of a domain, by its number
words = either(copied.words, trailed.words)  # from a first to a last; a small model has no loop over words

raise_to = either(copied.raise_to, trailed.raise_to)  # a view's lower bound
remove = either(copied.remove, trailed.remove)
fix = either(copied.fix, trailed.fix)
keep = either(copied.keep, trailed.keep)  # in one word, the values of a mask
fail = either(copied.fail, trailed.fail)  # with no atom to impose; it returns FAILED

has_changed = either(copied.has_changed, trailed.has_changed)  # since the constraints last saw it
next_changed = either(copied.next_changed, trailed.next_changed)  # a variable and its events
mark_stale = either(copied.mark_stale, trailed.mark_stale)  # its priority has changed
mark = either(copied.mark, trailed.mark)  # a point to return to, once the constraints have seen every change
undo = either(copied.undo, trailed.undo)


@inlined
def span(domains: Domains, x: int) -> range:
    """The words of a domain from the first to the last."""
    return words(domains, low(domains, x) - domains.origin >> 6, high(domains, x) - domains.origin >> 6)


@inlined
def value_at(domains: Domains, w: int, bit: int) -> int:
    return domains.origin + 64 * w + bit


@inlined
def after(domains: Domains, x: int, value: int) -> int:
    """The next value in the domain, or NOWHERE."""
    rank = value + 1 - domains.origin
    for w in words(domains, rank >> 6, high(domains, x) - domains.origin >> 6):
        rest = word(domains, x, w) & from_bit(rank - 64 * w)
        if rest:
            return value_at(domains, w, lowest_bit(rest))
    return NOWHERE


@inlined
def holds(domains: Domains, key: int, value: int) -> bool:
    """Whether an atom is true of every value that is left."""
    if is_bound(key):
        return lower(domains, key) >= value
    x = variable_of(key)
    if kind_of(key) == EQUALS:
        return is_fixed(domains, x) and low(domains, x) == value
    return not contains(domains, x, value)


@inlined
def is_false(domains: Domains, key: int, value: int) -> bool:
    opposite, opposite_value = negation(key, value)
    return holds(domains, opposite, opposite_value)


@step
def impose(domains: Domains, key: int, value: int, reason: int) -> bool:
    if is_bound(key):
        return raise_to(domains, key, value, reason)
    if kind_of(key) == EQUALS:
        return fix(domains, variable_of(key), value, reason)
    return remove(domains, variable_of(key), value, reason)


@inlined
def refute(domains: Domains, key: int, value: int, reason: int) -> bool:
    opposite, opposite_value = negation(key, value)
    return impose(domains, opposite, opposite_value, reason)


@inlined
def at_least(domains: Domains, x: int, value: int, reason: int) -> bool:
    return raise_to(domains, key_of(x, AT_LEAST), value, reason)


@inlined
def at_most(domains: Domains, x: int, value: int, reason: int) -> bool:
    return raise_to(domains, key_of(x, AT_MOST), -value, reason)


@inlined
def keep_set(domains: Domains, x: int, sets: Ints, start: int, inside: bool, reason: int) -> bool:
    """Keep the values that are inside a constant set, or those outside it."""
    consistent = True
    for w in span(domains, x):
        mask = set_word(sets, start, w)
        consistent = consistent and keep(domains, x, w, mask if inside else ~mask, reason)
    return consistent


@inlined
def overlap(domains: Domains, x: int, sets: Ints, start: int) -> tuple[bool, bool]:
    """Whether a domain has a value inside a constant set, and whether it has one outside."""
    inside = outside = 0
    for w in span(domains, x):
        own, mask = word(domains, x, w), set_word(sets, start, w)
        inside |= own & mask
        outside |= own & ~mask
    return inside != 0, outside != 0
