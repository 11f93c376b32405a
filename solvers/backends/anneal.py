"""The local search, as a backend."""

from collections.abc import Iterator

from seatwise.models.seating import Seating
from seatwise.solvers.backends.local_search import LocalSearch
from seatwise.solvers.local_search.api import plans
from seatwise.solvers.runtime.run import Run


class Anneal(LocalSearch[Seating]):
    """A local search that reads the seating itself, so that it can move whole parties."""

    name = "anneal"

    def plans(self, problem: Seating, run: Run, *, partial: bool = False) -> Iterator[dict[str, str]]:
        return plans(problem, run, partial=partial)
