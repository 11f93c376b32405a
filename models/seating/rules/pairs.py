"""The rules that judge each pair of related seats by itself."""

import math
from collections.abc import Callable, Iterable, Iterator
from functools import reduce
from itertools import combinations_with_replacement
from operator import or_
from typing import Annotated, Any, Literal, Self

from pydantic import Field, field_validator

from seatwise.models.common import limits
from seatwise.models.common.bits import mask_of, members
from seatwise.models.common.errors import InputError, counted, listing
from seatwise.models.common.fields import WHOLE, Text, names_a_file
from seatwise.models.formats.doubts import asking
from seatwise.models.problem.verdict import Violation
from seatwise.models.seating.guests import Guest, Roster
from seatwise.models.seating.plan import Plan
from seatwise.models.seating.room import Room
from seatwise.models.seating.rules.base import BoundedRule, Bounds, PlanRule, in_words
from seatwise.models.seating.rules.earlier_plans import sitters
from seatwise.models.seating.rules.others import Others, OthersRule
from seatwise.models.seating.rules.plan_references import PlansField
from seatwise.models.seating.rules.references import (
    RelationField,
    ToAffinities,
    ToNothing,
    ToPairs,
    TraitsField,
    affinities_in,
)

Points = Annotated[int, Field(ge=-limits.POINTS, le=limits.POINTS), WHOLE]


class Share(BoundedRule, PlanRule):
    """Guests on related seats have from `min` to `max` of the traits in common."""

    rule: Literal["share"] = "share"
    traits: TraitsField = None
    via: RelationField = ("adjacent",)

    local_violations = True

    def violations(self, plan: Plan) -> Iterator[Violation]:
        traits = plan.roster.traits(self.traits)
        least, most = self.bounds
        values, guest_at = plan.roster.by_guest(traits), plan.guest_at
        for a, b in plan.pairs(self.via):
            unshared = sum(map(frozenset.isdisjoint, values[guest_at[a]], values[guest_at[b]]))
            if not least <= len(traits) - unshared <= most:
                common = plan.roster.common(guest_at[a], guest_at[b], traits)
                shared = listing(common) or f"no {listing(self.traits or ['trait'], last='or')}"
                wanted = f", but must share {self._wanted(len(common))}" if common or least > 1 else ""
                yield self._broken(plan, (a, b), f"{plan.who(a)} and {plan.who(b)} share {shared}{wanted}")

    def describe(self) -> str:
        return f"neighbours have {self._bounds_in_words()} of {listing(self.traits or ['their traits'])} in common"

    def needed_guests(self, roster: Roster) -> int:
        return 0

    def score_bounds(self, room: Room, roster: Roster) -> Bounds:
        return self._costing(room.count_pairs(self.via))


class Differ(PlanRule):
    """Guests on related seats have none of the traits in common."""

    rule: Literal["differ"] = "differ"
    traits: TraitsField = None
    via: RelationField = ("adjacent",)

    local_violations = True

    def violations(self, plan: Plan) -> Iterator[Violation]:
        traits = plan.roster.traits(self.traits)
        for a, b in plan.pairs(self.via):
            if common := plan.roster.common(plan.guest_at[a], plan.guest_at[b], traits):
                yield self._broken(plan, (a, b), f"{plan.who(a)} and {plan.who(b)} have the same {listing(common)}")

    def describe(self) -> str:
        return f"neighbours differ in {listing(self.traits or ['every trait'])}"

    def needed_guests(self, roster: Roster) -> int:
        return 0

    def score_bounds(self, room: Room, roster: Roster) -> Bounds:
        return self._costing(room.count_pairs(self.via))


