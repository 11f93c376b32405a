"""A knight visits every square of an n by n board once, and returns to the first.

The 6 by 6 board has 9,862 such tours (OEIS A001230), each in two directions. Smaller and odd boards have none.
"""

import seatwise as sw
from seatwise import cp


def knights_tour(n):
    squares = [divmod(square, n) for square in range(n * n)]
    moves = [[to for to, (r, c) in enumerate(squares) if abs((r - row) * (c - col)) == 2] for row, col in squares]
    return sw.Model(constraints=cp.circuit(cp.variable(f"after[{at}]", to) for at, to in enumerate(moves)))
