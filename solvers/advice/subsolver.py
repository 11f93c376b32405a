"""Advice is many small searches under one time limit."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any, Generic, TypeVar

from seatwise.models.problem.base import Problem
from seatwise.solvers.backends import Solver, as_solver
from seatwise.solvers.backends.anneal import Anneal
from seatwise.solvers.prechecks import Reason, find_reason, simple_reason
from seatwise.solvers.runtime.answers import Unsupported
from seatwise.solvers.runtime.interrupts import interruptible, keeps_partial_results
from seatwise.solvers.runtime.run import OutOfTime, Run, Stats
from seatwise.solvers.runtime.watchdog import Enforced
from seatwise.solvers.solve.api import solve_within
from seatwise.solvers.solve.results import Result

T = TypeVar("T")
FIRST_TRY = 1.0  # seconds for a search that can be put off; each later try gets more
BACK_OFF = 4


class Subsolver:
    def __init__(self, run: Run, backend: str | Solver) -> None:
        self.run = run
        self.backend = backend if backend == "auto" else as_solver(backend)
        self.name = self.backend if isinstance(self.backend, str) else self.backend.name
        self.interrupted = False
        self._searches = 0

    def require_proofs(self, call: str) -> None:
        if isinstance(self.backend, Anneal):
            raise Unsupported(f"{call} needs proofs, and {self.name} gives none; use auto, backtracker or cpsat")

    def solve(
        self, problem: Problem, seconds: float | None = None, backend: str | None = None, start: Any = None
    ) -> Result:
        part = self.run.part(None if seconds == math.inf else seconds)
        if reason := self.find_reason(problem):
            return Result(problem=problem, status="impossible", reason=reason.text, stats=part.stats(self.name))
        result = solve_within(part, problem, backend or self.backend, start=start)
        self._searches += 1
        if result.stats.nodes is not None:
            self.run.nodes = (self.run.nodes or 0) + result.stats.nodes
        if result.stats.interrupted:
            self._stop()
        return result

    def find_reason(self, problem: Problem) -> Reason | None:
        """Why it is impossible, if that is plain to see in the time that is left."""
        with suppress(OutOfTime), Enforced(self.run):
            return find_reason(problem)
        return None

    @contextmanager
    def interruptible(self, *, has_answer: bool = True) -> Iterator[None]:
        """Work that the time limit ends quietly. So does Ctrl-C, if there is an answer in hand to keep."""
        try:
            with interruptible(self.run):
                yield
        except OutOfTime:
            pass
        except KeyboardInterrupt:
            if not has_answer or not keeps_partial_results():
                raise
            self._stop()

    def _stop(self) -> None:
        self.interrupted = True
        self.run.stop()

    def stats(self) -> Stats:
        self.run.method = "1 search" if self._searches == 1 else f"{self._searches} searches"
        return self.run.stats(self.name, interrupted=self.interrupted)


class Conflict(Generic[T]):
    """Items that together make a problem impossible. Dropping an item must only ever relax the problem."""

    def __init__(self, items: Sequence[T], build: Callable[[list[T]], Problem]) -> None:
        self.items = list(items)
        self.build = build
        self._needed: set[T] = set()

    @property
    def minimal(self) -> bool:
        """Whether a solution was found without each item in turn."""
        return self._needed.issuperset(self.items)

    def minimise(self, subsolver: Subsolver) -> None:
        """Until it is minimal or time is up. A hard search is put off, for other drops may make it easy."""
        self.trim(subsolver.run)
        seconds = FIRST_TRY
        while self.shrink(subsolver, seconds, subsolver.run):
            seconds *= BACK_OFF

    def trim(self, run: Run) -> None:
        """If there is a simple reason, drop all that can go while there still is one."""
        if simple_reason(self.build(self.items)):
            self._drop(run, lambda rest, _: bool(simple_reason(self.build(rest))))

    def shrink(self, subsolver: Subsolver, seconds: float, run: Run) -> bool:
        """One pass, with this long for each search. Returns whether longer searches might settle more."""
        cut_short = False

        def still_impossible(rest: list[T], dropped: list[T]) -> bool:
            nonlocal cut_short
            result = subsolver.solve(self.build(rest), min(seconds, run.remaining))
            cut_short |= result.status == "unknown" and result.stats.seconds >= seconds / 2
            if result.solution is not None and len(dropped) == 1:
                self._needed.update(dropped)
            return result.status == "impossible"

        self._drop(run, still_impossible)
        return cut_short and not self.minimal

    def _drop(self, run: Run, still_impossible: Callable[[list[T], list[T]], bool]) -> None:
        """Drop a run of items, or else each half of it: k culprits among n take about 2k log(n / k) tries."""
        runs = [[item for item in self.items if item not in self._needed]]
        while runs and run.remaining:
            dropped = runs.pop()
            gone = set(dropped)
            rest = [item for item in self.items if item not in gone]
            if dropped and still_impossible(rest, dropped):
                self.items = rest
            elif len(dropped) > 1:
                step = 1 if len(dropped) <= 4 else (len(dropped) + 1) // 2
                runs += [dropped[i : i + step] for i in range(0, len(dropped), step)]
