"""Finding one solution, the best one, or all of them."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import Any

from seatwise.models.base import Problem
from seatwise.models.checker import check
from seatwise.models.verdict import Verdict
from seatwise.solvers.backends import as_backend
from seatwise.solvers.backends.base import Backend, BackendError, Values
from seatwise.solvers.lowering import Lowered, lower
from seatwise.solvers.results import Result, Status
from seatwise.solvers.run import OutOfTime, Run, whole_option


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


def solve_within(
    run: Run, problem: Problem, backend: str | Backend = "auto", partial: bool = False
) -> Result:
    solver = as_backend("backtracker" if backend == "auto" else backend)
    lowered = lower(problem, "partial" if partial else "solve")
    run.built()
    best, finished, interrupted = None, False, False
    try:
        for values in solver.solve(lowered.model, run):
            best = values
        finished = True
    except OutOfTime:
        pass
    except KeyboardInterrupt:
        if best is None:
            raise
        interrupted = True
    if best is None:
        return Result(
            problem=problem, status="impossible" if finished else "unknown", stats=run.stats(solver.name)
        )
    verdict = verified(problem, lowered, best, solver, partial)
    status: Status = "optimal" if finished and lowered.model.scored else "solved"
    bound = verdict.score if finished else None if run.bound is None else lowered.score_bound(run.bound)
    return Result(
        problem=problem,
        status=status,
        solution=verdict.solution,
        score=verdict.score,
        bound=bound,
        unseated=verdict.unseated,
        unmet=verdict.unmet,
        stats=replace(run.stats(solver.name), interrupted=interrupted),
    )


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
    lowered = lower(problem, "list")
    found = islice(
        solver.solutions(lowered.model, run), limit if limit is None else whole_option("limit", limit, 0)
    )
    return (verified(problem, lowered, values, solver).solution for values in found)


def verified(
    problem: Problem, lowered: Lowered, values: Values, solver: Backend, partial: bool = False
) -> Verdict:
    """The checker's verdict on a backend's solution, which had better be a good one."""
    variables = lowered.model.variables
    if len(values) != len(variables) or any(
        v not in x.domain for v, x in zip(values, variables, strict=True)
    ):
        raise BackendError(
            f"{solver.name} gave values that are not in the variables' domains: {list(values)}"
        )
    verdict = check(problem, lowered.decode(values), partial=partial)
    if not verdict.ok:
        raise BackendError(f"{solver.name} gave an invalid solution: {verdict.violations[0]}")
    return verdict
