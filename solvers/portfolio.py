"""Runs attempts, one after another or side by side, showing the best so far."""

import math
from concurrent.futures import FIRST_COMPLETED, wait

from seatwise.solvers.attempt import Attempt, Question, best_of
from seatwise.solvers.backends import as_backend
from seatwise.solvers.backends.base import Backend
from seatwise.solvers.progress import DELAY, Progress, watched
from seatwise.solvers.run import POLL, Run, in_background

WIND_DOWN = 0.8  # seconds that a stopped attempt gets to end


class Portfolio:
    def __init__(self, question: Question, run: Run) -> None:
        self.question, self.run = question, run
        self.attempts: list[Attempt] = []

    def enter(
        self, backend: str | Backend, seconds: float | None = None, workers: int | None = None
    ) -> Attempt:
        """An attempt whose clock starts now."""
        solver = as_backend(backend)
        self.attempts.append(Attempt(self.question, solver, self.run.part(seconds, workers=workers)))
        return self.attempts[-1]

    @property
    def has_solution(self) -> bool:
        return any(attempt.has_solution for attempt in self.attempts)

    @property
    def is_settled(self) -> bool:
        """Whether the answer is known, or the time is up."""
        if not self.run.remaining or any(attempt.is_final for attempt in self.attempts):
            return True
        if not self.has_solution:
            return False
        bounds = {attempt.bound for attempt in self.attempts} - {None}
        if not bounds and not (self.question.partial and not self.question.problem.scored):
            return False
        best = best_of(self.attempts)
        return best is not None and (best[1].score in bounds if bounds else best[1].complete)

    def race(self, *attempts: Attempt, patience: float = math.inf) -> None:
        """Until the question is settled, all have ended, or `patience` seconds have passed with a solution."""
        futures = [in_background(attempt.finish) for attempt in attempts]
        allowed = min(self.run.elapsed + self.run.remaining, patience)
        try:
            with Progress("solving", allowed if allowed < math.inf else None) as progress:
                running = set(futures)
                while (
                    running
                    and not self.is_settled
                    and not (self.run.elapsed > patience and self.has_solution)
                ):
                    ended, running = wait(running, POLL, FIRST_COMPLETED)
                    for future in ended:
                        future.result()
                    progress.show(self.run.elapsed, self._standing())
        finally:
            for attempt in attempts:
                attempt.run.stop()
            wait(futures, WIND_DOWN)

    def _standing(self) -> str:
        if self.run.elapsed < DELAY or not watched() or not (best := best_of(self.attempts)):
            return ""
        verdict = best[1]
        notes = [f"{len(verdict.unseated)} unseated"] * self.question.partial
        return ", ".join(notes + [f"best score {verdict.score}"] * (verdict.score is not None))
