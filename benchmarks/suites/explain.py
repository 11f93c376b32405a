"""Explaining an impossible ferry.

Each impossible game crew is explained, and its largest partial seating is proved, by `auto`. The yardstick is the
time that tuned CP-SAT takes only to find that the same crew is impossible. The figure is the crew with the median
ratio.
"""

from collections.abc import Iterator
from functools import partial

import seatwise as sw
from benchmarks.cases import IMPOSSIBLE_CREWS, origin
from benchmarks.harness import Figure, expect, timed
from benchmarks.yardsticks import tuned_cpsat

MOST_SOLVES = 50


def advise(crew: sw.Problem) -> tuple[str, bool, str]:
    explanation = sw.explain(crew)
    return explanation.status, explanation.minimal, sw.solve(crew, partial=True).status


def figures() -> Iterator[Figure | str]:
    yield origin(IMPOSSIBLE_CREWS)
    impossible = IMPOSSIBLE_CREWS.load()
    times = []
    for case in [impossible[0], *impossible]:  # the first is a warm-up
        crew = case.seating()
        ours, answers = timed(partial(advise, crew))
        theirs, status = timed(partial(tuned_cpsat.solve, crew))
        expect((*answers, status), ("impossible", True, "optimal", "impossible"), case.id)
        times.append((ours, theirs))
    ours, theirs = sorted(times[1:], key=lambda pair: pair[0] / pair[1])[len(impossible) // 2]
    yield Figure(
        f"explain an impossible crew and prove its largest partial seating, median of {len(impossible)}",
        ours,
        "one tuned CP-SAT solve",
        theirs,
        f"under {MOST_SOLVES} such solves",
        ours < MOST_SOLVES * theirs,
    )
