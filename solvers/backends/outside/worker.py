"""The child process: it answers requests with one of CPMpy's solvers.

No solver is given a time limit, as the parent kills it instead. So a search that ends has finished, and no status
has to be inferred from the clock.
"""

import inspect
import os
import pickle
import sys
from collections.abc import Callable, Sequence
from typing import Any

import cpmpy
from cpmpy.exceptions import NotSupportedError
from cpmpy.solvers.solver_interface import ExitStatus

from seatwise.models.common.errors import listing
from seatwise.models.core import Constraint
from seatwise.models.core.constraints.regular import Regular
from seatwise.models.core.constraints.scheduling import Cumulative, NoOverlap
from seatwise.solvers.backends.outside.catalogue import solver_named
from seatwise.solvers.backends.outside.process import Kind, Request
from seatwise.solvers.runtime.answers import Unsupported
from seatwise.solvers.transform.cpmpy_writer import CpmpyWriter

Send = Callable[[Kind, Any], None]


class Driver:
    """Answers one request through CPMpy's common interface."""

    def __init__(self, name: str, request: Request, send: Send) -> None:
        self.facts, self.request, self.send = solver_named(name), request, send
        model = request.model.without_objective() if request.wants_all else request.model
        self.written = CpmpyWriter(model, self.takes, numbered=True)
        if self.written.largest > self.facts.largest:
            reach = f"numbers or sums here reach {self.written.largest:,}"
            raise Unsupported(f"is exact only up to {self.facts.largest:,}, and {reach}; use cpsat")
        self.seed = None if request.seed is None else request.seed % 2**31
        options = {self.facts.workers: request.workers, self.facts.seed: self.seed}
        self.parameters = {**self.facts.parameters, **{k: v for k, v in options.items() if k and v is not None}}
        self.solver = self.new_solver(name)
        self._seen: set[tuple[int, ...]] = set()

    def new_solver(self, name: str) -> Any:
        return cpmpy.SolverLookup.get(name)

    def takes(self, constraint: Constraint) -> bool:
        """Whether it may have a constraint whole."""
        return True

    def answer(self) -> None:
        self.solver.add(self.written.constraints)
        if self.request.wants_all:
            self.send("built", None)
            self.list_all()
        elif self.written.gain is not None:
            self.optimise()
        else:
            self.send("built", None)
            if self.solver.solve(**self.parameters):
                self.report()
            else:
                self.expect(ExitStatus.UNSATISFIABLE)

    def list_all(self) -> None:
        self.solver.solveAll(display=self.report, call_from_model=True, **self.parameters)
        self.expect(ExitStatus.OPTIMAL, ExitStatus.UNSATISFIABLE)

    def optimise(self) -> None:
        """A solver that tells nothing until it ends is asked for ever better solutions, so a time limit loses none."""
        gain, reporting = self.written.gain, self.reporting()
        if reporting:
            self.solver.maximize(gain)
        self.send("built", None)
        while self.solver.solve(**self.parameters, **reporting):
            self.report()
            if reporting and self.facts.proves_optimum and self.solver.status().exitstatus == ExitStatus.OPTIMAL:
                return
            self.solver.add(gain > int(gain.value()))
        self.expect(ExitStatus.UNSATISFIABLE)

    def reporting(self) -> dict[str, Any]:
        """The argument of `solve` that reports each solution on the way, if it has one."""
        return {"display": self.report} if "display" in inspect.signature(self.solver.solve).parameters else {}

    def report(self, values: Sequence[int] | None = None) -> None:
        """Once only: CPMpy's own helpers may have a choice, and an optimum is also the last solution on the way."""
        found = tuple(map(int, (x.value() for x in self.written.variables) if values is None else values))
        if found not in self._seen:
            self._seen.add(found)
            self.send("solution", found)

    def expect(self, *statuses: Any) -> None:
        if (status := self.solver.status().exitstatus) not in statuses:
            raise RuntimeError(f"it gave up, with the status {status.name}")


class PumpkinDriver(Driver):
    def new_solver(self, name: str) -> Any:
        return cpmpy.SolverLookup.get(name, seed=self.seed)

    def takes(self, constraint: Constraint) -> bool:
        """It misreads a task that may start before 0, or whose size may vary other than by being absent."""
        if not isinstance(constraint, NoOverlap | Cumulative):
            return True
        sizes = [*constraint.demands, constraint.capacity] if isinstance(constraint, Cumulative) else []
        has_fixed_durations = all(len(x.domain) <= 1 + (x.domain[0] == 0) for x in constraint.durations)
        starts_in_time = all(x.domain[0] >= 0 for x in constraint.starts)
        return starts_in_time and has_fixed_durations and all(len(x.domain) == 1 for x in sizes)

    def answer(self) -> None:
        try:
            super().answer()
        except ValueError as error:  # once it knows that there is no solution, it takes no more constraints
            if "solver is in an infeasible state" not in str(error):
                raise

    def reporting(self) -> dict[str, Any]:
        own = [(x.is_bool(), self.solver.solver_var(x)) for x in self.written.variables]

        def report(found: Any) -> None:
            self.report([found.bool_value(x) if is_bool else found.int_value(x) for is_bool, x in own])

        return {"on_solution": report}


class ChocoDriver(Driver):
    """Through CPMpy it would keep every solution to itself until it has the last."""

    def takes(self, constraint: Constraint) -> bool:
        """Its automata crash on negative values, and when they accept no word."""
        return not isinstance(constraint, Regular)

    def list_all(self) -> None:
        own, search = self.solver.solver_vars(self.written.variables), self.solver.native_model.get_solver()
        while search.solve():
            self.report([x.get_value() for x in own])

    def optimise(self) -> None:
        gain = cpmpy.intvar(*self.written.gain.get_bounds())
        self.solver.add(gain == self.written.gain)
        self.solver.native_model.set_objective(self.solver.solver_var(gain), maximize=True)
        self.send("built", None)
        self.list_all()


DRIVERS = {"pumpkin": PumpkinDriver, "choco": ChocoDriver}


def main(name: str) -> None:
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # what a solver prints must not pass for a reply

    def send(kind: Kind, content: Any) -> None:
        pickle.dump((kind, content), replies)
        replies.flush()

    if not _is_installed(name):
        found = listing(cpmpy.SolverLookup.supported(subsolvers=False), 20)
        send("refused", f"is not a solver that CPMpy finds installed; it finds {found}")
        return
    send("done", None)
    while True:
        try:
            request = pickle.load(sys.stdin.buffer)
        except EOFError:
            return
        ending: tuple[Kind, Any] = "done", None
        try:
            DRIVERS.get(name, Driver)(name, request, send).answer()
        except Unsupported as refusal:
            ending = "refused", str(refusal)
        except (NotSupportedError, NotImplementedError) as refusal:
            ending = "refused", f"cannot take this problem: {refusal}"
        except Exception as error:
            ending = "failed", f"{type(error).__name__}: {error}"
        send(*ending)


def _is_installed(name: str) -> bool:
    base, _, subsolver = name.partition(":")
    solver = dict(cpmpy.SolverLookup.base_solvers()).get(base)
    return bool(solver and solver.supported() and (not subsolver or name in cpmpy.SolverLookup.supported()))


def _end_with_parent(lifeline: int) -> None:
    """The parent holds this pipe's other end. When that closes, SIGIO ends even a solver that holds the lock."""
    import fcntl

    fcntl.fcntl(lifeline, fcntl.F_SETOWN, os.getpid())
    fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC)


if __name__ == "__main__":
    if sys.platform == "linux":
        _end_with_parent(int(sys.argv[2]))
    main(sys.argv[1])
