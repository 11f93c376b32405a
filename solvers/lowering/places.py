"""Places: a seat, or several seats that the rules do not tell apart, such as an open table."""

from collections.abc import Sequence
from functools import cache

from seatwise.models.common.bits import mask_of, members
from seatwise.models.core import SymmetricRelation
from seatwise.models.seating.room import Masks, Room
from seatwise.models.seating.selectors import Via
from seatwise.solvers.lowering.interchangeability import Classes, classes, classes_by_roles, projection, structures
from seatwise.solvers.lowering.pattern import Pattern


class Places:
    def __init__(self, room: Room, seats: Classes) -> None:
        self.room = room
        self.seats = seats
        self.of = projection([place[0] for place in seats], len(room.seats))
        self.relation = cache(self._relation)
        self.means_same_place = cache(self._means_same_place)

    @classmethod
    def as_laid_out(cls, room: Room) -> "Places":
        """Each open table is a place, and so is each other seat."""
        return cls(room, classes(room.steps))

    def seats_in(self, places: int) -> int:
        return mask_of(seat for place in members(places) for seat in self.seats[place])

    def related(self, via: Via) -> Sequence[int]:
        """For each place, those related to it: itself too, if its own seats are related."""
        return self.relation(via).masks

    def project(self, related: Masks) -> list[int]:
        """A relation between seats as one between places. A place's last seat sees its first, which stands for it."""
        return [self.of(related[seats[-1]]) for seats in self.seats]

    def _relation(self, via: Via) -> SymmetricRelation:
        return SymmetricRelation(self.project(self.room.related(via)))

    def _means_same_place(self, via: Via) -> bool:
        """Whether two guests are related exactly when they are at one place."""
        pairs = enumerate(zip(self.related(via), self.seats, strict=True))
        return all(mask == (len(seats) > 1) << place for place, (mask, seats) in pairs)

    def interchangeable(self, patterns: Sequence[Pattern]) -> Classes:
        """Classes of places that can trade all their guests, such as the equal tables of a wedding."""
        roles = [structure.place_roles(self) for structure in structures(patterns, self.room)]
        sizes = enumerate(map(len, self.seats))
        return [alike for alike in classes_by_roles(len(self.seats), [sizes, *roles]) if len(alike) > 1]
