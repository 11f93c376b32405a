"""Count and Linear constraints as running sums, which a search without propagation tests term by term."""

from collections.abc import Sequence
from itertools import accumulate, chain
from typing import NamedTuple

import numpy as np

from seatwise.models.core import Count, Linear, Variable
from seatwise.solvers.jit.bitops import Ints

_INFINITY = 2**62
_VALUE = 0  # the row of `amounts` that holds the values themselves


class _Addend(NamedTuple):
    level: int
    row: int
    factor: int
    least: int
    most: int


class Sums:
    """Collects the kernel's terms."""

    def __init__(self, variables: Sequence[Variable], values: Sequence[int]) -> None:
        self._level = {x.name: level for level, x in enumerate(variables)}
        self._values = np.array(values, np.int64)
        self._rows: dict[Sequence[int], int] = {}
        self._terms: list[list[tuple[int, ...]]] = [[] for _ in variables]  # by level

    def add(self, constraint: Count | Linear) -> None:
        if isinstance(constraint, Count):
            row = self._rows.setdefault(constraint.values, 1 + len(self._rows))
            hits = [_Addend(self._level[x.name], row, 1, 0, 1) for x in constraint.variables]
            self._chain(hits, constraint.min, constraint.most)
            if constraint.total is not None:
                self._chain([*hits, self._weighted(constraint.total, -1)], 0, 0)
            return
        addends = list(map(self._weighted, constraint.variables, constraint.coefficients))
        comparison, constant = constraint.comparison, constraint.constant
        low = constant if comparison in ("==", ">=") else -_INFINITY
        high = constant if comparison in ("==", "<=") else _INFINITY
        self._chain(addends, low, high, constant if comparison == "!=" else _INFINITY)

    def packed(self) -> tuple[Ints, Ints, Ints]:
        """The kernel's `term_start`, `terms` and `amounts`."""
        start = list(accumulate(map(len, self._terms), initial=1))
        terms: list[tuple[int, ...]] = [(0,) * 6]
        for level, place, *rest in chain.from_iterable(self._terms):
            terms.append((0 if level < 0 else start[level] + place, *rest))
        amounts = [self._values, *(np.isin(self._values, wanted) for wanted in self._rows)]
        return np.array(start, np.int64), np.array(terms, np.int64), np.array(amounts, np.int64)

    def _weighted(self, x: Variable, factor: int) -> _Addend:
        ends = factor * x.domain[0], factor * x.domain[-1]
        return _Addend(self._level[x.name], _VALUE, factor, min(ends), max(ends))

    def _chain(self, addends: list[_Addend], low: int, high: int, excluded: int = _INFINITY) -> None:
        """Each running sum must leave the later addends a way to bring the whole from `low` to `high`."""
        least, most = sum(a.least for a in addends), sum(a.most for a in addends)
        previous = -1, 0  # a term's level, and its place among that level's
        for done, addend in enumerate(sorted(addends), 1):
            least, most = least - addend.least, most - addend.most
            terms = self._terms[addend.level]
            barred = excluded if done == len(addends) else _INFINITY
            terms.append((*previous, addend.row, addend.factor, low - most, high - least, barred))
            previous = addend.level, len(terms) - 1
