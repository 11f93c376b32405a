"""Posts tasks that share a resource."""

from collections.abc import Sequence
from itertools import combinations

from seatwise.models.core import Variable
from seatwise.models.core.constraints.scheduling import Cumulative, NoOverlap
from seatwise.solvers.search import arrays
from seatwise.solvers.search.arrays import BOUND_MOVED, INFINITY
from seatwise.solvers.search.posting import sums
from seatwise.solvers.search.posting.store import Posting, Propagator
from seatwise.solvers.search.posting.variables import between, opposite

MOST_ORDERED = 120  # tasks; more have too many pairs for a Boolean each

Task = tuple[Variable, Variable]  # a start and a duration


def no_overlap(posting: Posting, constraint: NoOverlap) -> None:
    tasks = [task for task in zip(constraint.starts, constraint.durations, strict=True) if task[1].domain[-1] > 0]
    if len(tasks) <= MOST_ORDERED:
        for one, other in combinations(tasks, 2):
            _order(posting, one, other)
    else:
        _time_table(posting, tasks, [posting.constant(1)] * len(tasks), posting.constant(1))


def cumulative(posting: Posting, constraint: Cumulative) -> None:
    """If no two tasks fit side by side, their order says more than a time-table does."""
    capacity, tasks, demands = posting.plain(constraint.capacity), [], []
    for start, duration, demand in zip(constraint.starts, constraint.durations, constraint.demands, strict=True):
        if duration.domain[-1] > 0 and demand.domain[-1] > 0:
            tasks.append((start, duration))
            demands.append(posting.plain(demand))
    posting.restrict(capacity, range(INFINITY))
    least, most = posting.domains[capacity][0], posting.domains[capacity][-1]
    large = [task for task, x in zip(tasks, demands, strict=True) if 2 * posting.domains[x][0] > most]
    for (_, duration), x in zip(tasks, demands, strict=True):
        if posting.domains[x][-1] > least:
            fits = sums.Sum.of(posting, [(x, 1), (capacity, -1)], "<=", 0)
            sums.either(posting, [sums.sum_of(posting, [duration], [1], "<=", 0), fits])
    if len(large) == len(tasks) <= MOST_ORDERED:
        for one, other in combinations(tasks, 2):
            _order(posting, one, other)
    else:
        _time_table(posting, tasks, demands, capacity)


def _order(posting: Posting, one: Task, other: Task) -> None:
    """A Boolean says which goes first. It is a better thing to branch on, and to learn about, than either start."""
    first = sums.sum_of(posting, (*one, other[0]), (1, 1, -1), "<=", 0)
    second = sums.sum_of(posting, (*other, one[0]), (1, 1, -1), "<=", 0)
    idle = [sums.sum_of(posting, [task[1]], [1], "<=", 0) for task in (one, other) if task[1].domain[0] <= 0]
    if idle:
        sums.either(posting, [*idle, first, second])
    else:  # each order excludes the other, so the starts determine the Boolean
        sums.require(posting, first, is_first := posting.new_atom())
        sums.require(posting, second, opposite(is_first))


def _time_table(posting: Posting, tasks: Sequence[Task], demands: Sequence[int], capacity: int) -> None:
    scope = [posting.plain(task[column]) for column in range(2) for task in tasks] + [*demands, capacity]
    seen = set()
    for member, x in enumerate(scope):
        if x in seen and len(posting.domains[x]) > 1:  # the propagator reads each column as it was when it began
            scope[member] = posting.new(posting.domains[x])
            posting.propagators.append(Propagator(arrays.EQUAL, (scope[member], x), (1, -1)))
        seen.add(x)
    shortest = [(between(posting.domains[x], 1, INFINITY) or [1])[0] for x in scope]
    posting.propagators.append(Propagator(arrays.CUMULATIVE, scope, shortest, wakes_on=BOUND_MOVED))
