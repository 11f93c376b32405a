"""The best checked solution and the tightest bounds, over all attempts. Only here is anything called optimal."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from seatwise.models.problem.verdict import Verdict
from seatwise.solvers.runtime.answers import WrongAnswer
from seatwise.solvers.solve.attempt import Attempt, Finding, Merit, Request
from seatwise.solvers.solve.results import Improvement, Result

CHECKING_SHARE = 0.05  # of the time, for solutions that only the history needs, as a better one has already come
CHECKING_SECONDS = 0.001  # more, so that a short search has a history too


class Observer(NamedTuple):
    """A user who follows the search."""

    stops_at: Callable[[Result], bool] | None = None  # it hears of every better solution
    target: float | None = None


class Incumbent:
    """One thread reads it and calls `update`. That may be cut short at any line, and called again."""

    def __init__(self, request: Request, observer: Observer | None = None) -> None:
        self.request, self.observer = request, observer
        self.attempts: list[Attempt] = []
        self.best: Verdict | None = None
        self.cost = 0  # of the best
        self.least_cost = request.least_cost
        self.history: list[Improvement] = []
        self.accepted: Result | None = None  # at which the observer stopped the search
        self._finder: Attempt | None = None
        self._prover: Attempt | None = None
        self._bound: int | None = None
        self._checking = 0.0  # seconds

    def update(self) -> None:
        """Check what has been found since the last call, and hold every claim against it."""
        # A proof is read first, so that the solution that it speaks of is among the findings.
        prover = next((attempt for attempt in self.attempts if attempt.proof), None)
        found = [(finding, attempt) for attempt in self.attempts for finding in list(attempt.findings)]
        latest = {attempt: finding for finding, attempt in found}
        waiting = [pair for pair in found if pair[0].solution is not None]
        for finding, attempt in sorted(waiting, key=lambda pair: pair[0].seconds):
            if self.accepted is not None:
                return
            if finding is latest[attempt]:
                self._consider(finding, attempt)
            elif self._has_time_for_history():
                began = self.request.run.elapsed
                self._consider(finding, attempt)
                self._checking += self.request.run.elapsed - began
            finding.solution = None
        for attempt in self.attempts:
            self._tighten(attempt.bound)
            self.least_cost = max(self.least_cost, attempt.least_cost)
        self._prover = prover
        if self.best is not None:
            self._refute_claims(self.best)
            if not self.history or self.history[-1][1:] != (self.best.score, self.bound):
                self.history.append(Improvement(self.request.run.elapsed, self.best.score, self.bound))

    @property
    def bound(self) -> int | None:
        """No solution has a better score."""
        if self.best is None or self.best.score is None:
            return None
        if self._prover is not None:
            return self.best.score
        ceiling = self.request.ceiling if self.best.complete else None
        bounds = [bound for bound in (ceiling, self._bound) if bound is not None]
        return min(bounds, key=lambda bound: self.request.problem.sense * bound, default=None)

    @property
    def is_cheapest(self) -> bool:
        return self.best is not None and self.cost <= self.least_cost

    @property
    def is_optimal(self) -> bool:
        if self.best is None or not self.request.ranked:
            return False
        return self._prover is not None or (self.is_cheapest and self.best.score == self.bound)

    @property
    def meets_target(self) -> bool:
        if self.observer is None or self.observer.target is None or self.best is None or self.best.score is None:
            return False
        sense = self.request.problem.sense
        return self.is_cheapest and sense * self.best.score >= sense * self.observer.target

    @property
    def is_final(self) -> bool:
        """Whether nothing is left for anyone to find out."""
        if self._prover is not None or self.accepted is not None:
            return True
        return self.best is not None and (not self.request.ranked or self.is_optimal or self.meets_target)

    def result(self, *, interrupted: bool = False) -> Result:
        """As of the last update."""
        request, best, prover = self.request, self.best, self._prover
        credited = prover or self._finder or (self.attempts[-1] if self.attempts else None)
        if credited is not None:
            request.run.adopt(credited.run)
        stats = request.run.stats(request.name if credited is None else credited.name, interrupted=interrupted)
        if best is None:
            result = Result(problem=request.problem, status="unknown", stats=stats)
            proof = prover and prover.proof
            return replace(result, status="impossible", reason=proof.reason) if proof else result
        return Result(
            problem=request.problem,
            status="optimal" if self.is_optimal else "solved",
            solution=best.solution,
            score=best.score,
            bound=self.bound,
            unseated=best.unseated,
            unmet=best.unmet,
            tallies=best.tallies,
            history=tuple(self.history),
            stats=stats,
        )

    def _has_time_for_history(self) -> bool:
        run = self.request.run
        if self.observer is not None and self.observer.stops_at is not None:
            return bool(run.remaining)
        return self.observer is not None and self._checking < CHECKING_SECONDS + CHECKING_SHARE * run.elapsed

    def _merit(self, verdict: Verdict, cost: int) -> Merit:
        return -cost, self.request.problem.sense * (verdict.score or 0)

    def _consider(self, finding: Finding, attempt: Attempt) -> None:
        verdict = attempt.verdict(finding.solution)
        cost = self.request.cost(verdict)
        merit = self._merit(verdict, cost)
        attempt.merit = max(merit, attempt.merit or merit)
        self._tighten(finding.bound)
        if self.best is not None and merit <= self._merit(self.best, self.cost):
            return
        self.best, self.cost, self._finder = verdict, cost, attempt
        self._refute_claims(verdict)
        self.history.append(Improvement(finding.seconds, verdict.score, self.bound))
        if self.observer is not None and self.observer.stops_at and self.observer.stops_at(result := self.result()):
            self.accepted = result

    def _tighten(self, bound: int | None) -> None:
        sense = self.request.problem.sense
        if bound is not None and (self._bound is None or sense * bound < sense * self._bound):
            self._bound = bound

    def _refute_claims(self, best: Verdict) -> None:
        sense, prover = self.request.problem.sense, self._prover
        if prover is not None and (prover.merit is None or prover.merit < self._merit(best, self.cost)):
            assert self._finder is not None
            raise WrongAnswer(f"{self._finder.name} found a solution that {prover.name} had ruled out")
        if self.cost < self.least_cost:
            raise WrongAnswer(
                f"a backend claimed that {self.least_cost} must move or be left out, but {self.cost} will do"
            )
        if best.score is not None and self._bound is not None and sense * self._bound < sense * best.score:
            raise WrongAnswer(f"a backend claimed a bound of {self._bound}, but a solution scores {best.score}")
