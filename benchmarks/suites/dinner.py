"""A dinner of 144.

Seating OptaPlanner's dinner of 144 at twelve round tables, from the parsed problem to a checked answer. The
yardstick is a hand-written CP-SAT model with a Boolean per seat and guest, on one worker with the best parameters
that we found, its building included. Each time is the least of three runs.
"""

from collections.abc import Callable, Iterator
from functools import partial

import seatwise as sw
from benchmarks.harness import Figure, cases, expect, timed
from benchmarks.yardsticks import cpsat_by_hand

CAP = 120.0  # seconds
YARDSTICK = "hand-written CP-SAT"


def figures() -> Iterator[Figure]:
    (case,) = (case for case in cases("seating-large.jsonl") if case["id"] == "dinner-144")

    def least_time(solve: Callable[[sw.Seating], str]) -> float:
        times = []
        for _ in range(3):  # the first run also warms up
            problem = sw.parse(case["model"])
            assert isinstance(problem, sw.Seating)
            seconds, status = timed(partial(solve, problem))
            expect(status, case["expect"], case["id"])
            times.append(seconds)
        return min(times)

    theirs = least_time(partial(cpsat_by_hand.dinner, time_limit=CAP))
    auto = least_time(lambda problem: sw.solve(problem, time_limit=CAP).status)
    yield Figure("dinner-144, auto", auto, YARDSTICK, theirs, "no slower", auto <= theirs)
    cpsat = least_time(lambda problem: sw.solve(problem, backend="cpsat", workers=1, time_limit=CAP).status)
    yield Figure("dinner-144, cpsat", cpsat, YARDSTICK, theirs)
