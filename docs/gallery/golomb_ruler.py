"""The shortest ruler with n marks on which no two pairs of marks are the same distance apart.

For 5 to 11 marks its length is 11, 17, 25, 34, 44, 55 and 72 (OEIS A003022).
"""

from itertools import combinations

import seatwise as sw
from seatwise import cp


def golomb_ruler(n):
    mark = cp.array("mark", n, range(n * n))
    distances = [right - left for left, right in combinations(mark, 2)]
    rules = [mark[0] == 0, cp.increasing(mark, strict=True), cp.all_different(distances)]
    return sw.Model(constraints=[rules, distances[0] < distances[-1]], minimize=mark[-1])  # one of two mirror images
