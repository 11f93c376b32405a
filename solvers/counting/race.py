"""General search, run in turns beside a way of counting that may prove hopeless.

No estimate foresees what propagation will prune, so a sweep can take hours over what search lists at once.
Turns go by work done, in rough nanoseconds and never by the clock, so the winner is the same on any machine.
"""

from collections.abc import Iterator
from contextlib import suppress
from itertools import repeat

from seatwise.models.core import Model
from seatwise.solvers.counting.job import Job
from seatwise.solvers.runtime.answers import Unsupported
from seatwise.solvers.runtime.run import Run

SLICE_COST = 6e6  # of one slice of search
HEAD_START = 15e6  # work that is over before a search could be set up
SHARE = 0.25  # search's work, as a part of the other's
LONG = 2e9  # past this much work, search gets as much again
SOLUTION_COST = 2e3  # search rests while the known solutions alone would take it longer than the other has had
LISTING_COST = 50e3  # of handing a user one solution
MOST_AHEAD = 16e9  # of work that is foreseen, what search may be given its share of in advance


class SearchFinishedFirst(Exception):
    """Enumeration has finished first."""

    def __init__(self, count: int) -> None:
        self.count = count


class Race(Run):
    """A part of a run, in which `spend` gives search its turns."""

    def __init__(self, model: Model, run: Run) -> None:
        super().__init__(None, run.workers, run.seed)
        self._parent, self.limited = run, run.limited
        self.known = 0  # solutions, by either side
        self.searcher = run.part()
        self._slices = _slices(model, self.searcher)
        self._work = self._searched = 0.0
        self._found = 0

    def spend(self, work: float) -> None:
        """The other side has done this much more. Raises SearchFinishedFirst if search ends in its turn."""
        self._work += work
        work = self._work - HEAD_START
        self._search(max(SHARE * work, work - LONG), self._work / SOLUTION_COST)

    def foresee(self, work: float) -> None:
        """As `spend`, before work that cannot be interrupted. A delay is worth less, so fewer solutions end it."""
        work = min(work, MOST_AHEAD)
        self._search(SHARE * (work - HEAD_START), work / LISTING_COST)

    @property
    def has_searched(self) -> bool:
        return self.searcher.nodes is not None

    def finish_alone(self) -> Iterator[int]:
        """Numbers that add up to the count, by a search that `has_searched`, from where it stands."""
        yield self._found
        yield from self._slices

    def _search(self, due: float, plenty: float) -> None:
        while self._searched < due and self.known < plenty:
            if (found := next(self._slices, None)) is None:
                raise SearchFinishedFirst(self._found)
            self._searched += SLICE_COST
            self._found += found
            self.known = max(self.known, self._found)


def _slices(model: Model, run: Run) -> Iterator[int]:
    from seatwise.solvers.search.enumeration import Enumeration

    run.seed = None
    with suppress(Unsupported):
        yield from Enumeration(model, run).count()
        return
    run.nodes = None
    yield from repeat(0)  # too large to search, so it never ends


def spend(run: Run, work: float) -> None:
    """Check the clock, and if this is a race, account for some work."""
    run.check()
    if isinstance(run, Race):
        run.spend(work)


def first_home(parts: Iterator[int], race: Race, run: Run) -> Iterator[int]:
    """Numbers that add up to the count, whichever side of the race finishes it."""
    reported = 0
    try:
        for part in parts:
            reported += part
            race.known = max(race.known, reported)
            yield part
    except SearchFinishedFirst as search:
        run.method = "search"
        yield search.count - reported


class RacedJob(Job):
    """A job of one piece, with search beside it."""

    pieces = 1

    def __init__(self, job: Job, model: Model) -> None:
        self._job, self._model, self.method = job, model, job.method

    def count(self, piece: int, run: Run) -> Iterator[int]:
        race = Race(self._model, run)
        return first_home(self._job.count(piece, race), race, run)
