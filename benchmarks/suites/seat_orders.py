"""Which seat to fill first.

Placements are counted by the backtracker without propagation. The three orders on level3-13 of
ferry-count.jsonl must give their known counts; the row-by-row search is also timed, beside plain ferry,
which makes the same search by a program written for it alone. Over random 4x4 crews, the best fixed
order and the default, dynamic one are set against centre first and row by row: by the median for a
first seating, and by the total for a full search. A dynamic search counts its choices, which cost more.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from statistics import median

import seatwise as sw
from benchmarks.harness import Figure, cases, expect, timed
from benchmarks.yardsticks.plain_ferry import count_plainly

CENTRE_FIRST = "B2 B3 C2 C3 A2 A3 B1 C1 B4 C4 D2 D3 A1 A4 D1 D4"
KNOWN = {
    CENTRE_FIRST: 60_034_401,
    "": 54_270_972,
    "D4 D3 C4 C3 D2 C2 B4 B3 B2 D1 C1 B1 A4 A3 A2 A1": 52_087_838,
}


def _plain(order: Sequence[str | int] | sw.BestOrder) -> sw.Backend:
    return sw.backend("backtracker", order=order, propagate=False)


def figures() -> Iterator[Figure]:
    yield from _contest("first seating, median of 1,000 crews", 1000, "solve", median)
    yield from _contest("full search, total of 6 crews", 6, "count", sum)
    (case,) = (case for case in cases("ferry-count.jsonl") if case["id"] == "level3-13")
    problem = sw.parse(case["model"])
    count_plainly(sw.ferry(4))
    for order, placements in KNOWN.items():
        ours, counted = timed(partial(sw.count, problem, backend=_plain(order.split())))
        expect((counted.count, counted.stats.nodes), (case["expect"], placements), order or "row by row")
        if not order:
            theirs, _ = timed(partial(count_plainly, problem))
            yield Figure("full search of level3-13 without propagation", ours, "plain ferry", theirs)


def _contest(work: str, crews: int, ask: str, summary: Callable[[list[int]], float]) -> Iterator[Figure]:
    orders = {
        "centre first": _plain(CENTRE_FIRST.split()),
        "row by row": _plain([]),
        "best fixed order": _plain(sw.best_order(sw.ferry())),
        "dynamic order": sw.backend("backtracker", frontier=False, symmetry=False),
    }
    ferries = (sw.ferry(crew=number) for number in range(crews))
    result = sw.compare(ferries, backends=orders, ask=ask, warm_up=False, time_limit=None)
    expect(result.status, "agree", work)
    nodes = {name: summary([t.nodes or 0 for t in result.trials if t.backend == name]) for name in orders}
    best, dynamic = "best fixed order", "dynamic order"
    for ours, theirs in ((best, "centre first"), (best, "row by row"), (dynamic, best)):
        yield Figure(f"{work}, {ours}", nodes[ours], theirs, nodes[theirs], unit="placements")
