"""Checking a certificate. Nothing here searches, and nothing in the file is taken on trust."""

import hashlib
import re
from collections.abc import Iterable

from seatwise.models.checker import check, not_a_problem
from seatwise.models.common.errors import InputError, quote
from seatwise.models.formats.disk import FileName, as_file_name
from seatwise.models.problem.base import Problem
from seatwise.models.problem.digest import digest
from seatwise.solvers.certificates.archive import (
    FORMULA,
    PROOF,
    SOLUTION,
    WITNESS,
    Archive,
    Manifest,
    in_member,
    opened,
)
from seatwise.solvers.certificates.formula import ENCODING, Formula
from seatwise.solvers.certificates.results import Verification
from seatwise.solvers.certificates.witnesses import parse_witness
from seatwise.solvers.runtime.answers import Unsupported
from seatwise.solvers.runtime.run import Run
from seatwise.solvers.runtime.watchdog import Enforced

VALID = "the solution meets every rule"


def verify(problem: Problem, path: FileName, *, time_limit: float | None = None) -> Verification:
    """Whether the file that `certify` wrote shows its claim of this problem. Past the limit it raises OutOfTime."""
    if not isinstance(problem, Problem):
        raise not_a_problem(problem)
    manifest, run = None, Run(time_limit)
    with opened(as_file_name(path)) as file:
        try:
            with Enforced(run):
                archive = Archive(file)
                manifest = archive.manifest()
                evidence = _confirm(problem, archive, manifest)
        except Unsupported:  # the fault is not the file's
            raise
        except InputError as fault:
            return Verification(ok=False, claim=manifest.claim if manifest else None, reason=str(fault))
    return Verification(ok=True, claim=manifest.claim, score=manifest.score, evidence=evidence)


def _confirm(problem: Problem, archive: Archive, manifest: Manifest) -> str:
    if manifest.problem != digest(problem):
        raise InputError("it was made for another problem, or this one has been changed since")
    score = None if manifest.claim == "impossible" else _score(problem, archive)
    if score != manifest.score:
        raise InputError(f"it claims the score {quote(manifest.score)}, but shows the score {score}")
    if manifest.claim == "solved":
        return VALID
    if manifest.refutation is None:
        raise InputError(f"it claims {manifest.claim}, but holds no refutation")
    if manifest.refutation == "witness":
        data = archive.json(WITNESS)
        with in_member(WITNESS):
            return parse_witness(data).confirm(problem, score)
    if manifest.encoding != ENCODING:
        raise InputError(f"this release builds encoding {ENCODING}, not {quote(manifest.encoding)}; upgrade Seatwise")
    return _refuted(Formula(problem, score, Run()), archive)


def _score(problem: Problem, archive: Archive) -> int | None:
    data = archive.json(SOLUTION)
    with in_member(SOLUTION):
        verdict = check(problem, data.get("solution") if isinstance(data, dict) else None)
        if not verdict.ok:
            raise InputError(str(verdict.violations[0]))
    return verdict.score


def _refuted(formula: Formula, archive: Archive) -> str:
    from seatwise.solvers.certificates.proof_checker.checker import fault_in_proof

    clauses = list(formula.clauses())
    if _digest(archive.pieces(FORMULA)) != _digest([formula.header(), *clauses]):  # it would mislead other checkers
        raise InputError(f"{FORMULA} is not the formula of this problem and claim")
    if fault := fault_in_proof(formula.cnf.variables, clauses, archive.pieces(PROOF)):
        raise InputError(f"{PROOF}: {fault}")
    return formula.refutation


def _digest(pieces: Iterable[bytes]) -> bytes:
    """Of all but the comments."""
    running = hashlib.sha256()
    for piece in pieces:
        running.update(re.sub(rb"(?m)^c.*\n", b"", piece) if b"c" in piece else piece)
    return running.digest()
