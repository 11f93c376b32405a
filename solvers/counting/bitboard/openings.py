"""Openings: the queens of the two middle rows and the two middle columns, one of each symmetry class.

Every solution has exactly one opening, and the board's symmetries map those four lines onto each other.
So openings that are images of each other have equally many completions, and one is counted for all.
Middle lines are chosen because their queens attack the most squares, which halves the search that is left.
"""

from collections.abc import Sequence
from itertools import combinations, product
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from seatwise.solvers.jit.bitops import Ints


class Openings(NamedTuple):
    """Four squares for each opening; a queen on a crossing of the lines is listed twice."""

    rows: Ints
    columns: Ints
    weights: Ints  # how many openings each stands for

    def take(self, some: slice | Ints) -> "Openings":
        return Openings(self.rows[some], self.columns[some], self.weights[some])


def openings(allowed: Sequence[int], symmetry: bool) -> Openings:
    n = len(allowed)
    squares = np.array(allowed)[:, None] >> np.arange(n) & 1 == 1
    lines, moves = _legal(squares), _symmetries(squares, symmetry)
    codes = _code(n, *lines)
    keeping = np.ones(len(codes), np.int64)  # how many of the moves keep each opening as it is
    for move in moves[1:]:
        images = _code(n, *_image(n, lines, *move))
        least = np.flatnonzero(codes <= images)
        keeping = (keeping + (codes == images))[least]
        lines, codes = tuple(line[least] for line in lines), codes[least]
    rows, columns = (np.stack(np.broadcast_arrays(*half), 1) for half in zip(*_squares(n, *lines), strict=True))
    return Openings(rows, columns, len(moves) // keeping)  # the orbit-stabiliser theorem


def _squares(n: int, upper: Any, lower: Any, left: Any, right: Any) -> list[tuple[Any, Any]]:
    """From where each line's queen stands along it."""
    near, far = n // 2 - 1, n - n // 2
    return [(near, upper), (far, lower), (left, near), (right, far)]


def _legal(squares: NDArray[np.bool_]) -> tuple[Ints, ...]:
    n = len(squares)
    queens = _squares(n, *np.ogrid[:n, :n, :n, :n])
    legal = np.ones((n,) * 4, bool)
    for (r, c), (s, d) in combinations(queens, 2):
        down, aside = abs(r - s), abs(c - d)
        apart, same = (down > 0) & (aside > 0) & (down != aside), down + aside == 0
        legal &= (apart | same) & squares[r, c] & squares[s, d]
    return np.nonzero(legal)


def _symmetries(squares: NDArray[np.bool_], wanted: bool) -> list[tuple[bool, ...]]:
    """The identity first, then the other moves that keep the allowed squares: flip, mirror, transpose."""
    kept: list[tuple[bool, ...]] = []
    for flip, mirror, transpose in product([False, True] if wanted else [False], repeat=3):
        image = squares[:: -1 if flip else 1, :: -1 if mirror else 1]
        if np.array_equal(image.T if transpose else image, squares):
            kept.append((flip, mirror, transpose))
    return kept


def _image(n: int, lines: tuple[Ints, ...], flip: bool, mirror: bool, transpose: bool) -> tuple[Ints, ...]:
    upper, lower, left, right = lines
    if flip:
        upper, lower, left, right = lower, upper, n - 1 - left, n - 1 - right
    if mirror:
        upper, lower, left, right = n - 1 - upper, n - 1 - lower, right, left
    return (left, right, upper, lower) if transpose else (upper, lower, left, right)


def _code(n: int, upper: Ints, lower: Ints, left: Ints, right: Ints) -> Ints:
    """A number for each opening. Of a class, the least is searched: it fills the most central rows."""
    outward = abs(2 * left - n + 1) + abs(2 * right - n + 1)
    return (((outward * n + left) * n + right) * n + upper) * n + lower
