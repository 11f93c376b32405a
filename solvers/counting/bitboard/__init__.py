"""Counting queens on bit masks, many boards at a time."""

from seatwise.models.core import Model
from seatwise.solvers.counting.bitboard.board import as_board
from seatwise.solvers.counting.job import Job
from seatwise.solvers.counting.prefixes import SearchJob

_WORTH_A_KERNEL = 7  # queens; general search counts fewer at once
_WORTH_SPLITTING, _WORTH_SPLITTING_FINELY = 12, 21  # open rows
_LARGE, _SPARSE = 16, 6.5  # open rows, and squares in each; on such boards a dynamic order of rows wins


def match(model: Model, *, symmetry: bool = True) -> Job | None:
    """The quickest way to count the Model, if it is a board of queens."""
    board = as_board(model)
    if board is None:
        return None
    squares = sum(mask.bit_count() for mask in board.allowed)
    is_sparse = board.open_rows > _LARGE and squares < _SPARSE * board.open_rows
    if len(board.allowed) < _WORTH_A_KERNEL or is_sparse:
        return SearchJob(model)
    from seatwise.solvers.counting.bitboard.job import FinelySplitBoard, SplitBoard, WholeBoard

    if board.open_rows >= _WORTH_SPLITTING_FINELY and 2 * squares > board.open_rows**2:
        return FinelySplitBoard(board, symmetry)
    return SplitBoard(board, symmetry) if board.open_rows >= _WORTH_SPLITTING else WholeBoard(board)
