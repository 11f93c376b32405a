"""A wedding of 200.

200 guests at 21 open tables, with parties together, pairs apart and affinities. `auto` gets a short limit on one
thread, and the worst score and bound of three seeds count. Raw CP-SAT gets 60 s on all cores, with a Boolean per party
and table. For a generated wedding, the best known score is the best of all these runs. For the warm start, two
guests who share a table in the best plan are kept apart. A cold run of 10 s sets the score to reach, and each time is
the median over the seeds.
"""

from collections.abc import Iterator
from statistics import median

import seatwise as sw
from benchmarks.cases import WEDDING, origin
from benchmarks.harness import Figure, expect
from benchmarks.yardsticks import wedding_cpsat

SEEDS = range(3)
WITHIN, SLACK, COLD = 0.005, 0.15, 10


def results(wedding: sw.Problem, seconds: float) -> list[sw.Result]:
    return [sw.solve(wedding, time_limit=seconds, workers=1, seed=seed) for seed in SEEDS]


def figures() -> Iterator[Figure | str]:
    yield origin(WEDDING)
    (case,) = WEDDING.load()
    wedding = case.seating()
    sw.solve(wedding, time_limit=0.5)
    quick, patient = results(wedding, 1), results(wedding, 10)
    raw = sw.check(wedding, wedding_cpsat.solve(wedding, time_limit=60))
    expect(raw.ok, True, "raw CP-SAT's plan is valid")
    ours, theirs = min(result.score or 0 for result in quick), raw.score or 0
    known = case.answer or max(theirs, *(result.score or 0 for result in quick + patient))
    work = "wedding-200, `auto`, 1 s"
    yield Figure(work, ours, "the best known", known, "within 0.5%", ours >= (1 - WITHIN) * known, "points")
    yield Figure(work, ours, "raw CP-SAT, 60 s", theirs, "above it", ours > theirs, "points")
    bounds = [result.bound or 0 for result in patient]
    expect(min(bounds) >= known, True, "no bound is below a known score")
    met = max(bounds) <= (1 + SLACK) * known
    yield Figure("wedding-200, the bound in 10 s", max(bounds), "the best known", known, "within 15%", met, "bound")
    yield warm_start(wedding, max(patient, key=lambda result: result.score or 0).solution)


def warm_start(wedding: sw.Seating, plan: dict[str, str]) -> Figure:
    table = [name for seat, name in plan.items() if seat.startswith("T1.")]
    variants = (wedding.replace(rules=[*wedding.rules, sw.Apart(who=[table[0], name])]) for name in table[1:])
    changed = next(problem for problem in variants if sw.solve(problem, time_limit=0.5))
    cold, warm = [], []
    for seed, result in zip(SEEDS, results(changed, COLD), strict=True):
        cold.append(result.stats.seconds)
        again = sw.solve(changed, start=plan, target=result.score, time_limit=COLD, workers=1, seed=seed)
        warm.append(again.stats.seconds)
    ours, theirs = median(warm), median(cold)
    work = "wedding-200 with one more rule, from its best plan"
    return Figure(work, ours, "a cold run to the same score", theirs, "a fifth of it", 5 * ours <= theirs)
