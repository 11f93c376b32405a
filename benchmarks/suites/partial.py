"""Proving how many can be seated.

Not everyone fits, and `solve(partial=True)` must prove that it has placed the most. The yardstick is the same question
written by hand as a Model, with a Boolean for each kind of guest in each place, on the `cpsat` backend. Both have two
workers, building is included, and each time is the least of three.
"""

from collections.abc import Callable, Iterator
from functools import partial
from random import Random

import numpy as np

import seatwise as sw
from benchmarks.generators import TRAITS, crew
from benchmarks.harness import Figure, expect, timed
from seatwise import cp

WORKERS, RUNS, CAP = 2, 3, 30.0
Question = tuple[sw.Problem, Callable[[], sw.Model]]


def exam(side: int, papers: int) -> Question:
    """A candidate for each desk, and no two with one paper next to each other, even corner to corner."""
    guests = [{"name": f"G{i}", "paper": i % papers} for i in range(side * side)]

    def by_hand() -> sw.Model:
        sits = cp.array("sits", (papers, side, side), [0, 1])
        blocks = [desks[r : r + 2, c : c + 2].sum() <= 1 for desks in sits for r, c in np.ndindex(side - 1, side - 1)]
        supply = [desks.sum() <= len(guests[paper::papers]) for paper, desks in enumerate(sits)]
        return sw.Model(constraints=[blocks, supply, sits.sum(axis=0) <= 1], maximize=sits.sum())

    return sw.Seating(layout={"grid": [side, side]}, guests=guests, rules=[sw.Differ(via="around")]), by_hand


def spaced(side: int, via: str, steps: list[tuple[int, int]]) -> Question:
    """A guest for each seat, and no two on related seats."""
    guests = [f"G{i}" for i in range(side * side)]

    def by_hand() -> sw.Model:
        taken = cp.array("taken", (side, side), [0, 1])
        pairs = [((r, c), (r + down, c + right)) for r, c in np.ndindex(side, side) for down, right in steps]
        apart = [taken[a] + taken[b] <= 1 for a, b in pairs if b[0] < side and 0 <= b[1] < side]
        return sw.Model(constraints=apart, maximize=taken.sum())

    return sw.Seating(layout={"grid": [side, side]}, guests=guests, rules=[sw.Apart(who=guests, via=via)]), by_hand


def feuds(size: int, tables: int, seats: int, clans: int) -> Question:
    """Open tables, and clans of whom no two may share one."""
    rng, names = Random(0), [f"G{i}" for i in range(size)]
    rivals = [rng.sample(range(size), tables + 2) for _ in range(clans)]

    def by_hand() -> sw.Model:
        sits = cp.array("sits", (size, tables), [0, 1])
        apart = [sits[clan].sum(axis=0) <= 1 for clan in rivals]
        return sw.Model(constraints=[apart, sits.sum(axis=0) <= seats, sits.sum(axis=1) <= 1], maximize=sits.sum())

    layout = {"tables": [{"seats": seats, "shape": "open", "count": tables}]}
    rules = [sw.Apart(who=[names[i] for i in clan], via="table") for clan in rivals]
    return sw.Seating(layout=layout, guests=names, rules=rules), by_hand


def ferry(rows: int, columns: int) -> Question:
    """A crew with too little in common."""
    document = crew(Random(0), {"grid": [rows, columns]}, values=12)
    guests, problem = document["guests"], sw.parse(document)

    def by_hand() -> sw.Model:
        sits = cp.array("sits", (len(guests), len(guests)), [0, 1])  # by seat and guest
        foes = np.array([[all(a[trait] != b[trait] for trait in TRAITS) for b in guests] for a in guests])
        pairs = [pair for a, b in problem.room.pairs(("adjacent",)) for pair in ((a, b), (b, a))]
        share = [sits[a, guest] + sits[b, foes[guest]].sum() <= 1 for a, b in pairs for guest in range(len(guests))]
        return sw.Model(constraints=[share, sits.sum(axis=0) <= 1, sits.sum(axis=1) <= 1], maximize=sits.sum())

    return problem, by_hand


def blocked(n: int, free_per_row: float) -> Question:
    free = np.random.default_rng(0).random((n, n)) < free_per_row / n

    def by_hand() -> sw.Model:
        rows, columns = np.nonzero(free)
        queen = cp.array("queen", len(rows), [0, 1])
        lines = [rows, columns, rows + columns, rows - columns]
        apart = [queen[line == k].sum() <= 1 for line in lines for k in np.unique(line)]
        return sw.Model(constraints=apart, maximize=queen.sum())

    return sw.Queens(board=["".join(".#"[not square] for square in row) for row in free]), by_hand


ROOK, KNIGHT = [(0, 1), (1, 0)], [(1, 2), (1, -2), (2, 1), (2, -1)]
QUESTIONS: dict[str, Callable[[], Question]] = {
    "an exam of 36 with 3 papers": partial(exam, 6, 3),
    "an exam of 144 with 3 papers": partial(exam, 12, 3),
    "an exam of 400 with 3 papers": partial(exam, 20, 3),
    "an exam of 900 with 3 papers": partial(exam, 30, 3),
    "100 seats, none taken side by side": partial(spaced, 10, "adjacent", ROOK),
    "64 seats, none taken a knight's move apart": partial(spaced, 8, "knight", KNIGHT),
    "30 guests at 4 tables, with feuds": partial(feuds, 30, 4, 8, 4),
    "80 guests at 8 tables, with feuds": partial(feuds, 80, 8, 10, 6),
    "30 blocked queens": partial(blocked, 30, 3),
    "50 blocked queens": partial(blocked, 50, 3),
    "a ferry crew of 12": partial(ferry, 2, 6),
}


def figures() -> Iterator[Figure]:
    for work, question in QUESTIONS.items():
        problem, by_hand = question()
        ours, result = timed(partial(sw.solve, problem, partial=True, workers=WORKERS, time_limit=CAP), RUNS)
        theirs, known = timed(partial(on_cpsat, by_hand), RUNS)
        expect((result.status, placed(result)), (known.status, known.score), work)
        target = "at most twice as long, plus 0.3 s"
        yield Figure(work, ours, "a Model on CP-SAT", theirs, target, ours <= 2 * theirs + 0.3)


def placed(result: sw.Result) -> int:
    return sum(place is not None for place in result.solution)


def on_cpsat(build: Callable[[], sw.Model]) -> sw.Result:
    return sw.solve(build(), backend="cpsat", workers=WORKERS, time_limit=CAP)
