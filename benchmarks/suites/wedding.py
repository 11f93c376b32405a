"""A wedding of 200.

200 guests at 21 open tables, with parties together, pairs apart and affinities. `auto` and `anneal` get a short
limit, and the worst score of three seeds counts. Raw CP-SAT gets 60 s on all cores, with a Boolean per party and
table. For a generated wedding, the best known score is the best of all these runs and of 30 s more of annealing.
"""

from collections.abc import Iterator

import seatwise as sw
from benchmarks.cases import WEDDING, origin
from benchmarks.harness import Figure, expect
from benchmarks.yardsticks import wedding_cpsat

SEEDS = range(3)
WITHIN = 0.005


def scores(wedding: sw.Problem, backend: str, seconds: float, workers: int | None, seeds: range = SEEDS) -> list[int]:
    return [sw.solve(wedding, backend=backend, time_limit=seconds, workers=workers, seed=s).score or 0 for s in seeds]


def figures() -> Iterator[Figure | str]:
    yield origin(WEDDING)
    (case,) = WEDDING.load()
    wedding = case.seating()
    sw.solve(wedding, time_limit=0.5)
    by_auto, by_anneal = scores(wedding, "auto", 10, None), scores(wedding, "anneal", 3, 1)
    raw = sw.check(wedding, wedding_cpsat.solve(wedding, time_limit=60))
    expect(raw.ok, True, "raw CP-SAT's plan is valid")
    ours, alone, theirs = min(by_auto), min(by_anneal), raw.score or 0
    known = case.answer or max(theirs, *by_auto, *by_anneal, *scores(wedding, "anneal", 15, None, range(3, 5)))
    near = (1 - WITHIN) * known
    work = "wedding-200, `auto`, 10 s"
    yield Figure(work, ours, "the best known", known, "within 0.5%", ours >= near, "points")
    yield Figure(work, ours, "raw CP-SAT, 60 s", theirs, "above it", ours > theirs, "points")
    yield Figure("wedding-200, `anneal`, 3 s, one thread", alone, "the best known", known, unit="points")
