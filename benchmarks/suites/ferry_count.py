"""Counting the seatings of the ferry.

Each crew is counted by the whole `sw.count` call on one thread, the best of three runs. Plain ferry is fixed-order
backtracking over bit masks, compiled with Numba; it counts the level 3 crews once. The slowest crew of each other
level is set against plain ferry's mean on level 3. Memory is the peak of what Python and NumPy allocate while the
level 3 crews are counted. Plain ferry also checks generated crews of levels 2 and 4, and a sum over subsets of guests
those of level 1.
"""

import tracemalloc
from collections.abc import Iterator
from functools import partial

import seatwise as sw
from benchmarks.cases import CREWS_TO_COUNT, origin
from benchmarks.harness import Figure, timed
from benchmarks.yardsticks.bench_paths import count_paths
from benchmarks.yardsticks.plain_ferry import count_plainly


def _count(problem: sw.Problem) -> int:
    return sw.count(problem, backend="backtracker", workers=1).count


def figures() -> Iterator[Figure | str]:
    yield origin(CREWS_TO_COUNT)
    count_plainly(sw.ferry(4))
    ours: dict[str, list[float]] = {level: [] for level in "1234"}
    plain, peak = [], 0
    for case in CREWS_TO_COUNT.load():
        problem, level = case.seating(), case.id.removeprefix("level")[0]
        if case.answer is None and level != "3":
            case.confirm(count_paths(problem) if level == "1" else count_plainly(problem))
        _count(problem)
        seconds, found = timed(partial(_count, problem), 3)
        case.confirm(found)
        ours[level].append(seconds)
        if level == "3":
            seconds, found = timed(partial(count_plainly, problem))
            case.confirm(found)
            plain.append(seconds)
            peak = max(peak, _peak_bytes(problem))

    total, mean = sum(ours.pop("3")), sum(plain) / len(plain)
    work = f"count ferry level 3, {len(plain)} crews"
    yield Figure(work, total, "plain ferry", sum(plain), "15 times faster", 15 * total <= sum(plain), aim=100)
    yield Figure(f"{work}, peak memory", peak / 1e6, "the limit", 2000, "under 2 GB", peak < 2e9, "MB")
    for level, times in ours.items():
        work, slowest = f"count ferry level {level}, slowest of {len(times)} crews", max(times)
        yield Figure(work, slowest, "plain ferry, mean on level 3", mean, "10 times faster", 10 * slowest <= mean)


def _peak_bytes(problem: sw.Problem) -> int:
    tracemalloc.start()
    try:
        _count(problem)
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
