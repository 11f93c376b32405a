"""The `cross_check` call: what is asked, in what order, and for how long."""

import math
import random
import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from seatwise.models.common.errors import InputError, quote
from seatwise.models.common.fields import FrozenDict, is_list
from seatwise.models.formats.disk import FileName
from seatwise.models.problem.base import Problem
from seatwise.models.problem.verdict import Verdict
from seatwise.solvers.backends import as_backend, installed_panel
from seatwise.solvers.backends.base import Backend
from seatwise.solvers.backends.projection import Projecting
from seatwise.solvers.cross_check.answers import Answer, Examiner
from seatwise.solvers.cross_check.differences import best_score, differences
from seatwise.solvers.cross_check.parts import Parts
from seatwise.solvers.cross_check.results import Comparison, CrossCheckResult, Difference, Question
from seatwise.solvers.lowering import lower
from seatwise.solvers.lowering.determinacy import has_free_helpers
from seatwise.solvers.runtime.interrupts import interruptible, keeps_partial_results
from seatwise.solvers.runtime.run import OutOfTime, Run

TIME_LIMIT = 10.0  # seconds, when none is given
MOST_PARTS = 8  # of each kind, when no time limit is given


def cross_check(
    problem: Problem,
    *,
    backends: Iterable[str | Backend] | None = None,
    time_limit: float | None = None,
    workers: int | None = None,
    seed: int | None = None,
    checkpoint: FileName | None = None,
) -> CrossCheckResult:
    """Compare the backends' statuses, optima, counts and whole sets of solutions.

    Where the whole problem is too much for the time limit, which is ten seconds unless given, parts of it
    are compared. Ctrl-C returns the verdict so far, and raises KeyboardInterrupt if there is none yet.
    With the `checkpoint` of a count, a random sample of its pieces is counted again instead.
    """
    panel = _panel(installed_panel() if backends is None else backends)
    run = Run(TIME_LIMIT if time_limit is None else time_limit, workers, seed)
    most_parts = MOST_PARTS if time_limit is None else None
    if checkpoint is None:
        return _compare(problem, panel, run, most_parts)
    from seatwise.solvers.cross_check.audit import audit

    return audit(problem, checkpoint, panel, run, most_parts, lambda: _compare(problem, panel, run, most_parts))


def _compare(problem: Problem, panel: dict[str, Backend], run: Run, most_parts: int | None) -> CrossCheckResult:
    inquiry = _Inquiry(problem, panel, run)
    try:
        with interruptible(run):
            inquiry.conduct(most_parts if run.remaining < math.inf else MOST_PARTS)
    except OutOfTime:
        pass
    except KeyboardInterrupt:
        if not (inquiry.comparisons or inquiry.differences) or not keeps_partial_results():
            raise
    return inquiry.result()


def _panel(choices: Iterable[str | Backend]) -> dict[str, Backend]:
    """The backends by name, numbered where two instances have one name."""
    listed = list(choices) if is_list(choices) else []
    if not listed:
        raise InputError(f"expected a list of backends, not {quote(choices)}", ("backends",))
    panel: dict[str, Backend] = {}
    for number, choice in enumerate(listed):
        if choice not in listed[:number]:  # a backend that agrees with itself shows nothing
            backend = as_backend(choice)
            panel[backend.name if backend.name not in panel else f"{backend.name} #{number + 1}"] = backend
    return panel


@dataclass
class _Evidence:
    """All that is known of the whole problem, or of one part."""

    part: str | None = None
    known: Sequence[Verdict] = ()  # solutions that were found by other means
    answers: list[Answer] = field(default_factory=list)


