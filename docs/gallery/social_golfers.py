"""Golfers play in groups of one size every week, and no two of them share a group twice.

Kirkman's fifteen schoolgirls (1850) are 5 groups of 3 for 7 weeks, which can be done (CSPLib, problem 10).
"""

from itertools import combinations

import seatwise as sw
from seatwise import cp


def social_golfers(groups, size, weeks):
    group = cp.array("group", (groups * size, weeks), range(groups))
    full = [cp.count(week, g, min=size, max=size) for week in group.T for g in range(groups)]
    meet_once = [(one == other).sum() <= 1 for one, other in combinations(group, 2)]
    first_week = [weekly[0] == golfer // size for golfer, weekly in enumerate(group)]  # any week can be renamed so
    return sw.Model(constraints=[full, meet_once, first_week])
