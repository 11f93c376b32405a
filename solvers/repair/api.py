"""The `repair` call."""

from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from seatwise.models.problem.base import Problem
from seatwise.models.problem.solutions import pins_of
from seatwise.solvers.advice.results import Repair
from seatwise.solvers.advice.subsolver import Subsolver
from seatwise.solvers.backends import Solver
from seatwise.solvers.repair.changes import Change
from seatwise.solvers.repair.pins import around_pins, up_to
from seatwise.solvers.repair.search import RepairPortfolio
from seatwise.solvers.runtime.interrupts import interruptible
from seatwise.solvers.runtime.run import OutOfTime, Run
from seatwise.solvers.solve.helpers import checking_within

_NO_REPAIR = {
    "impossible": "there is no solution, whoever moves; `explain` says why",
    "unknown": "time ran out before a solution was found; allow more",
}


def repair(
    problem: Problem,
    solution: Any,
    *,
    pinned: Iterable[Any] | None = None,
    after: str | int | None = None,
    backend: str | Solver = "auto",
    time_limit: float | None = None,
    workers: int | None = None,
    seed: int | None = None,
) -> Repair:
    """The valid solution that moves the fewest of those seated in `solution`; of those, the best scoring.

    Guests who had no seat are arrivals, and names that are no longer on the list are cancellations.
    Neither is a move, and nor is another seat at the same open table.
    What is `pinned` (seats, rows or variables) stays. By default that is what the solution's file or editor pins.
    The round `after`, and those before it, have passed and are left alone.
    """
    return repair_with(Subsolver(Run(time_limit, workers, seed), backend), problem, solution, pinned, after)


def repair_with(
    subsolver: Subsolver, problem: Problem, solution: Any, pinned: Iterable[Any] | None, after: str | int | None
) -> Repair:
    if after is not None:
        pinned = [*up_to(problem, solution, after), *(pins_of(solution) if pinned is None else pinned)]
    with suppress(OutOfTime), checking_within(subsolver.run):
        return around_pins(lambda held: _repair(held, solution, subsolver), problem, solution, pinned)
    return Repair(problem=problem, status="unknown", reason=_NO_REPAIR["unknown"], stats=subsolver.stats())


def _repair(problem: Problem, solution: Any, subsolver: Subsolver) -> Repair:
    with interruptible(subsolver.run):
        change = Change.of(problem, solution)
    portfolio = RepairPortfolio(problem, change, subsolver)
    found, incumbent = portfolio.search(), portfolio.incumbent
    subsolver.interrupted |= portfolio.interrupted
    if found.solution is None:
        reason = found.reason or _NO_REPAIR[found.status]
        return Repair(problem=problem, status=found.status, reason=reason, stats=subsolver.stats())
    is_fewest, caveat = incumbent.is_cheapest or incumbent.is_optimal, None
    if not is_fewest:
        at_least = f", but no fewer than {incumbent.least_cost:,}" if incumbent.least_cost else ""
        caveat = f"fewer moves may be possible{at_least}; a longer time limit may find them"
    elif not incumbent.is_optimal:
        caveat = "the moves are the fewest, but as few might give a better score"
    return Repair(
        problem=problem,
        status="optimal" if is_fewest else "solved",
        solution=found.solution,
        score=found.score,
        unmet=found.unmet,
        tallies=found.tallies,
        reason=caveat,
        moves=change.moves(found.solution),
        arrived=change.arrived,
        cancelled=change.cancelled,
        stats=subsolver.stats(),
    )
