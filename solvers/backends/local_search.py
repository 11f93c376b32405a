"""The one kind of backend that does not go through the core Model."""

from abc import abstractmethod
from collections.abc import Iterator

from seatwise.models.seating import Seating
from seatwise.solvers.backends.base import Backend
from seatwise.solvers.run import Run


class LocalSearch(Backend):
    """Reads a seating itself, and proves nothing."""

    @abstractmethod
    def plans(self, problem: Seating, run: Run, *, partial: bool = False) -> Iterator[dict[str, str]]:
        """Ever better plans that meet every hard rule."""
