"""Most of these solvers hold the interpreter's lock and ignore Ctrl-C, so each runs in a child that can be killed."""

from collections.abc import Iterator

from seatwise.models.core import Model
from seatwise.solvers.backends.base import Backend
from seatwise.solvers.backends.outside.catalogue import PREFIX
from seatwise.solvers.backends.outside.process import Request, borrowed
from seatwise.solvers.runtime.answers import Values
from seatwise.solvers.runtime.run import Run


class Outside(Backend):
    def __init__(self, solver: str) -> None:
        self.solver, self.name = solver, PREFIX + solver
        with borrowed(solver, Run()):  # an error now if it is not installed; and the child is ready for the first call
            pass

    def solutions(self, model: Model, run: Run) -> Iterator[Values]:
        with borrowed(self.solver, run) as child:
            yield from child.answers(Request(model, True, 1, run.seed), run)

    def solve(self, model: Model, run: Run) -> Iterator[Values]:
        with borrowed(self.solver, run) as child:
            found = child.answers(Request(model, False, run.workers, run.seed), run)
            if model.gain is None:
                yield from list(found)  # a caller that stops at the solution would leave the child busy, and so end it
                return
            best = None
            for values in found:
                gain = model.gain.value(model.named(values))
                if best is None or gain > best:
                    best = gain
                    yield values
