"""The `repair` call."""

from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from seatwise.models.problem.base import Problem
from seatwise.solvers.advice.results import Repair
from seatwise.solvers.advice.subsolver import Subsolver
from seatwise.solvers.backends import Solver, as_solver
from seatwise.solvers.backends.base import Backend
from seatwise.solvers.repair.changes import Change
from seatwise.solvers.repair.pins import around_pins
from seatwise.solvers.repair.search import Search
from seatwise.solvers.runtime.interrupts import interruptible
from seatwise.solvers.runtime.run import OutOfTime, Run
from seatwise.solvers.solve.helpers import checking_within
from seatwise.solvers.solve.results import Status

TIE_BREAK_SECONDS = 10.0  # for breaking ties by score, when no time limit is given
LARGEST_SPREAD = 10**13  # of scores; past it, weighting each move above them all could overflow
_NO_REPAIR = {
    "impossible": "there is no solution, whoever moves; `explain` says why",
    "unknown": "time ran out before a solution was found; allow more",
}


def repair(
    problem: Problem,
    solution: Any,
    *,
    pinned: Iterable[Any] | None = None,
    backend: str | Solver = "auto",
    time_limit: float | None = None,
    workers: int | None = None,
    seed: int | None = None,
) -> Repair:
    """The valid solution that moves the fewest of those seated in `solution`; of those, the best scoring.

    Guests who had no seat are arrivals, and names that are no longer on the list are cancellations.
    Neither is a move, and nor is another seat at the same open table.
    What is `pinned` (seats, rows or variables) stays. By default that is what the solution's file or editor pins.
    """
    subsolver = Subsolver(Run(time_limit, workers, seed), backend)
    with suppress(OutOfTime), checking_within(subsolver.run):
        return around_pins(lambda held: _repair(held, solution, subsolver, time_limit), problem, solution, pinned)
    return Repair(problem=problem, status="unknown", reason=_NO_REPAIR["unknown"], stats=subsolver.stats())


def _repair(problem: Problem, solution: Any, subsolver: Subsolver, time_limit: float | None) -> Repair:
    with interruptible(subsolver.run):
        change = Change.of(problem, solution)
    search = Search(problem, change, subsolver)
    search.fewest_moves()
    if search.best is None:
        status: Status = "impossible" if search.is_settled else "unknown"
        reason = search.refutation or _NO_REPAIR[status]
        return Repair(problem=problem, status=status, reason=reason, stats=subsolver.stats())

    best_score = not problem.scored
    if problem.scored and change.spread < LARGEST_SPREAD:
        with subsolver.interruptible():
            best_score = search.best_score(TIE_BREAK_SECONDS if time_limit is None else None)
    caveat = None
    if not search.is_settled:
        at_least = f", but no fewer than {search.bound:,}" if search.bound else ""
        caveat = f"fewer moves may be possible{at_least}; a longer time limit may find them"
    elif not best_score:
        caveat = "the moves are the fewest, but as few might give a better score"
    return Repair(
        problem=problem,
        status="optimal" if search.is_settled else "solved",
        solution=search.best.solution,
        score=search.best.score,
        unmet=search.best.unmet,
        reason=caveat,
        moves=search.moves,
        arrived=change.arrived,
        cancelled=change.cancelled,
        stats=subsolver.stats(),
    )
