"""Auditing a long count: a random sample of its checkpoint's pieces is counted again by other backends."""

import random
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace

from seatwise.models.common.errors import InputError
from seatwise.models.common.fields import FrozenDict
from seatwise.models.core import Model
from seatwise.models.formats.disk import FileName
from seatwise.models.problem.base import Problem
from seatwise.models.problem.digest import digest
from seatwise.solvers.backends import as_backend
from seatwise.solvers.backends import backend as named_backend
from seatwise.solvers.backends.backtracker import Backtracker
from seatwise.solvers.backends.base import Backend
from seatwise.solvers.backends.projection import Projecting
from seatwise.solvers.count import symmetry
from seatwise.solvers.count.checkpoint import Contents, read
from seatwise.solvers.count.header import Term, stored_options
from seatwise.solvers.counting.job import Job
from seatwise.solvers.cross_check.answers import Examiner
from seatwise.solvers.cross_check.results import Comparison, CrossCheckResult, Difference
from seatwise.solvers.lowering import Lowered, lower
from seatwise.solvers.lowering.determinacy import has_free_helpers
from seatwise.solvers.runtime.answers import Unsupported, Values
from seatwise.solvers.runtime.interrupts import interruptible, keeps_partial_results
from seatwise.solvers.runtime.run import OutOfTime, Run

RECORDED = "the checkpoint"


def audit(
    problem: Problem,
    path: FileName,
    panel: Mapping[str, Backend],
    run: Run,
    most: int | None,
    cross_check: Callable[[], CrossCheckResult],
) -> CrossCheckResult:
    """Have each backend recount up to `most` pieces, as far as the time allows.

    Where no other backend finishes a piece, the one that counted them recounts a sample, which tests
    the record, and then `cross_check` tests that backend.
    """
    inspection = _Inspection(problem, read(path), run, most)
    independent = False
    try:
        with interruptible(run):
            maker, model, job = remake(problem, inspection.contents, panel, run, path)
            auditors = _auditors(panel, maker, job)
            if isinstance(maker, Projecting):
                auditors = {name: Projecting(backend) for name, backend in auditors.items()}
            for done, (name, backend) in enumerate(auditors.items()):
                inspection.recount(name, backend, model, job, 0.7 / (len(auditors) - done))
            independent = bool(inspection.confirmed)
            if not independent:
                inspection.recount(f"{maker.name} again", None, model, job, 0.5)
    except OutOfTime:
        pass
    except KeyboardInterrupt:
        if not inspection.comparisons or not keeps_partial_results():
            raise
        return inspection.result(independent)
    result = inspection.result(independent)
    if independent or result.differences or result.errors or not inspection.confirmed:
        return result
    general = cross_check()
    backends = tuple(dict.fromkeys(result.backends + general.backends))
    return replace(general, complete=False, backends=backends, comparisons=result.comparisons + general.comparisons)


def remake(
    problem: Problem, contents: Contents, panel: Mapping[str, Backend], run: Run, path: FileName
) -> tuple[Backend, Model, Job]:
    """The backend, Model and job that the checkpoint was written for."""
    header = contents.header
    if header.problem != digest(problem):
        raise InputError("is the checkpoint of another problem; name the one that it counts", file=str(path))
    in_panel = (b for b in panel.values() if (b.name, stored_options(b)) == (header.backend, header.options))
    maker = next(in_panel, None) or as_backend(named_backend(header.backend, **header.options))
    if has_free_helpers(problem):
        maker = Projecting(maker)
    model = Term.parse(header.term).model if header.term else lower(problem, "count", by_seat=maker.by_seat).model
    if digest(model) != header.model and not isinstance(problem, Model):
        _, model = next(symmetry.terms(problem, run))  # it was a count up to symmetry, in an older format
    return maker, model, header.job(problem, model, maker, run, path)


