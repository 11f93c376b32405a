"""The rules about where in the room guests sit."""

from collections.abc import Iterator, Mapping
from typing import Literal

from seatwise.models.common import limits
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
from seatwise.models.seating.rules.base import Bounds, PlanRule, in_words
from seatwise.models.seating.rules.earlier_plans import FormerSeat
from seatwise.models.seating.rules.plan_references import SeatsOrFormerSeatField
from seatwise.models.seating.rules.references import FixtureField, GuestsField, TraitField
from seatwise.models.seating.selectors import Criterion, Selector, Wanted


class Place(PlanRule):
    """Each of `who` sits on one of the seats `at` and none of `not_at`, where all their `needs` are met.

    Or else each loses the weight for every whole metre from the fixture `toward`, or earns it from `away_from`.
    """

    rule: Literal["place"] = "place"
    who: GuestsField = None
    at: SeatsOrFormerSeatField = None
    not_at: SeatsOrFormerSeatField = None
    needs: TraitField = None
    toward: FixtureField = None
    away_from: FixtureField = None

    local_violations = True

    def resolve(self, room: Room, roster: Roster) -> None:
        super().resolve(room, roster)
        given = [key for key in ("toward", "away_from", "at", "not_at", "needs") if getattr(self, key) is not None]
        if not given:
            raise InputError("say where: add `at`, `not_at`, `needs`, `toward` or `away_from`")
        if self.fixture:
            self._resolve_distance(given, room, roster)
        for key, selector in (("at", self.at), ("not_at", self.not_at)):
            if not isinstance(selector, FormerSeat):
                room.require_whole_tables(room.select(selector), key)
        if self.needs is not None:
            with within("needs"):
                self._resolve_needs(self.needs, room, roster)

    def _resolve_distance(self, keys: list[str], room: Room, roster: Roster) -> None:
        if keys[1:]:
            raise InputError(f"`{keys[0]}` stands alone; put `{keys[1]}` in a second `place` rule", (keys[1],))
        if self.weight is None:
            mend = (
                f"add `weight: 1`, or set a limit with at: {{{self.fixture}: {{{'max' if self.toward else 'min'}: 5}}}}"
            )
            raise InputError(f"`{keys[0]}` is a wish; {mend}", (keys[0],))
        if max(map(abs, self.score_bounds(room, roster))) > limits.REWARD:
            raise InputError(f"this can pass {limits.REWARD:,} points; lower it", ("weight",))

    @property
    def fixture(self) -> str | None:
        return self.toward or self.away_from

    def metres(self, room: Room) -> list[int]:
        """From each seat to the fixture, rounded down. Another room is one farther than any seat of its own."""
        distances = room.distances(self.fixture or "")
        beyond = 1 + max(distance for distance in distances if distance is not None)
        return [int(beyond if distance is None else distance) for distance in distances]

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

    def score(self, plan: Plan) -> int:
        if not self.away_from:
            return super().score(plan)
        metres, seats = self.metres(plan.room), plan.seats_of(plan.roster.select(self.who))
        return (self.weight or 0) * sum(metres[seat] for seat in members(seats))

    def violations(self, plan: Plan) -> Iterator[Violation]:
        if self.toward:
            yield from self._too_far(plan)
        permitted = self.permitted(plan.room, plan.roster)
        offers = {} if self.needs is None else _offers(self.needs, plan.room, plan.roster)
        for seat in members(plan.seats_of(mask_of(permitted))):
            if not permitted[plan.guest_at[seat]] >> seat & 1:
                yield self._broken(plan, [seat], f"{plan.who(seat)} {self._fault(plan, seat, offers)}")

    def _too_far(self, plan: Plan) -> Iterator[Violation]:
        metres = self.metres(plan.room)
        for seat in members(plan.seats_of(plan.roster.select(self.who))):
            if metres[seat]:
                words = f"{plan.who(seat)} would rather be nearer to {self.toward}{self._why}"
                yield self._broken(plan, [seat], words).times(metres[seat])

    @property
    def _why(self) -> str:
        if not isinstance(self.who, Mapping) or not self.who:
            return ""
        return ", as their " + listing(f"{trait} is {_wanted_in_words(wanted)}" for trait, wanted in self.who.items())

    def _fault(self, plan: Plan, seat: int, offers: dict[str, int]) -> str:
        if self.needs is not None:
            needs = plan.roster.values[plan.roster.trait(self.needs)][plan.guest_at[seat]]
            if lacking := [need for need in needs if need in offers and not offers[need] >> seat & 1]:
                return f"needs {listing(sorted(lacking))}, which that seat lacks"
        if self.not_at is None or (self.at is not None and not self._is_among(self.not_at, plan, seat)):
            return "should " + _demand(plan.room, self.at, "sit {}", "keep their earlier seat") + self._why
        return "should " + _demand(plan.room, self.not_at, "not sit {}", "not sit there again") + self._why

    @staticmethod
    def _is_among(seats: Selector | FormerSeat, plan: Plan, seat: int) -> bool:
        if isinstance(seats, FormerSeat):
            return bool(seats.seats(plan.room, plan.roster).get(plan.guest_at[seat], 0) >> seat & 1)
        return bool(plan.room.select(seats) >> seat & 1)

    def describe(self) -> str:
        phrases = [in_words(self.who)]
        if self.fixture:
            phrases.append(f"{'toward' if self.toward else 'away from'} {self.fixture}")
        for word, seats in (("at", self.at), ("not at", self.not_at)):
            if seats:
                where = "their earlier seat" if isinstance(seats, FormerSeat) else in_words(seats, "or")
                phrases.append(f"{word} {where}")
        return ", ".join(phrases + ([f"where their {self.needs} is offered"] if self.needs else []))

    def needed_guests(self, roster: Roster) -> int:
        return 0

    def score_bounds(self, room: Room, roster: Roster) -> Bounds:
        if not self.fixture:
            return self._costing(roster.headcount)
        heads = sum(roster.copies[guest] for guest in members(roster.select(self.who)))
        most = (self.weight or 0) * heads * max(self.metres(room))
        return (-most, 0) if self.toward else (0, most)


def _demand(room: Room, seats: Selector | FormerSeat | None, on_seats: str, on_former: str) -> str:
    if seats is None or isinstance(seats, FormerSeat):
        return on_former
    if not isinstance(seats, Mapping):
        return on_seats.format(f"on {listing(seats, last='or')}")
    return on_seats.format(" and ".join(_where(room, key, wanted) for key, wanted in seats.items()) or "anywhere")


def _where(room: Room, key: str, wanted: Wanted) -> str:
    """'in row A', 'at a distance of at least 9 from band', 'where zone is quiet'"""
    words = _wanted_in_words(wanted)
    if fold(key) in room.fixtures:
        return f"at a distance of {words} from {key}"
    if fold(key) in room.attributes and not isinstance(wanted, Criterion):
        return f"{'at' if fold(key) == 'table' else 'in'} {key} {words}"
    return f"where the {key} is {words}"


def _wanted_in_words(wanted: Wanted) -> str:
    return str(wanted) if isinstance(wanted, Criterion) else listing(wanted, last="or")


def _offers(trait: str, room: Room, roster: Roster) -> dict[str, int]:
    """The seats that meet each need. `none` or a dash is no need, unless some seat offers it."""
    offers = seats_by_value(room, trait, roster.holders[roster.trait(trait)])
    return {need: seats for need, seats in offers.items() if seats or not is_nothing(need)}
