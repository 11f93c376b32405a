"""Whatever is merged can be swapped in any plan, by the rules' own meaning."""

import itertools
import random

import pytest
from oracles import random_plan, random_seating

import seatwise as sw
from seatwise.models.common.bits import mask_of, members
from seatwise.models.seating.plan import Plan
from seatwise.solvers.lowering.interchangeability import classes_by_roles, guest_classes, seat_classes
from seatwise.solvers.lowering.patterns import patterns
from seatwise.solvers.lowering.places import Places
from seatwise.solvers.lowering.structure import Arcs, SeatGroups, SeatSet, SeatValues
from seatwise.solvers.runtime.answers import Unsupported

SEATS = range(5)
ROOM = sw.Layout(grid=[1, len(SEATS)]).room


def verdict(problem, guest_at):
    plan = Plan(problem.room, problem.roster, guest_at)
    return [not any(rule.violations(plan)) if rule.hard else rule.score(plan) for rule in problem.rules]


def pairs_within(classes):
    return (pair for alike in classes for pair in itertools.combinations(alike, 2))


def guest_swaps(problem, found, guest_at):
    """One copy for one copy, since guests with unequal numbers of copies are merged too."""
    class_of = {guest: alike[0] for alike in guest_classes(found, len(problem.guests)) for guest in alike}
    for (a, one), (b, other) in itertools.combinations(guest_at.items(), 2):
        if one != other and class_of[one] == class_of[other]:
            yield [a], [b]


def seat_swaps(problem, found, guest_at):
    return (([a], [b]) for a, b in pairs_within(seat_classes(found, problem.room)))


def place_swaps(problem, found, guest_at):
    places = Places(problem.room, seat_classes(found, problem.room))
    return ((places.seats[a], places.seats[b]) for a, b in pairs_within(places.interchangeable(found)))


@pytest.mark.parametrize("swaps", [guest_swaps, seat_swaps, place_swaps])
def test_swapping_what_is_merged_never_changes_a_verdict(swaps):
    compared = 0
    for seed in range(500):
        problem, rng = random_seating(seed, scored=True), random.Random(seed)
        found = patterns(problem, wishes=True)
        for _ in range(3):
            guest_at = random_plan(rng, problem).guest_at
            before = verdict(problem, guest_at)
            for these, those in swaps(problem, found, guest_at):
                image = dict(zip(these + those, those + these, strict=True))
                assert verdict(problem, {image.get(s, s): guest for s, guest in guest_at.items()}) == before, seed
                compared += 1
    assert compared > 200


def random_structure(rng):
    """With a function that gives its image under a permutation of the seats."""
    labels = [rng.randrange(3) for _ in SEATS]
    sets = [{seat for seat in SEATS if labels[seat] == label} for label in range(3)]
    arcs = {(a, b) for a, b in itertools.permutations(SEATS, 2) if labels[a] <= labels[b] and rng.random() < 0.8}
    successors = tuple(mask_of(b for a, b in arcs if a == seat) for seat in SEATS)
    groups = list(filter(None, sets[:2]))
    return rng.choice(
        [
            (Arcs(successors), lambda to: {(to[a], to[b]) for a, b in arcs}),
            (SeatSet(mask_of(sets[0])), lambda to: {to[seat] for seat in sets[0]}),
            (SeatValues(tuple(labels)), lambda to: {to[seat]: labels[seat] for seat in SEATS}),
            (SeatGroups(tuple(map(mask_of, groups))), lambda to: {frozenset(to[s] for s in g) for g in groups}),
        ]
    )


def layer_image(layer, to):
    colours = {to[seat]: colour for seat, colour in enumerate(layer.colours or ())}
    return colours, [{(to[a], to[b]) for a in SEATS for b in members(masks[a])} for masks in layer.relations]


def test_roles_and_layers_have_the_symmetries_of_their_structure():
    for seed in range(60):
        structure, image = random_structure(random.Random(seed))
        for a, b in pairs_within(classes_by_roles(len(SEATS), [structure.seat_roles(ROOM)])):
            assert image([{a: b, b: a}.get(seat, seat) for seat in SEATS]) == image(SEATS), seed
        try:
            layer = structure.layer(ROOM)
        except Unsupported:
            assert isinstance(structure, Arcs)
            continue
        for to in itertools.permutations(SEATS):
            assert (layer_image(layer, to) == layer_image(layer, SEATS)) == (image(to) == image(SEATS)), seed


def test_a_one_way_circle_is_refused_rather_than_mirrored():
    with pytest.raises(Unsupported, match="circle"):
        Arcs(tuple(1 << (seat + 1) % len(SEATS) for seat in SEATS)).layer(ROOM)
