"""Which seat to fill first.

Placements are counted by the backtracker without propagation. One level 3 crew is searched in full in three orders,
which must agree with plain ferry and, for the crew on file, make their known numbers of placements. The row-by-row
search is also timed, beside plain ferry, which makes the same search by a program written for it alone. Over random
crews, the best fixed order is set against centre first, row by row and the default, dynamic order: by the median for
a first seating on the 4x4 boat, and by the total for a full search on a 3x4 boat with each crew's first twelve
guests, since some 4x4 crews take minutes. A dynamic search counts its choices, which cost more than placements.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from statistics import median

import seatwise as sw
from benchmarks.cases import CREWS_TO_COUNT, origin
from benchmarks.harness import Figure, expect, timed
from benchmarks.yardsticks.plain_ferry import count_plainly

CENTRE_FIRST = "B2 B3 C2 C3 A2 A3 B1 C1 B4 C4 D2 D3 A1 A4 D1 D4"
CENTRE_OF_3X4 = "B2 B3 A2 A3 C2 C3 B1 B4 A1 A4 C1 C4"
KNOWN = {CENTRE_FIRST: 60_034_401, "": 54_270_972, "D4 D3 C4 C3 D2 C2 B4 B3 B2 D1 C1 B1 A4 A3 A2 A1": 52_087_838}


def _plain(order: Sequence[str | int] | sw.BestOrder) -> sw.Backend:
    return sw.backend("backtracker", order=order, propagate=False)


def figures() -> Iterator[Figure | str]:
    boats = [sw.ferry(crew=number) for number in range(1000)]
    yield from _contest("first seating of 4x4, median of 1,000 crews", boats, CENTRE_FIRST, "solve", median)
    boats = [boat.replace(layout={"grid": [3, 4]}, guests=boat.guests[:12]) for boat in boats[:100]]
    yield from _contest("full search of 3x4, total of 100 crews", boats, CENTRE_OF_3X4, "count", sum)
    yield from full_search()


def full_search() -> Iterator[Figure | str]:
    yield origin(CREWS_TO_COUNT)
    case = next(case for case in CREWS_TO_COUNT.load() if case.id == "level3-13")
    problem = case.seating()
    count_plainly(sw.ferry(4))
    theirs, seatings = timed(partial(count_plainly, problem))
    case.confirm(seatings)
    for order, placements in KNOWN.items():
        ours, counted = timed(partial(sw.count, problem, backend=_plain(order.split())))
        case.confirm(counted.count)
        if CREWS_TO_COUNT.on_file:
            expect(counted.stats.nodes, placements, order or "row by row")
        if not order:
            yield Figure(f"full search of {case.id} without propagation", ours, "plain ferry", theirs)


def _contest(
    work: str, boats: list[sw.Seating], centre_first: str, ask: str, summary: Callable[[list[int]], float]
) -> Iterator[Figure]:
    orders = {
        "centre first": _plain(centre_first.split()),
        "row by row": _plain([]),
        "best fixed order": _plain(sw.best_order(boats[0])),
        "dynamic order": sw.backend("backtracker", frontier=False, symmetry=False),
    }
    result = sw.compare(boats, backends=orders, ask=ask, warm_up=False, time_limit=None)
    expect(result.status, "agree", work)
    nodes = {name: summary([t.nodes or 0 for t in result.trials if t.backend == name]) for name in orders}
    best, dynamic = "best fixed order", "dynamic order"
    for ours, theirs in ((best, "centre first"), (best, "row by row"), (dynamic, best)):
        yield Figure(f"{work}, {ours}", nodes[ours], theirs, nodes[theirs], unit="placements")
