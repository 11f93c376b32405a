"""The rule that seats guests in the order of a trait."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import Annotated, Literal

from seatwise.models.common.bits import mask_of, members
from seatwise.models.common.errors import InputError, quote, within
from seatwise.models.common.fields import Text, fold
from seatwise.models.problem.verdict import Violation
from seatwise.models.seating.guests import Roster
from seatwise.models.seating.plan import Plan
from seatwise.models.seating.room import Room
from seatwise.models.seating.rules.base import Bounds, PlanRule, in_words
from seatwise.models.seating.rules.references import GuestsField, ToTrait


class ToTraitOrName(ToTrait):
    def traits(self, value: str | None, roster: Roster) -> list[str]:
        return [] if fold(value or "") == "name" else super().traits(value, roster)


class Order(PlanRule):
    """`who` sit in rising order of the trait `by`, in the layout's order of seats. A blank may sit anywhere."""

    rule: Literal["order"] = "order"
    who: GuestsField = None
    by: Annotated[Text, ToTraitOrName()]

    local_violations = True

    def resolve(self, room: Room, roster: Roster) -> None:
        super().resolve(room, roster)
        with within("by"):
            guests = [guest for tier in self.tiers(roster) for guest in tier]
            # Advice gives copies names of their own, which would no longer tie.
            if fold(self.by) == "name" and (copied := [roster.names[g] for g in guests if roster.copies[g] > 1]):
                raise InputError(f"{quote(copied[0])} has copies; order by a trait, or leave them out of `who`")

    def tiers(self, roster: Roster) -> list[list[int]]:
        """The guests in rising order, with those who tie in one list."""
        column, tiers = roster.column(self.by), defaultdict(list)
        for guest, value in roster.single_values(column, roster.select(self.who)).items():
            tiers[column.ranks[value]].append(guest)
        return [tiers[rank] for rank in sorted(tiers)]

    def violations(self, plan: Plan) -> Iterator[Violation]:
        rank = {guest: number for number, tier in enumerate(self.tiers(plan.roster)) for guest in tier}
        step, seats = plan.room.steps, members(plan.seats_of(mask_of(rank)))
        seats.sort(key=lambda seat: (step[seat], rank[plan.guest_at[seat]]))
        for earlier, later in pairwise(seats):
            if rank[plan.guest_at[earlier]] > rank[plan.guest_at[later]]:
                message = f"{plan.who(earlier)} sits before {plan.who(later)}, but comes after by {self.by}"
                yield self._broken(plan, [earlier, later], message)

    def describe(self) -> str:
        return f"{in_words(self.who)}, by {self.by}"

    def needed_guests(self, roster: Roster) -> int:
        return roster.column(self.by).sign_setters

    def score_bounds(self, room: Room, roster: Roster) -> Bounds:
        return self._costing(roster.headcount)
