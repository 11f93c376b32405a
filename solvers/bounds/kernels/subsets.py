"""One step of the dynamic programme over sets of units: fill one more table."""

import math

from seatwise.solvers.bounds.form import Floats
from seatwise.solvers.jit.bitops import Ints, lowest_bit
from seatwise.solvers.jit.decorators import kernel


@kernel
def add_table(before: Floats, after: Floats, start: Ints, subsets: Ints, points: Floats, steps: int) -> int:
    """`before` and `after` have the most that each set of units can earn. Returns the steps left, or less than 0.

    Tables are alike, so the next is that of the first unit left. `start` lists the subsets by their first unit.
    """
    for seated in range(len(before) - 1):
        if before[seated] > -math.inf:
            first = lowest_bit(~seated)
            steps -= start[first + 1] - start[first]
            if steps < 0:
                break
            for i in range(start[first], start[first + 1]):
                if not seated & subsets[i]:
                    after[seated | subsets[i]] = max(after[seated | subsets[i]], before[seated] + points[i])
    return steps
