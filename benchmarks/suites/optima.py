"""Proving optima.

Finding and proving the best score with `auto` on two threads, from the parsed problem to a checked answer. Each
yardstick is a CP-SAT model written for that layout: a circuit for a ring or a bench; for open tables, a Boolean per
guest and table and one per pair that matters, with the tables opened in order. It is run on one worker and on two,
and the faster run counts, its building included.
"""

from collections.abc import Iterator
from functools import partial

import seatwise as sw
from benchmarks.cases import SMALL_SCORED, origin
from benchmarks.harness import Figure, timed
from benchmarks.yardsticks import cpsat_by_hand

TARGET = "proved, in at most 3 times as long plus 1 s"
CLOSE, CLOSE_TARGET = ("scored-ring-19", "wedding-17-3"), "proved, in at most 1.5 times as long"


def figures() -> Iterator[Figure | str]:
    yield origin(SMALL_SCORED)
    for case in SMALL_SCORED.load():
        sw.solve(case.seating(), workers=2)  # to warm up, since each case may need another kernel
        ours, result = timed(partial(sw.solve, case.seating(), workers=2))
        problem = case.seating()
        by_hand = cpsat_by_hand.best_tables if problem.room.open_tables else cpsat_by_hand.best_line
        runs = [timed(partial(by_hand, problem, workers)) for workers in (1, 2)]
        for _, score in runs:
            case.confirm(score)
        case.confirm(result.score)
        theirs = min(seconds for seconds, _ in runs)
        target, allowed = (CLOSE_TARGET, 1.5 * theirs) if case.id in CLOSE else (TARGET, 3 * theirs + 1)
        met = result.status == "optimal" and ours <= allowed
        yield Figure(f"optimum of {case.id}", ours, "hand-written CP-SAT", theirs, target, met)
