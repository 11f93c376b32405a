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
from seatwise.models.seating.room import Room, partition
from seatwise.solvers.count.symmetry.conjugacy import Cycles, Graph, conjugacy_classes
from seatwise.solvers.lowering import lower
from seatwise.solvers.lowering.by_guest import ByGuest
from seatwise.solvers.lowering.by_seat import BySeat
from seatwise.solvers.lowering.interchangeability import (
    Classes,
    classes,
    classes_by_roles,
    guest_classes,
    structures,
)
from seatwise.solvers.lowering.patterns import patterns
from seatwise.solvers.lowering.places import Places
from seatwise.solvers.lowering.structure import Arcs, Related, Structure
from seatwise.solvers.lowering.viewpoint import Viewpoint, ascending
from seatwise.solvers.runtime.run import Run

SMALLEST_PLACE = 5  # fewer interchangeable seats stay seats, since places keep guests from being merged


def room_terms(problem: Seating, run: Run) -> Iterator[tuple[Fraction, Model]]:
    """The terms of Burnside's mean, as weights and Models to count."""
    room, preserved = problem.unrolled.room, _preserved(problem)
    swappable = classes_by_roles(len(room.seats), (structure.seat_roles(room) for structure in preserved))
    movable = len(room.seats) - problem.unrolled.roster.copies.count(1)
    if movable <= 1:  # only the identity fixes anything, so every class is as large as the group
        order = _graph(room, preserved, swappable).automorphisms(run).order
        order *= _orderings(swappable) // _orderings(room.open_tables)
        lowered = lower(problem, "count")
        yield Fraction(lowered.multiplicity, order), lowered.model
        return
    places = _places(problem, swappable)
    fixing = _Fixing(problem, places, run)
    found = conjugacy_classes(_graph(room, preserved, places), movable, run)
    order, _, _ = next(found)
    yield Fraction(fixing.multiplicity, order), fixing.model
    terms: Iterable[tuple[Cycles, int]] = ((cycles, order // centraliser) for centraliser, cycles, _ in found)
    if not fixing.copied:  # the moved places are empty, so all that matters is which they are
        sizes: Counter[Cycles] = Counter()
        for cycles, size in terms:
            sizes[(tuple(sorted(chain(*cycles))),)] += size
        terms = sizes.items()
    for cycles, size in terms:
        yield Fraction(size * fixing.multiplicity, order), fixing.fixed_by(cycles)


def _orderings(groups: Sequence[Sequence[int]]) -> int:
    return math.prod(math.factorial(len(group)) for group in groups)


def _preserved(problem: Seating) -> list[Structure]:
    """Adjacency, each relation that a hard rule names, and all that the hard patterns read of the room."""
    room = problem.unrolled.room
    vias = (via for _, rule in problem.rules_in_force if rule.hard for via in rule.named_relations())
    named = (Arcs(tuple(room.directed(via))) if "behind" in via else Related(via) for via in vias)
    read = structures(patterns(problem, wishes=False), room)
    # `paths` only keeps seats from sharing a variable's value; swapping them is a symmetry all the same.
    plain = (Related(structure.via) if isinstance(structure, Related) else structure for structure in read)
    return list(dict.fromkeys([Related(("adjacent",)), *named, *plain]))


def _places(problem: Seating, swappable: Classes) -> Classes:
    """An open table is a place, so a round table of two or three that could trade with it must be one too."""
    adjacent, places = problem.unrolled.room.related(), []
    for seats in swappable:
        like_open = bool(problem.unrolled.room.open_tables) and bool(adjacent[seats[0]] & mask_of(seats))
        places += [seats] if like_open or len(seats) >= SMALLEST_PLACE else [[seat] for seat in seats]
    return places


def _graph(room: Room, preserved: list[Structure], seats: Classes) -> Graph:
    """These places, and all that a symmetry must preserve."""
    places, layers = Places(room, seats), [structure.layer(room) for structure in preserved]
    related = [places.project(masks) for layer in layers for masks in layer.relations]
    colourings = [layer.colours for layer in layers if layer.colours is not None]
    colours = [
        (len(own), *(masks[place] >> place & 1 for masks in related), *(colour[own[0]] for colour in colourings))
        for place, own in enumerate(seats)
    ]
    return Graph(colours, related, [len(own) for own in seats])


class _Fixing:
    """A Model with a solution for each way to fill the places, and its parts that a symmetry fixes."""

    def __init__(self, problem: Seating, places: Classes, run: Run) -> None:
        copies = problem.unrolled.roster.copies
        self.places = places
        self.copied = [guest for guest, number in enumerate(copies) if number > 1]
        self.named = problem.unrolled.roster.select(None) & ~mask_of(self.copied)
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
    room, copies = problem.unrolled.room, problem.unrolled.roster.copies
    found = patterns(problem, wishes=False)
    if len(places) == len(room.seats):
        # Copies may sit on seats that move and named guests may not, so only the latter are merged.
        kind = {guest: n for n, alike in enumerate(guest_classes(found, len(copies))) for guest in alike}
        roles = [(kind[guest], guest if number > 1 else None) for guest, number in enumerate(copies)]
        return BySeat(problem, found, "count", classes(roles))
    # A variable per guest can keep a party together only within groups that are made of whole places.
    by_groups = all(
        partition(related) is not None and all(related[seats[0]] >> s & 1 for seats in places for s in seats[1:])
        for related in (room.related(s.via) for s in structures(found, room) if isinstance(s, Related) and s.paths)
    )
    fits = by_groups and all(pattern.fits_by_guest(room, problem.unrolled.roster, partial=False) for pattern in found)
    if fits and (room.open_tables or 2 * len(places) <= len(room.seats)):
        return ByGuest(problem, found, "count", Places(room, places))
    return BySeat(problem, found, "count", [[guest] for guest in range(len(copies))])
