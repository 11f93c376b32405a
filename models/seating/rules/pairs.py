"""The rules that judge each pair of related seats by itself."""

from collections.abc import Callable, Iterable, Iterator
from itertools import combinations_with_replacement
from typing import Annotated, Any, Literal, Self

from pydantic import Field, field_validator

from seatwise.models.common import limits
from seatwise.models.common.bits import members
from seatwise.models.common.errors import InputError, listing, quote, within
from seatwise.models.common.fields import WHOLE, Text, Texts, names_a_file
from seatwise.models.problem.verdict import Violation
from seatwise.models.seating.guests import Guest, Roster
from seatwise.models.seating.plan import Plan
from seatwise.models.seating.room import Room
from seatwise.models.seating.rules.base import BaseRule, BoundedRule
from seatwise.models.seating.selectors import SelectorField, ViaField

Points = Annotated[int, Field(ge=-limits.POINTS, le=limits.POINTS), WHOLE]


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
                yield self._broken(plan, (a, b), f"{plan.who(a)} and {plan.who(b)} have the same {listing(common)}")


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

    @field_validator("weight", mode="before")
    @classmethod
    def _has_no_weight(cls, weight: object) -> None:
        if weight is not None:
            raise InputError("an affinity takes no weight; remove it, and scale the points instead")

    @field_validator("pairs", mode="before")
    @classmethod
    def _read_sheet(cls, pairs: Any) -> Any:
        if not names_a_file(pairs):
            return pairs
        from seatwise.models.seating.affinities import read_affinities
        from seatwise.models.sheets.sheet import SheetFile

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
                yield Violation(self.rule, message, plan.seat_names(pair), plan.guest_names(pair), points=-points)

    def _meetings(self, plan: Plan) -> Iterator[tuple[str, str, int, list[tuple[int, int]]]]:
        held: dict[frozenset[str], list[tuple[int, int]]] = {}
        for seats in plan.pairs(self.via):
            held.setdefault(frozenset(plan.guest_names(seats)), []).append(seats)
        return ((a, b, points, held.get(frozenset((a, b)), [])) for a, b, points in self.pairs)


def _resolve_pairs(pairs: Iterable[tuple[Any, ...]], roster: Roster) -> None:
    seen = set()
    for number, (a, b, *_) in enumerate(pairs):
        pair = frozenset((a, b))
        if pair in seen or a not in roster.index or b not in roster.index:
            with within("pairs", number):
                roster.guest(a)
                roster.guest(b)
                raise InputError(f"{quote(a)} and {quote(b)} are paired twice (order does not matter); keep one")
        seen.add(pair)
