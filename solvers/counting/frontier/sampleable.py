"""What the ways of counting share: a budget, lower bounds on the way, and draws from the counts."""

from abc import abstractmethod
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import accumulate
from random import Random

from seatwise.solvers.counting.job import Job
from seatwise.solvers.runtime.run import Run

MEMORY = 2**30  # bytes of tables for each piece that is being counted


class SampleableJob(Job):
    """A count whose tables also tell how many solutions lie behind each choice."""

    @abstractmethod
    def draw(self, k: int, random: Random, run: Run) -> list[list[int]]:
        """k solutions, each uniform and independent of the rest; none if there are none.

        Raises TooWide if the tables do not fit in memory together.
        """


def rises(bounds: Iterable[int]) -> Iterator[int]:
    """From lower bounds that end with the true count, numbers that add up to it."""
    best = 0
    for bound in bounds:
        yield max(0, bound - best)
        best = max(best, bound)


def weighted(weights: Iterable[int], k: int, random: Random) -> list[int]:
    """k positions, each drawn in exact proportion to its weight. `Random.choices` rounds to floats."""
    ends = list(accumulate(weights))
    return [bisect_right(ends, random.randrange(ends[-1])) for _ in range(k)]


def from_pieces(
    counts: list[int], draw: Callable[[int, int], list[list[int]]], k: int, random: Random
) -> list[list[int]]:
    """k draws from pieces with these counts. `draw(piece, k)` is called at most once for each piece."""
    pieces = weighted(counts, k, random) if any(counts) else []
    drawn = {piece: iter(draw(piece, times)) for piece, times in Counter(pieces).items()}
    return [next(drawn[piece]) for piece in pieces]
