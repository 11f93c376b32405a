"""The grounds for saying that a problem has no solution, or no better one."""

from dataclasses import dataclass

from seatwise.models.core import Model


@dataclass(frozen=True)
class Proof:
    by: str  # the backend whose search was exhaustive, or "precheck"
    model: Model | None  # what was searched; a precheck reads the problem itself
    certificate: object | None = None  # covers the Model only, not the lowering that made it
    reason: str | None = None  # a precheck's argument, in a sentence
