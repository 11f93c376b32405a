"""Runs CP-SAT on a thread of its own, so that the caller can be lazy, keep time and hear Ctrl-C."""

import atexit
import queue
import threading
from collections.abc import Iterator
from concurrent.futures import Future, wait
from contextlib import suppress
from typing import Any

from ortools.sat.python import cp_model

from seatwise.solvers.backends.base import BackendError
from seatwise.solvers.run import POLL, OutOfTime, Run, in_background

BACKLOG = 64  # solutions that the solver may find ahead of a lazy reader
GRACE = 0.4  # seconds to wait for a stopped solver; one that is loading a huge model winds down alone

_running: set["Search"] = set()


class Search(cp_model.CpSolverSolutionCallback):
    """One call of the solver. Iterating gives its solutions, and ends normally only if it has finished.

    With `tally`, solutions are only counted, in `found`, and an empty one is given now and then.
    """

    def __init__(
        self, model: cp_model.CpModel, parameters: dict[str, Any], run: Run, *, tally: bool = False
    ) -> None:
        super().__init__()
        self.model, self.run, self.tally = model, run, tally
        self.found = 0
        self.solver = cp_model.CpSolver()
        for name, value in parameters.items():
            if isinstance(value, list):
                getattr(self.solver.parameters, name).extend(value)
            else:
                setattr(self.solver.parameters, name, value)
        # Its own handler swallows Ctrl-C during a solve, and lets it kill the process afterwards.
        self.solver.parameters.catch_sigint_signal = False
        if run.seed is not None:
            self.solver.parameters.random_seed = run.seed % 2**31
        self._solutions: queue.Queue[list[int] | None] = queue.Queue()
        self._room = threading.Semaphore(BACKLOG)
        self._stopped = False
        self._status: Future[Any] = Future()

    def __iter__(self) -> Iterator[list[int]]:
        self.run.check()
        try:
            _running.add(self)
            self._status = in_background(self._solve)
            while True:
                try:
                    solution = self._solutions.get(timeout=min(POLL, self.run.remaining))
                except queue.Empty:
                    self.run.check()
                    if self.tally:
                        yield []
                    continue
                if solution is None:
                    break
                self._room.release()
                yield solution
                if self.solver.parameters.enumerate_all_solutions:
                    self.run.check()
            self._conclude(self._status.result())
        finally:
            self._stop()

    def on_solution_callback(self) -> None:
        self.found += 1
        if not self.tally and not self._stopped:
            self._room.acquire()
            self._solutions.put(list(self.response_proto.solution))

    def halt(self) -> None:
        """Stop the solver and wait for it. A stop is lost if it comes before the solver has started."""
        self._stopped = True
        while not self._status.done():
            self._room.release()
            self.solver.stop_search()
            wait([self._status], 0.002)

    def _solve(self) -> Any:
        try:
            return self.solver.solve(self.model, self)
        finally:
            self._solutions.put(None)

    def _conclude(self, status: Any) -> None:
        if status == cp_model.MODEL_INVALID:
            cause = self.model.validate() or self.solver.solution_info()
            raise BackendError(f"cpsat refused the model: {cause[:200]}")
        if self._stopped or status not in (cp_model.OPTIMAL, cp_model.INFEASIBLE):
            raise OutOfTime

    def _stop(self) -> None:
        if not self._status.done():
            wait([in_background(self.halt)], GRACE)
        self._status.add_done_callback(lambda _: _running.discard(self))
        if self._status.done():
            with suppress(RuntimeError):  # a solver that failed has no statistics
                self.run.nodes = (self.run.nodes or 0) + self.solver.num_branches
                self.run.failures = (self.run.failures or 0) + self.solver.num_conflicts


@atexit.register
def _halt_all() -> None:
    """A solver that calls back into an interpreter that is shutting down aborts the process."""
    for search in list(_running):
        search.halt()
