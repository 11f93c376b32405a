"""Runs the stages that the schedule gives, each as attempts side by side, and shows the best so far."""

import math
import time
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, wait
from dataclasses import replace
from functools import partial

from seatwise.models.common.errors import InputError
from seatwise.models.core import Model
from seatwise.models.queens import Queens
from seatwise.models.seating import Seating
from seatwise.models.seating.rules import Choice, Place, Together
from seatwise.solvers.backends import as_solver
from seatwise.solvers.prechecks import is_worth_reasoning_first
from seatwise.solvers.runtime.answers import Unsupported
from seatwise.solvers.runtime.interrupts import interruptible, keeps_partial_results
from seatwise.solvers.runtime.progress import DELAY, Progress, watched
from seatwise.solvers.runtime.run import POLL, WIND_DOWN, OutOfTime, Run, finish_before_exit, in_background
from seatwise.solvers.solve.attempt import (
    AssignmentAttempt,
    Attempt,
    BoundsAttempt,
    LocalAttempt,
    PrecheckAttempt,
    Request,
    StartAttempt,
    Step,
    attempt_by,
)
from seatwise.solvers.solve.incumbent import Incumbent, Observer
from seatwise.solvers.solve.results import Result, progress_in_words
from seatwise.solvers.solve.schedule import Engine, Entry, Facts, Stage, Standing, next_stage
from seatwise.solvers.solve.stand_in import when_compiled
from seatwise.solvers.transform.direct import booleans

DELAY_POLL = 0.002  # seconds; a race that is won early waits this long for an entry that never began


