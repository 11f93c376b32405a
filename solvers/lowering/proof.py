"""The grounds for saying that a problem has no solution, or no better one."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Proof:
    by: str  # the backend whose search was exhaustive, or "precheck"
    reason: str | None = None  # a precheck's argument, in a sentence
