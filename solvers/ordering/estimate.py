"""The expected number of ways to fill a set of a Model's variables. Numbers are kept as logarithms."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache
from itertools import product

import numpy as np
from numpy.typing import NDArray

from seatwise.models.common.bits import mask_of, members
from seatwise.models.core import AllDifferent, Constraint, Count, Model
from seatwise.solvers.runtime.run import Run
from seatwise.solvers.transform.cardinality import Cardinalities, is_cardinality
from seatwise.solvers.transform.pairwise import Pairwise

Floats = NDArray[np.float64]
NEVER = -1000.0  # stands for the logarithm of 0, and unlike it can be subtracted again
MOST_TRIED = 10_000  # pairs of values on which a constraint between two variables is tried


class Estimate:
    """The ways to fill k variables S are `dealt[k]`, plus `alone[x]` and `links[x][y]` for those in S.

    Variables go by their place in `decisions`. Constraints on three or more of them are left out,
    unless they say how often a value can be used, or that values differ.
    """

    def __init__(self, model: Model, decisions: Sequence[int], run: Run) -> None:
        self.size = size = len(decisions)
        everyone = tuple(model.variables[x] for x in decisions)
        place = {x: i for i, x in enumerate(decisions)}
        limits: list[AllDifferent | Count] = []
        others: list[Constraint] = []
        for constraint in model.constraints:
            if is_cardinality(constraint) and constraint.scope == everyone:
                limits.append(constraint)
            elif not any(x.helper for x in constraint.scope):
                others.append(constraint)
        self._pairwise = pairwise = Pairwise(model, others, range(len(model.variables)), run)
        used = set().union(*{x.domain for x in everyone})
        most = Cardinalities(size, used, limits).most
        self._copies = [max(0, most.get(value, 0)) for value in pairwise.values]
        self._without_replacement = bool(limits)
        self._by_copies: dict[int, int] = {
            number: mask_of(rank for rank, copies in enumerate(self._copies) if copies == number)
            for number in set(self._copies)
        }
        self.dealt = self._sequences(run)
        copies = sum(self._copies)
        self.alone = np.array([_log(self._copies_in(pairwise.domains[x]), copies) for x in decisions])
        self.links: list[dict[int, float]] = [defaultdict(float) for _ in decisions]
        chance = cache(self._chance)
        for (x, y), numbers in pairwise.pairs.items():
            run.check()
            self._link(place[x], place[y], chance(pairwise.merged(numbers), *self._domains(x, y)))
        for constraint in pairwise.rest:
            run.check()
            if len(scope := model.positions(constraint.scope)) == 2:
                self._link(place[scope[0]], place[scope[1]], _tried(constraint))

    def ways(self, order: Sequence[int]) -> Floats:
        """For each prefix of the order, from the first variable on."""
        turn = {x: number for number, x in enumerate(order)}
        steps = [self.alone[x] + sum(chance for y, chance in self.links[x].items() if turn[y] < turn[x]) for x in order]
        return self.dealt[1:] + np.cumsum(steps, dtype=np.float64)

    def cost(self, order: Sequence[int]) -> float:
        return float(np.logaddexp.reduce(self.ways(order)))

    def placements(self, order: Sequence[int]) -> float:
        """Not a logarithm, and so infinite for a very large room."""
        with np.errstate(over="ignore"):
            return float(np.exp(self.cost(order)))

    def _link(self, x: int, y: int, chance: float) -> None:
        self.links[x][y] += chance
        self.links[y][x] += chance

    def _domains(self, x: int, y: int) -> tuple[int, int]:
        return self._pairwise.domains[x], self._pairwise.domains[y]

    def _copies_in(self, values: int) -> int:
        return sum(copies * (values & mask).bit_count() for copies, mask in self._by_copies.items())

    def _chance(self, matrix: int, first: int, second: int) -> float:
        """That two values, drawn from these domains in proportion to their copies, are compatible."""
        accepted = drawn = 0
        for rank in members(first):
            fitting, same = self._pairwise.matrices[matrix][rank] & second, self._without_replacement << rank
            accepted += self._copies[rank] * (self._copies_in(fitting) - bool(fitting & same))
            drawn += self._copies[rank] * (self._copies_in(second) - bool(second & same))
        return _log(accepted, drawn)

    def _sequences(self, run: Run) -> Floats:
        """The sequences of k values within their cardinalities: k! [x^k] of a truncated exp(x) for each value."""
        size, lengths = self.size, np.arange(self.size + 1)
        factorials = np.array([math.lgamma(k + 1) for k in lengths])
        groups = Counter(self._copies)
        unlimited = groups.pop(size, 0)
        series = lengths * math.log(unlimited) - factorials if unlimited else np.where(lengths, -np.inf, 0.0)
        for copies in groups.elements():
            run.check()
            before, series = series, series.copy()
            for k in range(1, copies + 1):
                series[k:] = np.logaddexp(series[k:], before[:-k] - factorials[k])
        return np.asarray(np.maximum(series + factorials, NEVER))


def _tried(constraint: Constraint) -> float:
    first, second = (x.domain for x in constraint.scope)
    tries = len(first) * len(second)
    return _log(sum(map(constraint.holds, product(first, second))), tries) if tries <= MOST_TRIED else 0.0


def _log(accepted: int, drawn: int) -> float:
    return math.log(accepted / drawn) if accepted > 0 else NEVER
