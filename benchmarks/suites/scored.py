"""Plans and bounds on published problems.

Travelling salesman's problems from TSPLIB as rings, clique partitionings from CP-Lib as open tables, and quadratic
assignments from QAPLIB as grids. `auto` gets 5 s on one thread. Each row is a mean over a family, with every
published optimum set to 1,000, so that a point is 0.1% of it. For generated problems, the best known score is the
best of that run and of 3 s more of annealing. The classroom is generated: each of 36 pupils must sit beside one of two
others, and one hidden plan also grants every wish.
"""

from collections import defaultdict
from collections.abc import Iterator
from random import Random
from statistics import mean
from typing import NamedTuple

import seatwise as sw
from benchmarks import generators
from benchmarks.cases import SCORED, Case, origin
from benchmarks.harness import Figure, expect

LIMIT = 5
PAR = 1000
SEEDS = range(5)


class Shares(NamedTuple):
    gap: float
    slack: float


def measured(case: Case) -> Shares:
    problem = case.seating()
    result = sw.solve(problem, time_limit=LIMIT, workers=1, seed=0)
    assert result.score is not None and result.bound is not None
    known = case.answer
    if known is None:
        known = max(result.score, sw.solve(problem, backend="anneal", time_limit=3, seed=1).score or result.score)
    expect(result.score <= known <= result.bound, True, f"{case.id}: the optimum lies between the score and the bound")
    scale = case.scale or abs(known)
    return Shares((known - result.score) / scale, (result.bound - known) / scale)


def family_of(case: Case) -> str:
    layout = case.model["layout"]
    return "rings" if "ring" in layout else "open tables" if "tables" in layout else "grids"


def figures() -> Iterator[Figure | str]:
    yield origin(SCORED)
    families = defaultdict(list)
    for case in SCORED.load():
        families[family_of(case)].append(measured(case))
    for family, shares in families.items():
        gaps, slacks = zip(*shares, strict=True)
        work, met = f"{len(shares)} {family}", mean(gaps) <= 0.0005 and max(gaps) <= 0.003
        target = "within 0.05% on average, and each within 0.3%"
        yield Figure(f"{work}, score", PAR * (1 - mean(gaps)), "the optimum", PAR, target, met, "points")
        target, met = ("each within 2%", max(slacks) <= 0.02) if family == "rings" else ("50%", mean(slacks) < 0.5)
        yield Figure(f"{work}, bound", PAR * (1 + mean(slacks)), "the optimum", PAR, target, met, "bound")
    everything = [share for shares in families.values() for share in shares]
    reached, proved = sum(not gap for gap, _ in everything), sum(not any(share) for share in everything)
    worst = max(gap for gap, _ in everything)
    yield f"Of {len(everything)} optima, {reached} were reached and {proved} proved. The widest gap was {worst:.2%}."
    classroom = sw.parse(generators.classroom(Random(0)))
    perfect = sum(sw.solve(classroom, time_limit=LIMIT, workers=1, seed=seed).score == 0 for seed in SEEDS)
    yield Figure("classroom, runs that grant every wish", perfect, "runs", len(SEEDS), "four", perfect >= 4, "runs")
