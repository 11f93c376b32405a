"""The `count` call."""

from contextlib import suppress
from dataclasses import dataclass, field

from seatwise.models.base import Problem
from seatwise.models.display import Displayable
from seatwise.solvers.backends import as_backend
from seatwise.solvers.backends.base import Backend
from seatwise.solvers.lowering import lower
from seatwise.solvers.run import OutOfTime, Run, Stats


@dataclass(frozen=True, kw_only=True)
class CountResult(Displayable):
    """A number of solutions. If it is not exact, it is a lower bound."""

    problem: Problem = field(repr=False)
    count: int
    exact: bool
    stats: Stats


def count(
    problem: Problem,
    *,
    backend: str | Backend = "auto",
    time_limit: float | None = None,
    workers: int | None = None,
) -> CountResult:
    """The number of solutions of the hard rules."""
    run = Run(time_limit, workers)
    solver = as_backend("backtracker" if backend == "auto" else backend)
    lowered = lower(problem, "count")
    run.built()
    total, exact = 0, False
    with suppress(OutOfTime, KeyboardInterrupt):
        for part in solver.count(lowered.model, run):
            total += part
        exact = True
    return CountResult(
        problem=problem, count=total * lowered.multiplicity, exact=exact, stats=run.stats(solver.name)
    )
