"""A wedding of 200.

wedding-200 of seating-large.jsonl: 200 guests at 21 open tables, with parties together, pairs apart and
affinities. `auto` and `anneal` get a short limit, and the worst score of three seeds counts. Raw CP-SAT gets
60 s on all cores, with a Boolean per party and table.
"""

from collections.abc import Iterator

import seatwise as sw
from benchmarks.harness import Figure, cases, expect
from benchmarks.yardsticks import wedding_cpsat

SEEDS = range(3)
WITHIN = 0.005


def worst_score(wedding: sw.Problem, backend: str, seconds: float, workers: int | None) -> int:
    results = (sw.solve(wedding, backend=backend, time_limit=seconds, workers=workers, seed=s) for s in SEEDS)
    return min(result.score or 0 for result in results)


def figures() -> Iterator[Figure]:
    case = next(case for case in cases("seating-large.jsonl") if case["id"] == "wedding-200")
    wedding, known = sw.parse(case["model"]), case["expect"]
    assert isinstance(wedding, sw.Seating)
    sw.solve(wedding, time_limit=0.5)
    ours, alone = worst_score(wedding, "auto", 10, None), worst_score(wedding, "anneal", 3, 1)
    raw = sw.check(wedding, wedding_cpsat.solve(wedding, time_limit=60))
    expect(raw.ok, True, "raw CP-SAT's plan is valid")
    theirs, near = raw.score or 0, (1 - WITHIN) * known
    work = "wedding-200, `auto`, 10 s"
    yield Figure(work, ours, "the best known", known, "within 0.5%", ours >= near, "points")
    yield Figure(work, ours, "raw CP-SAT, 60 s", theirs, "above it", ours > theirs, "points")
    yield Figure("wedding-200, `anneal`, 3 s, one thread", alone, "the best known", known, unit="points")
