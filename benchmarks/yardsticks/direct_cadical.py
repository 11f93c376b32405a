"""CaDiCaL on a direct encoding, written by hand: a Boolean per seat and guest, or per free square."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations

from pysat.solvers import Cadical300

import seatwise as sw

Clause = list[int]


def solve(problem: sw.Problem) -> str:
    """`solved` or `impossible`, for a full ferry or a blocked board. It writes no proof."""
    assert isinstance(problem, sw.Seating | sw.Queens)
    with Cadical300(bootstrap_with=_ferry(problem) if isinstance(problem, sw.Seating) else _queens(problem)) as solver:
        return "solved" if solver.solve() else "impossible"


def _ferry(problem: sw.Seating) -> Iterator[Clause]:
    roster = problem.roster
    traits, guests = roster.traits(None), range(len(roster.names))
    compatible = [[b for b in guests if b != a and roster.common(a, b, traits)] for a in guests]
    sits = [[1 + seat * len(guests) + guest for guest in guests] for seat in range(len(problem.room.seats))]
    for line in (*sits, *zip(*sits, strict=True)):
        yield list(line)
        yield from _at_most_one(line)
    for a, b in problem.room.pairs():
        for here, there in ((sits[a], sits[b]), (sits[b], sits[a])):
            yield from ([-here[guest], *(there[other] for other in compatible[guest])] for guest in guests)


def _queens(problem: sw.Queens) -> Iterator[Clause]:
    free = [(r, c) for r, row in enumerate(problem.board or ()) for c, square in enumerate(row) if square != "#"]
    lines: dict[tuple[str, int], Clause] = defaultdict(list)
    for queen, (r, c) in enumerate(free, 1):
        for line in ("row", r), ("column", c), ("rising", r + c), ("falling", r - c):
            lines[line].append(queen)
    yield from (lines[kind, number] for kind in ("row", "column") for number in range(problem.n))
    for queens in lines.values():
        yield from _at_most_one(queens)


def _at_most_one(literals: Sequence[int]) -> Iterator[Clause]:
    return ([-a, -b] for a, b in combinations(literals, 2))
