"""Tasks that share a resource. A task occupies `[start, start + duration)`, which may be no time at all."""

from collections.abc import Iterable, Sequence
from itertools import accumulate, combinations, pairwise
from typing import Any

from seatwise.models.common.errors import within
from seatwise.models.core import notation
from seatwise.models.core.constraints.base import Constraint, FlatConstraint, Operands, same_length
from seatwise.models.core.constraints.logic import any_of, as_truth
from seatwise.models.core.expression import Expression, as_term, terms_of, total
from seatwise.models.core.functions.choices import where
from seatwise.models.core.notation import Notation
from seatwise.models.core.operators import is_collection
from seatwise.models.core.record import record
from seatwise.models.core.terms import Node, Term, bounds_of
from seatwise.models.core.variable import Variable


@record
class NoOverlap(FlatConstraint):
    """No two tasks occupy the same moment."""

    constraint = "no_overlap"
    starts: tuple[Variable, ...]
    durations: tuple[Variable, ...]

    def __post_init__(self) -> None:
        same_length(starts=self.starts, durations=self.durations)

    def holds(self, values: Sequence[int]) -> bool:
        tasks = sorted((start, start + length) for start, length in zip(*self.split(values), strict=True) if length > 0)
        return all(end <= start for (_, end), (start, _) in pairwise(tasks))

    def decompose(self, operands: Operands) -> Iterable[Any]:
        for (one, first), (other, second) in combinations(zip(*self.split(operands), strict=True), 2):
            idle = [duration <= 0 for duration in (first, second) if duration.bounds[0] <= 0]
            yield any_of(one + first <= other, other + second <= one, idle)

    def write(self, operands: Sequence[Notation]) -> Notation:
        return notation.call("no_overlap", *self.split(operands))


@record
class Cumulative(FlatConstraint):
    """At no moment do the demands of the running tasks add up to more than the capacity."""

    constraint = "cumulative"
    starts: tuple[Variable, ...]
    durations: tuple[Variable, ...]
    demands: tuple[Variable, ...]
    capacity: Variable

    def __post_init__(self) -> None:
        same_length(starts=self.starts, durations=self.durations, demands=self.demands)

    @property
    def kind(self) -> type[Node]:
        """No solver's own cumulative takes a negative demand, so with one it is always decomposed."""
        return Constraint if any(bounds_of(demand)[0] < 0 for demand in self.demands) else Cumulative

    def holds(self, values: Sequence[int]) -> bool:
        *tasks, capacity = self.split(values)
        changes: dict[int, int] = {}
        for start, duration, demand in zip(*tasks, strict=True):
            if duration > 0:
                changes[start] = changes.get(start, 0) + demand
                changes[start + duration] = changes.get(start + duration, 0) - demand
        return bool(max(accumulate((changes[moment] for moment in sorted(changes)), initial=0)) <= capacity)

    def decompose(self, operands: Operands) -> Iterable[Any]:
        """The load rises only when a task starts, or when one with a negative demand ends."""
        *columns, capacity = self.split(operands)
        tasks = [(start, start + duration, demand) for start, duration, demand in zip(*columns, strict=True)]
        yield capacity >= 0
        for moment in [start for start, _, _ in tasks] + [end for _, end, demand in tasks if demand.bounds[0] < 0]:
            yield total(demand * ((start <= moment) & (moment < end)) for start, end, demand in tasks) <= capacity

    def write(self, operands: Sequence[Notation]) -> Notation:
        return notation.call("cumulative", *self.split(operands))


def no_overlap(starts: Any, durations: Any, *, present: Any = None) -> Constraint:
    """No two tasks run at the same time. One duration may stand for all. A task that is not `present` takes no part."""
    tasks = terms_of(starts)
    return NoOverlap.over(starts=tasks, durations=_durations(durations, present, len(tasks)))


def cumulative(starts: Any, durations: Any, demands: Any, capacity: Any, *, present: Any = None) -> Constraint:
    """The tasks that run at one time demand no more than `capacity`. One duration or demand may stand for all."""
    tasks = terms_of(starts)
    durations, demands = _durations(durations, present, len(tasks)), _each(demands, len(tasks))
    return Cumulative.over(starts=tasks, durations=durations, demands=demands, capacity=as_term(capacity))


def _durations(durations: Any, present: Any, tasks: int) -> tuple[Term, ...]:
    """A task that is absent takes no time, and so needs no other mark."""
    lengths = _each(durations, tasks)
    if present is None:
        return lengths
    with within("present"):
        flags = [as_truth(flag) for flag in _each(present, tasks)]
    same_length(durations=lengths, present=flags)
    return terms_of(
        Expression.of(flag) * length if isinstance(flag, int) or isinstance(length, int) else where(flag, length, 0)
        for flag, length in zip(flags, lengths, strict=True)
    )


def _each(items: Any, tasks: int) -> tuple[Term, ...]:
    return terms_of(items) if is_collection(items) else (as_term(items),) * tasks
