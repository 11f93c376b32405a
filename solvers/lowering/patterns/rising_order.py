"""Guests who sit in a given order."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise
from typing import Any

from seatwise.models.common.bits import mask_of
from seatwise.models.core import Relation, Table, Variable
from seatwise.models.core.constraints.logic import as_constraint
from seatwise.models.core.expression import Expression
from seatwise.models.core.functions.aggregates import greatest, least
from seatwise.models.core.functions.choices import where
from seatwise.models.seating.guests import Roster
from seatwise.models.seating.room import Room
from seatwise.solvers.lowering.by_guest import ByGuest
from seatwise.solvers.lowering.pattern import ModelSizes, Pattern
from seatwise.solvers.lowering.places import Places
from seatwise.solvers.lowering.structure import Roles, SeatValues, Shift, Structure
from seatwise.solvers.lowering.viewpoint import Viewpoint

NOBODY = 0  # the rank on a seat that holds none of the guests; theirs count from 1


@dataclass(frozen=True)
class RisingOrder(Pattern):
    """Along the seats, no guest follows one of a later tier. A wish pays for each who directly follows one."""

    tiers: tuple[tuple[int, ...], ...]  # two or more

    def guest_roles(self) -> Roles:
        return ((guest, rank) for rank, tier in enumerate(self.tiers) for guest in tier)

    def seat_structure(self, room: Room) -> Iterable[Structure]:
        return [SeatValues(room.steps)]

    def fits_by_guest(self, room: Room, roster: Roster, partial: bool) -> bool:
        """Who directly follows whom, among those who have a seat, is known only along the seats."""
        return self.weight is None and not partial

    def reachable(self, places: Places, roster: Roster) -> Iterator[tuple[int, range]]:
        """A guest needs seats enough before them, and after."""
        heads, firsts = self._heads_before(roster), [seats[0] for seats in places.seats]
        spare = len(places.room.seats) - heads[-1]
        for tier, (before, through) in zip(self.tiers, pairwise(heads), strict=True):
            window = range(bisect_right(firsts, before) - 1, bisect_left(firsts, through + spare))
            yield from ((guest, window) for guest in tier)

    def _heads_before(self, roster: Roster) -> list[int]:
        """For each tier, and for the end."""
        return list(accumulate((sum(roster.copies[guest] for guest in tier) for tier in self.tiers), initial=0))

    def add_size(self, sizes: ModelSizes) -> None:
        sizes.by_seat += 4 * sizes.seats * len(self.tiers)

    def shifted(self, shift: Shift) -> "RisingOrder":
        return replace(self, tiers=tuple(tuple(guest + shift.guests for guest in tier) for tier in self.tiers))

    def post(self, viewpoint: Viewpoint) -> None:
        if isinstance(viewpoint, ByGuest):
            self._post_by_guest(viewpoint)
        else:
            self._post_by_seat(viewpoint)

    def _post_by_guest(self, viewpoint: ByGuest) -> None:
        """Places are numbered in the order of their seats, so the guests' variables themselves rise."""
        places, tiers = viewpoint.places.seats, [viewpoint.heads(mask_of(tier)) for tier in self.tiers]
        gap = int(len(places) == len(viewpoint.room.seats))  # 1 if no two share a place
        for earlier, later in pairwise(tiers):
            last = earlier[0] if len(earlier) == 1 else self._named(viewpoint, greatest(earlier), range(len(places)))
            for guest in dict.fromkeys(later):
                self._require(viewpoint, Expression.of(last) + gap <= guest)

    def _post_by_seat(self, viewpoint: Viewpoint) -> None:
        """A helper after each place holds the rank of the last guest so far."""
        ranks, last = list(self._ranks(viewpoint)), Expression({}, NOBODY)
        for seats in Places.as_laid_out(viewpoint.room).seats:
            here = [Expression.of(ranks[seat]) for seat in seats]
            highest = here[0] if len(here) == 1 else greatest(here)
            lowest = here[0] if len(here) == 1 else least([where(rank > NOBODY, rank, highest) for rank in here])
            follows = (lowest == NOBODY) | (lowest >= last)
            if self.weight is None:
                self._require(viewpoint, follows)
                latest = greatest(highest, last)
            else:
                viewpoint.reward(self.weight * (Expression.of(follows) - 1))
                latest = where(highest > NOBODY, highest, last)
            last = Expression.of(self._named(viewpoint, latest, range(Expression.of(latest).bounds[1] + 1)))

    def _ranks(self, viewpoint: Viewpoint) -> Iterator[Variable]:
        """A helper for each seat: the rank of its guest."""
        rank_of: dict[int, int] = {}
        for rank, tier in enumerate(self.tiers, 1):
            rank_of |= dict.fromkeys(viewpoint.occupancy(mask_of(tier), 0)[1], rank)
        relations: dict[range, Relation] = {}
        for seat, possible in enumerate(self._possible_ranks(viewpoint)):
            (guest,), _ = viewpoint.occupancy(0, 1 << seat)
            if possible not in relations:
                rows = ((value, rank_of.get(value, NOBODY)) for value in guest.domain)
                relations[possible] = Relation.of_sorted(row for row in rows if row[1] == NOBODY or row[1] in possible)
            helper = viewpoint.variable(f"rank on {guest.name}", [NOBODY, *possible], helper=True)
            viewpoint.constraints.append(
                Table(variables=(guest, helper), relation=relations[possible], source=self.source)
            )
            yield helper

    def _possible_ranks(self, viewpoint: Viewpoint) -> list[range]:
        """By seat, for the reason in `reachable`."""
        room = viewpoint.room
        if self.weight is not None or viewpoint.partial:
            return [range(1, len(self.tiers) + 1)] * len(room.seats)
        heads = self._heads_before(viewpoint.roster)
        spare = len(room.seats) - heads[-1]
        return [
            range(max(1, bisect_right(heads, seats[0] - spare)), min(bisect_left(heads, seats[-1] + 1) + 1, len(heads)))
            for seats in Places.as_laid_out(room).seats
            for _ in seats
        ]

    def _named(self, viewpoint: Viewpoint, value: Any, domain: range) -> Variable:
        helper = viewpoint.variable("last in order", domain, helper=True)
        self._require(viewpoint, helper == value)
        return helper

    def _require(self, viewpoint: Viewpoint, condition: Any) -> None:
        viewpoint.constraints.append(as_constraint(condition).replace(source=self.source))
