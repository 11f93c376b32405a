"""Propagators for tables that are not posted as arcs. Both keep the values of the rows that are still possible."""

from seatwise.solvers.jit.bitops import Ints, lowest_bit, without_lowest
from seatwise.solvers.jit.decorators import inlined, step
from seatwise.solvers.search.arrays import ACTIVE, FAILED, WORK, Domains
from seatwise.solvers.search.domains import contains, keep_set, span, width, word


@step
def table(domains: Domains, supported: Ints, scope: Ints, ranks: Ints, rows: int) -> bool:
    """Goes through the rows one by one, which suits a table with few rows for each value."""
    _clear(domains, supported, scope)
    domains.counters[WORK] -= rows
    for row in range(rows):
        own, column = ranks[row * len(scope) :], 0
        while column < len(scope) and contains(domains, scope[column], own[column]):
            column += 1
        for kept in range(column if column == len(scope) else 0):
            supported[kept * width(domains) + (own[kept] >> 6)] |= 1 << (own[kept] & 63)
    return _keep_supported(domains, supported, scope)


@step
def compact_table(
    domains: Domains, supported: Ints, scope: Ints, offsets: Ints, rows_with: Ints, stride: int, blocks: int
) -> int:
    """Takes the rows in blocks of 64, as the bits of a word.

    `rows_with[block * stride + offsets[column] + rank]` are the block's rows with that rank in that column.
    """
    _clear(domains, supported, scope)
    domains.counters[WORK] -= blocks * stride >> 2
    for block in range(blocks):
        possible, column = -1, 0
        while possible and column < len(scope):
            possible &= _rows_allowed_by(domains, scope[column], rows_with, block * stride + offsets[column])
            column += 1
        for column in range(len(scope) if possible else 0):
            for w in span(domains, scope[column]):
                cell, start = column * width(domains) + w, block * stride + offsets[column] + 64 * w
                doubtful = word(domains, scope[column], w) & ~supported[cell]
                while doubtful:
                    supported[cell] |= (rows_with[start + lowest_bit(doubtful)] & possible != 0) << lowest_bit(doubtful)
                    doubtful = without_lowest(doubtful)
    return ACTIVE if _keep_supported(domains, supported, scope) else FAILED


@inlined
def _rows_allowed_by(domains: Domains, x: int, rows_with: Ints, start: int) -> int:
    rows = 0
    for w in span(domains, x):
        rest = word(domains, x, w)
        while rest:
            rows |= rows_with[start + 64 * w + lowest_bit(rest)]
            rest = without_lowest(rest)
    return rows


@step
def _clear(domains: Domains, supported: Ints, scope: Ints) -> None:
    for column in range(len(scope)):
        for w in span(domains, scope[column]):
            supported[column * width(domains) + w] = 0


@step
def _keep_supported(domains: Domains, supported: Ints, scope: Ints) -> bool:
    consistent = True
    for column in range(len(scope)):
        consistent = consistent and keep_set(domains, scope[column], supported, column * width(domains), True)
    return consistent
