"""Counting in pieces that are recorded in a checkpoint, sent to an executor, or both."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from functools import partial

from seatwise.models.formats.disk import FileName
from seatwise.models.problem.base import Problem
from seatwise.solvers.backends.base import Backend
from seatwise.solvers.count.checkpoint import opened, stored_header
from seatwise.solvers.count.header import Header, Term
from seatwise.solvers.count.jobs import job_for
from seatwise.solvers.count.remote import on_pool
from seatwise.solvers.counting.dispatch import add_up
from seatwise.solvers.counting.threads import on_threads
from seatwise.solvers.runtime.executors import Pool
from seatwise.solvers.runtime.run import Run


def in_pieces(
    problem: Problem, term: Term, solver: Backend, run: Run, path: FileName | None, pool: Pool | None
) -> Iterator[Fraction]:
    """Numbers that add up to the term's count times its weight."""
    if path is not None and (header := stored_header(path)):
        term = header.counted(term, path)
        job = header.job(problem, term.model, solver, run, path)
    else:
        job = job_for(term.model, solver, run)
    run.method = job.method
    count_pieces = partial(on_pool, pool, term.model, solver, job) if pool else partial(on_threads, job, run=run)
    if path is None:
        yield from (term.weight * part for part in add_up(job, count_pieces))
        return
    with opened(path, replace(Header.of(problem, term.model, solver, job.split), term=term.stored())) as checkpoint:
        for part in add_up(job, count_pieces, recorded=checkpoint.counts.items(), record=checkpoint.record):
            yield term.weight * part
