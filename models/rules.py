"""The seating rules. Each judges a plan directly, with no help from any solver."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import combinations_with_replacement
from typing import Annotated, Any, Literal, Self

from pydantic import Field, field_validator, model_validator

from seatwise.models import limits
from seatwise.models.base import Value
from seatwise.models.bits import blocks, mask_of, members
from seatwise.models.errors import InputError, listing, quote, within
from seatwise.models.fields import WHOLE, Text, Texts, names_a_file
from seatwise.models.guests import Guest, Roster
from seatwise.models.plan import Plan
from seatwise.models.room import Room
from seatwise.models.selectors import SelectorField, ViaField
from seatwise.models.verdict import Violation

Amount = Annotated[int, Field(ge=0, le=limits.POINTS), WHOLE]
Weight = Annotated[int, Field(ge=1, le=limits.POINTS), WHOLE]
Points = Annotated[int, Field(ge=-limits.POINTS, le=limits.POINTS), WHOLE]
Bounds = tuple[int, int]
NO_MAXIMUM = limits.POINTS


class BaseRule(Value):
    rule: str
    weight: Weight | None = Field(
        default=None, description="Makes the rule a wish, at this cost per violation."
    )

    @property
    def hard(self) -> bool:
        return self.weight is None

    def resolve(self, room: Room, roster: Roster) -> None:
        """Raise InputError unless every guest, trait, seat and relation that the rule names exists."""
        look_ups: dict[str, Callable[[Any], object]] = {
            "who": roster.select,
            "others": roster.select,
            "traits": roster.traits,
            "at": room.select,
            "not_at": room.select,
            "via": room.related,
            "per": room.groups,
        }
        for key, value in self:
            if key in look_ups and value is not None:
                with within(key):
                    look_ups[key](value)

    def violations(self, plan: Plan) -> Iterator[Violation]:
        raise NotImplementedError

    def score(self, plan: Plan) -> int:
        """What a wish adds to the plan's score."""
        return -sum(violation.points for violation in self.violations(plan))

    def _broken(self, plan: Plan, seats: Sequence[int], message: str, shortfall: bool = False) -> Violation:
        names, guests = plan.seat_names(seats), plan.guest_names(seats)
        return Violation(self.rule, message, names, guests, points=self.weight or 0, shortfall=shortfall)


class BoundedRule(BaseRule):
    """A rule that keeps some number between `min` and `max`."""

    min: Amount | None = None
    max: Amount | None = None

    @model_validator(mode="after")
    def _is_a_range(self) -> Self:
        if self.min is not None and self.max is not None and self.min > self.max:
            raise InputError(f"min ({self.min}) is above max ({self.max}); lower it", ("min",))
        return self

    @property
    def bounds(self) -> Bounds:
        least = int(self.max is None) if self.min is None else self.min
        return least, NO_MAXIMUM if self.max is None else self.max

    def _wanted(self, found: int) -> str | None:
        """What the number should have been, if it is out of bounds."""
        least, most = self.bounds
        if least <= found <= most:
            return None
        return (
            f"exactly {least}"
            if least == most
            else f"at least {least}"
            if found < least
            else f"at most {most}"
        )


class Share(BoundedRule):
    """Guests on related seats have from `min` to `max` of the traits in common."""

    rule: Literal["share"] = "share"
    traits: Texts | None = None
    via: ViaField = ("adjacent",)

    def violations(self, plan: Plan) -> Iterator[Violation]:
        traits = plan.roster.traits(self.traits)
        least, most = self.bounds
        for a, b in plan.pairs(self.via):
            common = plan.roster.common(plan.guest_at[a], plan.guest_at[b], traits)
            if not least <= len(common) <= most:
                shared = listing(common) or f"no {listing(self.traits or ['trait'], last='or')}"
                wanted = f", but must share {self._wanted(len(common))}" if common or least > 1 else ""
                yield self._broken(plan, (a, b), f"{plan.who(a)} and {plan.who(b)} share {shared}{wanted}")


