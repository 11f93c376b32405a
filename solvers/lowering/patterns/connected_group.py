"""Guests whose seats must be connected."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from seatwise.models.common.bits import members
from seatwise.models.core import Count
from seatwise.models.seating.guests import Roster
from seatwise.models.seating.room import Room, partition
from seatwise.models.seating.selectors import Via
from seatwise.solvers.lowering.pattern import ModelSizes, Pattern, headcount
from seatwise.solvers.lowering.places import Places
from seatwise.solvers.lowering.structure import Related, Roles, Shift, Structure
from seatwise.solvers.lowering.viewpoint import Viewpoint


@dataclass(frozen=True)
class ConnectedGroup(Pattern):
    """The seats of these guests, who are two or more, are connected. A wish pays for each further component."""

    via: Via
    who: int

    def guest_roles(self) -> Roles:
        return ((guest, "who") for guest in members(self.who))

    def seat_structure(self, room: Room) -> Iterable[Structure]:
        return [Related(self.via, paths=True)]

    def shifted(self, shift: Shift) -> "ConnectedGroup":
        return replace(self, who=self.who << shift.guests)

    def post(self, viewpoint: Viewpoint) -> None:
        if viewpoint.shares_a_variable(self):
            return
        if self.weight and self._is_pair_score(viewpoint):
            guests = members(self.who)
            viewpoint.constant -= self.weight
            viewpoint.score_pairs(self.via, {(guests[0], guests[-1]): self.weight}, self.source)
        elif (groups := partition(viewpoint.room.related(self.via))) is not None:
            self._post_by_groups(viewpoint, groups)
        else:
            viewpoint.connect(self.via, self.who, self.weight, self.source)

    def fits_by_guest(self, room: Room, roster: Roster, partial: bool) -> bool:
        """Connecting more than a couple takes a variable per seat, unless the relation is a partition."""
        return (not partial and headcount(self.who, roster) == 2) or partition(room.related(self.via)) is not None

    def work_saved_by_seat(self, room: Room) -> int:
        return -len(room.seats)

    def inseparable(self, places: Places) -> int:
        return self.who if self.weight is None and places.means_same_place(self.via) else 0

    def add_size(self, sizes: ModelSizes) -> None:
        sizes.by_seat += 4 * sizes.seats
        sizes.by_guest += sizes.places

    def _is_pair_score(self, viewpoint: Viewpoint) -> bool:
        """A wish for a couple is points for a pair, unless odd tables may force some couples apart."""
        if headcount(self.who, viewpoint.roster) != 2 or viewpoint.partial:
            return False
        return all(group.bit_count() % 2 == 0 for group in viewpoint.groups_to_bound(self.via))

    def _post_by_groups(self, viewpoint: Viewpoint, groups: list[int]) -> None:
        """Where the relation splits the seats into groups, a party has a component in each group it is in."""
        who, weight, source, size = self.who, self.weight, self.source, headcount(self.who, viewpoint.roster)
        all_or_none = (0, size) if weight is None and not viewpoint.partial else None
        totals = tuple(viewpoint.total(who, group, source, all_or_none) for group in groups)
        if all_or_none is None:
            viewpoint.note_party(who, dict(zip(groups, totals, strict=True)), source)
        if weight is None:
            viewpoint.constraints.append(Count(variables=totals, values=range(1, size + 1), max=1, source=source))
            return
        for total in totals:
            viewpoint.charge(total, ((number, weight) for number in total.domain if number), source)
        viewpoint.constant += weight  # the first component is free, if there is one
        if viewpoint.partial:
            viewpoint.charge(viewpoint.total(who, viewpoint.room.select(None), source), [(0, weight)], source)