class _Inquiry:
    def __init__(self, problem: Problem, panel: dict[str, Backend], run: Run) -> None:
        self.problem, self.panel, self.run = problem, panel, run
        if has_free_helpers(problem):
            self.panel = {name: Projecting(backend) for name, backend in panel.items()}
        self.names = tuple(panel)
        self.sign = problem.sense
        self.rng = random.Random(run.seed or 0)
        self.comparisons: list[Comparison] = []
        self.differences: list[Difference] = []
        self.errors: dict[str, str] = {}
        self.complete = False

    def conduct(self, most_parts: int | None) -> None:
        """The whole problem first. Each step takes a share of the time left, and passes on what it saves."""
        problem, whole = self.problem, _Evidence()
        by_seat = any(backend.by_seat for backend in self.panel.values())
        solving = Examiner(problem, lower(problem, "solve", by_seat=by_seat))
        self._ask(solving, "optimum" if problem.scored else "status", self._share(0.5), whole)
        counting = Examiner(problem, lower(problem, "count", by_seat=by_seat))
        self._ask(counting, "count", self._share(0.4), whole)
        listing = Examiner(problem, lower(problem, "list", by_seat=by_seat))
        listing.expected = counting.expected
        self._ask(listing, "solutions", self._share(0.6), whole)
        unfinished = {answer.question for answer in whole.answers if not answer.finished}
        self.complete = not unfinished and len(self.panel) == len(self.names)
        if "optimum" in unfinished:
            self._compare_parts(solving, ["optimum"], self._share(0.5), most_parts)
        if unfinished & {"count", "solutions"}:
            around = listing if listing.valid else solving  # a part needs a solution to start from
            self._compare_parts(around, ["solutions", "count"], self._share(1), most_parts)

    def result(self) -> CrossCheckResult:
        compared = any(len(comparison.answers) > 1 for comparison in self.comparisons)
        agreed = compared and not self.errors
        return CrossCheckResult(
            problem=self.problem,
            status="disagree" if self.differences else "agree" if agreed else "inconclusive",
            complete=self.complete and compared,
            backends=self.names,
            comparisons=tuple(self.comparisons),
            differences=tuple(self.differences),
            errors=FrozenDict(self.errors),
            seconds=self.run.elapsed,
        )

    def _share(self, fraction: float) -> Run:
        self.run.check()
        return self.run.part(self.run.remaining * fraction)

    def _ask(self, examiner: Examiner, question: Question, run: Run, evidence: _Evidence) -> None:
        answers, waiting = [], list(self.panel.items())
        try:
            for done, (name, backend) in enumerate(waiting):
                answer = examiner.ask(name, backend, question, run.part(run.remaining / (len(waiting) - done)))
                answers.append(answer)
                examiner.expected = max(examiner.expected, answer.count)
                if answer.error:
                    self.errors.setdefault(name, answer.error)
                if answer.hung:
                    del self.panel[name]
        finally:  # Ctrl-C must not lose a wrong answer
            evidence.answers += answers
            self._judge(evidence)
        finished = FrozenDict((a.backend, self._summary(a)) for a in answers if a.finished)
        refused = tuple(answer.backend for answer in answers if answer.fault)
        unfinished = tuple(name for name in self.names if name not in finished and name not in refused)
        self.comparisons.append(
            Comparison(question=question, part=evidence.part, answers=finished, unfinished=unfinished, refused=refused)
        )

    def _summary(self, answer: Answer) -> int | str:
        if answer.question in ("count", "solutions"):
            return answer.count
        if not answer.solutions:
            return "impossible"
        return "solved" if answer.question == "status" else best_score(answer.solutions, self.sign)

    def _judge(self, evidence: _Evidence) -> None:
        """Replace the differences, which later answers about the same problem can only make plainer."""
        self.differences = [
            replace(found, message=f"{evidence.part}, {found.message}") if evidence.part else found
            for found in differences(evidence.answers, evidence.known, self.sign)
        ]

    def _compare_parts(self, whole: Examiner, questions: list[Question], run: Run, most: int | None) -> None:
        if not whole.valid or self.differences:
            return
        parts = Parts(whole.lowered, self.rng)
        around, verdict = list(whole.valid.items())[-1]
        last_call = run.remaining / 10  # a part that is begun any later would hardly be finished
        for _ in range(most or sys.maxsize):
            if parts.free < 1 or run.remaining <= last_call < math.inf or self.differences or len(self.panel) < 2:
                return
            lowered, words = parts.draw(around)
            examiner, evidence = Examiner(self.problem, lowered), _Evidence(words, [verdict])
            allowed = min(run.remaining / (len(questions) + 1), TIME_LIMIT)  # leaving time for a smaller one
            allowance = run.part(allowed * len(questions))
            for question in questions:
                self._ask(examiner, question, allowance.part(allowed), evidence)
            if allowance.elapsed > allowed / 2:
                parts.shrink()
            elif allowance.elapsed < allowed / 8:
                parts.grow(examiner.expected)
            around, verdict = self.rng.choice([(around, verdict), *examiner.valid.items()])
