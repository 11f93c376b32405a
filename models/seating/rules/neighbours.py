"""The rules about who is around a guest."""

from collections.abc import Iterator
from functools import cache, reduce
from operator import or_
from typing import Literal, Self

from seatwise.models.common.bits import blocks, mask_of, members
from seatwise.models.common.errors import InputError, listing, quote, within
from seatwise.models.problem.verdict import Violation
from seatwise.models.seating.guests import Roster
from seatwise.models.seating.plan import Plan
from seatwise.models.seating.room import Room, partition
from seatwise.models.seating.rules.base import BoundedRule, Bounds, PlanRule, in_words
from seatwise.models.seating.rules.others import Others, OthersRule
from seatwise.models.seating.rules.references import GuestsField, RelationField, Renaming, TraitField


class Together(PlanRule):
    """The seats of `who` form one connected block; with `by`, one block for each value of that trait."""

    rule: Literal["together"] = "together"
    who: GuestsField = None
    by: TraitField = None
    via: RelationField = ("adjacent",)

    def resolve(self, room: Room, roster: Roster) -> None:
        super().resolve(room, roster)
        if self.by is not None:
            with within("by"):
                values = roster.values[roster.trait(self.by)]
                for guest in members(roster.select(self.who)):
                    if len(values[guest]) > 1:
                        name = quote(roster.names[guest])
                        raise InputError(f"{name} has several values of {quote(self.by)}; give each guest one")

    def parties(self, roster: Roster) -> list[int]:
        """Each set of guests that is to sit as one block."""
        who = roster.select(self.who)
        if self.by is None:
            return [who] if who else []
        parties = (mask_of(guests) & who for guests in roster.holders[roster.trait(self.by)].values())
        return [party for party in parties if party]

    def violations(self, plan: Plan) -> Iterator[Violation]:
        for party in self.parties(plan.roster):
            found = blocks(plan.seats_of(party), plan.room.related(self.via))
            found.sort(key=int.bit_count, reverse=True)
            reach = self._within_reach(plan, party, found[0]) if found[1:] else 0
            for block in found[1:]:
                strays, rest = members(block), members(found[0])
                verb = "is" if len(strays) == 1 else "are"
                message = f"{listing(map(plan.who, strays))} {verb} cut off from {listing(map(plan.who, rest))}"
                yield self._broken(plan, strays + rest, message, shortfall=bool(block & reach))

    def _within_reach(self, plan: Plan, party: int, block: int) -> int:
        """The party's seats that those of it who have no seat yet might still link to a block."""
        related, seated = plan.room.related(self.via), plan.seats_of(party)
        waiting = sum(plan.roster.copies[guest] for guest in members(party)) - seated.bit_count()
        before = 0
        while waiting > 0 and block != before and seated & ~block:
            waiting, before = waiting - 1, block
            for seat in members(block):
                block |= related[seat] & ~plan.occupied
            block = sum(found for found in blocks(block | seated, related) if found & block)
        return block

    def describe(self) -> str:
        return in_words(self.who) + (f", by {self.by}" if self.by else "")

    def needed_guests(self, roster: Roster) -> int:
        return 0  # `rename` drops a party that might need the guest

    def score_bounds(self, room: Room, roster: Roster) -> Bounds:
        return self._costing(roster.headcount)

    def rename(self, room: Room, roster: Roster, names: Renaming) -> Self | None:
        if all(names) or partition(room.related(self.via)) is not None:
            return super().rename(room, roster, names)
        # A removed guest might have been the link between two others, so only whole parties remain.
        whole = sum(party for party in self.parties(roster) if all(names[guest] for guest in members(party)))
        return self.replace(who=[name for guest in members(whole) for name in names[guest]]) if whole else None


class Near(OthersRule, BoundedRule, PlanRule):
    """Each of `who` has from `min` to `max` of `others` on related seats."""

    rule: Literal["near"] = "near"

    def counted(self, roster: Roster) -> Others:
        """For each guest whom the rule binds, those who count."""
        return self._narrowed(roster, roster.select(self.others))

    def violations(self, plan: Plan) -> Iterator[Violation]:
        related, counted = plan.room.directed(self.via), self.counted(plan.roster)
        seats_of = cache(plan.seats_of)
        for seat in members(plan.seats_of(mask_of(counted))):
            guest = plan.guest_at[seat]
            nearby = members(related[seat] & seats_of(counted[guest]))
            if wanted := self._wanted(len(nearby)):
                near = "behind" if self.via == ("behind",) else "near"
                found = f"{len(nearby)} {self._whom(plan.roster, counted[guest])}"
                message = f"{plan.who(seat)} is {near} {found}, but should be {near} {wanted}"
                yield self._broken(plan, [seat, *nearby], message, shortfall=len(nearby) < self.bounds[0])

    def _whom(self, roster: Roster, others: int) -> str:
        if self.same or self.other or not others:
            return " ".join([*([f"of {in_words(self.others)}"] if self.others else []), *self._narrowing_in_words()])
        return f"of {listing(roster.names[guest] for guest in members(others))}"

    def describe(self) -> str:
        narrowing = self._narrowing_in_words()
        others = [f"of {in_words(self.others)}"] if self.others or not narrowing else []
        return " ".join([f"{in_words(self.who)}, to {self._bounds_in_words()}", *others, *narrowing])

    def needed_guests(self, roster: Roster) -> int:
        return reduce(or_, self.counted(roster).values(), 0) if self.bounds[0] else 0

    def score_bounds(self, room: Room, roster: Roster) -> Bounds:
        return self._costing(roster.headcount)
