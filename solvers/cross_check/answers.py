"""Putting one question to one backend, checking its answers and enforcing its time limit."""

from collections.abc import Hashable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from seatwise.models.problem.base import Problem
from seatwise.models.problem.verdict import Verdict
from seatwise.solvers.backends.base import Backend
from seatwise.solvers.cross_check.results import Difference, Question
from seatwise.solvers.lowering import Lowered
from seatwise.solvers.runtime.answers import BackendError, Unsupported, Values
from seatwise.solvers.runtime.run import WIND_DOWN, OutOfTime, Run
from seatwise.solvers.runtime.watchdog import Enforced, with_watchdog
from seatwise.solvers.solve.attempt import verified

MOST_LISTED = 200_000  # solutions held in memory for one comparison
GRACE = 1.0  # seconds past its time after which a backend is abandoned, if the call has as long


@dataclass
class Answer:
    """All that a backend said, finished or not."""

    backend: str
    question: Question
    finished: bool = False
    count: int = 0
    solutions: dict[Hashable, Verdict] = field(default_factory=dict)  # those that the checker passed
    bound: int | None = None  # a score that it says no solution beats
    fault: Difference | None = None  # what is wrong with it, whatever the others say
    error: str | None = None
    hung: bool = False


class Examiner:
    """Asks about one lowered problem, checking each distinct solution once."""

    def __init__(self, problem: Problem, lowered: Lowered) -> None:
        self.problem, self.lowered = problem, lowered
        self.valid: dict[tuple[int, ...], Verdict] = {}
        self.expected = 0  # the largest count so far

    def ask(self, name: str, backend: Backend, question: Question, run: Run) -> Answer:
        answer = Answer(name, question)
        hard_limit = min(run.remaining + GRACE, run.whole.remaining + WIND_DOWN)
        work = with_watchdog(lambda: self._record(backend, answer, run), run, hard_limit)
        if work is None:
            return replace(answer, finished=False, solutions=dict(answer.solutions), hung=True)
        work.result()
        return answer

    def _record(self, backend: Backend, answer: Answer, run: Run) -> None:
        steps = self._count if answer.question == "count" else self._collect
        try:
            with Enforced(run):
                for _ in run.in_time(steps(backend, answer, run)):
                    if self._is_hopeless(answer, run):
                        return
            answer.finished = answer.fault is None
        except (OutOfTime, Unsupported):
            pass
        except Exception as error:
            answer.error = f"{type(error).__name__}: {error}"
        finally:
            if answer.question == "optimum" and run.bound is not None:
                answer.bound = self.lowered.score_bound(run.bound)

    def _count(self, backend: Backend, answer: Answer, run: Run) -> Iterator[None]:
        for number in backend.count(self.lowered.model, run):
            answer.count += int(number) * self.lowered.multiplicity
            yield

    def _collect(self, backend: Backend, answer: Answer, run: Run) -> Iterator[None]:
        search = backend.solutions if answer.question == "solutions" else backend.solve
        for values in search(self.lowered.model, run):
            try:
                verdict = self._verdict(tuple(values), backend)
            except BackendError as refusal:
                message = str(refusal).replace(backend.name, answer.backend, 1)
                witness = self._decoded(values)
                answer.fault = Difference(message=message, backends=(answer.backend,), witness=witness)
                return
            key = key_of(verdict)
            if key in answer.solutions and answer.question == "solutions":
                message = f"{answer.backend} listed a solution twice"
                answer.fault = Difference(message=message, backends=(answer.backend,), witness=verdict.solution)
                return
            answer.solutions[key] = verdict
            answer.count += 1
            if answer.question == "status":
                return
            yield

    def _verdict(self, values: tuple[int, ...], backend: Backend) -> Verdict:
        if values not in self.valid:
            self.valid[values] = verified(self.problem, self.lowered, values, backend)
        return self.valid[values]

    def _decoded(self, values: Values) -> Any:
        with suppress(LookupError, TypeError, ValueError):  # values outside the domains may mean nothing
            return self.lowered.decode(values)
        return None

    def _is_hopeless(self, answer: Answer, run: Run) -> bool:
        """Whether to stop: the time is up, or at this pace the search needs many times what is left."""
        spent, left = run.elapsed, run.remaining
        if answer.question == "optimum":
            return not left
        if not left or len(answer.solutions) >= MOST_LISTED:
            return True
        return spent > left / 4 and self.expected > 20 * max(answer.count, 1) * (1 + int(left / spent))


def key_of(verdict: Verdict) -> Hashable:
    solution = verdict.solution
    return frozenset(solution.items()) if isinstance(solution, Mapping) else tuple(solution)
