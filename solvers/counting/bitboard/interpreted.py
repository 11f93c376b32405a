"""The kernel's count in plain Python, a board at a time, for as long as the kernel is not compiled."""

from collections.abc import Iterable, Iterator, Sequence

from seatwise.models.common.bits import members

SLICE = 20_000  # queens placed between looks at the clock


def count(boards: Iterable[Sequence[int]], rows: Sequence[int], allowed: Sequence[int]) -> Iterator[tuple[int, int]]:
    """For each slice, the solutions found and the queens placed in filling these rows in turn.

    A board is four masks: the choices in the first row, and the taken columns, rising and falling diagonals.
    """
    last, found, placed = len(allowed) - 1, 0, 0
    stack = [(0, *board) for board in boards]
    while stack:
        depth, choices, *lines = stack.pop()
        placed += choices.bit_count()
        if depth + 1 == len(rows):
            found += choices.bit_count()
            continue
        row, following = rows[depth], rows[depth + 1]
        for column in members(choices):
            queen = 1 << column
            columns, rising, falling = lines[0] | queen, lines[1] | queen << row, lines[2] | queen << last - row
            if safe := allowed[following] & ~(columns | rising >> following | falling >> last - following):
                stack.append((depth + 1, safe, columns, rising, falling))
        if placed >= SLICE:
            yield found, placed
            found = placed = 0
    yield found, placed
