"""What the checker says of a solution."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal, Self

from seatwise.models.common.display import Displayable
from seatwise.models.problem.base import Problem


@dataclass(frozen=True)
class Violation:
    """One broken rule or unmet wish."""

    rule: str
    message: str
    seats: tuple[str, ...] = ()  # squares for queens
    guests: tuple[str, ...] = ()  # variables for a core Model
    index: int | None = None  # of the rule or constraint in its problem
    points: int = 0  # what an unmet wish costs
    shortfall: bool = False  # something is missing, so seating more guests might mend it

    def __str__(self) -> str:
        return self.message

    def of_rule(self, index: int) -> "Violation":
        """Written out, as a check makes thousands, and `replace` takes twice as long."""
        return Violation(self.rule, self.message, self.seats, self.guests, index, self.points, self.shortfall)

    def saying(self, message: str) -> Self:
        return replace(self, message=message)

    def as_shortfall(self) -> Self:
        return replace(self, shortfall=True)

    def times(self, number: int) -> Self:
        """An unmet wish that stands for so many."""
        return replace(self, points=self.points * number)


@dataclass(frozen=True)
class Tally:
    """How a rule is met over all: pairs by how often they meet, or guests by the choice that they get."""

    rule: str
    message: str
    counts: Mapping[Any, int]
    index: int = 0  # of the rule in its problem

    def __str__(self) -> str:
        return self.message


@dataclass(frozen=True, repr=False)
class Verdict(Displayable):
    problem: Problem
    solution: Any
    complete: bool
    violations: tuple[Violation, ...]
    score: int | None = None
    unmet: tuple[Violation, ...] = ()
    unseated: tuple[str, ...] = ()  # a name for each seat that is wanting, so once for each round
    tallies: tuple[Tally, ...] = ()

    @property
    def ok(self) -> bool:
        return not self.violations

    @property
    def status(self) -> Literal["valid", "unfinished", "broken"]:
        """`unfinished` means that all that is placed so far is legal."""
        if self.complete:
            return "valid" if self.ok else "broken"
        return "unfinished" if all(violation.shortfall for violation in self.violations) else "broken"

    def __bool__(self) -> bool:
        return self.ok

    def __repr__(self) -> str:
        messages = [violation.message for violation in self.violations]
        return f"Verdict(ok={self.ok}, complete={self.complete}, score={self.score}, violations={messages})"
