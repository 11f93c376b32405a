"""Counting in pieces that are recorded in a checkpoint, sent to an executor, or both."""

from collections.abc import Iterator
from functools import partial

from seatwise.models.core import Model
from seatwise.models.formats.disk import FileName
from seatwise.models.problem.base import Problem
from seatwise.solvers.backends.base import Backend
from seatwise.solvers.count.checkpoint import opened, stored_header
from seatwise.solvers.count.header import Header
from seatwise.solvers.count.jobs import job_for
from seatwise.solvers.count.remote import on_pool
from seatwise.solvers.counting.dispatch import add_up
from seatwise.solvers.counting.threads import on_threads
from seatwise.solvers.runtime.executors import Pool
from seatwise.solvers.runtime.run import Run


def in_pieces(
    problem: Problem, model: Model, solver: Backend, run: Run, path: FileName | None, pool: Pool | None
) -> Iterator[int]:
    if path is not None and (header := stored_header(path)):
        job = header.job(problem, model, solver, run, path)
    else:
        job = job_for(model, solver, run)
    run.method = job.method
    count_pieces = partial(on_pool, pool, model, solver, job) if pool else partial(on_threads, job, run=run)
    if path is None:
        yield from add_up(job, count_pieces)
        return
    with opened(path, Header.of(problem, model, solver, job.split)) as checkpoint:
        yield from add_up(job, count_pieces, recorded=checkpoint.counts.items(), record=checkpoint.record)
