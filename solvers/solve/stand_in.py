"""What `auto` does where the backtracker cannot serve, most often because its kernels are still compiling."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import chain, islice
from typing import TypeVar

from seatwise.models.core import Connected, Count, Model
from seatwise.solvers.backends import as_backend
from seatwise.solvers.backends.base import Backend
from seatwise.solvers.jit.cold import NoJit, NotCompiled, WaitFor, calling_kernels, hurried
from seatwise.solvers.runtime.answers import TooWide, Unsupported, Values
from seatwise.solvers.runtime.clock import current_clock
from seatwise.solvers.runtime.run import OutOfTime, Run
from seatwise.solvers.solve.policy import POLICY
from seatwise.solvers.solve.schedule import IfNotCompiled
from seatwise.solvers.transform.direct import booleans

T = TypeVar("T")
Listing = tuple[Backend, Iterator[Values]]


def when_compiled(work: Callable[[], T], run: Run, if_not_compiled: IfNotCompiled) -> T | None:
    """The work's answer, or None if it was skipped. A kernel that is missing is ordered in any case."""
    waits_for = {"wait": WaitFor.KERNEL, "wait for all": WaitFor.BACKEND}.get(if_not_compiled) or hurried()
    while True:
        try:
            with calling_kernels(waits_for, run):
                return work()
        except NotCompiled as kernel:
            if not kernel.order() or if_not_compiled == "skip":
                return None
            with suppress(OutOfTime):  # the next try sees that too
                kernel.poll(run, urgent=False)


def with_stand_in(compiled: Callable[[], T], stand_in: Callable[[Run], T], run: Run, *, may_wait: bool = False) -> T:
    """The answer of `compiled`; or of `stand_in`, if that is quick and a kernel would have to be waited for.

    A stand-in that is too slow raises OutOfTime. Its time is part of the wait, so it is not counted.
    """
    try:
        if (answer := when_compiled(compiled, run, "wait" if may_wait else "skip")) is not None:
            return answer
    except (NoJit, TooWide):
        return stand_in(run)
    with suppress(OutOfTime, Unsupported), current_clock().aside():
        return stand_in(run.part(POLICY.stand_in))
    with calling_kernels(WaitFor.KERNEL, run):
        return compiled()


def listing(model: Model, run: Run) -> Listing:
    """The backtracker lists far faster, but among blocks and quotas it may never get to a first solution."""

    def by_cpsat(_: Run) -> Listing:
        cpsat = as_backend("cpsat")
        return cpsat, cpsat.solutions(model, run)

    def by_backtracker() -> Listing:
        backtracker = as_backend("backtracker")
        try:
            if any(isinstance(constraint, Connected | Count) for constraint in model.constraints):
                next(backtracker.solutions(model, run.part(POLICY.first_listed)), None)
            solutions = backtracker.solutions(model, run)
            return backtracker, chain(list(islice(solutions, 1)), solutions)
        except (OutOfTime, Unsupported):
            run.check()
        return by_cpsat(run)

    return with_stand_in(by_backtracker, by_cpsat, run, may_wait=booleans(model) > POLICY.few_booleans)
