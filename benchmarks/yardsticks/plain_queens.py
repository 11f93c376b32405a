"""The recursive counter on three bit masks, with the first row halved by mirroring, compiled."""

import numba


@numba.njit("int64(int64, int64, int64, int64)")  # type: ignore[untyped-decorator]
def _completions(full: int, columns: int, left: int, right: int) -> int:
    if columns == full:
        return 1
    total = 0
    choices = full & ~(columns | left | right)
    while choices:
        queen = choices & -choices
        choices ^= queen
        total += _completions(full, columns | queen, (left | queen) << 1, (right | queen) >> 1)
    return total


def count(n: int) -> int:
    total = 0
    for column in range((n + 1) // 2):
        queen, images = 1 << column, 1 if 2 * column == n - 1 else 2
        total += images * _completions((1 << n) - 1, queen, queen << 1, queen >> 1)
    return total
