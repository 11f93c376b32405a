"""What is to be solved, and one engine's try at it."""

import threading
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from operator import contains, index
from typing import Any

from seatwise.models.checker import check
from seatwise.models.problem.base import Problem
from seatwise.models.problem.verdict import Verdict
from seatwise.models.seating import Seating
from seatwise.solvers.backends import Solver
from seatwise.solvers.backends.anneal import Anneal
from seatwise.solvers.backends.base import Backend
from seatwise.solvers.lowering import Lowered, Proof, lower
from seatwise.solvers.lowering.patterns import highest_score
from seatwise.solvers.prechecks import refute
from seatwise.solvers.runtime.answers import Values, WrongAnswer
from seatwise.solvers.runtime.clock import current_clock
from seatwise.solvers.runtime.run import OutOfTime, Run
from seatwise.solvers.runtime.watchdog import Enforced

BACKLOG = 1000  # solutions that may wait for the checker; past that, the oldest are dropped

Merit = tuple[int, int]  # more is better


class Request:
    """A problem, and what makes one solution better: first a lower `cost`, and then the score."""

    def __init__(self, problem: Problem, run: Run, solver: Solver | None = None, *, partial: bool = False) -> None:
        self.problem, self.run, self.partial = problem, run, partial
        self.solver = solver  # None for `auto`
        self.name = "auto" if solver is None else solver.name
        self.ranked = partial or problem.scored  # so that a first solution is not the end
        self.start: Any = None  # whole or partial, valid or not
        self._lowered: Lowered | None = None
        self._lowering = threading.Lock()

    @property
    def lowered(self) -> Lowered:
        """It is made once, when a backend first needs it."""
        if self._lowered is None:
            with Enforced(self.run), self._lowering:  # all attempts share it, so the end of one does not cut it short
                by_seat = isinstance(self.solver, Backend) and self.solver.by_seat
                self._lowered = self._lowered or lower(
                    self.problem, "partial" if self.partial else "solve", by_seat=by_seat, run=self.run
                )
        return self._lowered

    @property
    def is_lowered(self) -> bool:
        return self._lowered is not None

    def cost(self, verdict: Verdict) -> int:
        return len(verdict.unseated)

    @cached_property
    def least_cost(self) -> int:
        """As far as is known without a search."""
        if self.partial and isinstance(self.problem, Seating):
            return sum(self.problem.unrolled.overflow)
        return 0

    @cached_property
    def ceiling(self) -> int | None:
        """No complete seating scores more, by what each wish says of itself."""
        return highest_score(self.problem) if isinstance(self.problem, Seating) else None


@dataclass
class Finding:
    """A solution that waits for the checker."""

    seconds: float
    solution: Any  # None once it has been dealt with
    bound: int | None  # its finder's, at that time


class Attempt(ABC):
    """One thread searches; any may ask what it has found and proved."""

    needs_time = True

    def __init__(self, name: str, request: Request, run: Run) -> None:
        self.name, self.request, self.run = name, request, run
        self.findings: deque[Finding] = deque(maxlen=BACKLOG)  # ever better
        self.merit: Merit | None = None  # of the best that has been checked
        self.proof: Proof | None = None  # that there is no solution, or no better one

    def search(self) -> None:
        """To the end, or quietly until the time is up."""
        with suppress(OutOfTime), Enforced(self.run):
            if self.run.remaining or not self.needs_time:
                self._search()

    @abstractmethod
    def _search(self) -> None: ...

    def offer(self, solution: Any) -> None:
        self.findings.append(Finding(self.request.run.elapsed, solution, self.bound))

    def verdict(self, solution: Any) -> Verdict:
        """The checker's, on what was offered."""
        return _accepted(self.request.problem, solution, self.name, self.request.partial)

    @property
    def bound(self) -> int | None:
        """No solution has a better score."""
        return None

    @property
    def least_cost(self) -> int:
        """No solution costs less."""
        return 0


class ExactAttempt(Attempt):
    """A backend, on the lowered Model. Only here are the Model's units turned into the problem's."""

    def __init__(self, backend: Backend, request: Request, run: Run) -> None:
        super().__init__(backend.name, request, run)
        self.backend = backend

    def _search(self) -> None:
        lowered, run = self.request.lowered, self.run
        if self.request.start is not None:
            given = lowered.encode(self.request.start).items()
            run.start = {x: value for x, value in given if value in lowered.model.variables[x].domain}
        run.built()
        for values in run.in_time(self.backend.solve(lowered.model, run)):
            self.offer(tuple(values))  # the backend may go on to change its list
        self.proof = Proof(self.name)

    def verdict(self, solution: Values) -> Verdict:
        return verified(self.request.problem, self.request.lowered, solution, self.backend, self.request.partial)

    @property
    def bound(self) -> int | None:
        gain = self.run.bound
        return None if gain is None else self.request.lowered.score_bound(gain)

    @property
    def least_cost(self) -> int:
        gain = self.run.bound
        return -gain if gain is not None and self.request.lowered.gain_counts_unseated else 0


