"""Models that are hard for plain search.

Each is solved once on one worker, to a proved optimum if it has an objective. CPMpy gets the same Model, through
`cp.to_cpmpy`, on CP-SAT with its default parameters, and its time leaves that translation out. The job shop is
generated, with 8 jobs on 8 machines; its figures are the median of five, and its memory is that of a whole process.
"""

import random
from collections.abc import Iterator
from functools import partial
from itertools import pairwise
from statistics import median

import seatwise as sw
from benchmarks.cases import Family
from benchmarks.harness import Figure, expect, in_a_fresh_process, peak_megabytes, timed
from seatwise import cp

HARD = Family("models-hard.jsonl", lambda _: iter(()))
LIMIT, PATIENCE, SIDE = 10, 60, 8


def figures() -> Iterator[Figure | str]:
    (plain, plain_memory, best), (scaled, memory, scaled_best) = (in_a_fresh_process(shops, k) for k in (1, 1000))
    expect(scaled_best, [1000 * score for score in best], "the makespans")
    work, target = "a job shop with its times × 1,000", "at most 3 times"
    yield Figure(work, scaled, "the plain one", plain, target, scaled <= 3 * plain)
    yield Figure("its memory", memory, "the plain one", plain_memory, target, memory <= 3 * plain_memory, "MB")
    for backend in "backtracker", "cpsat":
        sw.solve(job_shop(0, 1), backend=backend)
    for case in HARD.load():
        seconds = {}
        for backend in "backtracker", "cpsat":
            solve = partial(sw.solve, sw.parse(case.model), backend=backend, workers=1, time_limit=PATIENCE)
            seconds[backend], result = timed(solve)
            case.confirm("unknown" if result.reason else result.status if result.score is None else result.score)
        theirs, _ = timed(partial(cp.to_cpmpy(sw.parse(case.model)).solve, "ortools", PATIENCE, num_workers=1))
        ours = seconds["backtracker"]
        yield Figure(f"{case.id}, `backtracker`", ours, "the limit", LIMIT, "within it", ours <= LIMIT)
        ours = seconds["cpsat"]
        yield Figure(f"{case.id}, `cpsat`", ours, "CPMpy", theirs, "at most twice", ours <= 2 * theirs)
    yield f"Problems: from `{HARD.file}`." if HARD.on_file else f"The rest was skipped: it needs `{HARD.file}`."


def shops(scale: int) -> tuple[float, float, list[int | None]]:
    runs = [timed(partial(sw.solve, job_shop(seed, scale), backend="backtracker", workers=1)) for seed in range(6)][1:]
    return median(seconds for seconds, _ in runs), peak_megabytes(), [result.score for _, result in runs]


def job_shop(seed: int, scale: int) -> sw.Model:
    rng = random.Random(seed)
    lengths = [[scale * rng.randint(1, 20) for _ in range(SIDE)] for _ in range(SIDE)]  # by job and machine
    start = cp.array("start", (SIDE, SIDE), range(sum(map(sum, lengths))))
    end, routes = start + lengths, [rng.sample(range(SIDE), SIDE) for _ in range(SIDE)]
    in_order = [end[job, a] <= start[job, b] for job, route in enumerate(routes) for a, b in pairwise(route)]
    machines = [cp.no_overlap(start[:, machine], [job[machine] for job in lengths]) for machine in range(SIDE)]
    return sw.Model(constraints=[in_order, machines], minimize=cp.max(end))
