"""Finding one solution, the best one, or all of them."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import Any

from seatwise.models.checker import not_a_problem
from seatwise.models.problem.base import Problem
from seatwise.solvers.backends import as_backend
from seatwise.solvers.backends.base import Backend
from seatwise.solvers.backends.projection import Projecting
from seatwise.solvers.lowering import lower
from seatwise.solvers.lowering.determinacy import has_free_helpers
from seatwise.solvers.prechecks import early_reason, is_worth_reasoning_first
from seatwise.solvers.runtime.interrupts import interruptible, keeps_partial_results
from seatwise.solvers.runtime.run import OutOfTime, Run, whole_option
from seatwise.solvers.runtime.watchdog import each_enforced
from seatwise.solvers.solve import auto
from seatwise.solvers.solve.attempt import SolveRequest, conclude, verified
from seatwise.solvers.solve.helpers import rescored
from seatwise.solvers.solve.portfolio import Portfolio
from seatwise.solvers.solve.results import Result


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
    request = SolveRequest(problem, partial, isinstance(backend, Backend) and backend.by_seat, run)
    portfolio, interrupted = Portfolio(request, run), False
    try:
        with interruptible(run):
            is_settled = backend == "auto" and auto.settles_at_once(portfolio)
            may_fit = not is_settled and not any(attempt.fewest_unseated > 0 for attempt in portfolio.attempts)
            if partial and may_fit and (seconds := auto.time_for_whole(problem, run)):
                whole = solve_within(run.part(seconds), problem, backend)
                if whole.solution is not None:
                    return replace(whole, status="optimal")
            if not is_settled:
                _search(portfolio, backend)
    except OutOfTime:
        pass
    except KeyboardInterrupt:
        if not portfolio.has_solution or not keeps_partial_results():
            raise
        interrupted = True
    if request.refuted:
        run.method = "a simple reason, without search"
        name = backend if isinstance(backend, str) else backend.name
        return Result(problem=problem, status="impossible", reason=request.refuted.reason, stats=run.stats(name))
    result = conclude(request, portfolio.attempts, run, interrupted)
    return result if result.status == "optimal" else rescored(_with_reason(result, portfolio), run)


def _search(portfolio: Portfolio, backend: str | Backend) -> None:
    """Make the attempts, unless a precheck shows that they are pointless."""
    if is_worth_reasoning_first(portfolio.request.problem) and portfolio.request.refutation():
        return
    if isinstance(backend, Backend):
        portfolio.run_alone(backend)
    else:
        auto.follow_schedule(portfolio)


def _with_reason(result: Result, portfolio: Portfolio) -> Result:
    request, run = portfolio.request, portfolio.run
    if result.solution is not None:
        if not request.ranked:
            return result
        if result.stats.interrupted:
            return replace(result, reason="not proved best, as the search was interrupted")
        more = "a longer" if run.limited else "a"
        return replace(result, reason=f"not proved best; give {more} time limit to search further")
    if proof := request.refutation():
        return replace(result, status="impossible", reason=proof.reason)
    if result.status != "unknown":
        return result
    if run.remaining and portfolio.refusals:
        return replace(result, reason="no backend could finish: " + "; ".join(portfolio.refusals.values()))
    return replace(result, reason="the search ended with no solution and no proof; give it more time")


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
    chosen = as_backend("backtracker" if backend == "auto" else backend)
    if not isinstance(problem, Problem):
        raise not_a_problem(problem)

    def checked() -> Iterator[Any]:
        if early_reason(problem):
            return
        solver = Projecting(chosen) if has_free_helpers(problem) else chosen
        lowered = lower(problem, "list", by_seat=solver.by_seat, run=run)
        if backend == "auto" and solver is chosen:
            solver, found = auto.listing(lowered.model, run)
        else:
            found = solver.solutions(lowered.model, run)
        for values in run.in_time(found):
            yield verified(problem, lowered, values, solver).solution

    listed = each_enforced(checked(), run)
    return listed if limit is None else islice(listed, whole_option("limit", limit, 0))
