"""A count of queens as pieces for the kernel."""

import hashlib
import math
from collections.abc import Iterator
from itertools import count, pairwise

import numpy as np

from seatwise.models.common.bits import members
from seatwise.models.core import Model
from seatwise.solvers.counting.bitboard import interpreted, kernel
from seatwise.solvers.counting.bitboard.board import Board
from seatwise.solvers.counting.bitboard.openings import Openings, openings
from seatwise.solvers.counting.job import Job
from seatwise.solvers.jit.bitops import Ints
from seatwise.solvers.jit.cold import NoJit, NotCompiled
from seatwise.solvers.runtime.run import Run

_SLICE = 5_000_000  # queens placed between looks at the clock
_INTERPRETED = 12  # open rows; plain Python counts no more than this in a moment


class WholeBoard(Job):
    """A board that is small enough to be one piece."""

    method = "bitboard"
    pieces = 1

    def __init__(self, board: Board) -> None:
        self.board = board
        self.n = n = len(board.allowed)
        # Rows with few squares first; then from the middle outward, where a queen attacks the most.
        self._order = sorted(range(n), key=lambda r: (board.allowed[r].bit_count(), abs(2 * r - n + 1)))

    def count(self, piece: int, run: Run) -> Iterator[int]:
        nowhere = np.zeros((1, 0), np.int64)
        choices = np.array([self.board.allowed[self._order[0]]])
        return self._search(self._lines(nowhere, nowhere), self._order, choices, run)

    def _lines(self, rows: Ints, columns: Ints) -> Ints:
        """For boards with queens on these squares: the taken columns, rising and falling diagonals."""
        lines = np.array([columns, columns + rows, columns + self.n - 1 - rows])
        return np.asarray(np.bitwise_or.reduce(1 << lines, axis=2))

    def _search(self, lines: Ints, rows: list[int], choices: Ints, run: Run) -> Iterator[int]:
        """Complete the boards by filling these rows in turn, the first from their `choices`."""
        for found, placed in self._slices(lines, rows, choices, run):
            run.nodes = (run.nodes or 0) + placed
            yield found

    def _slices(self, lines: Ints, rows: list[int], choices: Ints, run: Run) -> Iterator[tuple[int, int]]:
        plan = kernel.plan_for(rows, self.board.allowed)
        stacks, sizes = kernel.stacks_for(len(rows), choices, (1 << self.n) - 1 - lines[0], *lines[1:])
        advance, ended = kernel.search(self.n > kernel.WIDEST_IN_A_WORD), False
        try:
            while not ended:
                run.check()
                found, placed, ended = advance(stacks, sizes, plan, _SLICE)
                yield found, placed
            return
        except NotCompiled as missing:  # like NoJit, only ever on the first call
            if self.board.open_rows > _INTERPRETED:
                raise
            missing.order()
        except NoJit:
            pass
        for counted in interpreted.count(np.c_[choices, lines.T].tolist(), rows, self.board.allowed):
            run.check()
            yield counted


class SplitBoard(WholeBoard):
    """A piece is a few openings of one weight that fill the same rows, so that they can share batches.

    Checkpoints store only a digest of this split. So the openings, the order of rows, the cuts and the stride
    can never change: another split needs another class, which `splits.rebuild` tries as well.
    """

    def __init__(self, board: Board, symmetry: bool) -> None:
        super().__init__(board)
        unsorted = openings(board.allowed, symmetry)
        self.method = "bitboard with symmetry" if (unsorted.weights > 1).any() else "bitboard"
        kinds = np.bitwise_or.reduce(1 << unsorted.rows, axis=1) << 4 | unsorted.weights
        order = np.argsort(kinds, kind="stable")
        self._openings = unsorted.take(order)
        self._cuts, self.pieces = self._cut(kinds[order])
        # Pieces are scattered, so that any stretch of them is a fair sample, which tells the time left.
        self._stride = next(s for s in count(self.pieces * 5 // 8) if math.gcd(s, self.pieces) == 1)

    @property
    def fingerprint(self) -> str:
        tables = (*self._openings, self._cuts, self._order, [self._stride])
        digest = hashlib.sha256(b"".join(np.array(table, "<i8").tobytes() for table in tables))
        return f"openings: {digest.hexdigest()[:16]}"

    def count(self, piece: int, run: Run) -> Iterator[int]:
        rows, columns, weights = self._piece(piece * self._stride % self.pieces)
        filled = rows[0].tolist()
        # The kernel starts by placing each opening's first queen again, which changes nothing.
        order = [filled[0], *(r for r in self._order if r not in filled)]
        for found in self._search(self._lines(rows, columns), order, 1 << columns[:, 0], run):
            yield int(weights[0]) * found

    def parts(self, piece: int) -> Iterator[tuple[int, Model]]:
        for rows, columns, weight in zip(*self._piece(piece * self._stride % self.pieces), strict=True):
            yield int(weight), self.board.placing(zip(rows.tolist(), columns.tolist(), strict=True))

    def _cut(self, kinds: Ints) -> tuple[Ints, int]:
        """Where each piece's openings start, and the number of pieces."""
        most = 4 ** min(4, max(0, 19 - self.board.open_rows))  # some milliseconds of work, or one opening
        edges = [*np.unique(kinds, return_index=True)[1].tolist(), len(kinds)]
        starts = [cut for start, end in pairwise(edges) for cut in range(start, end, most)]
        return np.array([*starts, len(kinds)]), len(starts)

    def _piece(self, index: int) -> Openings:
        return self._openings.take(slice(*self._cuts[index : index + 2]))


class FinelySplitBoard(SplitBoard):
    """For boards on which one opening takes long: a piece is an opening and a queen in the next row."""

    def _cut(self, kinds: Ints) -> tuple[Ints, int]:
        """Where each opening's pieces start, and the number of pieces."""
        rows, columns, _ = self._openings
        first = np.array(self._order[: rows.shape[1] + 1])
        self._next_row = row = first[(rows[:, :, None] != first).all(axis=1).argmax(axis=1)]
        taken, rising, falling = self._lines(rows, columns)
        attacked = taken | rising >> row | falling >> self.n - 1 - row
        self._safe = np.array(self.board.allowed)[row] & ~attacked
        cuts = np.array([0, *np.bitwise_count(self._safe).cumsum().tolist()])
        return cuts, int(cuts[-1])

    def _piece(self, index: int) -> Openings:
        i = int(np.searchsorted(self._cuts, index, "right")) - 1
        rows, columns, weights = self._openings.take(slice(i, i + 1))
        column = members(int(self._safe[i]))[index - self._cuts[i]]
        return Openings(np.c_[rows, self._next_row[i]], np.c_[columns, column], weights)
