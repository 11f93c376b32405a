"""Runs attempts, one after another or side by side, showing the best so far."""

import atexit
import math
from concurrent.futures import FIRST_COMPLETED, wait
from functools import partial

from seatwise.solvers.backends import as_backend
from seatwise.solvers.backends.base import Backend
from seatwise.solvers.runtime.answers import Unsupported
from seatwise.solvers.runtime.progress import DELAY, Progress, watched
from seatwise.solvers.runtime.run import POLL, Run, in_background
from seatwise.solvers.solve.attempt import Attempt, SolveRequest, best_of, judge

WIND_DOWN = 0.8  # seconds that a stopped attempt gets to end


class Portfolio:
    def __init__(self, request: SolveRequest, run: Run, automatic: bool) -> None:
        self.request, self.run, self.automatic = request, run, automatic
        self.attempts: list[Attempt] = []

    def enter(self, backend: str | Backend, seconds: float | None = None, workers: int | None = None) -> Attempt:
        """An attempt whose clock starts now."""
        solver = as_backend(backend)
        self.attempts.append(Attempt(self.request, solver, self.run.part(seconds, workers=workers)))
        return self.attempts[-1]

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

    def race(self, *attempts: Attempt, patience: float = math.inf) -> None:
        """Until the question is settled, all have ended, or `patience` seconds have passed with a solution."""
        running = {in_background(partial(self.search, attempt)) for attempt in attempts}
        allowed = min(self.run.elapsed + self.run.remaining, patience)
        try:
            with Progress("solving", allowed if allowed < math.inf else None) as progress:
                while running and not self.is_settled and not (self.run.elapsed > patience and self.has_solution):
                    ended, running = wait(running, POLL, FIRST_COMPLETED)
                    for future in ended:
                        future.result()
                    progress.show(self.run.elapsed, self._standing())
        finally:
            for attempt in attempts:
                attempt.run.stop()
            if stragglers := wait(running, WIND_DOWN).not_done:
                atexit.register(wait, stragglers)  # CP-SAT aborts the process if that ends under it

    def search(self, attempt: Attempt) -> None:
        """A backend that the user did not ask for, and that cannot take the problem, just drops out."""
        try:
            attempt.search()
        except Unsupported:
            if not self.automatic:
                raise

    def _standing(self) -> str:
        if self.run.elapsed < DELAY or not watched() or not (best := best_of(self.attempts)):
            return ""
        verdict = best[1]
        notes = [f"{len(verdict.unseated)} unseated"] if self.request.partial else []
        return ", ".join(notes if verdict.score is None else [*notes, f"best score {verdict.score}"])
