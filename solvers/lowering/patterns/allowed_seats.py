"""Guests who must keep to some seats."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from seatwise.models.common.bits import members
from seatwise.models.core import Count
from seatwise.models.seating.guests import Roster
from seatwise.models.seating.room import Room
from seatwise.solvers.lowering.pattern import Pattern
from seatwise.solvers.lowering.places import Places
from seatwise.solvers.lowering.structure import Roles, SeatSet, Shift, Structure
from seatwise.solvers.lowering.viewpoint import Viewpoint


@dataclass(frozen=True)
class AllowedSeats(Pattern):
    """Each of these guests is on one of these seats. With a weight below 0, each who is elsewhere earns."""

    who: int
    seats: int

    def guest_roles(self) -> Roles:
        return ((guest, "who") for guest in members(self.who))

    def seat_structure(self, room: Room) -> Iterable[Structure]:
        return [SeatSet(self.seats)]

    def shifted(self, shift: Shift) -> "AllowedSeats":
        return replace(self, who=self.who << shift.guests, seats=self.seats << shift.seats)

    def post(self, viewpoint: Viewpoint) -> None:
        variables, values = viewpoint.occupancy(self.who, viewpoint.room.select(None) & ~self.seats)
        if self.weight is None:
            viewpoint.constraints.append(Count(variables=variables, values=values, max=0, source=self.source))
            viewpoint.reserve(self.who, self.seats, self.source)
            return
        for variable in variables:
            viewpoint.charge(variable, ((value, self.weight) for value in values), self.source)


@dataclass(frozen=True)
class InRound(AllowedSeats):
    """The guests of one round keep to its seats."""

    def reachable(self, places: Places, roster: Roster) -> Iterable[tuple[int, range]]:
        own = members(places.of(self.seats))
        return ((guest, range(own[0], own[-1] + 1)) for guest in members(self.who))
