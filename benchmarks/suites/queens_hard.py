"""Hard blocked queens.

Deciding blocked queens boards of 48 to 56 rows, on two threads. The boards on file are CSPLib's; generated ones have
as many free squares. The yardstick is the best raw CP-SAT model that we found: a Boolean per free square, and two
workers that share learnt clauses, with presolve, inprocessing and the linear relaxation off. Each board is run once.
The backtracker alone is stopped, and charged, at 30 s a board.
"""

from collections.abc import Callable, Iterator
from functools import partial

import seatwise as sw
from benchmarks.cases import BLOCKED_BOARDS, origin
from benchmarks.harness import Figure, timed
from benchmarks.yardsticks import cpsat_by_hand

PATIENCE = 600.0  # seconds a board
CAP = 30.0  # for the backtracker alone


def figures() -> Iterator[Figure | str]:
    yield origin(BLOCKED_BOARDS)
    boards = BLOCKED_BOARDS.load()

    def total(solve: Callable[[sw.Queens], str]) -> tuple[float, int]:
        """The seconds taken, and how many boards were decided."""
        solve(sw.Queens(board=["." * 8] * 8))
        seconds, decided = 0.0, 0
        for board in boards:
            problem = sw.parse(board.model)
            assert isinstance(problem, sw.Queens)
            taken, status = timed(partial(solve, problem))
            seconds += taken
            board.confirm(status)
            decided += status != "unknown"
        return seconds, decided

    theirs, decided = total(partial(cpsat_by_hand.blocked_queens, time_limit=PATIENCE, workers=2))
    work, yardstick = f"{len(boards)} blocked boards", f"best raw CP-SAT ({decided} decided)"
    ours, decided = total(lambda problem: sw.solve(problem, workers=2, time_limit=PATIENCE).status)
    met = decided == len(boards) and ours <= 1.2 * theirs
    target = "all decided, in at most 1.2 times as long"
    yield Figure(f"{work}, auto ({decided} decided)", ours, yardstick, theirs, target, met)
    ours, decided = total(lambda p: sw.solve(p, backend="backtracker", workers=2, time_limit=CAP).status)
    yield Figure(f"{work}, backtracker capped at {CAP:.0f} s ({decided} decided)", ours, yardstick, theirs)
