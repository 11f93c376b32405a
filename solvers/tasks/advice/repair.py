"""The solution that is nearest to an old one."""

from contextlib import suppress
from typing import Any

from seatwise.models.checker import check
from seatwise.models.problem.base import Problem
from seatwise.models.problem.verdict import Verdict
from seatwise.models.seating import Seating
from seatwise.solvers.backends.base import Backend
from seatwise.solvers.prechecks import simple_reason
from seatwise.solvers.runtime.answers import BackendError, Unsupported
from seatwise.solvers.runtime.run import Run
from seatwise.solvers.solve.results import Status
from seatwise.solvers.tasks.advice.changes import Change
from seatwise.solvers.tasks.advice.results import Move, Repair
from seatwise.solvers.tasks.advice.subsolver import Subsolver

TIE_BREAK_SECONDS = 10.0  # for breaking ties by score, when no time limit is given
LARGEST_SPREAD = 10**13  # of scores; past it, weighting each move above them all could overflow
LARGE = 40  # guests; with more, `auto` first anneals from the old plan
_NO_REPAIR = {
    "impossible": "there is no solution, whoever moves; `explain` says why",
    "unknown": "time ran out before a solution was found; allow more",
}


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
    subsolver = Subsolver(Run(time_limit, workers, seed), backend)
    change = Change.of(problem, solution)
    if reason := simple_reason(problem):
        return Repair(problem=problem, status="impossible", reason=reason, stats=subsolver.stats())
    search = _Search(problem, change, subsolver)
    if (old := check(problem, solution)).ok:
        search.consider(old)
    finished = search.meets_bound or search.fewest_moves()
    if search.best is None:
        status: Status = "impossible" if finished else "unknown"
        return Repair(problem=problem, status=status, reason=_NO_REPAIR[status], stats=subsolver.stats())

    best_score = not problem.scored
    if problem.scored and change.spread < LARGEST_SPREAD:
        with subsolver.interruptible():
            best_score = search.best_score(TIE_BREAK_SECONDS if time_limit is None else None)
    finished |= search.meets_bound
    if not finished:
        reason = "fewer moves may be possible; a longer time limit may find them"
    elif not best_score:
        reason = "the moves are the fewest, but as few might give a better score"
    return Repair(
        problem=problem,
        status="optimal" if finished else "solved",
        solution=search.best.solution,
        score=search.best.score,
        unmet=search.best.unmet,
        reason=reason,
        moves=search.moves,
        arrived=change.arrived,
        cancelled=change.cancelled,
        stats=subsolver.stats(),
    )


class _Search:
    """Each search returns whether it was finished."""

    def __init__(self, problem: Problem, change: Change, subsolver: Subsolver) -> None:
        self.problem, self.change, self.subsolver = problem, change, subsolver
        self.bound = change.fewest  # on the moves
        self.best: Verdict | None = None
        self.moves: tuple[Move, ...] = ()

    @property
    def meets_bound(self) -> bool:
        return self.best is not None and len(self.moves) <= self.bound

    def fewest_moves(self) -> bool:
        """The easy searches go first: most often few need move, or nobody."""
        problem, run = self.problem, self.subsolver.run
        guests = problem.roster.headcount if isinstance(problem, Seating) else 0
        if self.subsolver.name == "auto" and guests > LARGE:
            with suppress(Unsupported):  # it may not know every rule, and is only a head start
                self._attempt(1, min(run.remaining / 4, 0.2 + guests / 1000), backend="anneal")
        if not self.meets_bound and not self.bound and self._attempt(None, run.remaining / 3):
            self.bound = int(not self.meets_bound)
        if self.best is None:
            return self._attempt(1, None)
        with self.subsolver.interruptible():
            return self.meets_bound or self._attempt(1, None)
        return False

    def best_score(self, seconds: float | None) -> bool:
        if not (self.moves or self.change.arrived or self.change.cancelled):
            return True
        return self._attempt(self.change.spread + 1 if self.moves else None, seconds, wishes=True)

    def _attempt(
        self, weight: int | None, seconds: float | None, *, wishes: bool = False, backend: str | None = None
    ) -> bool:
        run, finished = self.subsolver.run.part(seconds), True
        for variant, read in self.change.variants(weight, wishes):
            if not run.remaining:
                return False
            result = self.subsolver.solve(variant, run.remaining, backend)
            finished &= result.status in ("impossible", "optimal" if variant.scored else "solved")
            if result.solution is not None:
                self.consider(check(self.problem, read(result.solution)))
            if self.meets_bound and not wishes:
                break
        return finished

    def consider(self, verdict: Verdict) -> None:
        if not verdict.ok:
            raise BackendError(f"{self.subsolver.name} gave an invalid repair: {verdict.violations[0]}")
        moves = self.change.moves(verdict.solution)
        if self.best is None or self._cost(verdict, moves) < self._cost(self.best, self.moves):
            self.best, self.moves = verdict, moves

    def _cost(self, verdict: Verdict, moves: tuple[Move, ...]) -> tuple[int, int]:
        score = verdict.score or 0
        return len(moves), -self.problem.sense * score
