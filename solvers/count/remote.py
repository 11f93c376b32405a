"""Counting a job's pieces on an executor."""

import pickle
import secrets
import threading
from collections.abc import Generator, Iterator
from contextlib import ExitStack, closing, suppress
from itertools import islice
from typing import NamedTuple

from seatwise.models.common.errors import InputError
from seatwise.models.core import Model
from seatwise.solvers.backends.base import Backend
from seatwise.solvers.count.jobs import job_from
from seatwise.solvers.counting.dispatch import Pieces
from seatwise.solvers.counting.job import Job, Split, UnknownSplit
from seatwise.solvers.counting.threads import Report, add_effort
from seatwise.solvers.runtime.executors import Lost, Pool
from seatwise.solvers.runtime.run import OutOfTime, Run

_SHORTEST, _LONGEST = 0.1, 1.0  # seconds in a batch: long beside a scheduler's overhead, and little to lose
_KEPT = 3  # jobs on a worker, which is not told when a count ends


class _Recipe(NamedTuple):
    """All that a worker needs to make the job for itself."""

    token: str  # tells one count from another
    split: Split
    model_and_backend: bytes


class _Batch(NamedTuple):
    recipe: _Recipe
    pieces: list[int]


class _Counted(NamedTuple):
    finished: list[tuple[int, int]]
    seconds: float
    nodes: int | None
    failures: int | None


def on_pool(pool: Pool, model: Model, backend: Backend, job: Job, pieces: Pieces) -> Generator[Report]:
    """Reports, several a second, until the pieces or the time run out."""
    try:
        recipe = _Recipe(secrets.token_hex(8), job.split, pickle.dumps((model, backend)))
    except (pickle.PicklingError, AttributeError, TypeError) as error:
        cause = f"{backend.name} cannot be sent to workers ({error}); define it in a module that they import"
        raise InputError(cause, ("backend",)) from None
    waiting, left = iter(pieces), len(pieces)
    done, seconds, lost = 0, 0.0, None

    def batches() -> Iterator[_Batch]:
        nonlocal left
        while left:
            # Batches grow as the pace becomes known, and shrink so that the workers end together.
            pace = done / seconds if seconds else 0
            share = max(left // (2 * max(1, pool.size)), int(_SHORTEST * pace))
            size = max(1, min(share, int(_LONGEST * pace), 32 * done, left))
            left -= size
            yield _Batch(recipe, list(islice(waiting, size)))

    with ExitStack() as stack:
        stack.callback(_jobs.pop, recipe.token, None)  # a pool of threads makes the job in this process
        for news in stack.enter_context(closing(pool.map(_count_batch, batches()))):
            finished = []
            for _, answer in news:
                if isinstance(answer, Lost):
                    lost = answer
                else:
                    finished += answer.finished
                    done, seconds = done + len(answer.finished), seconds + answer.seconds
                    add_effort(pool.run, answer.nodes, answer.failures)
            yield Report(finished)
    if lost:
        raise lost


def _count_batch(batch: _Batch, run: Run) -> _Counted:
    finished, started = [], 0.0
    with suppress(OutOfTime):
        job = _job(batch.recipe, run)
        started = run.elapsed
        for piece in batch.pieces:
            run.check()
            finished.append((piece, sum(job.count(piece, run))))
    return _Counted(finished, run.elapsed - started, run.nodes, run.failures)


_jobs: dict[str, Job] = {}  # by token, the oldest first
_making_job = threading.Lock()


def _job(recipe: _Recipe, run: Run) -> Job:
    """A worker makes the job once for all of a count's batches."""
    with _making_job:
        if (job := _jobs.get(recipe.token)) is None:
            for token in list(_jobs)[: 1 - _KEPT]:
                _jobs.pop(token, None)
            model, backend = pickle.loads(recipe.model_and_backend)
            try:
                job = _jobs[recipe.token] = job_from(recipe.split, model, backend, run)
            except UnknownSplit:
                cause = "a worker does not know this count's split; install the same Seatwise on every worker"
                raise InputError(cause, ("executor",)) from None
        return job
