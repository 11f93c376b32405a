"""One solution of 1,000 queens.

One thread, from a parsed problem to a checked answer, the median of five seeds. CP-SAT solves a board
a tenth as wide, with the better of two raw models: three all-differents, or a Boolean per square.
Memory is the peak of the whole process.
"""

import statistics
from collections.abc import Iterator
from functools import partial

import seatwise as sw
from benchmarks.harness import Figure, expect, peak_megabytes, timed

CAP = 20  # seconds


def _cpsat(n: int, booleans: bool) -> None:
    from ortools.sat.python import cp_model

    from benchmarks.yardsticks.cpsat_by_hand import tuned_solver

    model, solver = cp_model.CpModel(), tuned_solver(CAP, 1) if booleans else cp_model.CpSolver()
    solver.parameters.num_workers, solver.parameters.max_time_in_seconds = 1, CAP
    if booleans:
        queen = [[model.new_bool_var("") for _ in range(n)] for _ in range(n)]
        for line in (*queen, *zip(*queen, strict=True)):
            model.add_exactly_one(line)
        for board in (queen, queen[::-1]):
            for total in range(2 * n - 1):
                model.add_at_most_one(board[r][total - r] for r in range(n) if 0 <= total - r < n)
    else:
        columns = [model.new_int_var(0, n - 1, "") for _ in range(n)]
        for slope in (0, 1, -1):
            model.add_all_different(column + slope * row for row, column in enumerate(columns))
    solver.solve(model)


def figures() -> Iterator[Figure]:
    sw.solve(sw.Queens(n=70), backend="backtracker")
    times = []
    for seed in (None, 1, 2, 3, 4):
        seconds, result = timed(partial(sw.solve, sw.Queens(n=1000), backend="backtracker", seed=seed))
        expect(result.status, "solved", "1,000 queens")
        times.append(seconds)
    ours, memory = statistics.median(times), peak_megabytes()
    _cpsat(8, booleans=True)
    theirs = min(timed(partial(_cpsat, 100, booleans))[0] for booleans in (True, False))
    yield Figure("1,000 queens, `backtracker`", ours, "CP-SAT on 100 queens", theirs, "faster", ours < theirs)
    yield Figure("its memory", memory, "the limit", 500, "under it", memory < 500, unit="MB")
