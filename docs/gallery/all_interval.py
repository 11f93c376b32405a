"""A series of n different notes in which the steps from each note to the next all differ too.

These are the graceful permutations: 40 of 8 notes, 120 of 9, 296 of 10 and 648 of 11 (OEIS A006967).
"""

import seatwise as sw
from seatwise import cp


def all_interval(n):
    note = cp.array("note", n, range(n))
    return sw.Model(constraints=[cp.all_different(note), cp.all_different(abs(note[1:] - note[:-1]))])