class Differ(BaseRule):
    """Guests on related seats have none of the traits in common."""

    rule: Literal["differ"] = "differ"
    traits: Texts | None = None
    via: ViaField = ("adjacent",)

    def violations(self, plan: Plan) -> Iterator[Violation]:
        traits = plan.roster.traits(self.traits)
        for a, b in plan.pairs(self.via):
            if common := plan.roster.common(plan.guest_at[a], plan.guest_at[b], traits):
                yield self._broken(
                    plan, (a, b), f"{plan.who(a)} and {plan.who(b)} have the same {listing(common)}"
                )


class Apart(BaseRule):
    """Nobody of `who` is on a seat related to somebody of `others`, which is `who` unless given."""

    rule: Literal["apart"] = "apart"
    who: SelectorField | None = None
    others: SelectorField | None = None
    via: ViaField = ("adjacent",)

    def violations(self, plan: Plan) -> Iterator[Violation]:
        these = plan.seats_of(plan.roster.select(self.who))
        those = these if self.others is None else plan.seats_of(plan.roster.select(self.others))
        for a, b in plan.pairs(self.via, these | those):
            if (these >> a & those >> b | these >> b & those >> a) & 1:
                yield self._broken(plan, (a, b), f"{plan.who(a)} and {plan.who(b)} should sit apart")


class Together(BaseRule):
    """The seats of `who` form one connected block; with `by`, one block for each value of that trait."""

    rule: Literal["together"] = "together"
    who: SelectorField | None = None
    by: Text | None = None
    via: ViaField = ("adjacent",)

    def resolve(self, room: Room, roster: Roster) -> None:
        super().resolve(room, roster)
        if self.by is not None:
            with within("by"):
                values = roster.values[roster.trait(self.by)]
                for guest in members(roster.select(self.who)):
                    if len(values[guest]) > 1:
                        name = quote(roster.names[guest])
                        raise InputError(
                            f"{name} has several values of {quote(self.by)}; give each guest one"
                        )

    def parties(self, roster: Roster) -> list[int]:
        """Each set of guests that is to sit as one block."""
        who = roster.select(self.who)
        if self.by is None:
            return [who]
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
                message = (
                    f"{listing(map(plan.who, strays))} {verb} cut off from {listing(map(plan.who, rest))}"
                )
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


class Near(BoundedRule):
    """Each of `who` has from `min` to `max` of `others` on related seats."""

    rule: Literal["near"] = "near"
    who: SelectorField | None = None
    others: SelectorField | None = None
    via: ViaField = ("adjacent",)

    def violations(self, plan: Plan) -> Iterator[Violation]:
        related = plan.room.related(self.via)
        company = plan.seats_of(plan.roster.select(self.others))
        for seat in members(plan.seats_of(plan.roster.select(self.who))):
            nearby = members(related[seat] & company)
            if wanted := self._wanted(len(nearby)):
                others = listing(
                    plan.roster.names[guest] for guest in members(plan.roster.select(self.others))
                )
                message = f"{plan.who(seat)} is near {len(nearby)} of {others}, but should be near {wanted}"
                yield self._broken(plan, [seat, *nearby], message, shortfall=len(nearby) < self.bounds[0])


class Place(BaseRule):
    """Each of `who` sits on one of the seats `at`, and on none of the seats `not_at`."""

    rule: Literal["place"] = "place"
    who: SelectorField | None = None
    at: SelectorField | None = None
    not_at: SelectorField | None = None

    def resolve(self, room: Room, roster: Roster) -> None:
        super().resolve(room, roster)
        if self.at is None and self.not_at is None:
            raise InputError("say where: add `at` or `not_at`")
        for key, selector in (("at", self.at), ("not_at", self.not_at)):
            chosen = room.select(selector)
            for table in room.open_tables:
                if chosen & mask_of(table) not in (0, mask_of(table)):
                    name = room.attributes["table"][table[0]]
                    raise InputError(
                        f"an open table has no positions; select all of it: {{table: {name}}}", (key,)
                    )

    def seats(self, room: Room) -> int:
        """Where the guests may sit."""
        return room.select(self.at) & ~(0 if self.not_at is None else room.select(self.not_at))

    def violations(self, plan: Plan) -> Iterator[Violation]:
        for seat in members(plan.seats_of(plan.roster.select(self.who)) & ~self.seats(plan.room)):
            yield self._broken(plan, [seat], f"{plan.who(seat)} should not sit there")


