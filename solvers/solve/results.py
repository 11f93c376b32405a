"""What `solve` returns."""

from dataclasses import dataclass, field
from typing import Any, Literal

from seatwise.models.checker.values import value_in
from seatwise.models.common.display import Displayable
from seatwise.models.common.errors import InputError
from seatwise.models.problem.base import Problem
from seatwise.models.problem.verdict import Violation
from seatwise.solvers.runtime.run import Stats

Status = Literal["solved", "optimal", "impossible", "unknown"]


@dataclass(frozen=True, kw_only=True)
class Result(Displayable):
    """The answer to `solve`. Its solution has passed the checker."""

    problem: Problem = field(repr=False)
    status: Status
    solution: Any = None
    score: int | None = None
    bound: int | None = None  # no solution scores better than this
    unseated: tuple[str, ...] = ()
    unmet: tuple[Violation, ...] = ()  # the wishes that this solution does not grant
    reason: str | None = None  # why it is impossible, or why the search stopped early
    stats: Stats

    def __bool__(self) -> bool:
        return self.solution is not None

    def value(self, items: Any) -> Any:
        """What an expression or a constraint comes to in the solution; for an array or a list, a NumPy array."""
        if self.solution is None:
            raise InputError(f"there is no solution to take values from, as the status is {self.status}")
        return value_in(self.problem, self.solution, items)


def ambiguous_truth(what: str) -> InputError:
    """For an answer whose truth could mean either that there is a solution or that there is evidence against one."""
    return InputError(f'{what} is neither true nor false; test its status, as in `.status == "impossible"`')


def gap_in_words(score: int | None, bound: int | None) -> str | None:
    """None if there is no gap to speak of. The share is of the score, and is rounded up."""
    if score is None or bound is None or bound == score:
        return None
    gap = abs(bound - score)
    if gap > abs(score) or bound == 0:  # a share of the score would say nothing
        return f"within {gap:,} of the best possible"
    thousandths = -(-1000 * gap // abs(score))
    percent = thousandths / 10 if thousandths < 100 else -(-thousandths // 10)
    return f"within {gap:,} ({percent:g}%) of the best possible"
