"""Bounds on how many of some guests each group of seats holds."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

from seatwise.models.common.bits import members
from seatwise.models.core import Count
from seatwise.models.seating.room import Room
from seatwise.solvers.lowering.pattern import Pattern
from seatwise.solvers.lowering.structure import Roles, SeatGroups, Shift, Structure
from seatwise.solvers.lowering.viewpoint import Viewpoint


@dataclass(frozen=True)
class GroupCount(Pattern):
    """Each group of seats holds from `least` to `most` of these guests."""

    who: int
    per: str  # what to call a group
    groups: Mapping[str, int]  # disjoint, by name
    least: int
    most: int
    or_empty: bool = False  # holding none of them is fine too
    each_guest: bool = False  # a wish pays for each guest over or under, not once for the group

    def guest_roles(self) -> Roles:
        return ((guest, "who") for guest in members(self.who))

    def seat_structure(self, room: Room) -> Iterable[Structure]:
        return [SeatGroups(tuple(self.groups.values()))]

    def violations(self, number: int) -> int:
        """Of a group that holds so many."""
        distance = 0 if self.or_empty and not number else max(self.least - number, number - self.most, 0)
        return distance if self.each_guest else min(distance, 1)

    def shifted(self, shift: Shift) -> "GroupCount":
        groups = {name: seats << shift.seats for name, seats in self.groups.items()}
        return replace(self, who=self.who << shift.guests, groups=groups)

    def post(self, viewpoint: Viewpoint) -> None:
        least, most, source = self.least, self.most, self.source
        for group in self.groups.values():
            if self.weight is not None:
                total = viewpoint.total(self.who, group, source)
                viewpoint.charge(total, ((k, self.weight * self.violations(k)) for k in total.domain), source)
            elif self.or_empty and least > 1:
                viewpoint.total(self.who, group, source, [0, *range(least, min(most, group.bit_count()) + 1)])
            else:
                variables, values = viewpoint.occupancy(self.who, group)
                fewest = 0 if self.or_empty else least
                count = Count(variables=variables, values=values, min=fewest, max=most, source=source)
                viewpoint.constraints.append(count)
