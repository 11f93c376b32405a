"""The fewest queens that occupy or attack every square of an n by n board.

For n from 4 to 11 they are 2, 3, 3, 4, 5, 5, 5 and 5 (OEIS A075458).
"""

import numpy as np

import seatwise as sw
from seatwise import cp


def queens_domination(n):
    queen = cp.array("queen", (n, n), [0, 1])
    row, col = np.indices((n, n))
    in_line = [(row == r) | (col == c) | (abs(row - r) == abs(col - c)) for r, c in np.ndindex(n, n)]
    return sw.Model(constraints=[cp.any(queen[squares]) for squares in in_line], minimize=queen.sum())
