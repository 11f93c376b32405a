"""What `cross_check` returns."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from seatwise.models.common.display import Displayable
from seatwise.models.common.errors import listing
from seatwise.models.problem.base import Problem

Question = Literal["status", "optimum", "count", "solutions"]


@dataclass(frozen=True, kw_only=True)
class Comparison:
    """One question that was put to the backends."""

    question: Question
    part: str | None = None  # what was held fixed; None for the whole problem
    answers: Mapping[str, int | str]  # of the backends that finished; for `solutions`, how many
    unfinished: tuple[str, ...] = ()
    refused: tuple[str, ...] = ()  # those that gave an invalid solution, or one twice

    def __str__(self) -> str:
        said = [
            f"{answer} ({', '.join(name for name in self.answers if self.answers[name] == answer)})"
            for answer in dict.fromkeys(self.answers.values())
        ]
        if self.refused:
            said.append(f"{listing(self.refused)} answered wrongly")
        if self.unfinished:
            said.append(f"{listing(self.unfinished)} did not finish")
        return f"{self.question}{f' {self.part}' if self.part else ''}: {'; '.join(said)}"


@dataclass(frozen=True, kw_only=True)
class Difference:
    """Answers that cannot all be right."""

    message: str
    backends: tuple[str, ...]  # the one at fault; or, where nothing shows which is, those that differ
    witness: Any = None  # the solution that shows it, if one does

    def __str__(self) -> str:
        if self.witness is None:
            return self.message
        if isinstance(self.witness, Mapping):
            return f"{self.message}: {', '.join(f'{key}={value}' for key, value in self.witness.items())}"
        return f"{self.message}: {list(self.witness)}"


@dataclass(frozen=True, kw_only=True)
class CrossCheckResult(Displayable):
    """Whether the backends agree, and on what."""

    problem: Problem = field(repr=False)
    status: Literal["agree", "disagree", "inconclusive"]
    complete: bool  # every backend answered every question about the whole problem
    backends: tuple[str, ...]
    comparisons: tuple[Comparison, ...]
    differences: tuple[Difference, ...] = ()
    errors: Mapping[str, str]  # by backend: how it crashed
    seconds: float

    def __bool__(self) -> bool:
        return self.status == "agree"

    def __str__(self) -> str:
        extent = "the whole problem" if self.complete else "as far as they finished"
        lines = [f"{self.status}: compared {listing(self.backends)}, {extent}"]
        shown = [c for c in self.comparisons if c.part is None or self.status != "agree"]
        lines += [f"  {item}" for item in (*shown, *self.differences)]
        if self.status == "agree" and (parts := {c.part for c in self.comparisons if c.part and len(c.answers) > 1}):
            lines.append(f"  parts of the problem that two or more finished: {len(parts)}")
        lines += [f"  {name} crashed: {error}" for name, error in self.errors.items()]
        return "\n".join(lines)