class Quota(BoundedRule):
    """Each row, column, region or table holds from `min` to `max` of `who`."""

    rule: Literal["quota"] = "quota"
    who: SelectorField | None = None
    per: Literal["row", "column", "region", "table"]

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


def _resolve_pairs(pairs: Iterable[tuple[Any, ...]], roster: Roster) -> None:
    seen = set()
    for number, (a, b, *_) in enumerate(pairs):
        pair = frozenset((a, b))
        if pair in seen or a not in roster.index or b not in roster.index:
            with within("pairs", number):
                roster.guest(a)
                roster.guest(b)
                raise InputError(
                    f"{quote(a)} and {quote(b)} are paired twice (order does not matter); keep one"
                )
        seen.add(pair)


class Allowed(BaseRule):
    """Guests on related seats are one of the listed pairs."""

    rule: Literal["allowed"] = "allowed"
    pairs: tuple[tuple[Text, Text], ...]
    via: ViaField = ("adjacent",)

    @classmethod
    def from_function(
        cls, may_sit_together: Callable[[Guest, Guest], object], guests: Iterable[Any], **fields: Any
    ) -> Self:
        """Tabulate a function of two guests. A pair is allowed if the function accepts it both ways round."""
        pairs = tuple(
            (a.name, b.name)
            for a, b in combinations_with_replacement([Guest._parse(guest) for guest in guests], 2)
            if (a is not b or a.copies > 1) and may_sit_together(a, b) and (a is b or may_sit_together(b, a))
        )
        return cls(pairs=pairs, **fields)

    def resolve(self, room: Room, roster: Roster) -> None:
        super().resolve(room, roster)
        _resolve_pairs(self.pairs, roster)

    def violations(self, plan: Plan) -> Iterator[Violation]:
        listed = set(self.pairs)
        for seats in plan.pairs(self.via):
            a, b = plan.guest_names(seats)
            if (a, b) not in listed and (b, a) not in listed:
                yield self._broken(plan, seats, f"{listing(map(plan.who, seats))} are not an allowed pair")


class Affinity(BaseRule):
    """Adds the points of each listed pair for every two related seats that they hold."""

    rule: Literal["affinity"] = "affinity"
    weight: None = None
    pairs: tuple[tuple[Text, Text, Points], ...]
    via: ViaField = ("adjacent",)

    @field_validator("pairs", mode="before")
    @classmethod
    def _read_sheet(cls, pairs: Any) -> Any:
        if not names_a_file(pairs):
            return pairs
        from seatwise.models.files.affinities import read_affinities
        from seatwise.models.files.sheets import SheetFile

        return read_affinities(SheetFile.named(pairs))

    @property
    def hard(self) -> bool:
        return False

    def resolve(self, room: Room, roster: Roster) -> None:
        super().resolve(room, roster)
        _resolve_pairs(self.pairs, roster)

    def score(self, plan: Plan) -> int:
        return sum(points * len(meetings) for _, _, points, meetings in self._meetings(plan))

    def violations(self, plan: Plan) -> Iterator[Violation]:
        """The wishes that were not met: friends who are apart, and foes who are not."""
        for a, b, points, meetings in self._meetings(plan):
            could_meet = a != b or plan.roster.copies[plan.roster.guest(a)] > 1
            if points > 0 and could_meet and not meetings:
                seats = plan.seat_names(members(plan.seats_of(plan.roster.select((a, b)))))
                yield Violation(self.rule, f"{a} and {b} are not together", seats, (a, b), points=points)
            for pair in meetings if points < 0 else ():
                message = f"{listing(map(plan.who, pair))} would rather be apart"
                yield Violation(
                    self.rule, message, plan.seat_names(pair), plan.guest_names(pair), points=-points
                )

    def _meetings(self, plan: Plan) -> Iterator[tuple[str, str, int, list[tuple[int, int]]]]:
        held: dict[frozenset[str], list[tuple[int, int]]] = {}
        for seats in plan.pairs(self.via):
            held.setdefault(frozenset(plan.guest_names(seats)), []).append(seats)
        return ((a, b, points, held.get(frozenset((a, b)), [])) for a, b, points in self.pairs)


Rule = Share | Differ | Apart | Together | Near | Place | Quota | Allowed | Affinity
RULES: dict[str, type[Rule]] = {cls.model_fields["rule"].default: cls for cls in Rule.__args__}
