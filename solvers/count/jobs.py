"""The pieces in which a backend counts a Model."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from seatwise.models.core import Model
from seatwise.solvers.backends.base import Backend
from seatwise.solvers.backends.projection import Projecting
from seatwise.solvers.counting.dispatch import choose_job
from seatwise.solvers.counting.job import Job, Split, UnknownSplit, WholeJob
from seatwise.solvers.counting.prefixes import PrefixJob
from seatwise.solvers.runtime.run import Run
from seatwise.solvers.transform.decompose import is_native

if TYPE_CHECKING:
    from seatwise.solvers.backends.backtracker import Backtracker

PROJECTED = "projected "  # begins the fingerprint of pieces in which helpers multiply no count


class BackendJob(PrefixJob):
    """Counts by any backend."""

    def __init__(self, model: Model, backend: Backend, prefix: list[int] | None = None) -> None:
        super().__init__(model, f"{backend.name} in pieces", prefix)
        self._backend = backend

    @property
    def fingerprint(self) -> str:
        return PROJECTED * isinstance(self._backend, Projecting) + super().fingerprint

    def count(self, piece: int, run: Run) -> Iterator[int]:
        for _, model in self.parts(piece):
            yield from run.in_time(self._backend.count(model, run))


def job_for(model: Model, backend: Backend, run: Run) -> Job:
    """The pieces in which a backend starts to count a Model."""
    if not (own := _with_fast_paths(model, backend)):
        return BackendJob(model, backend)
    return choose_job(model, run, bitboard=own.bitboard, frontier=own.frontier, symmetry=own.symmetry)


def job_from(split: Split, model: Model, backend: Backend, run: Run) -> Job:
    """The pieces of a count that was split earlier or elsewhere, whatever `job_for` would choose now."""
    from seatwise.solvers.counting.splits import rebuild, stored_prefix

    job: Job
    if isinstance(backend, Projecting) and not split.fingerprint.startswith(PROJECTED):
        backend = backend.inner
    if split.fingerprint == "whole":
        job = WholeJob(job_for(model, backend, run))
    elif _with_fast_paths(model, backend):
        job = rebuild(model, split, run)
    else:
        job = BackendJob(model, backend, stored_prefix(model, split))
    if job.split != split:
        raise UnknownSplit
    return job


def _with_fast_paths(model: Model, backend: Backend) -> "Backtracker | None":
    """A Model that needs decomposing is split on its own variables, so that no stored piece depends on how."""
    from seatwise.solvers.backends.backtracker import Backtracker

    if not is_native(model, frozenset()):
        return None
    return backend if type(backend) is Backtracker and not backend.is_ordered else None
