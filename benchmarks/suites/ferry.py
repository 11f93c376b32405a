"""Seating the ferry.

Seating the ferry on one thread, from a freshly parsed problem to a checked answer. The yardstick is tuned CP-SAT: a
Boolean per seat and guest, a support clause per edge and guest, and presolve, probing, symmetry and linearization
off, its model building included. A game crew's time is the least of three runs. A hard crew is run once, and CP-SAT
is stopped, and charged, at 20 s.
"""

from collections.abc import Callable, Iterator
from functools import partial

import seatwise as sw
from benchmarks.cases import GAME_CREWS, HARD_CREWS, Case, origin
from benchmarks.harness import Figure, timed
from benchmarks.yardsticks import tuned_cpsat

CAP = 20.0  # seconds for CP-SAT on a hard crew
PATIENCE = 600.0  # and for the backtracker, which must decide them all
YARDSTICK = "tuned CP-SAT"

Solver = Callable[[sw.Seating], str]


def figures() -> Iterator[Figure | str]:
    yield origin(GAME_CREWS, HARD_CREWS)
    yield from game_crews(GAME_CREWS.load())
    yield from hard_crews(HARD_CREWS.load())


def game_crews(crews: list[Case]) -> Iterator[Figure]:
    solvers = (_ours("backtracker"), _ours("cpsat"), tuned_cpsat.solve)
    for solver in solvers:
        _time(solver, crews[0])
    # The solvers take turns on each crew, so that a busy moment falls on all alike.
    rows = [[min(_time(solver, crew)[0] for _ in range(3)) for solver in solvers] for crew in crews]
    backtracker, cpsat, tuned = map(sum, zip(*rows, strict=True))
    work = f"{len(crews)} game crews"
    yield Figure(f"{work}, backtracker", backtracker, YARDSTICK, tuned, "20 times faster", 20 * backtracker <= tuned)
    ours, _, theirs = max(rows, key=lambda row: row[0] / row[2])
    yield Figure("the crew with our least lead, backtracker", ours, YARDSTICK, theirs, "no slower", ours <= theirs)
    yield Figure(f"{work}, cpsat", cpsat, YARDSTICK, tuned, "at most 1.3 times as long", cpsat <= 1.3 * tuned)


def hard_crews(crews: list[Case]) -> Iterator[Figure | str]:
    known = {crew.id for crew in crews if crew.answer is not None}
    _time(_ours("backtracker"), crews[0])
    ours, we_decided = _total(_ours("backtracker"), crews)
    theirs, they_decided = _total(partial(tuned_cpsat.solve, time_limit=CAP), crews)
    yield Figure(
        f"{len(crews)} hard crews, backtracker ({len(we_decided)} decided)",
        ours,
        f"{YARDSTICK}, capped at {CAP:.0f} s a crew ({len(they_decided)} decided)",
        theirs,
        "all decided, 10 times faster",
        len(we_decided) == len(crews) and 10 * ours <= theirs,
    )
    if alone := [crew.id for crew in crews if crew.answer == "impossible" and crew.id not in known | they_decided]:
        yield f"Found impossible by the backtracker, but not confirmed by CP-SAT in its time: {', '.join(alone)}."


def _ours(backend: str) -> Solver:
    return lambda problem: sw.solve(problem, backend=backend, workers=1, time_limit=PATIENCE).status


def _total(solver: Solver, crews: list[Case]) -> tuple[float, set[str]]:
    """The seconds taken, and which crews were decided."""
    runs = {crew.id: _time(solver, crew) for crew in crews}
    return sum(seconds for seconds, _ in runs.values()), {name for name, (_, decided) in runs.items() if decided}


def _time(solver: Solver, crew: Case) -> tuple[float, bool]:
    seconds, status = timed(partial(solver, crew.seating()))
    crew.confirm(status)
    return seconds, status != "unknown"
