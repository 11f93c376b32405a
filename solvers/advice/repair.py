"""The solution that is nearest to an old one."""

from typing import Any

from seatwise.models.base import Problem
from seatwise.models.checker import check
from seatwise.models.verdict import Verdict
from seatwise.solvers.advice.changes import Change
from seatwise.solvers.advice.prober import Prober
from seatwise.solvers.advice.reasons import simple_reason
from seatwise.solvers.advice.results import Repair
from seatwise.solvers.backends.base import Backend, BackendError
from seatwise.solvers.run import Run

UNHURRIED = 10.0  # seconds for breaking ties by score, when no time limit is given
LARGEST_SPREAD = 10**13  # of scores; past it, weighting each move above them all could overflow


def repair(
    problem: Problem,
    solution: Any,
    *,
    backend: str | Backend = "auto",
    time_limit: float | None = None,
    workers: int | None = None,
    seed: int | None = None,
) -> Repair:
    """The valid solution that moves the fewest of those seated in `solution`; of those, the best scoring.

    Guests who had no seat are arrivals, and names that are no longer on the list are cancellations.
    Neither is a move, and nor is another seat at the same open table.
    """
    prober = Prober(Run(time_limit, workers, seed), backend)
    change = Change.of(problem, solution)
    search = _Search(problem, change, prober)
    if reason := simple_reason(problem):
        return Repair(problem=problem, status="impossible", reason=reason, stats=prober.stats())

    # Most often nobody need move, and that is much the easiest search.
    search.attempt(None, wishes=False, seconds=None if time_limit is None else time_limit / 3)
    nobody_moves = search.best is not None
    fewest = nobody_moves or search.attempt(1, wishes=False, seconds=None)
    if search.best is None:
        reason = "there is no solution, whoever moves; `explain` says why"
        if not fewest:
            reason = "time ran out before a solution was found; allow more"
        return Repair(
            problem=problem, status="impossible" if fewest else "unknown", reason=reason, stats=prober.stats()
        )

    best_score = not problem.scored
    if problem.scored and change.spread < LARGEST_SPREAD:
        with prober.interruptible():
            weight = None if nobody_moves else change.spread + 1
            best_score = search.attempt(
                weight, wishes=True, seconds=UNHURRIED if time_limit is None else None
            )
    best, moves = search.best, change.moves(search.best.solution)
    if not fewest and moves:
        reason = "fewer moves may be possible; a longer time limit may find them"
    elif not best_score:
        reason = "the moves are the fewest, but as few might give a better score"
    return Repair(
        problem=problem,
        status="optimal" if fewest or not moves else "solved",
        solution=best.solution,
        score=best.score,
        unmet=best.unmet,
        reason=reason,
        moves=moves,
        arrived=change.arrived,
        cancelled=change.cancelled,
        stats=prober.stats(),
    )


class _Search:
    def __init__(self, problem: Problem, change: Change, prober: Prober) -> None:
        self.problem, self.change, self.prober = problem, change, prober
        self.best: Verdict | None = None

    def attempt(self, weight: int | None, *, wishes: bool, seconds: float | None) -> bool:
        """Look for a better solution, and return whether the search was finished."""
        run, finished = self.prober.run.part(seconds), True
        for variant, read in self.change.variants(weight, wishes):
            if not run.remaining:
                return False
            result = self.prober.solve(variant, run.remaining)
            finished &= result.status in ("impossible", "optimal" if variant.scored else "solved")
            if result.solution is not None:
                self._consider(check(self.problem, read(result.solution)))
                if weight is None and not wishes:
                    break
        return finished

    def _consider(self, verdict: Verdict) -> None:
        if not verdict.ok:
            raise BackendError(f"{self.prober.name} gave an invalid repair: {verdict.violations[0]}")
        self.best = min(self.best or verdict, verdict, key=self._cost)

    def _cost(self, verdict: Verdict) -> tuple[int, int]:
        sign = 1 if getattr(self.problem, "minimize", None) else -1
        return len(self.change.moves(verdict.solution)), sign * (verdict.score or 0)
