"""Choosing how to count a Model, and adding up the pieces."""

from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from functools import partial
from itertools import chain, compress

from seatwise.models.core import Model
from seatwise.solvers.counting.job import Job
from seatwise.solvers.counting.prefixes import SearchJob, choose_prefix
from seatwise.solvers.counting.race import Race, RacedJob, first_home
from seatwise.solvers.counting.threads import Report, add_effort, on_threads
from seatwise.solvers.runtime.progress import Progress, watched
from seatwise.solvers.runtime.run import POLL, OutOfTime, Run

_TRIAL = 0.1  # seconds that general search gets to finish in one piece, before it is split among threads


def choose_job(
    model: Model,
    run: Run,
    *,
    bitboard: bool = True,
    frontier: bool = True,
    symmetry: bool = True,
    race: Race | None = None,
) -> Job:
    """The fastest way to count that fits the Model's structure, of those that are switched on."""
    from seatwise.solvers.counting import bitboard as boards
    from seatwise.solvers.counting import frontier as frontiers

    job = boards.match(model, symmetry=symmetry) if bitboard else None
    if job is None and frontier and (job := frontiers.match(model, run, symmetry=symmetry, race=race)):
        return RacedJob(job, model) if job.pieces == 1 else job
    return job or SearchJob(model)


def count_model(
    model: Model, run: Run, *, bitboard: bool = True, frontier: bool = True, symmetry: bool = True
) -> Iterator[int]:
    """Numbers that add up to the Model's count, found on `run.workers` threads."""
    from seatwise.solvers.counting.frontier.sampleable import SampleableJob

    trials = Race(model, run)
    job = choose_job(model, run, bitboard=bitboard, frontier=frontier, symmetry=symmetry, race=trials)
    run.method = job.method
    if isinstance(job, SearchJob):
        yield from _search(model, run, trials)
    elif job.pieces == 1:
        yield from _shown(job.count(0, run))
    elif isinstance(job, SampleableJob):
        race = Race(model, run)
        yield from first_home(add_up(job, partial(_beside_search, job, race, run)), race, run)
    else:
        yield from add_up(job, partial(on_threads, job, run=run))


def _beside_search(job: Job, race: Race, run: Run, pieces: "Pieces") -> Generator[Report]:
    """While other threads count the pieces, this one takes search's turns."""
    with closing(on_threads(job, pieces, run)) as reports:
        for report in reports:
            yield report
            if pieces:
                race.spend(POLL * 1e9)


def _search(model: Model, run: Run, trials: Race) -> Iterator[int]:
    """General search does best when left whole, so it is split only for threads or to tell the time left."""
    job = SearchJob(model, choose_prefix(model, max(256, 32 * run.workers)))
    worth_splitting = job.pieces > 1 and (run.workers > 1 or watched())
    if trials.has_searched and not worth_splitting:  # it had turns while the frontier methods were tried
        whole, parts = trials.searcher, trials.finish_alone()
    else:
        whole = run.part(_TRIAL if worth_splitting else None)
        parts = job.count_whole(whole)
    found = 0
    try:
        for part in _shown(parts):
            found += part
            yield part
        return
    except OutOfTime:
        run.check()
    finally:
        add_effort(run, whole.nodes, whole.failures)
    yield from add_up(job, partial(on_threads, job, run=run), reported=found)


def _shown(parts: Iterator[int]) -> Iterator[int]:
    with Progress("counting") as progress:
        for part in parts:
            yield part
            progress.show()


class Pieces:
    """The pieces of a job that are still to count, at a byte each."""

    def __init__(self, pieces: int) -> None:
        self._is_open = bytearray([True]) * pieces
        self._left = pieces

    def __len__(self) -> int:
        return self._left

    def __iter__(self) -> Iterator[int]:
        return compress(range(len(self._is_open)), self._is_open)

    def close(self, finished: Iterable[tuple[int, int]]) -> int:
        """Strike off the pieces, and add up the counts of those that were still open."""
        total = 0
        for piece, count in finished:
            if self._is_open[piece]:
                self._is_open[piece] = False
                self._left -= 1
                total += count
        return total


def add_up(
    job: Job,
    count_pieces: Callable[[Pieces], Generator[Report]],
    *,
    recorded: Iterable[tuple[int, int]] = (),
    record: Callable[[list[tuple[int, int]]], None] | None = None,
    reported: int = 0,
) -> Iterator[int]:
    """Numbers that raise a lower bound from `reported` to the job's count.

    A piece is added once, however often it is counted, and OutOfTime is raised if any is missing.
    """
    left = Pieces(job.pieces)
    total = left.close(recorded)
    progress = Progress("counting", job.pieces, done=job.pieces - len(left))
    with closing(count_pieces(left)) as reports, progress:
        for finished, unfinished in chain([Report([])], reports if left else ()):
            if record:
                record(finished)
            total += left.close(finished)
            if total + unfinished > reported:
                yield total + unfinished - reported
                reported = total + unfinished
            progress.show(job.pieces - len(left))
    if left:
        raise OutOfTime
