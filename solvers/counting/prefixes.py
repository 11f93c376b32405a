"""The split that suits any Model: a piece for each way to fix a few variables."""

import math
import threading
from collections.abc import Iterator

from seatwise.models.core import Model
from seatwise.solvers.counting.job import Job
from seatwise.solvers.runtime.run import Run

MOST_PIECES = 4096


def choose_prefix(model: Model, most: int = MOST_PIECES) -> list[int]:
    """The positions of the variables with the smallest domains, which a search would take first as well."""
    sizes = [len(x.domain) for x in model.variables]
    undecided = [i for i, x in enumerate(model.variables) if sizes[i] > 1 and not x.helper]
    prefix, pieces = [], 1
    # The last variables are left to the search: fixing them all would be listing.
    for position in sorted(undecided, key=sizes.__getitem__)[: math.ceil(len(undecided) / 3)]:
        if pieces * sizes[position] <= most:
            pieces *= sizes[position]
            prefix.append(position)
    return prefix


class PrefixJob(Job):
    """A piece gives a value to each variable of the prefix."""

    def __init__(self, model: Model, method: str, prefix: list[int] | None = None) -> None:
        self.model, self.method = model, method
        self._prefix = choose_prefix(model) if prefix is None else prefix
        self.pieces = math.prod(len(model.variables[position].domain) for position in self._prefix)

    @property
    def fingerprint(self) -> str:
        return f"prefixes: {self._prefix}"

    def fixed(self, piece: int) -> list[tuple[int, int]]:
        """The position and value of each fixed variable: the digits of the piece's number."""
        pairs = []
        for position in self._prefix:
            domain = self.model.variables[position].domain
            piece, digit = divmod(piece, len(domain))
            pairs.append((position, domain[digit]))
        return pairs

    def parts(self, piece: int) -> Iterator[tuple[int, Model]]:
        variables = self.model.variables
        yield 1, self.model.restrict({variables[i].name: [value] for i, value in self.fixed(piece)})


class SearchJob(PrefixJob):
    """Counts by the backtracker's general search."""

    def __init__(self, model: Model, prefix: list[int] | None = None) -> None:
        super().__init__(model, "search", prefix)
        self._own = threading.local()

    def count(self, piece: int, run: Run) -> Iterator[int]:
        return self._count(self.fixed(piece), run)

    def count_whole(self, run: Run) -> Iterator[int]:
        return self._count([], run)

    def _count(self, fixed: list[tuple[int, int]], run: Run) -> Iterator[int]:
        from seatwise.solvers.search.enumeration import Enumeration

        if getattr(self._own, "run", None) is not run:
            self._own.search, self._own.run = Enumeration(self.model, run), run
        yield from self._own.search.count(fixed)
