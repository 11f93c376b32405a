"""Each job is a row of tasks to be done in order, each on one machine. Finish them all as early as possible.

The 6 by 6 shop of Fisher and Thompson (1963), ft06 in the OR-Library, takes 55.
"""

import numpy as np

import seatwise as sw
from seatwise import cp


def job_shop(machine, duration):
    start = cp.array("start", duration.shape, range(duration.sum()))
    end = start + duration
    one_at_a_time = [cp.no_overlap(start[machine == m], duration[machine == m]) for m in np.unique(machine)]
    return sw.Model(constraints=[end[:, :-1] <= start[:, 1:], one_at_a_time], minimize=cp.max(end[:, -1]))


FT06 = np.array(
    [
        [(2, 1), (0, 3), (1, 6), (3, 7), (5, 3), (4, 6)],
        [(1, 8), (2, 5), (4, 10), (5, 10), (0, 10), (3, 4)],
        [(2, 5), (3, 4), (5, 8), (0, 9), (1, 1), (4, 7)],
        [(1, 5), (0, 5), (2, 5), (3, 3), (4, 8), (5, 9)],
        [(2, 9), (1, 3), (4, 5), (5, 4), (0, 3), (3, 1)],
        [(1, 3), (3, 3), (5, 9), (0, 10), (4, 4), (2, 1)],
    ]
).transpose(2, 0, 1)  # the machines, and the durations
