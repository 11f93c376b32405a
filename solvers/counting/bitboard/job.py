"""A count of queens as pieces for the kernel."""

import hashlib
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from seatwise.models.core import Model
from seatwise.solvers.counting.bitboard import kernel
from seatwise.solvers.counting.bitboard.board import Board
from seatwise.solvers.counting.bitboard.kernel import Words
from seatwise.solvers.counting.bitboard.openings import openings
from seatwise.solvers.counting.job import Job
from seatwise.solvers.run import Run
from seatwise.solvers.words import Ints

_SLICE = 5_000_000  # queens placed between looks at the clock


class WholeBoard(Job):
    """A board that is small enough to be one piece."""

    method = "bitboard"
    pieces = 1

    def __init__(self, board: Board) -> None:
        self.board = board
        n = len(board.allowed)
        # Rows with few squares first; then from the middle outward, where a queen attacks the most.
        self._order = sorted(range(n), key=lambda r: (board.allowed[r].bit_count(), abs(2 * r - n + 1)))

    def count(self, piece: int, run: Run) -> Iterator[int]:
        nowhere = np.zeros((1, 0), np.int64)
        empty = self._boards(nowhere, nowhere, np.array([self.board.allowed[self._order[0]]]))
        return self._search(empty, self._order, run)

    def parts(self, piece: int) -> Iterator[tuple[int, Model]]:
        yield 1, self.board.model

    def _boards(self, rows: Ints, columns: Ints, choices: Ints) -> Words:
        """Boards with queens on these squares, as a line for each of the kernel's fields."""
        n = len(self.board.allowed)
        taken, rising, falling = (
            np.bitwise_or.reduce(1 << line, axis=1)
            for line in (columns, columns + rows, columns + n - 1 - rows)
        )
        fields = [
            choices,
            (1 << n) - 1 - taken,
            rising,
            falling,
            rising >> kernel.HIGH,
            falling >> kernel.HIGH,
        ]
        return np.array(fields).astype(np.uint32)

    def _search(self, boards: Words, rows: list[int], run: Run) -> Iterator[int]:
        """Complete the boards, filling these rows in turn."""
        n = len(self.board.allowed)
        plan = kernel.plan_for(rows, self.board.allowed)
        stacks = np.empty(len(rows) * kernel.STACK, np.uint32)
        stacks.reshape(-1, kernel.RUN)[: len(boards), : boards.shape[1]] = boards
        sizes = np.zeros(len(rows), np.int64)
        sizes[0] = boards.shape[1]
        advance, ended = kernel.search(2 * n - 1 > 32), False
        while not ended:
            run.check()
            found, placed, ended = advance(stacks, sizes, plan, _SLICE)
            run.nodes = (run.nodes or 0) + placed
            yield found


class SplitBoard(WholeBoard):
    """A piece is a few openings of one weight that fill the same rows, so that they can share batches."""

    def __init__(self, board: Board, symmetry: bool) -> None:
        super().__init__(board)
        rows, columns, weights = openings(board.allowed, symmetry)
        self.method = "bitboard with symmetry" if (weights > 1).any() else "bitboard"
        kinds = np.bitwise_or.reduce(1 << rows, axis=1) << 4 | weights
        order = np.argsort(kinds, kind="stable")
        self._rows, self._columns, self._weights = rows[order], columns[order], weights[order]
        # The kernel starts by placing an opening's first queen again, which changes nothing.
        self._starts = self._boards(self._rows, self._columns, 1 << self._columns[:, 0])
        most = 4 ** min(4, max(0, 19 - board.open_rows))  # a few milliseconds of work, or one opening
        edges = [*np.unique(kinds[order], return_index=True)[1].tolist(), len(order)]
        spans = [
            slice(i, min(i + most, end)) for start, end in pairwise(edges) for i in range(start, end, most)
        ]
        # Scattered, so that any stretch of pieces is a fair sample, from which the time left follows.
        self._spans = sorted(spans, key=lambda span: span.start * 2654435761 % 2**32)
        self.pieces = len(spans)

    @property
    def fingerprint(self) -> str:
        table = np.column_stack([self._rows, self._columns, self._weights]).astype(np.uint8)
        pieces = b"\xff".join(table[span].tobytes() for span in self._spans)
        return f"{self.method}: {hashlib.sha256(pieces).hexdigest()[:16]}"

    def count(self, piece: int, run: Run) -> Iterator[int]:
        span = self._spans[piece]
        filled, weight = self._rows[span.start].tolist(), int(self._weights[span.start])
        rows = [filled[0], *(r for r in self._order if r not in filled)]
        for found in self._search(self._starts[:, span], rows, run):
            yield weight * found

    def parts(self, piece: int) -> Iterator[tuple[int, Model]]:
        span = self._spans[piece]
        for i in range(span.start, span.stop):
            queens = zip(self._rows[i].tolist(), self._columns[i].tolist(), strict=True)
            yield int(self._weights[i]), self.board.placing(list(queens))
