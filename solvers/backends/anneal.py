"""The name `anneal`: the local search, which can be asked for wherever one good plan will do."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from seatwise.models.problem.base import Problem
from seatwise.models.seating import Seating
from seatwise.solvers.runtime.answers import Unsupported
from seatwise.solvers.runtime.clock import current_clock
from seatwise.solvers.runtime.run import Run

ONLY_PLANS = (
    "anneal only looks for one good plan of a seating: it cannot list, count, prove, or solve queens or a core Model;"
    " use backtracker or cpsat"
)


@dataclass(frozen=True)
class Anneal:
    """It is no `Backend`: it reads the seating itself, and its end proves nothing."""

    name = "anneal"

    def plans(
        self,
        problem: Problem,
        run: Run,
        *,
        partial: bool = False,
        quick: bool = False,
        start: Mapping[str, Any] | None = None,
    ) -> Iterator[Any]:
        """Ever better plans that meet every hard rule."""
        if not isinstance(problem, Seating):
            raise Unsupported(ONLY_PLANS)
        with current_clock().paused():  # the import takes longer than many a search
            from seatwise.solvers.local_search.api import plans

        return plans(problem, run, partial=partial, quick=quick, start=start)
