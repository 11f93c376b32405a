"""A dinner of 144.

Seating 144 guests at twelve round tables, from the parsed problem to a checked answer. The case on file is
OptaPlanner's dinner party; a generated one has the same rules and a planted seating. The yardstick is a hand-written
CP-SAT model with a Boolean per seat and guest, on one worker with the best parameters that we found, its building
included. Each time is the least of three runs.
"""

from collections.abc import Callable, Iterator
from functools import partial

import seatwise as sw
from benchmarks.cases import DINNER, origin
from benchmarks.harness import Figure, expect, timed
from benchmarks.yardsticks import cpsat_by_hand

CAP = 120.0  # seconds
YARDSTICK = "hand-written CP-SAT"


def figures() -> Iterator[Figure | str]:
    yield origin(DINNER)
    (case,) = DINNER.load()

    def least_time(solve: Callable[[sw.Seating], str]) -> float:
        times = []
        for _ in range(3):  # the first run also warms up
            seconds, status = timed(partial(solve, case.seating()))
            expect(status, case.answer, case.id)
            times.append(seconds)
        return min(times)

    theirs = least_time(partial(cpsat_by_hand.dinner, time_limit=CAP))
    auto = least_time(lambda problem: sw.solve(problem, time_limit=CAP).status)
    yield Figure("dinner-144, auto", auto, YARDSTICK, theirs, "no slower", auto <= theirs)
    cpsat = least_time(lambda problem: sw.solve(problem, backend="cpsat", workers=1, time_limit=CAP).status)
    yield Figure("dinner-144, cpsat", cpsat, YARDSTICK, theirs)
