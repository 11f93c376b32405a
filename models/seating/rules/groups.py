"""What `quota`, `balance` and `visit` share: groups of seats, and the guests who are counted in each."""

from collections.abc import Iterator
from typing import Annotated

from seatwise.models.common.bits import mask_of, members
from seatwise.models.common.errors import InputError, listing, quote
from seatwise.models.common.fields import Text, fold
from seatwise.models.problem.verdict import Violation
from seatwise.models.seating.guests import Roster
from seatwise.models.seating.plan import Plan
from seatwise.models.seating.room import Room
from seatwise.models.seating.rules.base import BaseRule, PlanRule, in_words
from seatwise.models.seating.rules.references import GuestsField, SeatsField, ToSeatAttribute, TraitField


class AreaRule(BaseRule):
    """A rule about `who` in each group of some seats."""

    who: GuestsField = None
    per: Annotated[Text | None, ToSeatAttribute()] = None
    at: SeatsField = None

    def resolve(self, room: Room, roster: Roster) -> None:
        super().resolve(room, roster)
        key, covered = "per" if self.at is None else "at", 0
        for group in self.groups(room).values():
            if shared := members(covered & group):
                seat = room.seats[shared[0]]
                raise InputError(f"{seat} has several values of {quote(self.per)}; give each seat one", ("per",))
            covered |= group
            room.require_whole_tables(group, key)
        if not covered:
            raise InputError(f"none of these seats has a {self.per}; select others, or remove `per`", (key,))

    def groups(self, room: Room) -> dict[str, int]:
        """The seats that are counted, by their group's name."""
        counted = room.select(self.at)
        if self.per is None:
            return {in_words(self.at) if self.at else "of all seats": counted}
        return {name: seats & counted for name, seats in room.groups(fold(self.per)).items() if seats & counted}

    @property
    def group_noun(self) -> str:
        return self.per or "area"

    def _groups_in_words(self) -> str:
        if self.per is None:
            return in_words(self.at) if self.at else "the room"
        return f"each {self.per}" + (f" within {in_words(self.at)}" if self.at else "")


class GroupRule(AreaRule, PlanRule):
    """A rule about how many of `who` each group of seats holds."""

    by: TraitField = None

    local_violations = True

    def cohorts(self, roster: Roster) -> dict[str | None, int]:
        """The sets of guests that are counted apart: by each value of `by` that any of `who` has, or else just one."""
        who = roster.select(self.who)
        if self.by is None:
            return {None: who}
        holders = roster.holders[roster.trait(self.by)]
        return {value: cohort for value, guests in holders.items() if (cohort := mask_of(guests) & who)}

    def _holding(self, plan: Plan, seats: int, value: str | None) -> str:
        """'2 with team red (Ann and Bo)'"""
        names = f" ({listing(plan.guest_names(members(seats)))})" if seats else ""
        return f"{seats.bit_count()}{'' if value is None else f' with {self.by} {value}'}{names}"

    def _seated_cohorts(self, plan: Plan) -> Iterator[tuple[str | None, int]]:
        return ((value, plan.seats_of(cohort)) for value, cohort in self.cohorts(plan.roster).items())

    def _out(self, plan: Plan, group: int, taken: int, message: str, shortfall: bool, times: int = 1) -> Violation:
        """It marks the whole group, and names those who were counted."""
        seats, guests = plan.seat_names(members(group)), plan.guest_names(members(taken))
        return Violation(self.rule, message, seats, guests, points=(self.weight or 0) * times, shortfall=shortfall)
