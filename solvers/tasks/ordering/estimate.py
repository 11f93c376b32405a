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
        supply: list[AllDifferent | Count] = []
        others: list[Constraint] = []
        for constraint in model.constraints:
            if isinstance(constraint, AllDifferent | Count) and _is_supply(constraint, everyone):
                supply.append(constraint)
            elif not any(x.helper for x in constraint.scope):
                others.append(constraint)
        self._pairwise = pairwise = Pairwise(model, others, range(len(model.variables)), run)
        used = set().union(*{x.domain for x in everyone})
        self._copies = [_copies(value, supply, size) if value in used else 0 for value in pairwise.values]
        self._is_deck = bool(supply)  # and otherwise each variable draws its value afresh
        self._by_copies: dict[int, int] = {
            number: mask_of(rank for rank, copies in enumerate(self._copies) if copies == number)
            for number in set(self._copies)
        }
        self.dealt = self._dealt(run)
        cards = sum(self._copies)
        self.alone = np.array([_log(self._cards(pairwise.domains[x]), cards) for x in decisions])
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

    def _cards(self, values: int) -> int:
        return sum(copies * (values & mask).bit_count() for copies, mask in self._by_copies.items())

    def _chance(self, matrix: int, first: int, second: int) -> float:
        """That two cards, drawn from these domains, go together."""
        accepted = drawn = 0
        for rank in members(first):
            fitting, same = self._pairwise.matrices[matrix][rank] & second, self._is_deck << rank
            accepted += self._copies[rank] * (self._cards(fitting) - bool(fitting & same))
            drawn += self._copies[rank] * (self._cards(second) - bool(second & same))
        return _log(accepted, drawn)

    def _dealt(self, run: Run) -> Floats:
        """The sequences of k values within the supply: k! [x^k] of a truncated exp(x) for each value."""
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


def _is_supply(constraint: AllDifferent | Count, everyone: tuple[object, ...]) -> bool:
    """Whether it says how often values may be used in all."""
    plain = len(constraint.values) == 1 if isinstance(constraint, Count) else not any(constraint.offsets)
    return plain and constraint.scope == everyone


def _copies(value: int, supply: Sequence[AllDifferent | Count], most: int) -> int:
    for constraint in supply:
        if isinstance(constraint, AllDifferent):
            most = most if value in constraint.exempt else min(most, 1)
        elif constraint.values[0] == value:
            most = min(most, max(0, constraint.most))
    return most


def _tried(constraint: Constraint) -> float:
    first, second = (x.domain for x in constraint.scope)
    tries = len(first) * len(second)
    return _log(sum(map(constraint.holds, product(first, second))), tries) if tries <= MOST_TRIED else 0.0


def _log(accepted: int, drawn: int) -> float:
    return math.log(accepted / drawn) if accepted > 0 else NEVER
