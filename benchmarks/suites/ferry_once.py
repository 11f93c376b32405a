"""Seating each ferry crew once.

What a program sees that meets each crew for the first time. `backtracker` and tuned CP-SAT, as in `ferry`, each get
a fresh process and one warm-up crew that is not timed. They then run every game crew once, on one thread, from a
freshly parsed problem to a checked answer.
"""

from collections.abc import Callable, Iterator
from functools import partial

import seatwise as sw
from benchmarks.cases import GAME_CREWS, Case, origin
from benchmarks.harness import Figure, expect, in_a_fresh_process, timed

LEAD, AIM = 40, 100


def figures() -> Iterator[Figure | str]:
    if GAME_CREWS.on_file:
        yield f"{origin(GAME_CREWS)} The last row's are generated."
        yield each_once("game crews", GAME_CREWS.load())
    yield each_once("generated game crews", list(GAME_CREWS.generated()))


def each_once(kind: str, crews: list[Case]) -> Figure:
    ours, theirs = _total(_backtracker, crews), _total(_tuned_cpsat, crews)
    work = f"{len(crews)} {kind}, backtracker, each once"
    return Figure(work, ours, "tuned CP-SAT", theirs, f"{LEAD} times faster", LEAD * ours <= theirs, aim=AIM)


def _backtracker(crew: sw.Seating) -> str:
    return sw.solve(crew, backend="backtracker", workers=1).status


def _tuned_cpsat(crew: sw.Seating) -> str:
    from benchmarks.yardsticks import tuned_cpsat  # so that the backtracker's process is without OR-Tools

    return tuned_cpsat.solve(crew)


def _total(solver: Callable[[sw.Seating], str], crews: list[Case]) -> float:
    runs = in_a_fresh_process(_runs, solver, crews)
    for crew, (_, status) in zip(crews, runs, strict=True):
        expect(status != "unknown", True, f"{crew.id} is decided")
        crew.confirm(status)
    return sum(seconds for seconds, _ in runs)


def _runs(solver: Callable[[sw.Seating], str], crews: list[Case]) -> list[tuple[float, str]]:
    solver(sw.ferry())
    return [timed(partial(solver, crew.seating())) for crew in crews]