class LocalAttempt(Attempt):
    """The local search."""

    def __init__(self, request: Request, run: Run, start: Any, *, quick: bool = False) -> None:
        super().__init__(Anneal.name, request, run)
        self._start, self._quick = start, quick

    def _search(self) -> None:
        problem, partial = self.request.problem, self.request.partial
        for plan in Anneal().plans(problem, self.run, partial=partial, quick=self._quick, start=self._start):
            self.offer(plan)


class BoundsAttempt(Attempt):
    """Bounds on a seating's score, until one meets the best plan."""

    def __init__(self, request: Request, run: Run, best: Verdict | None) -> None:
        super().__init__(request.name, request, run)
        self._best = best
        self._bound: int | None = None

    def _search(self) -> None:
        with current_clock().paused():  # the import takes longer than many a search
            from seatwise.solvers.bounds import score_bounds

        problem, best = self.request.problem, self._best
        assert isinstance(problem, Seating)
        for bound in score_bounds(problem, None if best is None else best.solution, self.run):
            self._bound = bound
            if best is not None and bound == best.score:
                return

    @property
    def bound(self) -> int | None:
        return self._bound


class AssignmentAttempt(Attempt):
    """A bound on the points for choices. Its plan is the best there is, or else a good one to start from."""

    def __init__(self, request: Request, run: Run) -> None:
        super().__init__(request.name, request, run)
        self._bound: int | None = None

    def _search(self) -> None:
        with current_clock().paused():
            from seatwise.solvers.bounds.flows import best_assignment

        problem = self.request.problem
        assert isinstance(problem, Seating)
        if (found := best_assignment(problem)) is None:
            return
        self._bound, self.run.method = found.bound, "a flow of least cost"
        if check(problem, found.solution).ok:
            self.offer(found.solution)
        elif self.request.start is None:
            self.request.start = found.solution

    @property
    def bound(self) -> int | None:
        return self._bound


class PrecheckAttempt(Attempt):
    """A simple reason why there is no solution. It is looked for even if no time is left."""

    needs_time = False

    def __init__(self, request: Request, run: Run) -> None:
        super().__init__(request.name, request, run)

    def _search(self) -> None:
        self.proof = refute(self.request.problem)
        self.run.method = "a simple reason, without search" if self.proof else None


class StartAttempt(Attempt):
    """The user's start, if it is a solution. It is checked even if no time is left."""

    needs_time = False

    def __init__(self, request: Request, run: Run) -> None:
        super().__init__("start", request, run)

    def _search(self) -> None:
        if (verdict := check(self.request.problem, self.request.start, partial=self.request.partial)).ok:
            self.offer(verdict)

    def verdict(self, solution: Verdict) -> Verdict:
        return solution


class Step(Attempt):
    """A function that solves other problems, each under its own limit, and offers checked solutions of this one."""

    def __init__(self, work: Callable[["Step"], None], request: Request, run: Run) -> None:
        super().__init__(request.name, request, run)
        self._work = work
        self.proved_cost = 0

    def _search(self) -> None:
        with Enforced(self.request.run):  # what is found at the end of its time must still be read
            self._work(self)

    def verdict(self, solution: Verdict) -> Verdict:
        return _valid(solution, self.name)

    @property
    def least_cost(self) -> int:
        return self.proved_cost


def attempt_by(solver: Solver, request: Request, run: Run) -> Attempt:
    if isinstance(solver, Backend):
        return ExactAttempt(solver, request, run)
    return LocalAttempt(request, run, request.start)


def verified(problem: Problem, lowered: Lowered, values: Values, solver: Backend, partial: bool = False) -> Verdict:
    """The checker's verdict on a backend's solution, which had better be a good one."""
    variables = lowered.model.variables
    if len(values) != len(variables) or not all(map(contains, [x.domain for x in variables], map(index, values))):
        raise WrongAnswer(f"{solver.name} gave values that are not in the variables' domains: {list(values)}")
    return _accepted(problem, lowered.decode(values), solver.name, partial)


def _accepted(problem: Problem, solution: Any, finder: str, partial: bool) -> Verdict:
    return _valid(check(problem, solution, partial=partial), finder)


def _valid(verdict: Verdict, finder: str) -> Verdict:
    if not verdict.ok:
        raise WrongAnswer(f"{finder} gave an invalid solution: {verdict.violations[0]}")
    return verdict
