"""Runs CP-SAT on a thread of its own, so that the caller can be lazy, keep time and hear Ctrl-C."""

import atexit
import queue
import threading
from collections.abc import Iterator
from concurrent.futures import wait
from typing import Any

from ortools.sat.python import cp_model

from seatwise.solvers.backends.cpsat.parameters import Parameters
from seatwise.solvers.runtime.answers import BackendError
from seatwise.solvers.runtime.run import GRACE, POLL, OutOfTime, Run, in_background

Solution = list[int]  # a value for each of CP-SAT's variables
LEAD = 64  # solutions that the solver may get ahead of a reader who has asked for as many

_running: set["SolverCall"] = set()


class SolverCall(cp_model.CpSolverSolutionCallback):
    """One call of the solver, read through one of three generators. Unfinished, each raises OutOfTime."""

    def __init__(self, model: cp_model.CpModel, parameters: Parameters, run: Run) -> None:
        super().__init__()
        self.model, self.run = model, run
        self.solver = cp_model.CpSolver()
        if run.seed is not None:
            self.solver.parameters.random_seed = run.seed % 2**31
            self.solver.parameters.preferred_variable_order = cp_model.SatParameters.IN_RANDOM_ORDER
        for name, value in parameters.items():
            if isinstance(value, list):
                getattr(self.solver.parameters, name).extend(value)
            else:
                setattr(self.solver.parameters, name, value)
        # Its own handler swallows Ctrl-C during a solve, and lets it kill the process afterwards.
        self.solver.parameters.catch_sigint_signal = False
        self._found = 0
        self._keeps_solutions = True
        self._paced = False
        self._solutions: queue.SimpleQueue[Solution | None] = queue.SimpleQueue()
        self._demand = threading.Semaphore(0)
        self._stopped = False
        self._idle = threading.Event()
        self._idle.set()

    def every(self) -> Iterator[Solution]:
        """Each solution. The solver sleeps while nobody asks for more."""
        self._paced = True
        for taken, batch in enumerate(filter(None, self._batches())):
            yield from batch
            self._demand.release(len(batch) + (taken < LEAD))

    def latest(self) -> Iterator[Solution]:
        """The newest solution, whenever there is one."""
        return (batch[-1] for batch in self._batches() if batch)

    def tally(self) -> Iterator[int]:
        """Numbers that add up to the number of solutions."""
        self._keeps_solutions, told = False, 0
        for _ in self._batches():
            fresh = self._found - told
            told += fresh
            yield fresh

    def on_solution_callback(self) -> None:
        self._found += 1
        if self._keeps_solutions and not self._stopped:
            self._solutions.put(list(self.response_proto.solution))
            if self._paced:
                self._demand.acquire()

    def halt(self) -> None:
        """Stop the solver and wait for it. A stop is lost if it comes before the solver has started."""
        self._stopped = True
        while not self._idle.is_set():
            self._demand.release()
            self.solver.stop_search()
            self._idle.wait(0.002)

    def _batches(self) -> Iterator[list[Solution]]:
        """What has been found since the last batch, which may be nothing."""
        self.run.check()
        try:
            solving, ended = in_background(self._solve), False
            while not ended:
                self.run.check()
                arrivals = self._arrivals()
                ended = None in arrivals
                yield [solution for solution in arrivals if solution is not None]
            status = solving.result()
        finally:
            self._stopped = True
            if not self._idle.is_set():
                wait([in_background(self.halt)], GRACE)  # one that is loading a huge model winds down alone
        if status == cp_model.MODEL_INVALID:
            cause = self.model.validate() or self.solver.solution_info()
            raise BackendError(f"cpsat refused the model: {cause[:200]}")
        if status not in (cp_model.OPTIMAL, cp_model.INFEASIBLE):
            raise OutOfTime
        settings = self.solver.parameters
        allows_gap = settings.relative_gap_limit > 0 or settings.absolute_gap_limit > 0
        if (
            status == cp_model.OPTIMAL
            and allows_gap
            and self.solver.objective_value != self.solver.best_objective_bound
        ):
            raise OutOfTime  # to CP-SAT a solution within the gap is optimal

    def _arrivals(self) -> list[Solution | None]:
        try:
            first = self._solutions.get(timeout=min(POLL, self.run.remaining))
        except queue.Empty:
            return []
        return [first, *(self._solutions.get() for _ in range(self._solutions.qsize()))]

    def _solve(self) -> Any:
        self._idle.clear()  # before the look at `_stopped`, so that a halt is either seen here or waits
        _running.add(self)
        try:
            if self._stopped:
                return cp_model.UNKNOWN
            status = self.solver.solve(self.model, self)
            self.run.nodes = (self.run.nodes or 0) + self.solver.num_branches
            self.run.failures = (self.run.failures or 0) + self.solver.num_conflicts
            return status
        finally:
            _running.discard(self)
            self._idle.set()
            self._solutions.put(None)


@atexit.register
def _halt_all() -> None:
    """A solver that calls back into an interpreter that is shutting down aborts the process."""
    for search in list(_running):
        search.halt()
