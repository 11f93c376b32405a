"""Bounds on the number of rounds in which two guests hold related seats."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from seatwise.models.common.bits import mask_of, members
from seatwise.models.core import Relation, Table, Variable
from seatwise.models.core.constraints.logic import as_constraint
from seatwise.models.core.expression import Expression
from seatwise.models.seating.room import Room
from seatwise.models.seating.rules.meet import Pair
from seatwise.models.seating.selectors import Via
from seatwise.solvers.lowering.interchangeability import related_classes
from seatwise.solvers.lowering.pattern import ModelSizes, Pattern
from seatwise.solvers.lowering.structure import Related, Roles, Shift, Structure
from seatwise.solvers.lowering.viewpoint import Viewpoint
from seatwise.solvers.runtime.answers import Unsupported

LARGEST = 4_000_000  # pairs, times rounds, times tables; a larger Model would only fill the memory


@dataclass(frozen=True, eq=False)
class Meetings(Pattern):
    """Each pair of partners meets `least` to `most` times. A wish pays for each meeting over or under.

    A person is a guest of the whole problem, and has a guest here for each round that they attend.
    """

    via: Via
    partners: Mapping[int, int]  # by person, and symmetric
    heads: Mapping[int, Mapping[int, int]]  # by the position of each round that counts, and by person
    earlier: Mapping[Pair, int]  # never above `most`
    least: int
    most: int

    def guest_roles(self) -> Roles:
        return (
            (guest, guest) for own in self.heads.values() for person, guest in own.items() if person in self.partners
        )

    def seat_structure(self, room: Room) -> Iterable[Structure]:
        return [Related(self.via)]

    def shifted(self, shift: Shift) -> "Meetings":
        raise TypeError("this pattern spans the rounds already")

    def add_size(self, sizes: ModelSizes) -> None:
        sizes.by_seat += len(self.partners) * sizes.seats**2 // len(self.heads)

    def violations(self, times: int) -> int:
        return max(self.least - times, times - self.most, 0)

    def post(self, viewpoint: Viewpoint) -> None:
        whereabouts = _Whereabouts(viewpoint, self.via, self.source)
        held = whereabouts.held
        moving = mask_of(person for own in self.heads.values() for person, guest in own.items() if guest not in held)
        pairs = sum(self.partners.get(person, 0).bit_count() for person in members(moving)) // 2
        if pairs * whereabouts.classes * len(self.heads) > LARGEST * len(viewpoint.unrolled.rounds):
            raise Unsupported(f"{self.source} has too many pairs for an exact search; `auto` or `anneal` may solve it")
        for a in filter(self.partners.__contains__, members(moving)):
            for b in members(self.partners[a] & ~(moving & (1 << a) - 1)):
                met = [
                    whereabouts.meeting(number, own[a], own[b])
                    for number, own in self.heads.items()
                    if a in own and b in own
                ]
                certain = self.earlier.get((min(a, b), max(a, b)), 0) + sum(it is True for it in met)
                self._bound(viewpoint, certain, [it for it in met if not isinstance(it, bool)])

    def _bound(self, viewpoint: Viewpoint, certain: int, possible: Sequence[Any]) -> None:
        span = range(certain, certain + len(possible) + 1)
        if not any(map(self.violations, span)):
            return
        times = sum(map(Expression.of, possible), Expression({}, certain))
        if self.weight is None:
            demands = [times >= self.least] if span[0] < self.least else []
            demands += [times <= self.most] if span[-1] > self.most else []
        else:
            helper = viewpoint.variable("meetings", span, helper=True)
            viewpoint.charge(helper, ((k, self.weight * self.violations(k)) for k in span), self.source)
            demands = [times == helper]
        viewpoint.constraints += [as_constraint(demand).replace(source=self.source) for demand in demands]


class _Whereabouts:
    """The class of each guest's seat: a helper, or a number for one who is held."""

    def __init__(self, viewpoint: Viewpoint, via: Via, source: str) -> None:
        self._viewpoint, self._source = viewpoint, source
        class_of, self._related = related_classes(viewpoint.room, via)
        self.held = {guest: class_of[seat] for seat, guest in viewpoint.held.items()}
        self._seats: dict[int, dict[int, int]] = defaultdict(lambda: defaultdict(int))  # by round and class
        for seat, number in enumerate(class_of):
            if number is not None and seat not in viewpoint.held:
                self._seats[seat // viewpoint.unrolled.seats_per_round][number] |= 1 << seat
        self._has_classless = viewpoint.partial or None in class_of
        self.classes = sum(map(len, self._seats.values()))
        self._helper, self._beside = cache(self._new_helper), cache(self._classes_beside)

    def meeting(self, number: int, one: int, other: int) -> Any:
        """In the round at that position: a condition, or a truth value if it is settled."""
        if one in self.held:
            one, other = other, one
        if one in self.held:
            return self.held[one] in self._beside(self.held[other])
        x = self._helper(number, one)
        if other in self.held:
            near = self._beside(self.held[other]).intersection(x.domain)
            return bool(near) and Table(variables=(x,), relation=Relation((value,) for value in near))
        y = self._helper(number, other)
        return Expression.of(x) == y if self._related is None else Table(variables=(x, y), relation=self._related)

    def _classes_beside(self, number: int | None) -> set[int]:
        if number is None:
            return set()
        return {number} if self._related is None else {other for own, other in self._related if own == number}

    def _new_helper(self, number: int, guest: int) -> Variable:
        """One who has no seat, or one that is related to none, is in a class of their own."""
        cases = {value: (1 << guest, seats) for value, seats in self._seats[number].items()}
        otherwise = -1 - guest if self._has_classless or not cases else min(cases)
        return self._viewpoint.value_of(cases, otherwise, self._source)
