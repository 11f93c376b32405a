"""One backend's try at one problem, and the result that some tries add up to."""

import threading
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from operator import contains
from typing import Any

from seatwise.models.checker import check
from seatwise.models.problem.base import Problem
from seatwise.models.problem.verdict import Verdict
from seatwise.models.seating import Seating
from seatwise.solvers.backends.base import Backend
from seatwise.solvers.backends.local_search import LocalSearch
from seatwise.solvers.lowering import Goal, Lowered, Proof, lower
from seatwise.solvers.lowering.patterns import highest_score
from seatwise.solvers.prechecks import refute
from seatwise.solvers.runtime.answers import Values, WrongAnswer
from seatwise.solvers.runtime.run import OutOfTime, Run
from seatwise.solvers.runtime.watchdog import Enforced
from seatwise.solvers.solve.results import Result


class SolveRequest:
    """What is to be solved. It is lowered once, when a backend first needs that."""

    def __init__(self, problem: Problem, partial: bool, by_seat: bool, run: Run) -> None:
        self.problem, self.partial, self.by_seat, self.run = problem, partial, by_seat, run
        self.ranked = partial or problem.scored  # so that a first solution is not the end
        self._lowered: Lowered | None = None
        self._lowering = threading.Lock()
        self.refuted: Proof | None = None  # by a precheck, if one has been made
        self._prechecked = False

    @property
    def lowered(self) -> Lowered:
        if self._lowered is not None:
            return self._lowered
        with Enforced(self.run), self._lowering:  # all attempts share it, so none may cut it short
            if self._lowered is None:
                goal: Goal = "partial" if self.partial else "solve"
                self._lowered = lower(self.problem, goal, by_seat=self.by_seat, run=self.run)
            return self._lowered

    @property
    def is_lowered(self) -> bool:
        return self._lowered is not None

    def refutation(self) -> Proof | None:
        """A precheck's proof that there is no solution. It is looked for once."""
        if not self._prechecked:
            self._prechecked = True
            with suppress(OutOfTime), Enforced(self.run):
                self.refuted = None if self.partial else refute(self.problem)
        return self.refuted

    def ceiling(self, verdict: Verdict) -> int | None:
        """No seating scores more, by what each wish says of itself."""
        return self._highest_score if verdict.score is not None and verdict.complete else None

    @cached_property
    def _highest_score(self) -> int | None:
        return highest_score(self.problem) if isinstance(self.problem, Seating) else None

    def merit(self, verdict: Verdict) -> tuple[int, int]:
        """More is better."""
        return -len(verdict.unseated), self.problem.sense * (verdict.score or 0)


class Attempt:
    """One thread searches; any may ask what it has found."""

    def __init__(self, request: SolveRequest, solver: Backend, run: Run) -> None:
        self.request, self.solver, self.run = request, solver, run
        self.proof: Proof | None = None  # that there is no solution, or no better one
        self._latest: Any = None
        self._checked: tuple[Any, Verdict | None] = None, None

    def search(self) -> None:
        """To the end, or quietly until the time is up."""
        request, solver, run = self.request, self.solver, self.run
        with suppress(OutOfTime), Enforced(run):
            run.check()
            if isinstance(solver, LocalSearch) and isinstance(request.problem, Seating):
                for plan in solver.plans(request.problem, run, partial=request.partial):
                    self._latest = plan
                return
            model = request.lowered.model
            run.built()
            for values in run.in_time(solver.solve(model, run)):
                self._latest = tuple(values)  # the backend may go on to change its list
            self.proof = Proof(solver.name)

    @property
    def has_solution(self) -> bool:
        return self._latest is not None

    @property
    def is_final(self) -> bool:
        """Whether nothing is left for anyone to find out."""
        return self.proof is not None or (self.has_solution and not self.request.ranked)

    @property
    def bound(self) -> int | None:
        if (bound := self.run.bound) is None or isinstance(self.solver, LocalSearch):
            return bound
        return self.request.lowered.score_bound(bound)

    @property
    def fewest_unseated(self) -> int:
        """No plan leaves out fewer, as far as this attempt has proved."""
        bound = self.run.bound
        return -bound if bound is not None and self.request.lowered.gain_counts_unseated else 0

    def verdict(self) -> Verdict | None:
        """The checker's verdict on the best solution so far."""
        latest, request = self._latest, self.request
        if latest is not self._checked[0]:
            if isinstance(self.solver, LocalSearch):
                verdict = _accepted(request.problem, latest, self.solver, request.partial)
            else:
                verdict = verified(request.problem, request.lowered, latest, self.solver, request.partial)
            self._checked = latest, verdict
        return self._checked[1]


