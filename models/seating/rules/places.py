"""The rules about where in the room guests sit."""

from collections.abc import Iterator
from typing import Literal

from seatwise.models.common.bits import mask_of, members
from seatwise.models.common.errors import InputError, listing, quote, within
from seatwise.models.common.fields import fold
from seatwise.models.common.spelling import is_nothing
from seatwise.models.formats.notes import tell
from seatwise.models.problem.verdict import Violation
from seatwise.models.seating.guests import Roster
from seatwise.models.seating.plan import Plan
from seatwise.models.seating.room import Room
from seatwise.models.seating.room.selection import seats_by_value
from seatwise.models.seating.rules.base import BaseRule, Bounds, in_words
from seatwise.models.seating.rules.earlier_plans import FormerSeat
from seatwise.models.seating.rules.plan_references import SeatsOrFormerSeatField
from seatwise.models.seating.rules.references import GuestsField, TraitField


class Place(BaseRule):
    """Each of `who` sits on one of the seats `at` and none of `not_at`, where all their `needs` are met."""

    rule: Literal["place"] = "place"
    who: GuestsField = None
    at: SeatsOrFormerSeatField = None
    not_at: SeatsOrFormerSeatField = None
    needs: TraitField = None

    local_violations = True

    def resolve(self, room: Room, roster: Roster) -> None:
        super().resolve(room, roster)
        if self.at is None and self.not_at is None and self.needs is None:
            raise InputError("say where: add `at`, `not_at` or `needs`")
        for key, selector in (("at", self.at), ("not_at", self.not_at)):
            if not isinstance(selector, FormerSeat):
                room.require_whole_tables(room.select(selector), key)
        if self.needs is not None:
            with within("needs"):
                self._resolve_needs(self.needs, room, roster)

    def _resolve_needs(self, trait: str, room: Room, roster: Roster) -> None:
        if fold(trait) not in (known := [*room.attributes, *room.traits]):
            mend = f"call the seats' trait and the guests' alike (seats have {listing(map(quote, known)) or 'none'})"
            raise InputError(f"no seat has the trait {quote(trait)}; {mend}")
        holders, who = roster.holders[roster.trait(trait)], roster.select(self.who)
        for need, seats in _offers(trait, room, roster).items():
            if not (needy := [roster.names[guest] for guest in holders[need] if who >> guest & 1]):
                continue
            if not seats:
                mend = f"; if that is several values, add `lists: [{trait}]`" if set(need) & set(",;|") else ""
                tell(f"no seat's {trait} is {quote(need)}, which is needed by {listing(needy)}{mend}")
            elif name := room.split_table(seats):
                raise InputError(f"an open table has no positions; give {quote(need)} to all of {name}")

    def seats(self, room: Room) -> int:
        """Where the selectors let any of the guests sit."""
        at, not_at = (None if isinstance(seats, FormerSeat) else seats for seats in (self.at, self.not_at))
        return room.select(at) & ~(0 if not_at is None else room.select(not_at))

    def permitted(self, room: Room, roster: Roster) -> dict[int, int]:
        """Where each of `who` may sit."""
        permitted = dict.fromkeys(members(roster.select(self.who)), self.seats(room))
        for guest, seats in self._own_limits(room, roster):
            if guest in permitted:
                permitted[guest] &= seats
        return permitted

    def _own_limits(self, room: Room, roster: Roster) -> Iterator[tuple[int, int]]:
        """Guests, each with seats that they must keep to."""
        if isinstance(self.at, FormerSeat):
            yield from self.at.seats(room, roster).items()
        if isinstance(self.not_at, FormerSeat):
            yield from ((guest, ~seats) for guest, seats in self.not_at.seats(room, roster).items())
        if self.needs is not None:
            holders = roster.holders[roster.trait(self.needs)]
            for need, seats in _offers(self.needs, room, roster).items():
                yield from ((guest, seats) for guest in holders[need])

    def named_seats(self, room: Room) -> int:
        if self.at is not None and not isinstance(self.at, FormerSeat):
            return self.seats(room)
        return room.select(None) & ~self.seats(room)

    def violations(self, plan: Plan) -> Iterator[Violation]:
        permitted = self.permitted(plan.room, plan.roster)
        offers = {} if self.needs is None else _offers(self.needs, plan.room, plan.roster)
        for seat in members(plan.seats_of(mask_of(permitted))):
            if not permitted[plan.guest_at[seat]] >> seat & 1:
                yield self._broken(plan, [seat], f"{plan.who(seat)} {self._fault(plan, seat, offers)}")

    def _fault(self, plan: Plan, seat: int, offers: dict[str, int]) -> str:
        if self.needs is not None:
            needs = plan.roster.values[plan.roster.trait(self.needs)][plan.guest_at[seat]]
            if lacking := [need for need in needs if need in offers and not offers[need] >> seat & 1]:
                return f"needs {listing(sorted(lacking))}, which that seat lacks"
        elif isinstance(self.at, FormerSeat) and self.not_at is None:
            return "should keep their earlier seat"
        elif isinstance(self.not_at, FormerSeat) and self.at is None:
            return "should not sit there again"
        return "should not sit there"

    def describe(self) -> str:
        phrases = [in_words(self.who)]
        for word, seats in (("at", self.at), ("not at", self.not_at)):
            if seats:
                where = "their earlier seat" if isinstance(seats, FormerSeat) else in_words(seats, "or")
                phrases.append(f"{word} {where}")
        return ", ".join(phrases + ([f"where their {self.needs} is offered"] if self.needs else []))

    def needed_guests(self, roster: Roster) -> int:
        return 0

    def score_bounds(self, room: Room, roster: Roster) -> Bounds:
        return self._costing(roster.headcount)


def _offers(trait: str, room: Room, roster: Roster) -> dict[str, int]:
    """The seats that meet each need. `none` or a dash is no need, unless some seat offers it."""
    offers = seats_by_value(room, trait, roster.holders[roster.trait(trait)])
    return {need: seats for need, seats in offers.items() if seats or not is_nothing(need)}
