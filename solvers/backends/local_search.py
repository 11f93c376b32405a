"""The one kind of backend that does not go through the core Model."""

from abc import abstractmethod
from collections.abc import Iterator
from typing import Generic, TypeVar

from seatwise.models.core import Model
from seatwise.solvers.backends.base import Backend
from seatwise.solvers.runtime.answers import Unsupported, Values
from seatwise.solvers.runtime.run import Run

Room = TypeVar("Room")  # a seating, which this folder may not import


class LocalSearch(Backend, Generic[Room]):
    """Reads a seating itself. Its end is no proof, and a bound that it notes in the run is a score."""

    def solutions(self, model: Model, run: Run) -> Iterator[Values]:
        raise Unsupported(
            f"{self.name} only looks for one good plan of a seating: it cannot list, count, prove, or solve queens"
            " or a core Model; use backtracker or cpsat"
        )

    @abstractmethod
    def plans(self, problem: Room, run: Run, *, partial: bool = False) -> Iterator[dict[str, str]]:
        """Ever better plans that meet every hard rule."""
