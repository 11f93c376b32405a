"""Counts in dense tables the ways to place values of fixed cardinalities along paths, such as benches.

A state is then only a set of values and the last of them, so it needs no hashing. The count runs from
both ends to the middle, which keeps every entry within 32 bits.
"""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise
from random import Random

import numpy as np

from seatwise.solvers.counting.frontier.half import Tokens
from seatwise.solvers.counting.frontier.halves_kernels import TOKENS
from seatwise.solvers.counting.frontier.network import Network
from seatwise.solvers.counting.frontier.paths_kernels import LOW_BITS, Layer, lengthen, meet
from seatwise.solvers.counting.frontier.sampleable import SampleableJob, rises
from seatwise.solvers.counting.frontier.sweep import Sweeps
from seatwise.solvers.jit.bitops import Ints
from seatwise.solvers.runtime.run import Run

LONGEST = 25  # 12! fits an entry, 12! * 13! fits a word, and three layers fit the memory budget
SLICE = 2**18  # rows
BEAM = 256  # states in each layer of the sweep that gives an early lower bound


def as_path(network: Network) -> list[int] | None:
    """An order in which tables join only consecutive variables, leaving aside those that have no choice."""
    undecided = {variable for variable, choices in enumerate(network.choices) if choices & choices - 1}
    neighbours = {variable: undecided.intersection(network.tables[variable]) for variable in undecided}
    path = [variable for variable in range(len(network)) if variable not in undecided]
    for end in sorted(variable for variable in undecided if len(neighbours[variable]) <= 1):
        ahead = {end}
        while ahead := ahead.difference(path):
            path.append(min(ahead))
            ahead = neighbours[path[-1]]
    is_path = len(path) == len(network) and all(len(own) <= 2 for own in neighbours.values())
    return path if is_path and 1 < len(path) <= LONGEST else None


class Paths(SampleableJob):
    """Takes the place of a sweep, which still gives the lower bound and the draws."""

    method, pieces = "frontier paths", 1

    def __init__(self, sweeps: Sweeps, path: list[int]) -> None:
        self.sweeps, self.path = sweeps, path
        self.network, self.tokens = sweeps.network, Tokens(sweeps.network)
        self.choices = list(self.network.choices)
        for variable, own in enumerate(self.network.choices):
            if own.bit_count() == 1:
                for other, supports in self.network.tables[variable].items():
                    self.choices[other] &= supports[own.bit_length() - 1]

    def count(self, piece: int, run: Run) -> Iterator[int]:
        return rises(self.sweeps.weight * bound for bound in self._bounds(run))

    def draw(self, k: int, random: Random, run: Run) -> list[list[int]]:
        return self.sweeps.draw(k, random, run)

    def _bounds(self, run: Run) -> Iterator[int]:
        yield self.sweeps.whole.trial(BEAM, run).found
        middle = len(self.path) // 2
        far = self._layer(self.path[middle:][::-1], run)[::-1]
        near = self._layer(self.path[:middle], run)
        follows, ways = self._follows(*self.path[middle - 1 : middle + 1]), np.empty(TOKENS, np.int32)
        used, total, counts = (1 << middle) - 1, 0, np.empty(SLICE, np.int64)
        for first in range(0, len(near), SLICE):
            run.check()
            rows, others = near[first : first + SLICE], far[first : first + SLICE][::-1]
            used = meet(rows, used, (1 << len(self.path)) - 1, follows, ways, others, counts)
            high, low = np.divmod(counts[: len(rows)], 2**32)
            total += (int(high.sum()) << 32) + int(low.sum())
            # Tokens of one value were told apart.
            yield total // math.prod(map(math.factorial, self.tokens.cardinalities))

    def _layer(self, variables: Sequence[int], run: Run) -> Layer:
        size, ways = len(self.path), np.empty(TOKENS, np.int32)
        layer = np.array([[self.choices[variables[0]] >> c & 1] for c in self.tokens.choices], np.int32)
        for placed, pair in enumerate(pairwise(variables), 1):
            longer = np.empty((math.comb(size, placed + 1), placed + 1), np.int32)
            used, follows, ranks = (1 << placed) - 1, self._follows(*pair), _ranks(placed + 1)
            for first in range(0, len(layer), SLICE):
                run.check()
                rows = layer[first : first + SLICE]
                used = lengthen(rows, used, (1 << size) - 1, follows, ways, ranks, longer)
            layer = longer
        return layer

    def _follows(self, variable: int, following: int) -> Layer:
        supports = self.network.tables[variable].get(following)
        masks = self.tokens.table(supports) if supports else np.full(TOKENS, -1)
        allowed = masks & self.tokens.among(self.choices[following])
        return -(allowed[:, None] >> np.arange(TOKENS) & 1).astype(np.int32)


def _ranks(members: int) -> Ints:
    """What the low and the high bits of a set add to its row among the sets of so many members."""
    sizes = np.bitwise_count(np.arange(1 << LOW_BITS))
    ranks = np.zeros((2, 1 << LOW_BITS), np.int64)
    for size in range(LOW_BITS + 1):
        ranks[0, sizes == size] = np.arange(math.comb(LOW_BITS, size))
    lows = [math.comb(LOW_BITS, members - size) if size <= members else 0 for size in range(LOW_BITS + 1)]
    ranks[1, 1:] = np.array(lows)[sizes[:-1]].cumsum()
    return ranks
