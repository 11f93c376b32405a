"""A variable that equals another, or an item of a list. Unlike a sum, these carry holes across."""

from seatwise.solvers.jit.bitops import shift_right
from seatwise.solvers.jit.decorators import inlined, step
from seatwise.solvers.search.arrays import (
    ACTIVE,
    ENTAILED,
    FAILED,
    INFINITY,
    NONE,
    NOWHERE,
    Domains,
    Network,
    State,
    Trailed,
)
from seatwise.solvers.search.atoms import AT_LEAST, AT_MOST, is_bound, key_of, kind_of, sign_of, variable_of
from seatwise.solvers.search.domains import (
    after,
    at_least,
    at_most,
    contains,
    fail,
    fix,
    has_bits,
    high,
    is_fixed,
    keep,
    low,
    remove,
    span,
    word,
)
from seatwise.solvers.search.domains.past import (
    because,
    because_fixed,
    because_lacks,
    had,
    root_values,
    was_fixed,
    was_high,
    was_low,
)
from seatwise.solvers.search.propagators import scope_of
from seatwise.solvers.search.reasons import detail_of, reason_for

ON_RESULT, ON_ITEM, ON_INDEX = range(3)  # the detail of an element's reason


@step
def equal(domains: Domains, net: Network, index: int, enforced: bool) -> int:
    """The first variable is the second plus `low`."""
    x, y, shift = scope_of(net, index)[0], scope_of(net, index)[1], net.low[index]
    reason = reason_for(index, 0)
    if not _may_be_equal(domains, x, y, shift):
        return fail(domains, reason)
    if enforced and not (_copy(domains, x, y, shift, reason) and _copy(domains, y, x, -shift, reason)):
        return FAILED
    return ENTAILED if is_fixed(domains, x) and is_fixed(domains, y) else ACTIVE


@step
def explain_equal(domains: Trailed, net: Network, index: int, key: int, value: int) -> None:
    x, y, shift = scope_of(net, index)[0], scope_of(net, index)[1], net.low[index]
    if key == NONE:
        _because_unequal(domains, x, y, shift)
        return
    other, shift = (y, -shift) if variable_of(key) == x else (x, shift)
    because(domains, key_of(other, kind_of(key)), value + (sign_of(key) * shift if is_bound(key) else shift))


@step
def element(domains: Domains, net: Network, state: State, index: int) -> int:
    """The scope is the result, the position, which is in range, and the items.

    A position stays while its item shares a value with the result, and the result keeps what such items offer.
    """
    scope, offered = scope_of(net, index), state.first
    result, chooser, items = scope[0], scope[1], scope[2:]
    on_result, own_words = reason_for(index, ON_RESULT), span(domains, result)
    by_value = has_bits(domains, result)
    if by_value:
        for w in own_words:
            offered[w - own_words.start] = 0
    least, most, position = INFINITY, -INFINITY, low(domains, chooser)
    while position != NOWHERE:
        item = items[position]
        if _may_be_equal(domains, result, item, 0):
            least, most = min(least, low(domains, item)), max(most, high(domains, item))
            if by_value:
                for w in own_words:
                    offered[w - own_words.start] |= word(domains, item, w)
        elif not remove(domains, chooser, position, reason_for(index, ON_INDEX)):
            return FAILED
        position = after(domains, chooser, position)
    if is_fixed(domains, chooser):
        item = items[low(domains, chooser)]
        consistent = _copy(domains, result, item, 0, on_result)
        return ACTIVE if consistent and _copy(domains, item, result, 0, reason_for(index, ON_ITEM)) else FAILED
    if not (at_least(domains, result, least, on_result) and at_most(domains, result, most, on_result)):
        return FAILED
    if by_value:
        for w in own_words:
            if not keep(domains, result, w, offered[w - own_words.start], on_result):
                return FAILED
    return ACTIVE


@step
def explain_element(domains: Trailed, net: Network, index: int, reason: int, key: int, value: int) -> None:
    scope = scope_of(net, index)
    result, chooser, items = scope[0], scope[1], scope[2:]
    if detail_of(reason) == ON_INDEX:
        _because_unequal(domains, result, items[value], 0)
    elif was_fixed(domains, chooser):
        because_fixed(domains, chooser)
        other = result if detail_of(reason) == ON_ITEM else items[was_low(domains, chooser)]
        because(domains, key_of(other, kind_of(key)), value)
    else:  # the atom holds of every item that could be chosen
        for position in root_values(domains, chooser):
            if had(domains, chooser, position):
                because(domains, key_of(items[position], kind_of(key)), value)
            else:
                because_lacks(domains, chooser, position)


@inlined
def _may_be_equal(domains: Domains, x: int, y: int, shift: int) -> bool:
    if high(domains, x) < low(domains, y) + shift or low(domains, x) > high(domains, y) + shift:
        return False
    if has_bits(domains, x) and has_bits(domains, y):
        common = 0
        for w in span(domains, x):
            common |= word(domains, x, w) & _window(domains, y, 64 * w - shift)
        return common != 0
    if is_fixed(domains, x):
        return contains(domains, y, low(domains, x) - shift)
    return not is_fixed(domains, y) or contains(domains, x, low(domains, y) + shift)


@step
def _because_unequal(domains: Trailed, x: int, y: int, shift: int) -> None:
    """No value of x was one of y plus the shift."""
    if was_high(domains, x) < was_low(domains, y) + shift:
        x, y, shift = y, x, -shift
    if was_fixed(domains, y) and not was_fixed(domains, x):
        x, y, shift = y, x, -shift
    if was_fixed(domains, x) and (has_bits(domains, y) or was_low(domains, x) <= was_high(domains, y) + shift):
        because_fixed(domains, x)
        because_lacks(domains, y, was_low(domains, x) - shift)
        return
    if was_high(domains, x) < was_low(domains, y) + shift:
        x, y, shift = y, x, -shift
    if was_low(domains, x) > was_high(domains, y) + shift:
        because(domains, key_of(x, AT_LEAST), was_high(domains, y) + shift + 1)
        because(domains, key_of(y, AT_MOST), -was_high(domains, y))
        return
    for value in root_values(domains, x):
        if had(domains, x, value):
            because_lacks(domains, y, value - shift)
        else:
            because_lacks(domains, x, value)


@step
def _copy(domains: Domains, x: int, y: int, shift: int, reason: int) -> bool:
    """Keep in x the values of y plus the shift."""
    if is_fixed(domains, y):
        return fix(domains, x, low(domains, y) + shift, reason)
    if not (
        at_least(domains, x, low(domains, y) + shift, reason) and at_most(domains, x, high(domains, y) + shift, reason)
    ):
        return False
    if has_bits(domains, x) and has_bits(domains, y):
        for w in span(domains, x):
            if not keep(domains, x, w, _window(domains, y, 64 * w - shift), reason):
                return False
    return True


@inlined
def _window(domains: Domains, x: int, rank: int) -> int:
    """The 64 bits of a domain from this rank on, which may lie outside it."""
    w, bit = rank >> 6, rank & 63
    return shift_right(word(domains, x, w), bit) | word(domains, x, w + 1) << 1 << (63 - bit)
