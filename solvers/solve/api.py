"""Finding one solution, the best one, or all of them."""

import math
import numbers
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import islice
from typing import Any

from seatwise.models.checker import check, not_a_problem
from seatwise.models.common.errors import InputError, quote, within
from seatwise.models.problem.base import Problem
from seatwise.solvers.backends import Solver, as_backend, as_solver
from seatwise.solvers.backends.projection import Projecting
from seatwise.solvers.lowering import lower
from seatwise.solvers.lowering.determinacy import has_free_helpers
from seatwise.solvers.prechecks import early_reason
from seatwise.solvers.runtime.run import OutOfTime, Run, whole_option
from seatwise.solvers.runtime.watchdog import Enforced, each_enforced
from seatwise.solvers.solve.attempt import Request, verified
from seatwise.solvers.solve.helpers import checking_within, rescored
from seatwise.solvers.solve.incumbent import Observer
from seatwise.solvers.solve.portfolio import Portfolio
from seatwise.solvers.solve.results import Result
from seatwise.solvers.solve.stand_in import listing


def solve(
    problem: Problem,
    *,
    backend: str | Solver = "auto",
    time_limit: float | None = None,
    workers: int | None = None,
    seed: int | None = None,
    partial: bool = False,
    start: Any = None,
    target: float | None = None,
    on_solution: Callable[[Result], object] | None = None,
) -> Result:
    """One solution, or the best one if the problem has a score. With `partial`, seat as many as possible.

    `start` is a solution to begin from, whole or partial, valid or not; the result is never worse than a valid one.
    The search stops at a score of `target` or better, or when `on_solution`, which is given each better solution,
    returns True. Ctrl-C returns the best solution so far, and raises KeyboardInterrupt if there is none yet.
    """
    run = Run(time_limit, workers, seed)
    return solve_within(run, problem, backend, partial, start=start, observer=_observer(run, target, on_solution))


def solve_within(
    run: Run,
    problem: Problem,
    backend: str | Solver = "auto",
    partial: bool = False,
    *,
    start: Any = None,
    observer: Observer | None = None,
) -> Result:
    """As `solve`, within a run that may be part of a larger task. Without an observer the history has gaps."""
    if not isinstance(problem, Problem):
        raise not_a_problem(problem)
    if observer is not None and observer.target is not None and not problem.scored:
        raise InputError("the problem has no score; add a wish or an objective, or leave this out", ("target",))
    request = Request(problem, run, None if backend == "auto" else as_solver(backend), partial=partial)
    if start is not None:
        request.start = _read_start(problem, start, run)
    portfolio = Portfolio(request, observer)
    result = portfolio.search()
    return rescored(replace(result, reason=result.reason or _why_unfinished(result, portfolio)), run)


def _observer(run: Run, target: float | None, on_solution: Callable[[Result], object] | None) -> Observer:
    if target is not None and (isinstance(target, bool) or not isinstance(target, numbers.Real) or math.isnan(target)):
        raise InputError(f"expected a score, not {quote(target)}", ("target",))
    if on_solution is None:
        return Observer(target=target)
    if not callable(on_solution):
        raise InputError(f"expected a function of a Result, not {quote(on_solution)}", ("on_solution",))

    def stops_at(result: Result) -> bool:
        result = rescored(result, run)
        with Enforced(Run()):  # the time limit never interrupts the user's own code
            answer: Any = on_solution(result)
        # Not just any true value, since `file.write` and its like return numbers.
        return answer is True or (getattr(answer, "dtype", None) == "bool" and bool(answer))

    return Observer(stops_at, target)


def _read_start(problem: Problem, start: Any, run: Run) -> Any:
    """As the checker reads it, and so without whatever the problem no longer has."""
    try:
        with within("start"), checking_within(run):
            return check(problem, start, partial=True).solution
    except OutOfTime:
        return None


def _why_unfinished(result: Result, portfolio: Portfolio) -> str | None:
    run, incumbent = portfolio.run, portfolio.incumbent
    if result.status == "unknown":
        if run.remaining and portfolio.refusals:
            return "no backend could finish: " + "; ".join(dict.fromkeys(portfolio.refusals.values()))
        return "the search ended with no solution and no proof; give it more time"
    if result.status != "solved" or not portfolio.request.ranked:
        return None
    if portfolio.interrupted:
        return "not proved best, as the search was interrupted"
    if incumbent.accepted is not None:
        return "not proved best, as on_solution stopped the search"
    if incumbent.meets_target:
        return "not proved best, as the target was reached"
    return f"not proved best; give {'a longer' if run.limited else 'a'} time limit to search further"


def solutions(
    problem: Problem,
    *,
    backend: str | Solver = "auto",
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
            solver, found = listing(lowered.model, run)
        else:
            found = solver.solutions(lowered.model, run)
        for values in run.in_time(found):
            yield verified(problem, lowered, values, solver).solution

    listed = each_enforced(checked(), run)
    return listed if limit is None else islice(listed, whole_option("limit", limit, 0))
