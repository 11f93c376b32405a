"""Groups of seats that are to be alike in who they hold."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from seatwise.models.common.bits import members
from seatwise.models.core import Count
from seatwise.models.core.constraints.logic import all_of, as_constraint
from seatwise.models.core.expression import Expression
from seatwise.models.seating.guests import Roster
from seatwise.models.seating.room import Room
from seatwise.models.seating.rules.balance import even_share
from seatwise.solvers.lowering.by_seat import BySeat
from seatwise.solvers.lowering.pattern import Pattern, headcount
from seatwise.solvers.lowering.patterns.group_count import GroupCount
from seatwise.solvers.lowering.structure import Roles, SeatGroups, Shift, Structure
from seatwise.solvers.lowering.viewpoint import Viewpoint

MOST_TOTALS = 5000  # they propagate better than a sum over seats, while there are few enough to build
WORK_OF_A_TOTAL = 16  # in operands


@dataclass(frozen=True)
class EvenSpread(Pattern):
    """Each group holds an even share of each cohort, and no margin has a negative sum over its guests.

    A wish pays once for each group in which any of that fails.
    """

    per: str  # what to call a group
    groups: Mapping[str, int]  # disjoint, by name
    cohorts: tuple[int, ...]
    margins: tuple[Mapping[int, int], ...]  # by guest
    covers_room: bool  # every seat is in some group

    def guest_roles(self) -> Roles:
        for number, cohort in enumerate(self.cohorts):
            yield from ((guest, number) for guest in members(cohort))
        for number, margin in enumerate(self.margins):
            yield from ((guest, (number, size)) for guest, size in margin.items())

    def seat_structure(self, room: Room) -> Iterable[Structure]:
        return [SeatGroups(tuple(self.groups.values()))]

    def work_saved_by_seat(self, room: Room) -> int:
        return WORK_OF_A_TOTAL * len(self._alike) * len(self.groups) if self._has_too_many_totals(room) else 0

    def has_fixed_shares(self, partial: bool) -> bool:
        """If everyone sits in some group, the shares are known before the search."""
        return not partial and self.covers_room

    def fixed_shares(self, roster: Roster) -> Iterator[GroupCount]:
        for cohort in self.cohorts:
            share = even_share(headcount(cohort, roster), len(self.groups))
            yield GroupCount(self.source, self.weight, cohort, self.per, self.groups, *share)

    def shifted(self, shift: Shift) -> "EvenSpread":
        groups = {name: seats << shift.seats for name, seats in self.groups.items()}
        margins = tuple({guest + shift.guests: size for guest, size in margin.items()} for margin in self.margins)
        return replace(self, groups=groups, cohorts=tuple(it << shift.guests for it in self.cohorts), margins=margins)

    def post(self, viewpoint: Viewpoint) -> None:
        demands: dict[int, list[Any]] = defaultdict(list)
        for group, demand in (*self._shares(viewpoint), *self._sums(viewpoint)):
            demands[group].append(demand)
        for of_group in demands.values():
            if self.weight is None:
                viewpoint.constraints += [as_constraint(demand).replace(source=self.source) for demand in of_group]
            else:
                viewpoint.reward(self.weight * (Expression.of(all_of(of_group)) - 1))

    def _shares(self, viewpoint: Viewpoint) -> Iterator[tuple[int, Any]]:
        groups, source = self.groups.values(), self.source
        if not self.has_fixed_shares(viewpoint.partial):
            for cohort in self.cohorts:
                seated = viewpoint.total(cohort, sum(groups), source)
                for group in groups:
                    surplus = Expression({viewpoint.total(cohort, group, source): len(groups), seated: -1})
                    yield from ((group, surplus < len(groups)), (group, surplus > -len(groups)))
            return
        for share in self.fixed_shares(viewpoint.roster):
            for group in groups:
                if self.weight is None:
                    variables, values = viewpoint.occupancy(share.who, group)
                    yield group, Count(variables=variables, values=values, min=share.least, max=share.most)
                else:
                    total = Expression.of(viewpoint.total(share.who, group, source))
                    yield from ((group, total >= share.least), (group, total <= share.most))

    def _sums(self, viewpoint: Viewpoint) -> Iterator[tuple[int, Any]]:
        if isinstance(viewpoint, BySeat) and self._has_too_many_totals(viewpoint.room):
            for margin in self.margins:
                on_seat = viewpoint.numbers_on_seats(margin, sum(self.groups.values()), self.source)
                for group in self.groups.values():
                    yield group, Expression({on_seat[seat]: 1 for seat in members(group)}) >= 0
            return
        for group in self.groups.values() if self._alike else ():
            totals = {sizes: viewpoint.total(guests, group, self.source) for sizes, guests in self._alike.items()}
            for side in range(len(self.margins)):
                yield group, Expression({total: sizes[side] for sizes, total in totals.items() if sizes[side]}) >= 0

    @cached_property
    def _alike(self) -> dict[tuple[int, ...], int]:
        """Guests of equal margins, who can be counted together."""
        alike: dict[tuple[int, ...], int] = defaultdict(int)
        for guest in self.margins[0] if self.margins else ():
            alike[tuple(margin[guest] for margin in self.margins)] |= 1 << guest
        return alike

    def _has_too_many_totals(self, room: Room) -> bool:
        """A total for each number and group grows as their product, and a helper for each seat does not."""
        return len(self._alike) * len(self.groups) > max(MOST_TOTALS, len(self.margins) * len(room.seats))
