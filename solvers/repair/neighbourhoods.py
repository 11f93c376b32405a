"""Where an old solution is broken, and the small Models that mend it there or show how much must move."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping
from random import Random
from typing import Any, NamedTuple

from seatwise.models.core import Model


class Part(NamedTuple):
    """A Model that stands for some of a repair. Its score falls by one for each move, and if relaxed is 0 for none."""

    model: Model
    read: Callable[[Mapping[str, int]], Any]  # its solution as a whole one
    is_relaxed: bool = False  # it leaves rules out, so its solutions may break them


class Neighbourhoods(ABC):
    size: int  # the seats, rows or variables of the whole problem
    fewest: int  # no repair has fewer moves

    @abstractmethod
    def around(self, extra: int, lead: Any, random: Random) -> Iterator[Part]:
        """All is held as it was, but for what is broken, what the solution `lead` changes, and about `extra` more.

        The last Part is exact. A relaxed one may go before it, if that is easier to solve.
        """

    @abstractmethod
    def relaxation(self) -> Part | None:
        """No repair has fewer moves than its best solution, which may be no repair itself. None if too large."""


def disjoint(faults: Iterable[Collection[Hashable]]) -> int:
    """Greedily, how many of the faults share no member. If each takes a move by a member, so many must move."""
    taken: set[Hashable] = set()
    found = 0
    for fault in sorted(faults, key=len):
        if fault and taken.isdisjoint(fault):
            taken.update(fault)
            found += 1
    return found
