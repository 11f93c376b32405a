"""Who sits where, in the form that rules are checked against."""

from collections.abc import Iterable, Iterator, Mapping

from seatwise.models.common.bits import mask_of, members
from seatwise.models.seating.guests import Roster
from seatwise.models.seating.room import Room
from seatwise.models.seating.selectors import Via


class Plan:
    """Guests on seats, both by number. Sets of either are bit masks."""

    def __init__(self, room: Room, roster: Roster, guest_at: Mapping[int, int]) -> None:
        self.room = room
        self.roster = roster
        self.guest_at = guest_at
        self.occupied = mask_of(guest_at)
        self._seats = [0] * len(roster.names)
        for seat, guest in guest_at.items():
            self._seats[guest] |= 1 << seat

    def seats_of(self, guests: int) -> int:
        return sum(self._seats[guest] for guest in members(guests))

    def pairs(self, via: Via, among: int | None = None) -> Iterator[tuple[int, int]]:
        """Each pair of related, occupied seats once."""
        related = self.room.related(via)
        among = self.occupied if among is None else among
        for seat in members(among):
            for step in members((related[seat] & among) >> seat):
                yield seat, seat + step

    def seat_names(self, seats: Iterable[int]) -> tuple[str, ...]:
        return tuple([self.room.seats[seat] for seat in seats])

    def guest_names(self, seats: Iterable[int]) -> tuple[str, ...]:
        return tuple([self.roster.names[self.guest_at[seat]] for seat in seats])

    def who(self, seat: int) -> str:
        """'Ann (A1)'"""
        return f"{self.roster.names[self.guest_at[seat]]} ({self.room.seats[seat]})"
