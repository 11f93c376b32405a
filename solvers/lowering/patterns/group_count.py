"""Bounds on how many of some guests each group of seats holds."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from seatwise.models.common.bits import members
from seatwise.models.core import Count
from seatwise.models.seating.room import Room
from seatwise.solvers.lowering.pattern import Pattern
from seatwise.solvers.lowering.structure import Roles, SeatGroups, Structure
from seatwise.solvers.lowering.viewpoint import Viewpoint


@dataclass(frozen=True)
class GroupCount(Pattern):
    """Each group of seats holds from `least` to `most` of these guests."""

    who: int
    per: str  # what to call a group
    groups: Mapping[str, int]  # disjoint, by name
    least: int
    most: int

    def guest_roles(self) -> Roles:
        return ((guest, "who") for guest in members(self.who))

    def seat_structure(self, room: Room) -> Iterable[Structure]:
        return [SeatGroups(tuple(self.groups.values()))]

    def post(self, viewpoint: Viewpoint) -> None:
        least, most, source = self.least, self.most, self.source
        for group in self.groups.values():
            if self.weight is None:
                variables, values = viewpoint.occupancy(self.who, group)
                count = Count(variables=variables, values=values, min=least, max=most, source=source)
                viewpoint.constraints.append(count)
            else:
                total = viewpoint.total(self.who, group, source)
                viewpoint.charge(total, ((k, self.weight) for k in total.domain if not least <= k <= most), source)
