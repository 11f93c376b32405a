"""Choosing how to count a Model, and adding up the pieces."""

from collections.abc import Callable, Generator, Iterator, Mapping
from contextlib import closing
from functools import partial

from seatwise.models.core import Model
from seatwise.solvers.counting.job import Job
from seatwise.solvers.counting.prefixes import SearchJob
from seatwise.solvers.counting.threads import Report, add_effort, on_threads
from seatwise.solvers.progress import Progress
from seatwise.solvers.run import OutOfTime, Run

_TRIAL = 0.1  # seconds that general search gets to finish in one piece, before it is split among threads


def choose_job(
    model: Model, run: Run, *, bitboard: bool = True, frontier: bool = True, symmetry: bool = True
) -> Job:
    """The fastest way to count that fits the Model's structure, of those that are switched on."""
    from seatwise.solvers.counting import bitboard as boards
    from seatwise.solvers.counting import frontier as frontiers

    job = boards.match(model, symmetry=symmetry) if bitboard else None
    if job is None and frontier and hasattr(frontiers, "match"):
        job = frontiers.match(model, run)
    return job or SearchJob(model)


def count_model(
    model: Model, run: Run, *, bitboard: bool = True, frontier: bool = True, symmetry: bool = True
) -> Iterator[int]:
    """Numbers that add up to the Model's count, found on `run.workers` threads."""
    job = choose_job(model, run, bitboard=bitboard, frontier=frontier, symmetry=symmetry)
    run.method = job.method
    if job.pieces == 1:
        yield from job.count(0, run)
        return
    found = 0
    if isinstance(job, SearchJob):
        trial = run.part(_TRIAL)
        try:
            for part in job.count_whole(trial):
                found += part
                yield part
            return
        except OutOfTime:
            run.check()
        finally:
            add_effort(run, [trial])
    yield from add_up(job, partial(on_threads, job, run=run), reported=found)


def add_up(
    job: Job,
    count_pieces: Callable[[Iterator[int]], Generator[Report]],
    *,
    recorded: Mapping[int, int] | None = None,
    record: Callable[[list[tuple[int, int]]], None] | None = None,
    reported: int = 0,
) -> Iterator[int]:
    """Numbers that raise a lower bound from `reported` to the job's count.

    A piece is added once, however often it is counted, and OutOfTime is raised if any is missing.
    """
    is_done = bytearray(job.pieces)
    done = total = 0
    for piece, count in (recorded or {}).items():
        is_done[piece], done, total = True, done + 1, total + count
    if total > reported:
        yield total - reported
        reported = total
    reports = count_pieces(piece for piece in range(job.pieces) if not is_done[piece])
    with closing(reports), Progress("counting", job.pieces, done=done) as progress:
        for finished, unfinished in reports:
            if record:
                record(finished)
            for piece, count in finished:
                if not is_done[piece]:
                    is_done[piece], done, total = True, done + 1, total + count
            if total + unfinished > reported:
                yield total + unfinished - reported
                reported = total + unfinished
            progress.show(done, f"at least {reported:,}" if reported < 10**24 else "")
    if done < job.pieces:
        raise OutOfTime
