"""The pieces in which a backend counts a Model."""

from collections.abc import Iterator

from seatwise.models.core import Model
from seatwise.solvers.backends.base import Backend
from seatwise.solvers.counting.dispatch import choose_job
from seatwise.solvers.counting.job import Job
from seatwise.solvers.counting.prefixes import PrefixJob
from seatwise.solvers.runtime.run import Run


class BackendJob(PrefixJob):
    """Counts by any backend."""

    def __init__(self, model: Model, backend: Backend) -> None:
        super().__init__(model, f"{backend.name} in pieces")
        self._backend = backend

    def count(self, piece: int, run: Run) -> Iterator[int]:
        for _, model in self.parts(piece):
            yield from run.in_time(self._backend.count(model, run))


def job_for(model: Model, backend: Backend, run: Run) -> Job:
    """The pieces in which a backend counts a Model."""
    from seatwise.solvers.backends.backtracker import Backtracker

    if type(backend) is not Backtracker or backend.is_ordered:
        return BackendJob(model, backend)
    return choose_job(model, run, bitboard=backend.bitboard, frontier=backend.frontier, symmetry=backend.symmetry)
