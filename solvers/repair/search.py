"""The engines of a repair: around what is broken first, and the whole problem last. `solve`'s schedule runs them."""

import math
from collections.abc import Callable
from functools import partial
from random import Random
from typing import Any

from seatwise.models.checker import check
from seatwise.models.problem.base import Problem
from seatwise.models.problem.verdict import Verdict
from seatwise.solvers.advice.subsolver import Subsolver
from seatwise.solvers.advice.variants import without_wishes
from seatwise.solvers.lowering import Proof
from seatwise.solvers.repair.changes import Change
from seatwise.solvers.repair.neighbourhoods import Part
from seatwise.solvers.runtime.run import Run
from seatwise.solvers.solve.attempt import Attempt, Request, Step
from seatwise.solvers.solve.policy import POLICY
from seatwise.solvers.solve.portfolio import Portfolio
from seatwise.solvers.solve.results import Result
from seatwise.solvers.solve.schedule import Engine, Facts

NARROWEST, WIDEST = 8, 512  # of those that a neighbourhood frees beyond what is broken
FIRST_TRY = 0.1  # seconds for the narrowest neighbourhood
LARGEST_SPREAD = 10**13  # of scores; past it, weighting each move above them all could overflow


class RepairRequest(Request):
    """A solution costs its moves."""

    def __init__(self, problem: Problem, change: Change, subsolver: Subsolver) -> None:
        super().__init__(problem, subsolver.run, None if isinstance(subsolver.backend, str) else subsolver.backend)
        self.change, self.ranked, self.least_cost = change, True, change.neighbourhoods.fewest

    def cost(self, verdict: Verdict) -> int:
        return len(self.change.moves(verdict.solution))


class RepairPortfolio(Portfolio):
    def __init__(self, problem: Problem, change: Change, subsolver: Subsolver) -> None:
        super().__init__(RepairRequest(problem, change, subsolver))
        self.problem, self.change, self.subsolver = problem, change, subsolver
        self.neighbourhoods, self.random = change.neighbourhoods, Random(self.run.seed or 0)
        self._extra = NARROWEST

    def facts(self) -> Facts:
        has_ties = self.problem.scored and self.change.spread < LARGEST_SPREAD
        return super().facts()._replace(repairing=self.neighbourhoods.size, has_ties=has_ties)

    def attempt(self, engine: Engine, run: Run) -> Attempt:
        steps: dict[Engine, Callable[[Step], None]] = {
            Engine.START: self._keep_intact,
            Engine.NEIGHBOURHOOD: self._widen,
            Engine.UNTIL_FOUND: self._widen_until_found,
            Engine.UNTIL_WIDEST: self._widen_until_widest,
            Engine.RELAXATION: self._relax,
            Engine.AFRESH: self._start_afresh,
            Engine.NO_MOVES: self._move_nobody,
            Engine.FEWEST_MOVES: self._move_fewest,
            Engine.ANNEAL: partial(self._move_fewest, backend="anneal"),
            Engine.CPSAT: partial(self._move_fewest, backend="cpsat"),
            Engine.TIE_BREAK: self._break_ties,
        }
        return Step(steps[engine], self.request, run) if engine in steps else super().attempt(engine, run)

    def _offer(self, step: Step, verdict: Verdict) -> None:
        step.offer(verdict)
        self.incumbent.update()

    def _keep_intact(self, step: Step) -> None:
        if self.change.intact is not None:
            self._offer(step, self.change.intact)

    def _widen(self, step: Step, lead: Any = None) -> None:
        """Search one neighbourhood. The next will be twice as wide."""
        incumbent = self.incumbent
        if lead is None and incumbent.best is not None and incumbent.cost <= max(2 * incumbent.least_cost, WIDEST // 4):
            lead = incumbent.best.solution  # one that moves many more would free too much
        extra, self._extra = self._extra, 2 * self._extra
        for part in self.neighbourhoods.around(extra - NARROWEST, lead, self.random):
            seconds = FIRST_TRY * math.sqrt(max(extra, len(part.model.variables) / 4) / NARROWEST)
            if (values := self._solve(part, min(seconds, step.run.remaining)).solution) is None:
                return
            if (verdict := check(self.problem, part.read(values))).ok or not part.is_relaxed:
                self._offer(step, verdict)
                return

    def _solve(self, part: Part, seconds: float) -> Result:
        """A relaxation is there for its linear bound, which only CP-SAT has."""
        return self.subsolver.solve(part.model, seconds, "cpsat" if part.is_relaxed else None)

    def _can_widen(self, run: Run) -> bool:
        is_open = bool(run.remaining) and not self.incumbent.is_cheapest
        return is_open and self._extra <= min(WIDEST, self.neighbourhoods.size)

    def _widen_until_found(self, step: Step) -> None:
        while self.incumbent.best is None and self._can_widen(step.run) and self._extra <= 4 * NARROWEST:
            self._widen(step)

    def _widen_until_widest(self, step: Step) -> None:
        while self._can_widen(step.run):
            self._widen(step)

    def _relax(self, step: Step) -> None:
        """The relaxation gives a bound. Its solution is often a repair, and otherwise shows where to look for one."""
        if (part := self.neighbourhoods.relaxation()) is None:
            return
        result = self._solve(part, step.run.remaining)
        if result.status == "impossible":
            step.proof = Proof(result.stats.backend)
        if result.solution is None:
            return
        step.proved_cost = -(result.bound or 0)
        self.incumbent.update()
        if self.incumbent.is_cheapest:
            return
        if (verdict := check(self.problem, part.read(result.solution))).ok:
            self._offer(step, verdict)
        else:
            self._extra, step.run = NARROWEST, self.run.part(min(self.run.remaining / 4, POLICY.repair_step))
            self._widen(step, verdict.solution)

    def _start_afresh(self, step: Step) -> None:
        """Any solution is better than none."""
        result = self.subsolver.solve(without_wishes(self.problem), step.run.remaining)
        if result.solution is not None:
            self._offer(step, check(self.problem, result.solution))
        elif result.status == "impossible":
            step.proof = Proof(result.stats.backend)

    def _move_nobody(self, step: Step) -> None:
        if self._solve_whole(step, None) and not step.findings:
            step.proved_cost = 1

    def _move_fewest(self, step: Step, backend: str | None = None) -> None:
        if not self._solve_whole(step, 1, backend=backend):
            return
        if step.merit is None:
            step.proof = Proof(self.subsolver.name)
        else:
            step.proved_cost = -step.merit[0]

    def _break_ties(self, step: Step) -> None:
        best, moves = self.incumbent.best, self.incumbent.cost
        assert best is not None
        if not (moves or self.change.arrived or self.change.cancelled):
            self._offer(step, best)
        elif not self._solve_whole(step, self.change.spread + 1 if moves else None, wishes=True):
            return
        step.proof = Proof(self.subsolver.name)

    def _solve_whole(self, step: Step, weight: int | None, *, wishes: bool = False, backend: str | None = None) -> bool:
        """Each move costs `weight`, or is forbidden. Returns whether the search was finished."""
        finished = True
        for variant, read in self.change.variants(weight, wishes):
            if not step.run.remaining or (self.incumbent.is_cheapest and not wishes):
                return False
            result = self.subsolver.solve(variant, step.run.remaining, backend)
            finished &= result.status in ("impossible", "optimal" if variant.scored else "solved")
            if result.solution is not None:
                self._offer(step, check(self.problem, read(result.solution)))
        return finished
