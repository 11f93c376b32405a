"""The largest equal armies of white and black queens on an n by n board, neither of which attacks the other.

For n from 3 to 9 each has 1, 2, 4, 5, 7, 9 and 12 queens (OEIS A250000).
"""

import seatwise as sw
from seatwise import cp


def peaceable_queens(n):
    white, black = army = cp.array("army", (2, n, n), [0, 1])
    diagonals = [board.diagonal(k, 1, 2) for board in (army, army[:, ::-1]) for k in range(1 - n, n)]
    lines = [army[:, i] for i in range(n)] + [army[:, :, i] for i in range(n)] + diagonals
    peace = [~(cp.any(whites) & cp.any(blacks)) for whites, blacks in lines]
    return sw.Model(constraints=[peace, white.sum() == black.sum()], maximize=white.sum())
