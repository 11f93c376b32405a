"""`auto`: runs the schedule's stages on a problem, and chooses who lists or counts its solutions."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import chain, islice
from typing import TypeVar

from seatwise.models.core import Connected, Count, Model
from seatwise.models.problem.base import Problem
from seatwise.models.queens import Queens
from seatwise.models.seating import Seating
from seatwise.solvers.backends import as_backend
from seatwise.solvers.backends.base import Backend
from seatwise.solvers.jit.cold import NoJit, NotCompiled, WaitFor, calling_kernels, hurried
from seatwise.solvers.runtime.answers import TooWide, Unsupported, Values
from seatwise.solvers.runtime.clock import current_clock
from seatwise.solvers.runtime.run import OutOfTime, Run
from seatwise.solvers.solve.policy import POLICY
from seatwise.solvers.solve.portfolio import Portfolio
from seatwise.solvers.solve.schedule import Facts, Standing, next_stage, opening
from seatwise.solvers.transform.direct import DirectEncoding

T = TypeVar("T")
WIDE = 4096  # values; CP-SAT keeps a variable with more as an integer


def settles_at_once(portfolio: Portfolio) -> bool:
    """Runs the opening stage, if the problem has one."""
    if not portfolio.request.partial or not (stage := opening(_facts(portfolio), portfolio.run.remaining, POLICY)):
        return False
    portfolio.run_stage(stage)
    return portfolio.is_settled


def follow_schedule(portfolio: Portfolio) -> None:
    request, run = portfolio.request, portfolio.run
    facts, standing = _facts(portfolio), Standing(run.remaining)
    while stage := next_stage(facts, standing, POLICY):
        if not stage.is_brief and not standing.has_solution and request.refutation():
            return
        was_run = portfolio.run_stage(stage)
        if portfolio.is_settled:
            return
        standing = Standing(
            remaining=run.remaining,
            done=(*standing.done, stage.name) if was_run else standing.done,
            has_solution=portfolio.has_solution,
            refused=frozenset(portfolio.refusals),
            booleans=booleans(request.lowered.model) if request.is_lowered else 0,
        )


def _facts(portfolio: Portfolio) -> Facts:
    request, run = portfolio.request, portfolio.run
    guests = request.problem.roster.headcount if isinstance(request.problem, Seating) else None
    packing = request.partial and not request.problem.scored
    return Facts(guests, request.ranked, run.workers, run.limited, packing, request.partial)


def booleans(model: Model) -> int:
    """About how many CP-SAT makes: one for each value that constraints tell apart. Arithmetic needs none."""
    sizes = DirectEncoding(model).by_value.values()
    return sum(size if size <= WIDE else min(size, len(sizes)) for size in sizes)


def time_for_whole(problem: Problem, run: Run) -> float:
    """Seconds in which to try a large problem whole: leaving some out makes a much larger search."""
    if isinstance(problem, Seating):
        may_fit = not problem.scored and POLICY.provable < problem.roster.headcount <= len(problem.room.seats)
    else:
        may_fit = isinstance(problem, Queens) and problem.n > POLICY.provable
    return min(POLICY.try_share * run.remaining, POLICY.whole_first) if may_fit else 0.0


def listing(model: Model, run: Run) -> tuple[Backend, Iterator[Values]]:
    """The backtracker lists far faster, but among blocks and quotas it may never get to a first solution."""
    backtracker = as_backend("backtracker")

    def begin() -> Iterator[Values]:
        if any(isinstance(constraint, Connected | Count) for constraint in model.constraints):
            next(backtracker.solutions(model, run.part(POLICY.first_listed)), None)
        solutions = backtracker.solutions(model, run)
        return chain(list(islice(solutions, 1)), solutions)

    try:
        with calling_kernels(hurried() if booleans(model) <= POLICY.few_booleans else WaitFor.KERNEL, run):
            return backtracker, begin()
    except NotCompiled as kernel:
        kernel.order()
    except (OutOfTime, Unsupported):
        run.check()
    cpsat = as_backend("cpsat")
    return cpsat, cpsat.solutions(model, run)


def with_stand_in(compiled: Callable[[], T], stand_in: Callable[[Run], T], run: Run, *, may_wait: bool = False) -> T:
    """The answer of `compiled`; or of `stand_in`, if that is quick and a kernel would have to be waited for.

    A stand-in that is too slow raises OutOfTime. Its time is part of the wait, so it is not counted.
    """
    try:
        with calling_kernels(WaitFor.KERNEL if may_wait else hurried(), run):
            return compiled()
    except (NoJit, TooWide):
        return stand_in(run)
    except NotCompiled as kernel:
        kernel.order()
    with suppress(OutOfTime, Unsupported), current_clock().aside():
        return stand_in(run.part(POLICY.stand_in))
    with calling_kernels(WaitFor.KERNEL, run):
        return compiled()