class Portfolio:
    """One search. `repair` extends it with engines of its own."""

    def __init__(self, request: Request, observer: Observer | None = None) -> None:
        self.request, self.run = request, request.run
        self.incumbent = Incumbent(request, observer)
        self.refusals: dict[Engine, str] = {}  # why each engine dropped out of a stage
        self.interrupted = False
        self._done: tuple[str, ...] = ()

    def search(self) -> Result:
        """Until the answer is known or the time is up. Ctrl-C keeps the best so far, if there is one."""
        try:
            with interruptible(self.run):
                self._follow_schedule()
        except OutOfTime:
            self.incumbent.update()
        except KeyboardInterrupt:
            if not keeps_partial_results():
                raise
            self.incumbent.update()
            if self.incumbent.best is None:
                raise
            self.interrupted = True
        if self.incumbent.accepted is not None:
            return self.incumbent.accepted
        result = self.incumbent.result(interrupted=self.interrupted)
        if result.solution is None and result.reason is None and self._may_refute:
            (precheck := PrecheckAttempt(self.request, self.run.part())).search()
            if precheck.proof:
                return replace(result, status="impossible", reason=precheck.proof.reason)
        return result

    def facts(self) -> Facts:
        request, problem = self.request, self.request.problem
        facts = Facts(
            ranked=request.ranked,
            workers=self.run.workers,
            limited=self.run.limited,
            packing=request.partial and not problem.scored,
            partial=request.partial,
            named=request.solver is not None,
            has_start=request.start is not None,
            followed=request.ranked and (self.incumbent.observer not in (None, Observer()) or watched()),
            reason_first=is_worth_reasoning_first(problem),
        )
        match problem:
            case Seating():
                guests = problem.unrolled.roster.headcount
                wishes = {type(rule) for rule in problem.rules if rule.scores}
                return facts._replace(
                    guests=guests,
                    has_parties=any(isinstance(rule, Together) for rule in problem.rules),
                    has_rounds=bool(problem.rounds),
                    has_choices=Choice in wishes,
                    is_assignment=Choice in wishes and wishes <= {Choice, Place},
                    placeable=0 if any(problem.unrolled.overflow) else guests,
                )
            case Queens():
                return facts._replace(placeable=problem.n)
        if request.partial:
            raise InputError("a core Model has no guests to leave out; drop `partial`")
        return facts

    def attempt(self, engine: Engine, run: Run) -> Attempt:
        request, best = self.request, self.incumbent.best
        match engine:
            case Engine.NAMED if request.solver is not None:
                return attempt_by(request.solver, request, run)
            case Engine.START:
                return StartAttempt(request, run)
            case Engine.PRECHECK:
                return PrecheckAttempt(request, run)
            case Engine.EVERYONE:
                return Step(self._place_everyone, request, run)
            case Engine.QUICK_PLAN:
                return LocalAttempt(request, run, request.start if best is None else best.solution, quick=True)
            case Engine.ASSIGNMENT:
                return AssignmentAttempt(request, run)
            case Engine.BOUNDS:
                return BoundsAttempt(request, run, best)
        return attempt_by(as_solver(engine.value), request, run)

    def _place_everyone(self, step: Step) -> None:
        whole = Request(self.request.problem, step.run, self.request.solver)
        whole.start = self.request.start
        found = (portfolio := Portfolio(whole)).search()
        step.name = found.stats.backend
        if portfolio.incumbent.best is not None:
            step.offer(portfolio.incumbent.best)

    @property
    def _may_refute(self) -> bool:
        return not self.request.partial and self.incumbent.best is None and Engine.PRECHECK not in self._done

    def _follow_schedule(self) -> None:
        facts = self.facts()
        while stage := next_stage(facts, self._standing()):
            self._run_stage(stage)
            if stage.entries[0].engine not in self.refusals:
                self._done += (stage.name,)
            if self._is_settled():
                return

    def _standing(self) -> Standing:
        request, incumbent = self.request, self.incumbent
        is_lowered = request.is_lowered or isinstance(request.problem, Model)
        return Standing(
            remaining=self.run.remaining,
            done=self._done,
            has_solution=incumbent.best is not None,
            refused=frozenset(self.refusals),
            booleans=booleans(request.lowered.model) if is_lowered and request.solver is None else 0,
            may_refute=self._may_refute,
            has_bound=any(attempt.bound is not None for attempt in incumbent.attempts),
            least_cost=incumbent.least_cost,
            is_cheapest=incumbent.is_cheapest,
        )

    def _is_settled(self) -> bool:
        """Whether the answer is known, or the time is up."""
        self.incumbent.update()
        return self.incumbent.is_final or not self.run.remaining

    def _run_stage(self, stage: Stage) -> None:
        team = self.run.part()
        searches = [self._prepare(entry, stage, team) for entry in stage.entries]
        if stage.is_inline:
            for search in searches:
                search()
        else:
            self._race(searches, team, stage.patience)

    def _prepare(self, entry: Entry, stage: Stage, team: Run) -> Callable[[], None]:
        """An entry's search, whose clock starts now. A delayed backend is not even loaded until it is due."""
        run = team.part(entry.seconds if entry.seconds < math.inf else None, workers=entry.workers)
        enter = partial(self._enter, entry.engine, run)
        entered = None if entry.delay else enter()

        def search() -> None:
            while run.elapsed < entry.delay and run.remaining:
                time.sleep(DELAY_POLL)
            try:
                if entered or run.remaining:
                    when_compiled((entered or enter()).search, run, stage.if_not_compiled)
            except Unsupported as refusal:
                if self.request.solver is not None:  # the user asked for it, and for no other
                    raise
                self.refusals[entry.engine] = str(refusal)
                if entry is stage.entries[0]:
                    team.stop()

        return search

    def _enter(self, engine: Engine, run: Run) -> Attempt:
        self.incumbent.attempts.append(attempt := self.attempt(engine, run))
        return attempt

    def _race(self, searches: list[Callable[[], None]], team: Run, patience: float) -> None:
        """Until the question is settled, all have ended, or `patience` seconds have passed with a solution."""
        allowed = self.run.elapsed + min(self.run.remaining, patience)
        running = set()
        try:
            for search in searches:
                running.add(in_background(search))
            with Progress("solving", allowed if allowed < math.inf else None) as progress:
                while running:
                    ended, running = wait(running, POLL, FIRST_COMPLETED)
                    for future in ended:
                        future.result()
                    if self._is_settled() or (team.elapsed > patience and self.incumbent.best is not None):
                        return
                    progress.show(self.run.elapsed, self._progress_note())
        finally:
            team.stop()
            if stragglers := wait(running, WIND_DOWN).not_done:
                finish_before_exit(stragglers)  # CP-SAT aborts the process if that ends under it

    def _progress_note(self) -> str:
        if self.run.elapsed < DELAY or self.incumbent.best is None or not watched():
            return ""
        unseated = [f"{self.incumbent.cost} unseated"] if self.request.partial else []
        return ", ".join(unseated + progress_in_words(self.incumbent.history))