def best_of(attempts: Sequence[Attempt]) -> tuple[Attempt, Verdict] | None:
    found = [(attempt, verdict) for attempt in attempts if (verdict := attempt.verdict()) is not None]
    return max(found, key=lambda pair: (pair[0].request.merit(pair[1]), pair[0].proof is not None), default=None)


def judge(
    request: SolveRequest, attempts: Sequence[Attempt], verdict: Verdict, proof: Proof | None = None
) -> tuple[bool, int | None]:
    """Whether the best solution found is known to be the best there is, and the tightest bound on the score."""
    if not request.ranked:
        return False, None
    score, sense = verdict.score, request.problem.sense
    room_is_full = isinstance(request.problem, Seating) and len(verdict.solution) == len(request.problem.room.seats)
    if proof or (score is None and (verdict.complete or room_is_full)):
        return True, score
    if score is None:
        fewest = max((attempt.fewest_unseated for attempt in attempts), default=0)
        if fewest > len(verdict.unseated):
            raise WrongAnswer(f"a backend claimed that {fewest} must be left out, but a plan leaves out fewer")
        return 0 < fewest == len(verdict.unseated), None
    bounds = [b for b in (request.ceiling(verdict), *(attempt.bound for attempt in attempts)) if b is not None]
    bound = min(bounds, key=lambda bound: sense * bound, default=None)
    if bound is not None and sense * bound < sense * score:
        raise WrongAnswer(f"a backend claimed a bound of {bound}, but a solution scores {score}")
    return bound == score, bound


def conclude(request: SolveRequest, attempts: Sequence[Attempt], run: Run, interrupted: bool = False) -> Result:
    """The best that any attempt found, called optimal or impossible only if one proved it."""
    if not attempts:
        return Result(problem=request.problem, status="unknown", stats=run.stats("auto"))
    prover = next((attempt for attempt in attempts if attempt.proof), None)
    found = best_of(attempts)
    credited = found[0] if found else prover or attempts[-1]
    run.adopt(credited.run)
    stats = run.stats(credited.solver.name, interrupted=interrupted)
    if found is None:
        return Result(problem=request.problem, status="impossible" if prover else "unknown", stats=stats)
    if prover and prover is not credited and (request.ranked or not prover.has_solution):
        raise WrongAnswer(f"{credited.solver.name} found a solution that {prover.solver.name} had ruled out")
    verdict = found[1]
    optimal, bound = judge(request, attempts, verdict, prover.proof if prover else None)
    return Result(
        problem=request.problem,
        status="optimal" if optimal else "solved",
        solution=verdict.solution,
        score=verdict.score,
        bound=bound,
        unseated=verdict.unseated,
        unmet=verdict.unmet,
        stats=stats,
    )


def verified(problem: Problem, lowered: Lowered, values: Values, solver: Backend, partial: bool = False) -> Verdict:
    """The checker's verdict on a backend's solution, which had better be a good one."""
    variables = lowered.model.variables
    if len(values) != len(variables) or not all(map(contains, [x.domain for x in variables], values)):
        raise WrongAnswer(f"{solver.name} gave values that are not in the variables' domains: {list(values)}")
    return _accepted(problem, lowered.decode(values), solver, partial)


def _accepted(problem: Problem, solution: Any, solver: Backend, partial: bool) -> Verdict:
    verdict = check(problem, solution, partial=partial)
    if not verdict.ok:
        raise WrongAnswer(f"{solver.name} gave an invalid solution: {verdict.violations[0]}")
    return verdict