def _auditors(panel: Mapping[str, Backend], maker: Backend, job: Job) -> dict[str, Backend]:
    """No method audits itself, but the backtracker's general search may audit its fast paths."""
    auditors: dict[str, Backend] = {}
    for name, backend in panel.items():
        if type(backend) is Backtracker:
            if job.method not in ("search", f"{backend.name} in pieces"):
                auditors[f"{name} search"] = replace(backend, bitboard=False, frontier=False, symmetry=False)
        elif backend.name != maker.name:
            auditors[name] = backend
    return auditors


@dataclass
class _Piece(Backend):
    """Counts one piece in place of the whole Model: by another backend, or else as the job itself does."""

    job: Job
    piece: int
    auditor: Backend | None

    def solutions(self, model: Model, run: Run) -> Iterator[Values]:
        raise Unsupported("a piece is only counted")

    def count(self, model: Model, run: Run) -> Iterator[int]:
        if self.auditor is None:
            yield from self.job.count(self.piece, run)
            return
        parts = [(1, model)] if self.job.pieces == 1 else self.job.parts(self.piece)
        if parts is None:
            raise Unsupported("this piece is not the count of a Model")
        for weight, part in parts:
            for number in self.auditor.count(part, run):
                yield weight * number


class _Inspection:
    def __init__(self, problem: Problem, contents: Contents, run: Run, most: int | None) -> None:
        self.problem, self.contents, self.run, self.most = problem, contents, run, most
        self.random = random.Random(run.seed)
        self.names = [RECORDED]
        self.confirmed: set[int] = set()
        self.comparisons: list[Comparison] = []
        self.differences: list[Difference] = []
        self.errors: dict[str, str] = {}

    def recount(self, name: str, auditor: Backend | None, model: Model, job: Job, share: float) -> None:
        """Take pieces at random; after one that proves too long, only those with much smaller counts."""
        counts, run = self.contents.counts, self.run.part(share * self.run.remaining)
        examiner = Examiner(self.problem, Lowered(model, model.named))
        # Empty pieces come last: a split can have many, and they would crowd out the rest.
        waiting = sorted(self.random.sample(sorted(counts), len(counts)), key=lambda piece: not counts[piece])
        self.names.append(name)
        tried = 0
        while waiting and run.remaining and tried != self.most and not self.differences:
            piece, tried = waiting.pop(0), tried + 1
            answer = examiner.ask(name, _Piece(job, piece, auditor), "count", run.part(run.remaining / 2))
            self._judge(piece, name, answer.count, answer.finished)
            if answer.error:
                self.errors[name] = answer.error
            if answer.error or answer.hung:
                return
            if not answer.finished:
                waiting = [other for other in waiting if 0 < 3 * counts[other] < answer.count]

    def _judge(self, piece: int, name: str, found: int, finished: bool) -> None:
        recorded, part = self.contents.counts[piece], f"of piece {piece}"
        answers: dict[str, int | str] = {RECORDED: recorded, name: found} if finished else {RECORDED: recorded}
        self.comparisons.append(
            Comparison(question="count", part=part, answers=FrozenDict(answers), unfinished=() if finished else (name,))
        )
        if found > recorded or (finished and found < recorded):
            counted = f"{name} counts {'' if finished else 'at least '}{found}"
            message = f"the checkpoint has {recorded} for piece {piece}, but {counted}"
            self.differences.append(Difference(message=message, backends=(RECORDED, name)))
        elif finished:
            self.confirmed.add(piece)

    def result(self, independent: bool) -> CrossCheckResult:
        agreed = independent and not self.errors
        return CrossCheckResult(
            problem=self.problem,
            status="disagree" if self.differences else "agree" if agreed else "inconclusive",
            complete=independent and len(self.confirmed) == self.contents.header.pieces,
            backends=tuple(self.names),
            comparisons=tuple(self.comparisons),
            differences=tuple(self.differences),
            errors=FrozenDict(self.errors),
            seconds=self.run.elapsed,
        )
