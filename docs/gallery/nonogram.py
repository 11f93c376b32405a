"""Fill cells of a grid so that each row and column has runs of the given lengths, in order.

"Dancer", puzzle 1 of Jan Wolter's Web Paint-by-Number, has exactly one solution.
"""

import seatwise as sw
from seatwise import cp


def nonogram(rows, columns):
    def has_runs(line, runs):
        """A state for each cell of the shortest such line between two blanks. Any blank may be repeated."""
        cells = [0] + [cell for run in runs for cell in [1] * run + [0]]
        moves = [(i, cell, i + 1) for i, cell in enumerate(cells[1:])]
        waits = [(i, 0, i) for i, cell in enumerate(cells) if not cell]
        return cp.regular(line, moves + waits, 0, range(len(cells))[-2:])

    x = cp.array("x", (len(rows), len(columns)), [0, 1])
    return sw.Model(constraints=[map(has_runs, x, rows), map(has_runs, x.T, columns)])


DANCER = [[2], [2, 1], [1, 1], [3], [1, 1], [1, 1], [2], [1, 1], [1, 2], [2]], [[2, 1], [2, 1, 3], [7], [1, 3], [2, 1]]
