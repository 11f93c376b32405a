"""What `solve` returns."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from seatwise.models.checker.values import value_in
from seatwise.models.common.display import Displayable
from seatwise.models.common.errors import InputError
from seatwise.models.problem.base import Problem
from seatwise.models.problem.verdict import Tally, Violation
from seatwise.solvers.runtime.run import Stats

Status = Literal["solved", "optimal", "impossible", "unknown"]
SHOWN = 3  # scores, beside a progress bar


class Improvement(NamedTuple):
    """A better solution or a tighter bound, and when it came."""

    seconds: float
    score: int | None
    bound: int | None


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
    tallies: tuple[Tally, ...] = ()  # how often pairs meet, and which choices guests get
    reason: str | None = None  # why it is impossible, or why the search stopped early
    history: tuple[Improvement, ...] = field(default=(), repr=False)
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


def progress_in_words(history: Sequence[Improvement]) -> list[str]:
    """The latest scores, when the best came, and its gap."""
    firsts = [now for before, now in zip([None, *history], history, strict=False) if not before or before[1] != now[1]]
    if not firsts or firsts[-1].score is None:
        return []
    scores = " -> ".join(str(each.score) for each in firsts[-SHOWN:])
    gap = gap_in_words(history[-1].score, history[-1].bound)
    return [f"best score {scores} at {firsts[-1].seconds:.1f} s", *([gap] if gap else [])]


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
