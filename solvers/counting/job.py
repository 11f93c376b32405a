"""A count split into pieces."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import NamedTuple

from seatwise.models.core import Model
from seatwise.solvers.runtime.run import Run


class Split(NamedTuple):
    """What a checkpoint stores of a job, and a worker is sent. With the Model, it determines the pieces."""

    fingerprint: str
    pieces: int


class UnknownSplit(Exception):
    """A split is of a kind that this release lacks, or does not fit the Model."""


class Job(ABC):
    """Independent pieces whose counts add up to a Model's.

    The split depends on the Model and the options alone, never on the machine or the number of
    workers, so that a piece means the same in another thread, another process or a later run.
    """

    method: str  # for people
    pieces: int

    @property
    def fingerprint(self) -> str:
        """Equal for two jobs of one Model and one set of options only if their pieces are the same.

        Checkpoints store it, so `splits.rebuild` must be able to make the job from it in every later release.
        """
        return "whole"

    @property
    def split(self) -> Split:
        return Split(self.fingerprint, self.pieces)

    @abstractmethod
    def count(self, piece: int, run: Run) -> Iterator[int]:
        """Numbers that add up to the piece's count. Several threads may call this at once."""

    def parts(self, piece: int) -> Iterator[tuple[int, Model]] | None:
        """Weights and Models whose weighted counts add up to the piece's, so that any backend can audit it.

        None if a piece cannot be put that way.
        """
        return None


class WholeJob(Job):
    """All the pieces of another job as one."""

    pieces = 1

    def __init__(self, job: Job) -> None:
        self._job, self.method = job, job.method

    def count(self, piece: int, run: Run) -> Iterator[int]:
        for inner in range(self._job.pieces):
            run.check()
            yield from self._job.count(inner, run)
