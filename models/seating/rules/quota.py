"""The rule about how many guests each group of seats holds."""

from collections.abc import Iterator
from typing import Annotated, Literal

from seatwise.models.common import limits
from seatwise.models.common.errors import InputError
from seatwise.models.problem.verdict import Violation
from seatwise.models.seating.guests import Roster
from seatwise.models.seating.plan import Plan
from seatwise.models.seating.room import Room
from seatwise.models.seating.rules.base import BoundedRule, Bounds, in_words
from seatwise.models.seating.rules.groups import GroupRule
from seatwise.models.seating.rules.references import ToNothing


class Quota(GroupRule, BoundedRule):
    """Each group of seats holds from `min` to `max` of `who`; with `by`, of those with each value of that trait."""

    rule: Literal["quota"] = "quota"
    or_empty: Annotated[bool, ToNothing()] = False
    each: Annotated[Literal["group", "guest"], ToNothing()] = "group"

    def resolve(self, room: Room, roster: Roster) -> None:
        if self.per is None and self.at is None:
            raise InputError("`per` is missing; add it, as in `per: table`, or name the seats with `at`")
        super().resolve(room, roster)
        if self.each == "guest" and -self.score_bounds(room, roster)[0] > limits.INTEGER:
            raise InputError(f"this wish could cost more than {limits.INTEGER:,}; lower `weight` or `min`")

    @property
    def bounds(self) -> Bounds:
        return self.min or 0, super().bounds[1]

    def violations(self, plan: Plan) -> Iterator[Violation]:
        groups, (least, most) = self.groups(plan.room), self.bounds
        for value, taken in self._seated_cohorts(plan):
            for name, group in groups.items():
                found = (taken & group).bit_count()
                if (found or not self.or_empty) and (wanted := self._wanted(found)):
                    message = f"{self.group_noun} {name} holds {self._holding(plan, taken & group, value)}"
                    message += f", but should hold {wanted}{', or none' if self.or_empty and found < least else ''}"
                    times = max(least - found, found - most) if self.each == "guest" else 1
                    yield self._out(plan, group, taken & group, message, found < least, times)

    def describe(self) -> str:
        number = self._bounds_in_words() + (", or none," if self.or_empty else "")
        by = f", for each {self.by}" if self.by else ""
        return f"{self._groups_in_words()} holds {number} of {in_words(self.who)}{by}"

    def needed_guests(self, roster: Roster) -> int:
        return roster.select(self.who) if self.bounds[0] > self.or_empty else 0

    def score_bounds(self, room: Room, roster: Roster) -> Bounds:
        counts = len(self.groups(room)) * len(self.cohorts(roster))
        if self.each == "group":
            return self._costing(counts)
        return self._costing(counts * self.bounds[0] + len(self.cohorts(roster)) * roster.headcount)
