"""Two each of the numbers 1 to n in a row, with k numbers between the two k's.

There are 26 ways for n = 7, 150 for 8 and none for 5 or 6 (OEIS A014552), each in two directions.
"""

import seatwise as sw
from seatwise import cp


def langford(n):
    first, second = place = cp.array("place", (2, n), range(2 * n))
    return sw.Model(constraints=[cp.all_different(place), second - first - 1 == range(1, n + 1)])
