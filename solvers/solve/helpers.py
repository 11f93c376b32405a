"""The solver that the checker turns to where a solution leaves a Model's helpers a real choice."""

import math
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import replace

from seatwise.models.checker import check
from seatwise.models.core import Model
from seatwise.solvers.lowering.determinacy import has_free_helpers
from seatwise.solvers.runtime.run import OutOfTime, Run
from seatwise.solvers.solve.results import Result

GRACE = 0.25  # seconds past a time limit, in which a solution that was found in time may still be checked

_allowance: ContextVar[Run | None] = ContextVar("allowance", default=None)


@contextmanager
def checking_within(run: Run) -> Iterator[None]:
    """In the block, a `check` that cannot settle the helpers by the end of the run raises OutOfTime."""
    token = _allowance.set(_allowance.get() or Run(run.remaining + GRACE, 1, 0))
    try:
        yield
    finally:
        _allowance.reset(token)


def best_solution(model: Model) -> Mapping[str, int] | None:
    """None if there is none."""
    from seatwise.solvers.solve.api import solve_within

    run = _allowance.get() or Run(math.inf, 1, 0)
    result = solve_within(run.part(), model)
    if result.stats.interrupted:
        raise KeyboardInterrupt
    if result.status not in ("impossible", "optimal" if model.scored else "solved"):
        raise OutOfTime(f"the values of the helpers were not found: {result.reason}")
    return result.solution  # type: ignore[no-any-return]


def rescored(result: Result, run: Run) -> Result:
    """A solution's score is the best that its helpers allow, which a search that was cut short may not have had."""
    model = result.problem
    if result.status != "solved" or not isinstance(model, Model) or model.gain is None:
        return result
    if not any(x.helper for x in model.gain.scope) or not has_free_helpers(model):
        return result
    try:
        with checking_within(Run(0) if result.stats.interrupted else run):
            verdict = check(model, result.solution)
    except OutOfTime:
        reason = (
            f"it scores {result.score:,} or better, but time ran out before the best values of its helpers were found"
        )
        return replace(result, score=None, reason=reason)
    if verdict.score == result.bound:
        return replace(result, status="optimal", solution=verdict.solution, score=verdict.score, reason=None)
    return replace(result, solution=verdict.solution, score=verdict.score)
