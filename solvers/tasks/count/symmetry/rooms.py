"""The symmetries of a seating problem, and the seatings that each one fixes.

Seats that nothing tells apart, as at an open table, can be taken together as one *place*, which holds
its guests in no order. That divides out their permutations, and leaves a group that permutes places.
A symmetry fixes a seating only if the places that it moves hold nothing but copies and empty seats.
"""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import chain, pairwise

from seatwise.models.common.bits import mask_of
from seatwise.models.core import Constraint, Count, Model, SymmetricRelation, Table, Variable
from seatwise.models.seating import Seating
from seatwise.models.seating.room import alike
from seatwise.models.seating.rules import Place, Quota
from seatwise.models.seating.selectors import Via
from seatwise.solvers.lowering import lower
from seatwise.solvers.lowering.by_guest import ByGuest
from seatwise.solvers.lowering.by_seat import BySeat
from seatwise.solvers.lowering.interchangeability import (
    Classes,
    classes,
    guest_classes,
    partition,
    projection,
    seat_classes,
)
from seatwise.solvers.lowering.patterns import AllowedSeats, ConnectedGroup, ForbiddenPairs, GroupCount, patterns
from seatwise.solvers.lowering.places import Places
from seatwise.solvers.lowering.viewpoint import Viewpoint, ascending
from seatwise.solvers.runtime.run import Run
from seatwise.solvers.tasks.count.symmetry.conjugacy import Cycles, Graph, conjugacy_classes

MANY_TWINS = 5  # fewer are left as seats, since places keep interchangeable guests from being merged


