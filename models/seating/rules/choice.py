"""The rule that grants guests their first, second or third choice."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, field_validator

from seatwise.models.common.bits import mask_of, members
from seatwise.models.common.errors import InputError, counted, listing, quote, unknown
from seatwise.models.common.fields import FrozenDict, Text, Texts, fold, is_list
from seatwise.models.common.spelling import is_nothing
from seatwise.models.problem.verdict import Tally, Violation
from seatwise.models.seating.guests import Roster, trait_values
from seatwise.models.seating.plan import Plan
from seatwise.models.seating.room import Room
from seatwise.models.seating.room.selection import seats_by_value
from seatwise.models.seating.rules.base import Amount, Bounds, PlanRule, in_words
from seatwise.models.seating.rules.references import GuestsField, ToNothing, ToSeatAttribute, ToTraits

_Points = Annotated[
    tuple[Amount, ...],
    BeforeValidator(lambda value: value if is_list(value) else [value], json_schema_input_type=int | list[int]),
]


class Choice(PlanRule):
    """Each of `who` earns the points of the first of the traits `ranked` that names their group."""

    rule: Literal["choice"] = "choice"
    weight: None = None
    who: GuestsField = None
    ranked: Annotated[Texts, ToTraits()]
    per: Annotated[Text, ToSeatAttribute()] = "table"
    points: Annotated[_Points | None, ToNothing()] = None
    required: Annotated[bool, ToNothing()] = False

    local_violations = True

    @field_validator("weight", mode="before")
    @classmethod
    def _has_no_weight(cls, weight: object) -> None:
        if weight is not None:
            raise InputError("a choice takes no weight; remove it, and scale the `points` instead")

    @property
    def hard(self) -> bool:
        return self.required

    @property
    def scores(self) -> bool:
        return any(self.by_rank)

    @property
    def by_rank(self) -> Sequence[int]:
        """The points: unless they are given, ..., 5, 3, 1."""
        return range(2 * len(self.ranked) - 1, 0, -2) if self.points is None else self.points

    def without_score(self) -> Self:
        return self.replace(points=[0] * len(self.ranked))

    def resolve(self, room: Room, roster: Roster) -> None:
        if not self.ranked:
            raise InputError("this list is empty; name the traits that hold the choices, best first", ("ranked",))
        if len(set(map(fold, self.ranked))) < len(self.ranked):
            raise InputError("a trait is listed twice; keep one", ("ranked",))
        if "none" in self.ranked:
            raise InputError("the totals count those who get no choice as `none`; rename the trait", ("ranked",))
        if len(self.by_rank) != len(self.ranked):
            cause = f"there are {counted(len(self.ranked), 'choice')}, but points for {len(self.by_rank)}"
            raise InputError(f"{cause}; give a number for each", ("points",))
        super().resolve(room, roster)
        for group in room.groups(fold(self.per)).values():
            room.require_whole_tables(group, "per")
        self.options(room, roster)

    def options(self, room: Room, roster: Roster) -> dict[int, list[int]]:
        """For each of `who`, the seats that each rank names and no better one does."""
        options: dict[int, list[int]] = {guest: [] for guest in members(roster.select(self.who))}
        for rank, trait in enumerate(map(roster.trait, self.ranked)):
            offers = seats_by_value(room, self.per, roster.holders[trait])
            for guest, own in options.items():
                seats = 0
                for value in roster.values[trait][guest]:
                    if not offers[value] and not is_nothing(value):
                        raise self._unknown(room, roster, guest, rank, value)
                    seats |= offers[value]
                own.append(seats & ~sum(own))
        return options

    def _unknown(self, room: Room, roster: Roster, guest: int, rank: int, value: str) -> InputError:
        typed = next(it for it in trait_values(roster.guests[guest][self.ranked[rank]]) if fold(it) == value)
        cause = unknown(self.per, typed, room.groups(fold(self.per))).cause
        return InputError(f"the {self.ranked[rank]} of {quote(roster.names[guest])} is the {cause}", ("ranked", rank))

    def _ranks(self, plan: Plan) -> Iterator[tuple[int, int | None]]:
        """The seat of each of `who` who has one, and the rank that it has for them."""
        options = self.options(plan.room, plan.roster)
        for seat in members(plan.seats_of(mask_of(options))):
            yield seat, next((rank for rank, it in enumerate(options[plan.guest_at[seat]]) if it >> seat & 1), None)

    def violations(self, plan: Plan) -> Iterator[Violation]:
        for seat, rank in self._ranks(plan) if self.required else ():
            if rank is None:
                yield self._broken(plan, [seat], f"{plan.who(seat)} should be at a {self.per} of their choice")

    def score(self, plan: Plan) -> int:
        return sum(self.by_rank[rank] for _, rank in self._ranks(plan) if rank is not None)

    def tally(self, plan: Plan) -> Tally:
        guests = Counter(rank for _, rank in self._ranks(plan))
        counts = {trait: guests[rank] for rank, trait in enumerate(self.ranked)} | {"none": guests[None]}
        words = ", ".join(f"{name} {number:,}" for name, number in counts.items())
        return Tally(self.rule, f"Guests by the choice that they get: {words}", FrozenDict(counts))

    def describe(self) -> str:
        only = "only " if self.required else ""
        return f"{in_words(self.who)}, {only}at the {self.per} of {listing(self.ranked, last='or')}"

    def needed_guests(self, roster: Roster) -> int:
        return 0

    def score_bounds(self, room: Room, roster: Roster) -> Bounds:
        def best(own: list[int]) -> int:
            return max((points for points, seats in zip(self.by_rank, own, strict=True) if seats), default=0)

        return 0, sum(roster.copies[guest] * best(own) for guest, own in self.options(room, roster).items())
