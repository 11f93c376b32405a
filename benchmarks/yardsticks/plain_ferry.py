"""Plain ferry: fixed-order backtracking over bit masks of compatible guests, with no propagation."""

import numba
import numpy as np

import seatwise as sw
from seatwise.solvers.jit.bitops import Ints, lowest_bit


def count_plainly(problem: sw.Seating) -> int:
    """The seatings of a full ferry whose neighbours must share a trait, filled row by row."""
    looks = [set(guest.traits.items()) for guest in problem.guests]
    compatible = [sum(1 << b for b, other in enumerate(looks) if own & other) for own in looks]
    seats = len(problem.room.seats)
    earlier, degree = np.zeros((seats, seats), np.int64), np.zeros(seats, np.int64)
    for a, b in problem.room.pairs():
        earlier[b, degree[b]] = a
        degree[b] += 1
    return int(_count(np.array(compatible, np.int64), earlier, degree))


@numba.njit
def _count(compatible: Ints, earlier: Ints, degree: Ints) -> int:
    seats = len(degree)
    friends, untried, free = np.zeros(seats, np.int64), np.zeros(seats, np.int64), np.zeros(seats, np.int64)
    untried[0] = free[0] = (1 << len(compatible)) - 1
    seat = total = 0
    while seat >= 0:
        if not untried[seat]:
            seat -= 1
            continue
        guest = lowest_bit(untried[seat])
        untried[seat] &= untried[seat] - 1
        if seat == seats - 1:
            total += 1
            continue
        friends[seat] = compatible[guest]
        options = free[seat + 1] = free[seat] & ~(1 << guest)
        for i in range(degree[seat + 1]):
            options &= friends[earlier[seat + 1, i]]
        if options:
            seat += 1
            untried[seat] = options
    return total
