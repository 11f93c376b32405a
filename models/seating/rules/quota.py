"""The rule about how many guests each group of seats holds."""

from collections.abc import Iterator
from typing import Annotated, Literal

from seatwise.models.common.bits import members
from seatwise.models.common.errors import listing
from seatwise.models.problem.verdict import Violation
from seatwise.models.seating.guests import Roster
from seatwise.models.seating.plan import Plan
from seatwise.models.seating.room import Room
from seatwise.models.seating.rules.base import BoundedRule, Bounds, in_words
from seatwise.models.seating.rules.references import GuestsField, ToSeatAttribute


class Quota(BoundedRule):
    """Each row, column, region or table holds from `min` to `max` of `who`."""

    rule: Literal["quota"] = "quota"
    who: GuestsField = None
    per: Annotated[Literal["row", "column", "region", "table"], ToSeatAttribute()]

    local_violations = True

    @property
    def bounds(self) -> Bounds:
        return self.min or 0, super().bounds[1]

    def violations(self, plan: Plan) -> Iterator[Violation]:
        taken = plan.seats_of(plan.roster.select(self.who))
        for name, group in plan.room.groups(self.per).items():
            seats = members(taken & group)
            if wanted := self._wanted(len(seats)):
                names = f" ({listing(plan.guest_names(seats))})" if seats else ""
                message = f"{self.per} {name} holds {len(seats)}{names}, but should hold {wanted}"
                guests, short = plan.guest_names(seats), len(seats) < self.bounds[0]
                where = plan.seat_names(members(group))
                yield Violation(self.rule, message, where, guests, points=self.weight or 0, shortfall=short)

    def describe(self) -> str:
        return f"each {self.per} holds {self._bounds_in_words()} of {in_words(self.who)}"

    def needed_guests(self, roster: Roster) -> int:
        return roster.select(self.who) if self.bounds[0] else 0

    def score_bounds(self, room: Room, roster: Roster) -> Bounds:
        return self._costing(len(room.groups(self.per)))
