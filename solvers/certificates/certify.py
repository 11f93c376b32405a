"""Deciding a problem so that the answer can be checked: `auto` finds solutions, and CaDiCaL proves the rest."""

import math
import os
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import IO, Any

from seatwise.models.checker import check, not_a_problem
from seatwise.models.common.errors import InputError
from seatwise.models.formats.disk import FileName, as_file_name
from seatwise.models.problem import base
from seatwise.models.problem.base import Problem
from seatwise.models.problem.digest import digest
from seatwise.models.problem.verdict import Verdict
from seatwise.solvers.backends import require
from seatwise.solvers.certificates import archive
from seatwise.solvers.certificates.formula import ENCODING, Formula
from seatwise.solvers.certificates.results import Certificate, Claim
from seatwise.solvers.certificates.verify import VALID
from seatwise.solvers.certificates.witnesses import find_witness
from seatwise.solvers.runtime.answers import BackendError, Unsupported
from seatwise.solvers.runtime.interrupts import interruptible, keeps_partial_results
from seatwise.solvers.runtime.run import OutOfTime, Run
from seatwise.solvers.solve.api import solve_within
from seatwise.solvers.solve.helpers import checking_within

FIRST_TURN = 0.3  # seconds in which `auto` looks for a solution; each later turn is twice the last
PROVER_TURNS = 8  # CaDiCaL's turn is this many times as long
BEST_FIRST = 10.0  # seconds, and at most a third of the time, in which `auto` looks for the best solution


def certify(
    problem: Problem,
    path: FileName,
    *,
    time_limit: float | None = None,
    workers: int | None = None,
    seed: int | None = None,
) -> Certificate:
    """Decide the problem, and write the evidence to a zip file that `verify` checks.

    A solution that cannot be proved best in time, or before Ctrl-C, is certified as `solved`.
    """
    if not isinstance(problem, Problem):
        raise not_a_problem(problem)
    target = Path(as_file_name(path))
    if target.is_dir() or not os.access(target.parent, os.W_OK):
        raise InputError("cannot be written; choose a file in a folder that exists", file=str(path))
    run = Run(time_limit, workers, seed)
    certifier = _Certifier(problem, path, run)
    try:
        with interruptible(run), checking_within(run):
            return certifier.decide()
    except OutOfTime:
        return certifier.settle("the time ran out before a proof was found")
    except Unsupported as refusal:
        return certifier.settle(refusal.cause)
    except KeyboardInterrupt:
        if certifier.best is None or not keeps_partial_results():
            raise
        return certifier.settle("it was interrupted before a proof was found")


class _Certifier:
    def __init__(self, problem: Problem, path: FileName, run: Run) -> None:
        self.problem, self.path, self.run = problem, path, run
        self.best: Verdict | None = None
        self._digest = ""
        self._is_decided = False  # whether there is a solution

    def decide(self) -> Certificate:
        self._digest = digest(self.problem)  # now, as it may take longer than is left once the time is up
        if (found := self._by_counting()) is not None:
            return found
        self._ask_auto(min(BEST_FIRST, self.run.remaining / 3) if self.problem.scored else FIRST_TURN)
        while self.best is None or self.problem.scored:
            if self.best is not None and (found := self._by_counting()) is not None:
                return found
            if (found := self._by_proof()) is not None:
                return found
        return self.settle(None)

    def settle(self, reason: str | None) -> Certificate:
        """For what can be shown without a refutation."""
        if self.best is None:
            return Certificate(problem=self.problem, status="unknown", reason=reason, seconds=self.run.elapsed)
        return self._write(VALID, None, {}, f"not proved best: {reason}" if reason and self.problem.scored else None)

    @property
    def _score(self) -> int | None:
        return None if self.best is None else self.best.score

    def _ask_auto(self, seconds: float) -> None:
        found = solve_within(self.run.part(seconds), self.problem)
        self._is_decided = found.status != "unknown"
        if found.solution is not None:
            self.best = check(self.problem, found.solution)

    def _by_counting(self) -> Certificate | None:
        if not (witness := find_witness(self.problem, self._score)):
            return None
        return self._write(witness.statement, "witness", {archive.WITNESS: archive.as_json(witness.model_dump())})

    def _by_proof(self) -> Certificate | None:
        """None if a solution, or a better one, turns up instead."""
        try:
            formula = Formula(self.problem, self._score, self.run)
            with tempfile.TemporaryFile() as proof:
                if not self._refute(formula, proof):
                    return None
                members = {archive.FORMULA: formula.dimacs(), archive.PROOF: _up_to_the_empty_clause(proof)}
                return self._write(formula.refutation, "proof", members)
        except Unsupported:
            if not self._is_decided:  # no proof is to be had, but a solution needs none
                self._ask_auto(self.run.remaining)
                if self.best is not None:
                    return None
            raise

    def _refute(self, formula: Formula, proof: IO[bytes]) -> bool:
        """Until it is known whether there is a solution, CaDiCaL and `auto` take turns."""
        require("sat", "a proof")
        from seatwise.solvers.backends.sat.cadical import Cadical

        before, assignment = self.best, None
        with Cadical.following(formula.cnf, self.run.seed, proof) as solver:
            for seconds in (FIRST_TURN * 2**turn for turn in count()):
                with suppress(OutOfTime):
                    assignment = solver.solve(self.run.part(math.inf if self._is_decided else PROVER_TURNS * seconds))
                    break
                self.run.check()
                self._ask_auto(2 * seconds)
                if self.best is not before:
                    return False
        if assignment:
            self._take(formula.decode(assignment))
        return not assignment

    def _take(self, solution: Any) -> None:
        verdict, sense = check(self.problem, solution), self.problem.sense
        if not verdict.ok or (self._score is not None and sense * (verdict.score or 0) <= sense * self._score):
            raise BackendError("the formula has a solution that the checker refuses")
        self.best, self._is_decided = check(self.problem, verdict.solution), True  # with its best helpers

    def _write(
        self,
        evidence: str,
        refutation: archive.Refutation | None,
        members: Mapping[str, Iterable[bytes]],
        reason: str | None = None,
    ) -> Certificate:
        claim: Claim = "impossible" if self.best is None else "optimal" if refutation else "solved"
        manifest = archive.Manifest(
            format=archive.FORMAT,
            problem=self._digest,
            claim=claim,
            score=self._score,
            refutation=refutation,
            encoding=ENCODING if refutation == "proof" else None,
        )
        solution = None if self.best is None else self.best.solution
        if solution is not None:
            members = {archive.SOLUTION: archive.as_json({"format": base.FORMAT, "solution": solution}), **members}
        archive.write(self.path, manifest, members)
        return Certificate(
            problem=self.problem,
            status=claim,
            solution=solution,
            score=self._score,
            evidence=evidence,
            reason=reason,
            seconds=self.run.elapsed,
        )


def _up_to_the_empty_clause(proof: IO[bytes]) -> Iterator[bytes]:
    """CaDiCaL may go on to delete clauses, and may leave the last line out if the formula fails as it is read."""
    proof.seek(0)
    for piece in archive.whole_lines(proof):
        lines, empty_clause, _ = (b"\n" + piece).partition(b"\n0\n")
        if empty_clause:
            yield (lines + b"\n")[1:]
            break
        yield piece
    yield b"0\n"
