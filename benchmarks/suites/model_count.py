"""Counting classic Models.

`backtracker` on one thread, from building the Model to its count, which is checked against the published one. The
Models are the gallery's, and an involution is `element(x, x[i]) == i` for each `i`. CP-SAT, on one worker with the
linear relaxation off, and Choco, with dom/wdeg, list the solutions of models written for them by hand. Each solver
has a process of its own, warms up on a smaller size, and is timed once.
"""

import runpy
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import seatwise as sw
from benchmarks.harness import Figure, expect, in_a_fresh_process, timed
from benchmarks.yardsticks import classics_by_others as others
from seatwise import cp

GALLERY = Path(__file__).parents[2] / "docs" / "gallery"
LEAD, AIM = 10, 30
# Each size and count: OEIS A006052 times 8 images, A006967, A014552 times 2 directions, and A000085.
PROBLEMS = {"magic_square": (4, 7040), "all_interval": (11, 648), "langford": (8, 300), "involutions": (10, 9496)}


def figures() -> Iterator[Figure]:
    ours = in_a_fresh_process(_seconds, _backtracker)
    cpsat, choco = (in_a_fresh_process(_seconds, partial(others.count, by)) for by in (others.CpSat, others.Choco))
    for (problem, (n, _)), own, theirs in zip(PROBLEMS.items(), ours, cpsat, strict=True):
        yield Figure(f"count {problem.replace('_', ' ')}, n = {n}", own, "CP-SAT", theirs)
    work, total = "count all four", sum(ours)
    yield Figure(work, total, "CP-SAT", sum(cpsat), f"{LEAD} times faster", LEAD * total <= sum(cpsat), aim=AIM)
    yield Figure(work, total, "Choco", sum(choco), "faster", total < sum(choco))


def involutions(n: int) -> sw.Model:
    x = cp.array("x", n, range(n))
    return sw.Model(constraints=[cp.element(x, x[i]) == i for i in range(n)])


def _backtracker(problem: str, n: int) -> int | None:
    build = involutions if problem == "involutions" else runpy.run_path(str(GALLERY / f"{problem}.py"))[problem]
    return sw.count(build(n), backend="backtracker", workers=1).count


def _seconds(count: Callable[[str, int], int | None]) -> list[float]:
    times = []
    for problem, (n, known) in PROBLEMS.items():
        count(problem, 3 * n // 4)
        seconds, found = timed(partial(count, problem, n))
        expect(found, known, f"{problem} {n}")
        times.append(seconds)
    return times
