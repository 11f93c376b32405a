"""Counts by meeting in the middle, for networks that use each value a fixed number of times.

Each half's partial solutions are listed and grouped by the values they use. Two groups whose values
are complementary are joined across the cut with bit sets, 64 pairs at a time. A value that is
used several times is that many tokens, which each half takes in order.
"""

import math
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from random import Random

import numpy as np

from seatwise.models.common.bits import mask_of
from seatwise.solvers.counting.frontier.half import Half, Tokens, Workspace
from seatwise.solvers.counting.frontier.halves_kernels import RESERVED, TOKEN_BITS, TOKENS, Cut, Groups, join
from seatwise.solvers.counting.frontier.network import Network
from seatwise.solvers.counting.frontier.sampleable import MEMORY, SampleableJob, from_pieces
from seatwise.solvers.jit.bitops import Ints
from seatwise.solvers.runtime.run import Run

MOST_VARIABLES = 2 * (63 // TOKEN_BITS)  # a half's tokens fill one word
ROW_BYTES = 256  # of all the arrays together, for each row of a batch, with room to grow


@dataclass(frozen=True)
class _Joined:
    """Rows of two halves, grouped alike, and how many solutions each near row is part of."""

    sides: tuple[Half, Half]
    near: Groups
    far: Groups
    counts: Ints


class Halves(SampleableJob):
    """A piece says how the halves share the first few values.

    With `symmetry`, a value that is used once, the pivot, may take only one variable of each orbit,
    and counts there for the whole orbit.
    """

    method = "frontier halves"

    def __init__(
        self, network: Network, sides: Sequence[list[int]], values: Sequence[int] = (), memory: int = MEMORY
    ) -> None:
        """`sides` are the variables of each half, and `values` the order in which pieces share out the values."""
        self.network, self.most_rows = network, memory // ROW_BYTES
        self.tokens = Tokens(network, values)
        self.sides = [Half(network, self.tokens, side) for side in sides]
        self.leaders: dict[int, int] | None = None  # the variables open to the pivot, with their weights
        self._idle: list[Workspace] = []
        self.divide(0)

    def divide(self, pieces: float) -> None:
        """Into at least that many pieces, if there are values enough."""
        self.leading = max(1, min(bisect_left(self.tokens.ways, pieces), len(self.tokens.cardinalities)))
        self.pieces = self.tokens.ways[self.leading]

    @property
    def fingerprint(self) -> str:
        return f"halves: {self.sides[0].variables}, {self.tokens.choices}, {self.leaders}"

    def use_symmetry(self) -> None:
        if self.network.singles:
            order = self.sides[0].variables + self.sides[1].variables  # the sooner, the more it prunes
            self.confine_pivot({min(orbit, key=order.index): len(orbit) for orbit in self.network.orbits()})

    def confine_pivot(self, leaders: dict[int, int]) -> None:
        """To one variable of each orbit, given with the orbit's size."""
        self.leaders = leaders
        self.sides = [Half(self.network, self.tokens, side.variables, leaders) for side in self.sides]

    def count(self, piece: int, run: Run) -> Iterator[int]:
        for joined in self._joins(piece, run):
            yield int(joined.counts.sum())

    def draw(self, k: int, random: Random, run: Run) -> list[list[int]]:
        counts = [sum(self.count(piece, run)) for piece in range(self.pieces)]

        def from_piece(piece: int, times: int) -> list[list[int]]:
            ranks = np.array([random.randrange(counts[piece]) for _ in range(times)])
            solutions: list[list[int]] = [[] for _ in ranks]
            for joined in self._joins(piece, run):
                ends = np.append(0, joined.counts.cumsum())
                for i in np.flatnonzero((ranks >= 0) & (ranks < ends[-1])):
                    run.check()
                    row = int(ends.searchsorted(ranks[i], "right")) - 1
                    solutions[i] = self._solution(joined, row, ranks[i] - ends[row])
                ranks -= ends[-1]
            return solutions

        return from_pieces(counts, from_piece, k, random)

    def _joins(self, piece: int, run: Run) -> Iterator[_Joined]:
        """One join; or if the piece's halves do not fit in memory, one for each pair of their batches."""
        shares: tuple[list[int], list[int]] = [], []
        for number in self.tokens.cardinalities[: self.leading]:
            piece, share = divmod(piece, number + 1)
            shares[0].append(share)
            shares[1].append(number - share)
        undecided = mask_of(token for tokens in self.tokens.of[self.leading :] for token in tokens)
        groups, keys = self.tokens.keys(self.leading)

        def batches(side: int, is_near: bool) -> Iterator[Groups]:
            for rows in self.sides[side].rows(self.tokens.first(shares[side]), undecided, space, run):
                yield space.grouped("near" if is_near else "far", rows, keys[side], groups, weigh=is_near)

        try:
            space = self._idle.pop()  # reused, as allocating costs more than filling
        except IndexError:
            space = Workspace(self.most_rows)
        here, there = (0, 1) if shares[0][0] else (1, 0)  # the near half is the one with the pivot
        sides = self.sides[here], self.sides[there]
        for near in batches(here, True):
            for far in batches(there, False):
                yield _Joined(sides, near, far, _join(near, far, sides[0].cut(sides[1]), space, run))
        self._idle.append(space)

    def _solution(self, joined: _Joined, row: int, rank: int) -> list[int]:
        """A near row together with its partner of that rank."""
        near, far, cut = joined.near, joined.far, joined.sides[0].cut(joined.sides[1])
        key = int(near.starts.searchsorted(row, "right")) - 1
        own, others = near.tokens[row], far.tokens[far.starts[key] : far.starts[key + 1]]
        for (place, depth), fits in zip(cut.edges, cut.supports, strict=True):
            others = others[fits[_token(own, cut.border[place]), _token(others, depth)] != 0]
        values = [0] * len(self.network)
        for side, tokens in zip(joined.sides, (own, others[rank]), strict=True):
            for depth, variable in enumerate(side.variables):
                values[variable] = self.network.domains[0][self.tokens.choices[_token(tokens, depth)]]
        return values


def _join(near: Groups, far: Groups, cut: Cut, space: Workspace, run: Run) -> Ints:
    words = math.ceil(np.diff(far.starts).max() / 64)
    # An odd width spreads the rows over the cache.
    index = space.array("index", RESERVED + len(cut.border) * TOKENS, words | 1)
    counts: Ints = space.array("counts", 1, len(near.tokens))[0]
    holders = np.zeros(TOKENS, np.int64)
    key = row = 0
    while row < len(counts):
        run.check()
        key, row = join(near, far, cut, key, row, holders, index, counts)
    return counts


def _token(tokens: Ints, depth: int) -> Ints:
    return np.asarray(tokens >> depth * TOKEN_BITS & TOKENS - 1)
