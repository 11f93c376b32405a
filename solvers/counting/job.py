"""A count split into pieces."""

from abc import ABC, abstractmethod
from collections.abc import Iterator

from seatwise.models.core import Model
from seatwise.solvers.runtime.run import Run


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

        Checkpoints store it, so a job of several pieces says what they are, and may not change its split
        without still being able to make the old one.
        """
        return "whole"

    @abstractmethod
    def count(self, piece: int, run: Run) -> Iterator[int]:
        """Numbers that add up to the piece's count. Several threads may call this at once."""

    def parts(self, piece: int) -> Iterator[tuple[int, Model]] | None:
        """Weights and Models whose weighted counts add up to the piece's, so that any backend can audit it.

        None if a piece cannot be put that way.
        """
        return None
