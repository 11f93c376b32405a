"""What `certify` and `verify` return."""

from dataclasses import dataclass, field
from typing import Any, Literal

from seatwise.models.problem.base import Problem
from seatwise.solvers.solve.results import Status, ambiguous_truth

Claim = Literal["solved", "optimal", "impossible"]


@dataclass(frozen=True, kw_only=True)
class Certificate:
    """What the file shows. With the status `unknown`, none was written."""

    problem: Problem = field(repr=False)
    status: Status
    solution: Any = None
    score: int | None = None
    evidence: str | None = None  # what the file holds, in a sentence
    reason: str | None = None  # why it shows no more than this
    seconds: float

    def __bool__(self) -> bool:
        raise ambiguous_truth("a certificate")


@dataclass(frozen=True, kw_only=True)
class Verification:
    ok: bool
    claim: Claim | None = None  # None if the file cannot be read so far
    score: int | None = None
    evidence: str | None = None  # what was checked, in a sentence
    reason: str | None = None  # why it fails

    def __bool__(self) -> bool:
        return self.ok
