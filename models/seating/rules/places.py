"""The rules about where in the room guests sit."""

from collections.abc import Iterator
from typing import Literal

from seatwise.models.common.bits import mask_of, members
from seatwise.models.common.errors import InputError
from seatwise.models.problem.verdict import Violation
from seatwise.models.seating.guests import Roster
from seatwise.models.seating.plan import Plan
from seatwise.models.seating.room import Room
from seatwise.models.seating.rules.base import BaseRule, Bounds, in_words
from seatwise.models.seating.rules.references import GuestsField, SeatsField


class Place(BaseRule):
    """Each of `who` sits on one of the seats `at`, and on none of the seats `not_at`."""

    rule: Literal["place"] = "place"
    who: GuestsField = None
    at: SeatsField = None
    not_at: SeatsField = None

    local_violations = True

    def resolve(self, room: Room, roster: Roster) -> None:
        super().resolve(room, roster)
        if self.at is None and self.not_at is None:
            raise InputError("say where: add `at` or `not_at`")
        for key, selector in (("at", self.at), ("not_at", self.not_at)):
            chosen = room.select(selector)
            for table in room.open_tables:
                if chosen & mask_of(table) not in (0, mask_of(table)):
                    name = room.attributes["table"][table[0]]
                    raise InputError(f"an open table has no positions; select all of it: {{table: {name}}}", (key,))

    def seats(self, room: Room) -> int:
        """Where the guests may sit."""
        return room.select(self.at) & ~(0 if self.not_at is None else room.select(self.not_at))

    def named_seats(self, room: Room) -> int:
        return self.seats(room) if self.at else room.select(self.not_at)

    def violations(self, plan: Plan) -> Iterator[Violation]:
        for seat in members(plan.seats_of(plan.roster.select(self.who)) & ~self.seats(plan.room)):
            yield self._broken(plan, [seat], f"{plan.who(seat)} should not sit there")

    def describe(self) -> str:
        seats = (("at", self.at), ("not at", self.not_at))
        return ", ".join([in_words(self.who), *(f"{word} {in_words(s, 'or')}" for word, s in seats if s)])

    def needed_guests(self, roster: Roster) -> int:
        return 0

    def score_bounds(self, room: Room, roster: Roster) -> Bounds:
        return self._costing(roster.headcount)
