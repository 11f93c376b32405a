"""The search for the fewest moves: around the damage first, and in the whole problem last."""

import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from random import Random
from typing import Any

from seatwise.models.checker import check
from seatwise.models.problem.base import Problem
from seatwise.models.problem.verdict import Verdict
from seatwise.models.seating import Seating
from seatwise.solvers.advice.results import Move
from seatwise.solvers.advice.subsolver import Subsolver
from seatwise.solvers.advice.variants import without_wishes
from seatwise.solvers.prechecks import simple_reason
from seatwise.solvers.repair.changes import Change
from seatwise.solvers.repair.damage import Part
from seatwise.solvers.runtime.answers import BackendError, Unsupported
from seatwise.solvers.runtime.run import Run
from seatwise.solvers.solve.policy import POLICY
from seatwise.solvers.solve.results import Result

LARGE = 40  # seats, rows or variables; `auto` takes a smaller problem whole
NARROWEST, WIDEST = 8, 512  # of those that a neighbourhood frees beyond the damage
FIRST_TRY = 0.1  # seconds for the narrowest neighbourhood
SET_UP = 6  # checks; it takes about as long to set the whole problem up, and that cannot be cut short
PATIENCE = 10.0  # seconds for each step that is only a short cut, when no time limit is given


class Search:
    """Holds the best repair so far, and a bound that no repair can beat."""

    def __init__(self, problem: Problem, change: Change, subsolver: Subsolver) -> None:
        self.problem, self.change, self.subsolver, self.run = problem, change, subsolver, subsolver.run
        self.damage, self.random = change.damage, Random(self.run.seed or 0)
        self.best: Verdict | None = None
        self.moves: tuple[Move, ...] = ()
        self.bound: float = self.damage.fewest  # on the moves; infinite if there is no solution
        self.refutation: str | None = None
        self._extra = NARROWEST
        self._set_up = SET_UP * self.run.elapsed  # so far, the old solution has been checked

    @property
    def is_settled(self) -> bool:
        return (math.inf if self.best is None else len(self.moves)) <= self.bound

    def fewest_moves(self) -> None:
        """Ctrl-C keeps the best so far, if there is one."""
        if (intact := self.change.intact) is not None:
            self._consider(intact)
        for step in self._steps():
            if self.is_settled:
                break
            with self.subsolver.interruptible(has_answer=self.best is not None):
                step()
        if self.best is not None and len(self.moves) < self.bound:
            raise BackendError(f"{self.subsolver.name} found a repair with fewer moves than it had proved necessary")

    def best_score(self, seconds: float | None) -> bool:
        """Whether no repair with as few moves scores better."""
        if not (self.moves or self.change.arrived or self.change.cancelled):
            return True
        return self._solve_whole(self.change.spread + 1 if self.moves else None, self.run.part(seconds), wishes=True)

    def _steps(self) -> Iterator[Callable[[], None]]:
        """The cheap ones first: most often few need move, or nobody."""
        is_large = self.subsolver.name == "auto" and self.damage.size > LARGE
        if is_large:
            yield self._widen
        yield self._reason
        if is_large:
            yield self._find_any
            if self.best is None:
                yield from (self._anneal, self._start_afresh, self._relax, self._improve)
            else:
                yield from (self._relax, self._improve, self._anneal)
        yield self._move_nobody
        yield self._prove

    def _share(self, share: float) -> Run:
        return self.run.part(share * self.run.remaining if self.run.remaining < math.inf else PATIENCE)

    def _reason(self) -> None:
        if self.best is None and (reason := simple_reason(self.problem)):
            self.bound, self.refutation = math.inf, reason

    def _widen(self, run: Run | None = None, lead: Any = None) -> None:
        """Search one neighbourhood. The next will be twice as wide."""
        run = run or self._share(1 / 4)
        if not run.remaining:
            return
        if lead is None and self.best is not None and len(self.moves) <= max(2 * self.bound, WIDEST // 4):
            lead = self.best.solution  # one that moves many more would free too much
        extra, self._extra = self._extra, 2 * self._extra
        for part in self.damage.neighbourhood(extra - NARROWEST, lead, self.random):
            seconds = FIRST_TRY * math.sqrt(max(extra, len(part.model.variables) / 4) / NARROWEST)
            if (values := self._solve(part, min(seconds, run.remaining)).solution) is None:
                return
            if (verdict := check(self.problem, part.read(values))).ok or not part.is_relaxed:
                self._consider(verdict)
                return

    def _solve(self, part: Part, seconds: float) -> Result:
        """A relaxation is there for its linear bound, which only CP-SAT has."""
        return self.subsolver.solve(part.model, seconds, "cpsat" if part.is_relaxed else None)

    def _can_widen(self, run: Run) -> bool:
        return bool(run.remaining) and not self.is_settled and self._extra <= min(WIDEST, self.damage.size)

    def _find_any(self) -> None:
        run = self._share(1 / 4)
        while self.best is None and self._can_widen(run) and self._extra <= 4 * NARROWEST:
            self._widen(run)

    def _improve(self) -> None:
        run = self._share(1 / 2)
        while self._can_widen(run):
            self._widen(run)

    def _relax(self) -> None:
        """The relaxation gives a bound. Its solution is often a repair, and otherwise shows where to look for one."""
        run = self._share(2 / 3)
        if not run.remaining or (part := self.damage.relaxation()) is None:
            return
        result = self._solve(part, run.remaining)
        if result.status == "impossible":
            self.bound = math.inf
        if result.solution is None:
            return
        self.bound = max(self.bound, -(result.bound or 0))
        if self.is_settled:
            return
        if (verdict := check(self.problem, part.read(result.solution))).ok:
            self._consider(verdict)
        else:
            self._extra = NARROWEST
            self._widen(lead=verdict.solution)

    def _anneal(self) -> None:
        """From the old plan, which suits damage that is everywhere."""
        if isinstance(self.problem, Seating):
            seconds = min(self.run.remaining / 2, 0.2 + self.problem.roster.headcount / 1000)
            with suppress(Unsupported):  # it may not know every rule
                self._solve_whole(1, self.run.part(seconds), backend="anneal")

    def _start_afresh(self) -> None:
        """Any solution is better than none."""
        if self.best is None and (run := self._share(2 / 3)).remaining:
            result = self.subsolver.solve(without_wishes(self.problem), run.remaining)
            if result.solution is not None:
                self._consider(check(self.problem, result.solution))
            elif result.status == "impossible":
                self.bound = math.inf

    def _move_nobody(self) -> None:
        if not self.bound and self._solve_whole(None, self.run.part(self.run.remaining / 3)):
            self.bound = int(not self.is_settled)

    def _prove(self) -> None:
        """With a plan in hand, `auto` would only anneal again."""
        run, backend = self.run, None
        guests = self.problem.roster.headcount if isinstance(self.problem, Seating) else 0
        if self.subsolver.name == "auto" and self.best is not None and POLICY.provable < guests <= POLICY.boundable:
            run, backend = self._share(1), "cpsat"
        if self._solve_whole(1, run, backend=backend):
            self.bound = math.inf if self.best is None else len(self.moves)

    def _solve_whole(self, weight: int | None, run: Run, *, wishes: bool = False, backend: str | None = None) -> bool:
        """Whether the search was finished."""
        if run.remaining <= (0 if self.best is None else self._set_up):
            return False
        finished = True
        for variant, read in self.change.variants(weight, wishes):
            if not run.remaining:
                return False
            result = self.subsolver.solve(variant, run.remaining, backend)
            finished &= result.status in ("impossible", "optimal" if variant.scored else "solved")
            if result.solution is not None:
                self._consider(check(self.problem, read(result.solution)))
            if self.is_settled and not wishes:
                break
        return finished

    def _consider(self, verdict: Verdict) -> None:
        if not verdict.ok:
            raise BackendError(f"{self.subsolver.name} gave an invalid repair: {verdict.violations[0]}")
        moves = self.change.moves(verdict.solution)
        if self.best is None or self._cost(verdict, moves) < self._cost(self.best, self.moves):
            self.best, self.moves = verdict, moves

    def _cost(self, verdict: Verdict, moves: tuple[Move, ...]) -> tuple[int, int]:
        return len(moves), -self.problem.sense * (verdict.score or 0)