def room_terms(problem: Seating, run: Run) -> Iterator[tuple[Fraction, Model]]:
    """The terms of Burnside's mean, as weights and Models to count."""
    room, twins = problem.room, _twins(problem)
    movable = len(room.seats) - problem.roster.copies.count(1)
    if movable <= 1:  # only the identity fixes anything, so every class is as large as the group
        order = _graph(problem, twins).automorphisms(range(len(twins))).order
        order *= _orderings(twins) // _orderings(room.open_tables)
        lowered = lower(problem, "count")
        yield Fraction(lowered.multiplicity, order), lowered.model
        return
    places = _places(problem, twins)
    fixing = _Fixing(problem, places, run)
    found = conjugacy_classes(_graph(problem, places), movable, run)
    order, _, _ = next(found)
    yield Fraction(fixing.multiplicity, order), fixing.model
    terms: Iterable[tuple[Cycles, int]] = ((cycles, order // rarity) for rarity, cycles, _ in found)
    if not fixing.copied:  # the moved places are empty, so all that matters is which they are
        sizes: Counter[Cycles] = Counter()
        for cycles, size in terms:
            sizes[(tuple(sorted(chain(*cycles))),)] += size
        terms = sizes.items()
    for cycles, size in terms:
        yield Fraction(size * fixing.multiplicity, order), fixing.fixed_by(cycles)


def _orderings(groups: Sequence[Sequence[int]]) -> int:
    return math.prod(math.factorial(len(group)) for group in groups)


def _relations(problem: Seating) -> list[Via]:
    hard = (getattr(rule, "via", None) for rule in problem.rules if rule.hard)
    return list(dict.fromkeys([("adjacent",), *filter(None, hard)]))


def _twins(problem: Seating) -> Classes:
    preserved = [ForbiddenPairs("symmetry", None, via, {}) for via in _relations(problem)]
    named = [p for p in patterns(problem, wishes=False) if isinstance(p, AllowedSeats | GroupCount)]
    return seat_classes([*preserved, *named], problem.room)


def _places(problem: Seating, twins: Classes) -> Classes:
    """An open table is a place, so a round table of two or three that could trade with it must be one too."""
    adjacent, places = problem.room.related(), []
    for seats in twins:
        like_open = bool(problem.room.open_tables) and bool(adjacent[seats[0]] & mask_of(seats))
        places += [seats] if like_open or len(seats) >= MANY_TWINS else [[seat] for seat in seats]
    return places


def _graph(problem: Seating, places: Classes) -> Graph:
    """The places, and all that a symmetry must preserve."""
    room, hard = problem.room, [rule for rule in problem.rules if rule.hard]
    relations = [room.related(via) for via in _relations(problem)]
    # A seat is related to itself here exactly if it is in some group.
    relations += [alike(room.attributes[rule.per]) for rule in hard if isinstance(rule, Quota)]
    sets = [rule.seats(room) for rule in hard if isinstance(rule, Place)]
    of = projection([seats[0] for seats in places], len(room.seats))
    related = [[of(masks[seats[-1]]) for seats in places] for masks in relations]
    colours = [
        (len(seats), *(masks[place] >> place & 1 for masks in related), *(s >> seats[0] & 1 for s in sets))
        for place, seats in enumerate(places)
    ]
    return Graph(colours, related, [len(seats) for seats in places])


class _Fixing:
    """A Model with a solution for each way to fill the places, and its parts that a symmetry fixes."""

    def __init__(self, problem: Seating, places: Classes, run: Run) -> None:
        copies = problem.roster.copies
        self.places = places
        self.copied = [guest for guest, number in enumerate(copies) if number > 1]
        self.named = problem.roster.select(None) & ~mask_of(self.copied)
        self.view = _viewpoint(problem, places)
        self.model = self.view.lower(run).model
        self.multiplicity = self.view.multiplicity
        if isinstance(self.view, BySeat):
            in_order, size = ascending(len(self.view.values)), len(self.view.values)
            self.equal = SymmetricRelation(1 << value for value in range(size))
            pairs = (pair for seats in places for pair in pairwise(seats))
            self.model = self._with([Table(variables=self._seats(pair), relation=in_order) for pair in pairs])

    def fixed_by(self, cycles: Cycles) -> Model:
        moved = mask_of(seat for cycle in cycles for place in cycle for seat in self.places[place])
        variables, values = self.view.occupancy(self.named, moved)
        constraints: list[Constraint] = [Count(variables=variables, values=values, max=0)]
        for cycle in cycles if self.copied else ():
            constraints += self._filled_alike([self.places[place] for place in cycle])
        return self._with(constraints)

    def _filled_alike(self, places: Classes) -> Iterator[Constraint]:
        if isinstance(self.view, BySeat):
            for pair in (pair for seats in zip(*places, strict=True) for pair in pairwise(seats)):
                yield Table(variables=self._seats(pair), relation=self.equal)
            return
        for guest in self.copied:
            each = range(min(len(places[0]), self.view.roster.copies[guest] // len(places)) + 1)
            total = self.view.variable("at each", each, helper=True)
            for seats in places:
                variables, values = self.view.occupancy(1 << guest, mask_of(seats))
                yield Count(variables=variables, values=values, total=total)

    def _seats(self, seats: Sequence[int]) -> tuple[Variable, ...]:
        return tuple(self.view.variables[seat] for seat in seats)

    def _with(self, constraints: list[Constraint]) -> Model:
        return Model(variables=self.model.variables, constraints=(*self.model.constraints, *constraints))


def _viewpoint(problem: Seating, places: Classes) -> Viewpoint:
    room, copies = problem.room, problem.roster.copies
    found = patterns(problem, wishes=False)
    if len(places) == len(room.seats):
        # Copies may sit on seats that move and named guests may not, so only the latter are merged.
        kind = {guest: n for n, twins in enumerate(guest_classes(found, len(copies))) for guest in twins}
        roles = [(kind[guest], guest if number > 1 else None) for guest, number in enumerate(copies)]
        return BySeat(problem, found, "count", classes(roles))
    # A variable per guest can keep a party together only within groups that are made of whole places.
    by_groups = all(
        partition(related) is not None and all(related[seats[0]] >> s & 1 for seats in places for s in seats[1:])
        for related in (room.related(p.via) for p in found if isinstance(p, ConnectedGroup))
    )
    if by_groups and (room.open_tables or 2 * len(places) <= len(room.seats)):
        return ByGuest(problem, found, "count", Places(room, places))
    return BySeat(problem, found, "count", [[guest] for guest in range(len(copies))])
