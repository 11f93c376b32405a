"""Bounds on how many of some guests are around each of some others."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from seatwise.models.common.bits import members
from seatwise.models.seating.room import Masks, Room
from seatwise.models.seating.selectors import Via
from seatwise.solvers.lowering.pattern import ModelSizes, Pattern
from seatwise.solvers.lowering.structure import Arcs, Related, Roles, Shift, Structure
from seatwise.solvers.lowering.viewpoint import Viewpoint


@dataclass(frozen=True)
class NeighbourCount(Pattern):
    """Each of these guests has from `least` to `most` of the others on related seats."""

    via: Via | Arcs  # arcs lead from a guest's seat to those that count
    who: int
    others: int
    least: int
    most: int

    def guest_roles(self) -> Roles:
        yield from ((guest, "who") for guest in members(self.who))
        yield from ((guest, "other") for guest in members(self.others))

    def seat_structure(self, room: Room) -> Iterable[Structure]:
        return [self.via if isinstance(self.via, Arcs) else Related(self.via)]

    def related(self, room: Room) -> Masks:
        return self.via.successors if isinstance(self.via, Arcs) else room.related(self.via)

    def shifted(self, shift: Shift) -> "NeighbourCount":
        via = self.via.shifted(shift) if isinstance(self.via, Arcs) else self.via
        return replace(self, via=via, who=self.who << shift.guests, others=self.others << shift.guests)

    def post(self, viewpoint: Viewpoint) -> None:
        related, allowed = self.related(viewpoint.room), range(self.least, self.most + 1)
        viewpoint.limit_neighbours(related, self.who, self.others, allowed, self.weight, self.source)

    def add_size(self, sizes: ModelSizes) -> None:
        sizes.by_seat += sizes.seats * sizes.kinds
        sizes.by_guest += (self.who.bit_count() + sizes.places) * sizes.places
