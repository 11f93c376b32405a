"""Pairs of guests who may not hold related seats."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

from seatwise.models.common.bits import members
from seatwise.models.seating.room import Room
from seatwise.models.seating.selectors import Via
from seatwise.solvers.lowering.pattern import ModelSizes, Pattern, headcount
from seatwise.solvers.lowering.structure import Related, Roles, Shift, Structure
from seatwise.solvers.lowering.viewpoint import Viewpoint

SMALLEST_CLIQUE = 4  # fewer mutual foes are as well taken pair by pair


@dataclass(frozen=True)
class ForbiddenPairs(Pattern):
    """No guest is on a seat related to one of their foes. A guest may be a foe of their own copies."""

    via: Via
    foes: Mapping[int, int]  # symmetric; guests without foes may be left out

    def guest_roles(self) -> Roles:
        return self.foes.items()

    def seat_structure(self, room: Room) -> Iterable[Structure]:
        return [Related(self.via)]

    def shifted(self, shift: Shift) -> "ForbiddenPairs":
        return replace(self, foes={guest + shift.guests: foes << shift.guests for guest, foes in self.foes.items()})

    def post(self, viewpoint: Viewpoint) -> None:
        foes = self.foes
        if self.weight and (groups := viewpoint.groups_to_bound(self.via)):
            foes = self._charge_cliques(viewpoint, groups, self.weight)
            if not foes:
                return
        viewpoint.forbid_pairs(self.via, foes, self.weight, self.source)

    def add_size(self, sizes: ModelSizes) -> None:
        sizes.paired.add(self.via)
        sizes.by_guest += sum(map(int.bit_count, self.foes.values())) * sizes.places

    def _charge_cliques(self, viewpoint: Viewpoint, groups: list[int], weight: int) -> dict[int, int]:
        """Where k mutual foes in one group make k(k - 1)/2 violations, charge by k. Returns the other foes.

        Pair by pair, no solver sees that nine colleagues at six tables must meet.
        """
        foes, roster = dict(self.foes), viewpoint.roster
        for clique, times in Counter(mask | 1 << guest for guest, mask in foes.items()).items():
            guests = members(clique)
            if times < len(guests) or headcount(clique, roster) < SMALLEST_CLIQUE:
                continue
            if any(roster.copies[guest] > 1 and not foes[guest] >> guest & 1 for guest in guests):
                continue
            for group in groups:
                total = viewpoint.total(clique, group, self.source)
                viewpoint.charge(total, ((k, math.comb(k, 2) * weight) for k in total.domain), self.source)
            for guest in guests:
                del foes[guest]
        return foes
