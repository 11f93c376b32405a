"""Finding one solution, the best one, or all of them."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import Any

from seatwise.models.checker import not_a_problem
from seatwise.models.problem.base import Problem
from seatwise.models.queens import Queens
from seatwise.models.seating import Seating
from seatwise.solvers.backends import as_backend
from seatwise.solvers.backends.base import Backend
from seatwise.solvers.lowering import lower
from seatwise.solvers.prechecks import early_reason, is_worth_reasoning_first
from seatwise.solvers.runtime.interrupts import heeding_ctrl_c
from seatwise.solvers.runtime.progress import watched
from seatwise.solvers.runtime.run import OutOfTime, Run, whole_option
from seatwise.solvers.solve import auto
from seatwise.solvers.solve.attempt import SolveRequest, conclude, verified
from seatwise.solvers.solve.portfolio import Portfolio
from seatwise.solvers.solve.results import Result

WHOLE_FIRST = 5.0  # seconds


def solve(
    problem: Problem,
    *,
    backend: str | Backend = "auto",
    time_limit: float | None = None,
    workers: int | None = None,
    seed: int | None = None,
    partial: bool = False,
) -> Result:
    """One solution, or the best one if the problem has a score. With `partial`, seat as many as possible.

    Ctrl-C returns the best solution so far, and raises KeyboardInterrupt if there is none yet.
    """
    return solve_within(Run(time_limit, workers, seed), problem, backend, partial)


def solve_within(run: Run, problem: Problem, backend: str | Backend = "auto", partial: bool = False) -> Result:
    """As `solve`, within a run that may be part of a larger task."""
    if not isinstance(problem, Problem):
        raise not_a_problem(problem)
    if backend != "auto":
        backend = as_backend(backend)
    if partial and _may_all_fit(problem):
        whole = solve_within(run.part(min(run.remaining / 2, WHOLE_FIRST)), problem, backend)
        if whole.solution is not None:
            return replace(whole, status="optimal")
    by_seat = isinstance(backend, Backend) and backend.by_seat
    portfolio = Portfolio(SolveRequest(problem, partial, by_seat, run), run, automatic=backend == "auto")
    reason, interrupted = None, False
    try:
        with heeding_ctrl_c(run):
            reason = _search(portfolio, backend)
    except KeyboardInterrupt:
        if not portfolio.has_solution:
            raise
        interrupted = True
    if reason:
        run.method = "a simple reason, without search"
        name = backend if isinstance(backend, str) else backend.name
        return Result(problem=problem, status="impossible", reason=reason, stats=run.stats(name))
    result = conclude(portfolio.request, portfolio.attempts, run, interrupted)
    return result if result.status == "optimal" else _with_reason(result, portfolio.request, run)


def _may_all_fit(problem: Problem) -> bool:
    """Whether to try a large problem whole first: leaving some out makes a much larger search."""
    if isinstance(problem, Seating):
        return not problem.scored and auto.PROVABLE < problem.roster.headcount <= len(problem.room.seats)
    return isinstance(problem, Queens) and problem.n > auto.PROVABLE


def _search(portfolio: Portfolio, backend: str | Backend) -> str | None:
    """Make the attempts, unless a simple reason shows that they are pointless; then return it."""
    request = portfolio.request
    if is_worth_reasoning_first(request.problem) and (reason := request.simple_reason()):
        return reason
    if backend != "auto":
        attempt = portfolio.enter(backend)
        if request.ranked and watched():
            portfolio.race(attempt)
        else:
            attempt.search()
        return None
    auto.first_try(portfolio)
    if not portfolio.attempts or not portfolio.is_settled:
        if not portfolio.has_solution and (reason := request.simple_reason()):
            return reason
        with suppress(OutOfTime):  # it looks at the Model, which may not be lowered in time
            auto.persist(portfolio)
    return None


def _with_reason(result: Result, request: SolveRequest, run: Run) -> Result:
    if result.solution is not None:
        if not request.ranked or result.stats.interrupted:
            return result
        more = "a longer" if run.limited else "a"
        return replace(result, reason=f"not proved best; give {more} time limit to search further")
    if reason := request.simple_reason():
        return replace(result, status="impossible", reason=reason)
    if result.status == "unknown":
        return replace(result, reason="the search ended with no solution and no proof; give it more time")
    return result


def solutions(
    problem: Problem,
    *,
    backend: str | Backend = "auto",
    limit: int | None = None,
    time_limit: float | None = None,
    seed: int | None = None,
) -> Iterator[Any]:
    """Each solution of the hard rules once, lazily. Past the time limit it raises OutOfTime."""
    run = Run(time_limit, 1, seed)
    solver = as_backend("backtracker" if backend == "auto" else backend)
    lowered = lower(problem, "list", by_seat=solver.by_seat)

    def checked() -> Iterator[Any]:
        if early_reason(problem):
            return
        lister = auto.lister(lowered.model, run) if backend == "auto" else solver
        for values in run.in_time(lister.solutions(lowered.model, run)):
            yield verified(problem, lowered, values, lister).solution

    return checked() if limit is None else islice(checked(), whole_option("limit", limit, 0))
