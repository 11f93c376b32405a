"""The fixed order in which a search without propagation expects to make the fewest placements.

Taking the constraints as independent, the expected number of ways to fill a set S of seats is the
number of ways to deal guests to them, times the chance that each seat, and each related pair in S,
accepts its guests. That does not depend on the order within S, and a search makes one placement for
each way to fill each prefix of its order. So the best order is a shortest path through the subsets.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from seatwise.models.checker import not_a_problem
from seatwise.models.common.display import Displayable
from seatwise.models.core import Model
from seatwise.models.problem.base import Problem
from seatwise.models.queens import Queens
from seatwise.models.seating import Seating
from seatwise.solvers.lowering import lower
from seatwise.solvers.runtime.interrupts import interruptible, keeps_partial_results
from seatwise.solvers.runtime.run import OutOfTime, Run, Stats


@dataclass(frozen=True, kw_only=True)
class BestOrder(Displayable):
    """Seats, rows or variables in the order to fill them. It can be used as the sequence itself."""

    problem: Problem = field(repr=False)
    order: tuple[str | int, ...]
    exact: bool  # no order is expected to do better
    expected: float | None  # placements in a full search; None if there was no time to estimate them
    expected_as_listed: float | None  # the same for the problem's own order: row by row
    reason: str | None = None  # why the search for an order was cut short
    stats: Stats

    @property
    def outlook(self) -> str:
        """The two estimates in words, and whether the search was cut short."""
        caveat = f" (partial, as {self.reason})" if self.reason else ""
        if self.expected is None or self.expected_as_listed is None:
            return f"there was no time for an estimate{caveat}"
        best, listed = map(_roughly, (self.expected, self.expected_as_listed))
        return f"a full search should make {best} placements, against {listed} in the problem's own order{caveat}"

    def __iter__(self) -> Iterator[str | int]:
        return iter(self.order)

    def __len__(self) -> int:
        return len(self.order)

    def __getitem__(self, index: int | slice) -> str | int | Sequence[str | int]:
        return self.order[index]


def _roughly(number: float) -> str:
    if number == math.inf:
        return "over 1e+308"
    return f"{float(f'{number:.3g}'):,.0f}" if number < 1e12 else f"{number:.3g}"


def _as_listed(problem: Problem) -> Sequence[str | int]:
    match problem:
        case Seating():
            return problem.unrolled.room.seats
        case Queens():
            return range(problem.n)
        case Model():
            return [x.name for x in problem.variables if not x.helper]
    raise not_a_problem(problem)


def best_order(problem: Problem, *, time_limit: float | None = None) -> BestOrder:
    """The order with the fewest expected placements: exactly so up to 20 seats, and a good one beyond.

    A time limit or Ctrl-C returns the best order so far.
    """
    from seatwise.solvers.ordering.estimate import Estimate
    from seatwise.solvers.ordering.paths import MOST_EXACT, better_orders

    run = Run(time_limit, 1)
    names = _as_listed(problem)
    best = listed = list(range(len(names)))
    estimate, exact, reason, interrupted = None, False, None, False
    try:
        with interruptible(run):
            model = lower(problem, by_seat=True, run=run).model
            estimate = Estimate(model, [i for i, x in enumerate(model.variables) if not x.helper], run)
            run.built()
            for order in better_orders(estimate, run):
                best = order
            exact = len(names) <= MOST_EXACT
    except OutOfTime:
        reason = "the time limit was reached"
    except KeyboardInterrupt:
        if not keeps_partial_results():
            raise
        reason, interrupted = "it was interrupted", True
    run.method = "all subsets" if exact else "heuristic"
    return BestOrder(
        problem=problem,
        order=tuple(names[i] for i in best),
        exact=exact,
        expected=estimate.placements(best) if estimate else None,
        expected_as_listed=estimate.placements(listed) if estimate else None,
        reason=reason,
        stats=run.stats("order", interrupted=interrupted),
    )
