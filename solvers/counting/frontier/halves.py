"""Counts by meeting in the middle, for networks that deal out a fixed stock of values.

Each half's partial solutions are listed and grouped by the values they use. Two groups that use up
the stock between them are joined across the cut with bit sets, 64 pairs at a time. A value that the
stock holds several times is that many tokens, which each half takes in order.
"""

import math
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from random import Random

import numpy as np

from seatwise.models.bits import mask_of
from seatwise.solvers.counting.frontier.half import Half, Tokens, Workspace
from seatwise.solvers.counting.frontier.halves_kernels import RESERVED, TOKEN_BITS, TOKENS, join
from seatwise.solvers.counting.frontier.network import Network, TooWide
from seatwise.solvers.counting.frontier.order import narrow_cut
from seatwise.solvers.counting.frontier.tally import MEMORY, Tally, from_pieces
from seatwise.solvers.run import Run
from seatwise.solvers.words import Ints

MOST_VARIABLES = 2 * (63 // TOKEN_BITS)  # a half's tokens fill one word
ROW_BYTES = 128  # of all the arrays together, for each row of a piece, with room to grow

Shares = tuple[int, ...]  # for the first few values, how many of each the first half takes


@dataclass(frozen=True)
class _Joined:
    """Rows of two halves, grouped alike, and how many solutions each near row is part of."""

    sides: tuple[Half, Half]
    near: Ints
    near_starts: Ints
    far: Ints
    far_starts: Ints
    counts: Ints


class Halves(Tally):
    """A piece says how the halves share the first few values.

    With `symmetry`, a value that is used once, the pivot, may take only one variable of each orbit,
    and counts there for the whole orbit.
    """

    method = "frontier halves"

    def __init__(self, network: Network, order: Sequence[int], run: Run, memory: int = MEMORY) -> None:
        self.network, self.most_rows = network, memory // ROW_BYTES
        self.tokens = Tokens(network)
        self.sides = [Half(network, self.tokens, side) for side in narrow_cut(network, order)]
        self.rows = max(side.estimate(run) for side in self.sides)
        self.leaders: dict[int, int] | None = None  # the variables open to the pivot, with their weights
        self._idle: list[Workspace] = []
        self.divide(0)

    def divide(self, pieces: float) -> None:
        """Into at least that many pieces, if there are values enough."""
        self.leading = max(1, min(bisect_left(self.tokens.ways, pieces), len(self.tokens.stock)))
        self.pieces = self.tokens.ways[self.leading]

    @property
    def split(self) -> str:
        return f"{super().split}, {self.sides[0].variables}, {self.tokens.choices}, {self.leaders}"

    def use_symmetry(self) -> None:
        if self.network.singles:
            first = self.sides[0].variables
            self.leaders = {min(o, key=lambda v: v not in first): len(o) for o in self.network.orbits()}
            self.sides = [
                Half(self.network, self.tokens, side.variables, self.leaders) for side in self.sides
            ]

    def count(self, piece: int, run: Run) -> Iterator[int]:
        for joined in self._joins(self._shares(piece), run):
            yield int(joined.counts.sum())

    def draw(self, k: int, random: Random, run: Run) -> list[list[int]]:
        counts = [sum(self.count(piece, run)) for piece in range(self.pieces)]

        def from_piece(piece: int, times: int) -> list[list[int]]:
            ranks = np.array([random.randrange(counts[piece]) for _ in range(times)])
            solutions: list[list[int]] = [[] for _ in ranks]
            for joined in self._joins(self._shares(piece), run):
                ends = np.append(0, joined.counts.cumsum())
                for i in np.flatnonzero((ranks >= 0) & (ranks < ends[-1])):
                    run.check()
                    row = int(ends.searchsorted(ranks[i], "right")) - 1
                    solutions[i] = self._solution(joined, row, ranks[i] - ends[row])
                ranks -= ends[-1]
            return solutions

        return from_pieces(counts, from_piece, k, random)

    def _shares(self, piece: int) -> Shares:
        shares = []
        for number in self.tokens.stock[: self.leading]:
            piece, share = divmod(piece, number + 1)
            shares.append(share)
        return tuple(shares)

    def _joins(self, shares: Shares, run: Run) -> Iterator[_Joined]:
        """One join, or if it would not fit in memory, one for each way to share the next value too."""
        try:
            space = self._idle.pop()  # fresh memory costs more than filling it does
        except IndexError:
            space = Workspace(self.most_rows)
        pending = [shares]
        while pending:
            shares = pending.pop()
            try:
                joined = self._join(shares, space, run)
            except TooWide:
                if len(shares) == len(self.tokens.stock):
                    space.most_rows *= 2  # a single group cannot be split; 12 variables keep it modest
                    pending.append(shares)
                else:
                    pending += [(*shares, share) for share in range(self.tokens.stock[len(shares)] + 1)]
            else:
                yield from [joined] if joined else []
        self._idle.append(space)

    def _join(self, shares: Shares, space: Workspace, run: Run) -> _Joined | None:
        rest = [number - share for number, share in zip(self.tokens.stock, shares, strict=False)]
        undecided = mask_of(token for tokens in self.tokens.of[len(shares) :] for token in tokens)
        taken = [self.tokens.first(shares), self.tokens.first(rest)]
        here, there = (0, 1) if shares[0] else (1, 0)  # the near half is the one with the pivot
        sides = self.sides[here], self.sides[there]
        rows = sides[0].rows(taken[here], undecided, space, run)
        if not len(rows):
            return None
        groups, keys = self.tokens.keys(len(shares))
        near, near_starts, counts = space.grouped("near", rows, keys[here], groups, weigh=True)
        rows = sides[1].rows(taken[there], undecided, space, run)
        far, far_starts, _ = space.grouped("far", rows, keys[there], groups, weigh=False)
        border, cut, supports = sides[0].cut(sides[1])
        words = math.ceil(np.diff(far_starts).max() / 64)
        index = space.array("index", RESERVED + len(border) * TOKENS, words | 1)
        holders, key, row = np.zeros(TOKENS, np.int64), 0, 0
        while row < len(near):
            run.check()
            key, row = join(
                near, near_starts, counts, far, far_starts, key, row, border, cut, supports, holders, index
            )
        return _Joined(sides, near, near_starts, far, far_starts, counts)

    def _solution(self, joined: _Joined, row: int, rank: int) -> list[int]:
        """A near row together with its partner of that rank."""
        key = int(joined.near_starts.searchsorted(row, "right")) - 1
        own, others = joined.near[row], joined.far[joined.far_starts[key] : joined.far_starts[key + 1]]
        border, cut, supports = joined.sides[0].cut(joined.sides[1])
        for (place, depth), fits in zip(cut, supports, strict=True):
            others = others[fits[_token(own, border[place]), _token(others, depth)] != 0]
        values = [0] * len(self.network)
        for side, tokens in zip(joined.sides, (own, others[rank]), strict=True):
            for depth, variable in enumerate(side.variables):
                values[variable] = self.network.domains[0][self.tokens.choices[_token(tokens, depth)]]
        return values


def _token(tokens: Ints, depth: int) -> Ints:
    return tokens >> depth * TOKEN_BITS & TOKENS - 1
