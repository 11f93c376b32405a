"""The `count` call."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import ROUND_DOWN, Context
from fractions import Fraction

from seatwise.models.common.display import Displayable
from seatwise.models.core import Model
from seatwise.models.formats.disk import FileName
from seatwise.models.problem.base import Problem
from seatwise.models.seating import Seating
from seatwise.solvers.backends import Solver, as_backend
from seatwise.solvers.backends.base import Backend
from seatwise.solvers.backends.projection import Projecting
from seatwise.solvers.count.header import Term, Weight
from seatwise.solvers.count.pieces import in_pieces
from seatwise.solvers.lowering import lower
from seatwise.solvers.lowering.determinacy import has_free_helpers
from seatwise.solvers.prechecks import early_reason
from seatwise.solvers.runtime.answers import Unsupported
from seatwise.solvers.runtime.executors import AnyExecutor, Lost, Pool, as_pool
from seatwise.solvers.runtime.interrupts import interruptible, keeps_partial_results
from seatwise.solvers.runtime.progress import noting
from seatwise.solvers.runtime.run import OutOfTime, Run, Stats
from seatwise.solvers.solve.stand_in import with_stand_in


@dataclass(frozen=True, kw_only=True)
class CountResult(Displayable):
    """A number of solutions. If it is not exact, it is a lower bound."""

    problem: Problem = field(repr=False)
    count: int
    exact: bool
    up_to_symmetry: bool = False
    reason: str | None = None  # why it is not exact
    stats: Stats

    def __bool__(self) -> bool:
        return self.count > 0


def count(
    problem: Problem,
    *,
    backend: str | Solver = "auto",
    time_limit: float | None = None,
    workers: int | None = None,
    up_to_symmetry: bool = False,
    checkpoint: FileName | None = None,
    executor: "AnyExecutor | None" = None,
) -> CountResult:
    """The number of solutions of the hard rules, or of their classes under the problem's symmetries.

    A time limit or Ctrl-C gives a lower bound. `checkpoint` names a file that records finished pieces
    and from which the same call resumes. `executor`, a `concurrent.futures.Executor` or a Dask Client,
    counts the pieces in place of local threads.
    """
    return count_within(Run(time_limit, workers), problem, backend, up_to_symmetry, checkpoint, executor)


def count_within(
    run: Run,
    problem: Problem,
    backend: str | Solver = "auto",
    up_to_symmetry: bool = False,
    checkpoint: FileName | None = None,
    executor: "AnyExecutor | None" = None,
) -> CountResult:
    """As `count`, within a run that may be part of a larger task."""
    pool = None if executor is None else as_pool(executor, run)

    def by(solver: str | Solver, run: Run) -> CountResult:
        return _count(run, problem, as_backend(solver), up_to_symmetry, checkpoint, pool)

    def by_cpsat(part: Run) -> CountResult:
        result = by("cpsat", part)
        if not result.exact and not result.stats.interrupted and part is not run:
            raise OutOfTime
        return result

    if backend != "auto":
        return by(backend, run)
    if checkpoint is not None or pool is not None:  # the pieces are the backtracker's own
        return by("backtracker", run)
    return with_stand_in(lambda: by("backtracker", run), by_cpsat, run)


def _count(
    run: Run, problem: Problem, solver: Backend, up_to_symmetry: bool, checkpoint: FileName | None, pool: Pool | None
) -> CountResult:
    total, reason, interrupted = 0, None, False
    try:
        with interruptible(run), noting(lambda: _at_least(total)):
            for part in _parts(problem, solver, run, up_to_symmetry, checkpoint, pool):
                total += part
    except OutOfTime as error:
        reason = str(error) if isinstance(error, Lost) else "the time limit was reached"
    except KeyboardInterrupt:
        if not keeps_partial_results():
            raise
        reason, interrupted = "it was interrupted", True
    return CountResult(
        problem=problem,
        count=total,
        exact=reason is None,
        up_to_symmetry=bool(up_to_symmetry),
        reason=reason,
        stats=run.stats(solver.name, interrupted=interrupted),
    )


def _at_least(found: int) -> str:
    return f"at least {found:,}" if found < 10**24 else f"at least {Context(3, ROUND_DOWN).create_decimal(found):e}"


def _parts(
    problem: Problem, solver: Backend, run: Run, classes: bool, checkpoint: FileName | None, pool: Pool | None
) -> Iterator[int]:
    def count_main(model: Model, weight: Weight) -> Iterator[Weight]:
        run.built()
        if checkpoint is None and pool is None:
            return (weight * part for part in run.in_time(solver.count(model, run)))
        return in_pieces(problem, Term(model, Fraction(weight), bool(classes)), solver, run, checkpoint, pool)

    def count_minor(model: Model, weight: Weight) -> Iterator[Weight]:
        """Too little work to be worth recording or sending anywhere."""
        return (weight * part for part in run.in_time(solver.count(model, run.part())))

    if has_free_helpers(problem):
        solver = Projecting(solver)
    if classes and solver.by_seat and isinstance(problem, Seating):
        raise Unsupported("a count up to symmetry does not go seat by seat; use the backend's default options")
    if early_reason(problem):
        run.method = "a simple reason, without search"
    elif classes:
        from seatwise.solvers.count.symmetry import count_classes

        yield from count_classes(problem, run, count_main, count_minor)
    else:
        lowered = lower(problem, "count", by_seat=solver.by_seat, run=run)
        yield from map(int, count_main(lowered.model, lowered.multiplicity))
