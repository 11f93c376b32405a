"""Recognising queens in a core Model, however they were written."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import permutations

from seatwise.models.common.bits import mask_of, members
from seatwise.models.core import AllDifferent, Model

WIDEST = 32  # columns in a word


@dataclass(frozen=True)
class Board:
    """A Model that asks for one queen in each row and column of a square, and no two on a diagonal."""

    model: Model
    rows: tuple[int, ...]  # the position of each row's variable
    origins: tuple[int, ...]  # the value of each row's variable that means column 0
    allowed: tuple[int, ...]  # a mask of columns for each row

    @property
    def open_rows(self) -> int:
        """How many rows still have a choice."""
        return sum(mask.bit_count() > 1 for mask in self.allowed)

    def placing(self, queens: Iterable[tuple[int, int]]) -> Model:
        """The Model with queens on these squares."""
        variables = self.model.variables
        return self.model.restrict({variables[self.rows[r]].name: [self.origins[r] + c] for r, c in queens})


def as_board(model: Model) -> Board | None:
    """The board, if the Model is three all-differents that make one, and constraints on single variables."""
    n = len(model.variables)
    if not 2 <= n <= WIDEST or any(len(x.domain) > 2 * WIDEST for x in model.variables):
        return None
    domains = [list(x.domain) for x in model.variables]
    lines = set()
    for constraint in model.constraints:
        scope = model.positions(constraint.scope)
        if len(set(scope)) == 1:
            domains[scope[0]] = [v for v in domains[scope[0]] if constraint.holds([v] * len(scope))]
        elif isinstance(constraint, AllDifferent) and not constraint.exempt and sorted(scope) == [*range(n)]:
            shifts = dict(zip(scope, constraint.shifts, strict=True))
            lines.add(tuple(shifts[i] - shifts[0] for i in range(n)))
        else:
            return None
    for columns, rising, falling in permutations(sorted(lines)) if len(lines) == 3 else ():
        heights = [a - c for a, c in zip(rising, columns, strict=True)]
        opposed = all(c - b == height for b, c, height in zip(falling, columns, heights, strict=True))
        if opposed and sorted(heights) == [*range(min(heights), min(heights) + n)]:
            return _square(model, sorted(range(n), key=heights.__getitem__), columns, domains)
    return None


def _square(model: Model, rows: list[int], shifts: tuple[int, ...], domains: list[list[int]]) -> Board | None:
    columns = [value + shifts[i] for i in rows for value in domains[i]]
    if not columns or max(columns) - min(columns) >= len(rows):
        return None
    origins = [min(columns) - shifts[i] for i in rows]
    allowed = [mask_of(v - origin for v in domains[i]) for i, origin in zip(rows, origins, strict=True)]
    return Board(model, tuple(rows), tuple(origins), _clear_attacked(allowed))


def _clear_attacked(allowed: list[int]) -> tuple[int, ...]:
    """Strike the squares attacked by each queen that has only one, until no more are struck."""
    settled: set[int] = set()
    while forced := [r for r, mask in enumerate(allowed) if mask.bit_count() == 1 and r not in settled]:
        row = forced[0]
        settled.add(row)
        (column,) = members(allowed[row])
        for other in set(range(len(allowed))) - {row}:
            reach = abs(other - row)
            allowed[other] &= ~mask_of(c for c in (column - reach, column, column + reach) if c >= 0)
    return tuple(allowed)