class Apart(OthersRule, PlanRule):
    """Nobody of `who` is on a seat related to somebody of `others`.

    `others` is `who` unless given, or everyone with `named_in`. With `met`, only those count who held related seats
    in one of those plans.
    """

    rule: Literal["apart"] = "apart"
    met: PlansField = ()

    def avoided(self, room: Room, roster: Roster) -> Others:
        """For each of `who`, those to whose seats theirs may not be related."""
        avoided = self._of_each(roster)
        if not self.met:
            return avoided
        met = self._acquaintances(room, roster)
        return {guest: others & met[guest] for guest, others in avoided.items()}

    def _acquaintances(self, room: Room, roster: Roster) -> list[int]:
        related, met = room.directed(self.via), [0] * len(roster.names)
        for plan in self.met:
            seated, guests_at = list(sitters(plan, room, roster)), [0] * len(room.seats)
            for seat, guest in seated:
                guests_at[seat] |= 1 << guest
            for seat, guest in seated:
                for nearby in members(related[seat]):
                    met[guest] |= guests_at[nearby]
        return met

    def violations(self, plan: Plan) -> Iterator[Violation]:
        related, avoided = plan.room.directed(self.via), self.avoided(plan.room, plan.roster)

        def offends(seat: int, other: int) -> int:
            return related[seat] >> other & avoided.get(plan.guest_at[seat], 0) >> plan.guest_at[other] & 1

        involved = reduce(or_, avoided.values(), mask_of(avoided))
        for a, b in plan.pairs(self.via, plan.seats_of(involved)):
            if offends(a, b) or offends(b, a):
                a, b = (a, b) if related[a] >> b & 1 else (b, a)
                if related[b] >> a & 1:
                    fault = f"and {plan.who(b)} {'have met before, and ' if self.met else ''}should sit apart"
                else:
                    fault = f"should not sit behind {plan.who(b)}{' again' if self.met else ''}"
                yield self._broken(plan, (a, b), f"{plan.who(a)} {fault}")

    def describe(self) -> str:
        narrowing = self._narrowing_in_words() + (["whom they have met"] if self.met else [])
        others = [in_words(self.others)] if self.others else ["those"] if narrowing else []
        return in_words(self.who) + (f", from {' '.join(others + narrowing)}" if others else "")

    def needed_guests(self, roster: Roster) -> int:
        return 0

    def score_bounds(self, room: Room, roster: Roster) -> Bounds:
        return self._costing(room.count_pairs(self.via))


class Allowed(PlanRule):
    """Guests on related seats are one of the listed pairs."""

    rule: Literal["allowed"] = "allowed"
    pairs: Annotated[tuple[tuple[Text, Text], ...], ToPairs()]
    via: RelationField = ("adjacent",)
    label: Annotated[Text | None, ToNothing()] = None

    local_violations = True

    def __eq__(self, other: object) -> bool:
        """The label only says where the pairs came from."""
        if not isinstance(other, Allowed):
            return NotImplemented
        return (self.pairs, self.via, self.weight, self.rounds) == (other.pairs, other.via, other.weight, other.rounds)

    def __hash__(self) -> int:
        return hash((self.pairs, self.via, self.weight))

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
        name = getattr(may_sit_together, "__name__", "")
        return cls(pairs=pairs, **{"label": name if name.isidentifier() else None, **fields})

    def violations(self, plan: Plan) -> Iterator[Violation]:
        listed = set(plan.roster.pairs(self.pairs))
        for seats in plan.pairs(self.via):
            a, b = plan.guest_names(seats)
            if (a, b) not in listed and (b, a) not in listed:
                fault = f'are not a pair that "{self.label}" allows' if self.label else "are not an allowed pair"
                yield self._broken(plan, seats, f"{listing(map(plan.who, seats))} {fault}")

    def describe(self) -> str:
        return ", ".join(filter(None, [self.label, counted(len(self.pairs), "pair")]))

    def needed_guests(self, roster: Roster) -> int:
        return 0

    def score_bounds(self, room: Room, roster: Roster) -> Bounds:
        return self._costing(room.count_pairs(self.via))


class Affinity(PlanRule):
    """Adds the points of each listed pair for every two related seats that they hold."""

    rule: Literal["affinity"] = "affinity"
    weight: None = None
    pairs: Annotated[tuple[tuple[Text, Text, Points], ...], ToAffinities()]
    via: RelationField = ("adjacent",)

    @field_validator("weight", mode="before")
    @classmethod
    def _has_no_weight(cls, weight: object) -> None:
        if weight is not None:
            raise InputError("an affinity takes no weight; remove it, and scale the points instead")

    @field_validator("pairs", mode="before")
    @classmethod
    def _read_sheet(cls, pairs: Any) -> Any:
        with asking("pairs"):
            return affinities_in(pairs) if names_a_file(pairs) else pairs

    @property
    def hard(self) -> bool:
        return False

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
        return ((a, b, points, held.get(frozenset((a, b)), [])) for a, b, points in plan.roster.pairs(self.pairs))

    def describe(self) -> str:
        return counted(len(self.pairs), "pair")

    def needed_guests(self, roster: Roster) -> int:
        return 0

    def score_bounds(self, room: Room, roster: Roster) -> Bounds:
        copies = dict(zip(roster.names, roster.copies, strict=True))
        pairs = roster.pairs(self.pairs)
        extremes = [p * (math.comb(copies[a], 2) if a == b else copies[a] * copies[b]) for a, b, p in pairs]
        return sum(min(points, 0) for points in extremes), sum(max(points, 0) for points in extremes)
