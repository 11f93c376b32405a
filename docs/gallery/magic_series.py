"""A series that describes itself: item i, from 0, is the number of times that i occurs in it.

From n = 7 on there is just one: n - 4, 2, 1, then zeros but for a 1 at item n - 4 (CSPLib, problem 19).
"""

import seatwise as sw
from seatwise import cp


def magic_series(n):
    x = cp.array("x", n, range(n))
    implied = [x.sum() == n, (x * range(n)).sum() == n]
    return sw.Model(constraints=[[cp.count(x, i, total=x[i]) for i in range(n)], implied])
