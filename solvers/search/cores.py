"""Core-guided search (OLL, with weight-aware extraction): assume that every term of the objective is at its best.

If that fails, some terms cannot all be. Their sum becomes a new term that starts a step higher, so the bound on the
objective no longer waits for the search to decide which of them pays.
"""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from seatwise.solvers.search import arrays
from seatwise.solvers.search.arrays import BOUND_MOVED, HIGH_FELL, INFINITY, LOW_ROSE
from seatwise.solvers.search.atoms import AT_LEAST, OPPOSITE, key_of, sign_of, variable_of
from seatwise.solvers.search.engine import Engine
from seatwise.solvers.search.posting.store import Propagator
from seatwise.solvers.search.posting.variables import Atom

FEWEST_TERMS = 4  # fewer are bounded as well by probing
LARGEST_COST = 2**40  # so that no sum that is added can overflow


class Core(NamedTuple):
    views: Sequence[int]
    least: int  # of their sum
    weight: int


class Cores:
    """The gain is at most `gain_limit` less the weighted views of `_weights` and of the cores that are `_pending`."""

    def __init__(self, engine: Engine) -> None:
        self._engine, self._weights = engine, dict(engine.posting.costs)
        self._pending: list[Core] = []
        self._stratum = max(self._weights.values(), default=0) // 2  # lighter terms are not assumed yet
        self._limit: Propagator | None = None
        reach = sum(weight * max(-self._low(view), self._high(view)) for view, weight in self._weights.items())
        self.is_worthwhile = len(self._weights) >= FEWEST_TERMS and reach <= LARGEST_COST

    def assumptions(self) -> list[Atom]:
        """The heaviest first."""
        heavy = (view for view, weight in self._weights.items() if weight > self._stratum)
        open_ones = (view for view in heavy if self._low(view) < self._high(view))
        return [(view ^ OPPOSITE, -self._low(view)) for view in sorted(open_ones, key=lambda own: -self._weights[own])]

    def set_aside(self, core: Iterable[Atom]) -> None:
        """Take from its terms the weight that they have in common. The next core is found among what is left."""
        lows = {key ^ OPPOSITE: -value for key, value in core}
        if len(lows) < 2 or any(self._low(view) > low for view, low in lows.items()):
            return  # a bound has moved at the root, which says as much
        weight, step = min(self._weights[view] for view in lows), min(map(self._step, lows))
        self._pending.append(Core(list(lows), sum(lows.values()) + step, weight))
        for view in lows:
            self._weights[view] -= weight
            if not self._weights[view]:
                del self._weights[view]

    def widen(self) -> bool:
        """After a solution under all the assumptions. False if there is nothing more to assume."""
        if self._pending:
            self.reformulate()
            return True
        lighter = [weight for weight in self._weights.values() if weight <= self._stratum]
        self._stratum = max(lighter, default=0) // 2
        return bool(lighter)

    def reformulate(self) -> None:
        """Give each pending core its variable, and bound the gain by the new terms."""
        if not self._pending:
            return
        posting = self._engine.posting.copy()
        for views, least, weight in self._pending:
            total = posting.new(range(least, max(least, sum(map(self._high, views))) + 1))
            scope, signs = [*map(variable_of, views), total], [*map(sign_of, views), -1]
            posting.propagators.append(Propagator(arrays.LINEAR, scope, signs, wakes_on=BOUND_MOVED))
            self._weights[key_of(total, AT_LEAST)] = weight
        posting.propagators = [each for each in posting.propagators if each is not self._limit]
        self._limit, self._pending = _at_most({**self._weights, posting.gain: 1}, posting.gain_limit), []
        posting.propagators.append(self._limit)
        self._engine.extend(posting)

    def _low(self, view: int) -> int:
        return int(self._engine.domains.root_bound[view])

    def _high(self, view: int) -> int:
        return -self._low(view ^ OPPOSITE)

    def _step(self, view: int) -> int:
        """From its least value to the next."""
        domain = self._engine.posting.domains[variable_of(view)]
        if isinstance(domain, range):
            return 1
        values = sorted(sign_of(view) * value for value in domain)
        return values[min(bisect_right(values, self._low(view)), len(values) - 1)] - self._low(view)


def _at_most(weights: dict[int, int], limit: int) -> Propagator:
    scope, signed = list(map(variable_of, weights)), [sign_of(view) * weight for view, weight in weights.items()]
    events = [LOW_ROSE if weight > 0 else HIGH_FELL for weight in signed]
    return Propagator(arrays.LINEAR, scope, signed, -INFINITY, limit, wakes_on=events)
