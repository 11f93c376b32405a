"""Runs attempts, one after another or side by side, showing the best so far."""

import math
import time
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, wait
from contextlib import suppress

from seatwise.solvers.backends import as_backend, survey
from seatwise.solvers.backends.base import Backend
from seatwise.solvers.jit.cold import NotCompiled, WaitFor, calling_kernels, hurried
from seatwise.solvers.runtime.answers import Unsupported
from seatwise.solvers.runtime.progress import DELAY, Progress, watched
from seatwise.solvers.runtime.run import POLL, WIND_DOWN, OutOfTime, Run, finish_before_exit, in_background
from seatwise.solvers.solve.attempt import Attempt, SolveRequest, best_of, judge
from seatwise.solvers.solve.results import gap_in_words
from seatwise.solvers.solve.schedule import SURVEY, Entry, IfNotCompiled, Stage


class Portfolio:
    def __init__(self, request: SolveRequest, run: Run) -> None:
        self.request, self.run = request, run
        self.attempts: list[Attempt] = []
        self.refusals: dict[str, str] = {}  # why each backend dropped out of a stage

    @property
    def has_solution(self) -> bool:
        return any(attempt.has_solution for attempt in self.attempts)

    @property
    def is_settled(self) -> bool:
        """Whether the answer is known, or the time is up."""
        if not self.run.remaining or any(attempt.is_final for attempt in self.attempts):
            return True
        best = best_of(self.attempts)
        return best is not None and judge(self.request, self.attempts, best[1])[0]

    def run_alone(self, backend: Backend) -> None:
        """The backend that the user asked for, so its refusal is an error."""
        attempt = self._enter(backend, self.run.part())
        with calling_kernels(WaitFor.BACKEND, attempt.run):
            if self.request.ranked and watched():
                self._race([attempt.search], attempt.run)
            else:
                attempt.search()

    def run_stage(self, stage: Stage) -> bool:
        """False if its first backend refused the problem, which ends the stage at once."""
        team, lead = self.run.part(), stage.entries[0].backend
        searches = [self._prepare(entry, stage, team) for entry in stage.entries]
        if stage.is_brief:
            for search in searches:
                search()
        else:
            self._race(searches, team, stage.patience)
        return lead not in self.refusals

    def _enter(self, backend: str | Backend, run: Run) -> Attempt:
        solver = survey() if backend == SURVEY else as_backend(backend)
        self.attempts.append(attempt := Attempt(self.request, solver, run))
        return attempt

    def _prepare(self, entry: Entry, stage: Stage, team: Run) -> Callable[[], None]:
        """An entry's search, whose clock starts now. A delayed backend is not even loaded until it is due."""
        run = team.part(entry.seconds if entry.seconds < math.inf else None, workers=entry.workers)
        entered = None if entry.delay else self._enter(entry.backend, run)

        def search() -> None:
            while run.elapsed < entry.delay and run.remaining:
                time.sleep(POLL)
            try:
                if entered or run.remaining:
                    _search(entered or self._enter(entry.backend, run), stage.if_not_compiled)
            except Unsupported as refusal:
                self.refusals[entry.backend] = str(refusal)
                if entry is stage.entries[0]:
                    team.stop()

        return search

    def _race(self, searches: list[Callable[[], None]], team: Run, patience: float = math.inf) -> None:
        """Until the question is settled, all have ended, or `patience` seconds have passed with a solution."""
        running = {in_background(search) for search in searches}
        allowed = self.run.elapsed + min(self.run.remaining, patience)
        try:
            with Progress("solving", allowed if allowed < math.inf else None) as progress:
                while running and not self.is_settled and not (team.elapsed > patience and self.has_solution):
                    ended, running = wait(running, POLL, FIRST_COMPLETED)
                    for future in ended:
                        future.result()
                    progress.show(self.run.elapsed, self._standing())
        finally:
            team.stop()
            if stragglers := wait(running, WIND_DOWN).not_done:
                finish_before_exit(stragglers)  # CP-SAT aborts the process if that ends under it

    def _standing(self) -> str:
        if self.run.elapsed < DELAY or not watched() or not (best := best_of(self.attempts)):
            return ""
        verdict = best[1]
        notes = [f"{len(verdict.unseated)} unseated"] if self.request.partial else []
        if verdict.score is not None:
            bound = judge(self.request, self.attempts, verdict)[1]
            notes += filter(None, [f"best score {verdict.score}", gap_in_words(verdict.score, bound)])
        return ", ".join(notes)


def _search(attempt: Attempt, if_not_compiled: IfNotCompiled) -> None:
    while True:
        try:
            with calling_kernels(WaitFor.KERNEL if if_not_compiled == "wait" else hurried(), attempt.run):
                attempt.search()
            return
        except NotCompiled as kernel:
            if not kernel.order() or if_not_compiled == "skip":
                return
            with suppress(OutOfTime):  # the next search sees that too
                kernel.poll(attempt.run, urgent=False)
