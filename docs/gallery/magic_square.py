"""The numbers 1 to n² in a square whose rows, columns and two diagonals all have the same sum.

There is 1 of order 3 and there are 880 of order 4 (OEIS A006052), each in 8 turns and reflections.
"""

import seatwise as sw
from seatwise import cp


def magic_square(n):
    x = cp.array("x", (n, n), range(1, n * n + 1))
    lines = [*x, *x.T, x.diagonal(), x[::-1].diagonal()]
    return sw.Model(constraints=[cp.all_different(x), [line.sum() == n * (n * n + 1) // 2 for line in lines]])
