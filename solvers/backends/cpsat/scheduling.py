"""Tasks as CP-SAT's intervals."""

from collections.abc import Sequence

from seatwise.solvers.backends.cpsat.formula import HIGHEST, LOWEST, TRUE, Formula
from seatwise.solvers.backends.cpsat.variables import EncodedVariable

Variables = Sequence[EncodedVariable]


def post_no_overlap(formula: Formula, starts: Variables, durations: Variables) -> None:
    tasks = [task for task in zip(starts, durations, strict=True) if task[1].domain[-1] > 0]
    formula.no_overlap([_interval(formula, *task) for task in tasks])


def post_cumulative(
    formula: Formula, starts: Variables, durations: Variables, demands: Variables, capacity: EncodedVariable
) -> None:
    """For demands that cannot be negative."""
    tasks = [task for task in zip(starts, durations, demands, strict=True) if task[1].domain[-1] > 0]
    intervals = [_interval(formula, start, duration) for start, duration, _ in tasks]
    formula.linear(capacity.terms(), (0, HIGHEST))
    formula.cumulative(intervals, [demand.terms() for *_, demand in tasks], capacity.terms())


def _interval(formula: Formula, start: EncodedVariable, duration: EncodedVariable) -> int:
    """To CP-SAT an interval of no length still may not lie within another, so then the task is absent."""
    shortest, longest = duration.domain[0], duration.domain[-1]
    if shortest == longest or (duration.size == 2 and shortest <= 0):
        when = [duration.equals(longest)] if shortest < longest else []
        return formula.interval(start.terms(), [(TRUE, longest)], [*start.terms(), (TRUE, longest)], when)
    end = formula.integer(range(start.domain[0] + shortest, start.domain[-1] + longest + 1))
    formula.linear([*start.terms(), *duration.terms(), (end, -1)], (0, 0))
    if shortest > 0:
        return formula.interval(start.terms(), duration.terms(), [(end, 1)])
    present = formula.boolean()
    formula.linear(duration.terms(), (1, HIGHEST), when=[present])
    formula.linear(duration.terms(), (LOWEST, 0), when=[~present])
    return formula.interval(start.terms(), duration.terms(), [(end, 1)], when=[present])
