"""The one kind of backend that does not go through the core Model."""

from abc import abstractmethod
from collections.abc import Iterator
from typing import Generic, TypeVar

from seatwise.solvers.backends.base import Backend
from seatwise.solvers.runtime.run import Run

Room = TypeVar("Room")  # a seating, which this folder may not import


class LocalSearch(Backend, Generic[Room]):
    """Reads a seating itself, and proves nothing."""

    @abstractmethod
    def plans(self, problem: Room, run: Run, *, partial: bool = False) -> Iterator[dict[str, str]]:
        """Ever better plans that meet every hard rule."""
