"""The searches that follow a room's shape: their running values against the checker, and their plans."""

import itertools
import math
import random

import pytest
from scored_rooms import best_score, scored_room

import seatwise as sw
from seatwise.solvers.bounds.relaxation import Relaxation
from seatwise.solvers.local_search.specialists import specialist_for
from seatwise.solvers.local_search.specialists.exchanges import Exchanges


def searched(problem, sweeps, enough=math.inf):
    """The checker's verdict on the best arrangement, if there is one, and the specialist."""
    relaxation = Relaxation.of(problem)
    specialist, verdict, value = specialist_for(relaxation, 0), None, -math.inf
    for _ in specialist.rounds(sw.Run(), sweeps * specialist.sweep):
        if specialist.value > value and (enough < math.inf):
            value, verdict = specialist.value, sw.check(problem, relaxation.plan(specialist.seat_of()))
            if verdict.ok and verdict.score >= enough:
                break
    if specialist.value > value:
        verdict = sw.check(problem, relaxation.plan(specialist.seat_of()))
    return verdict, specialist


def test_a_specialist_that_knows_every_rule_reaches_the_optimum_and_its_sums_are_right():
    compared = 0
    for seed in range(27):
        problem = scored_room(seed)
        if best_score(problem) is None or not (relaxation := Relaxation.of(problem)):
            continue
        verdict, specialist = searched(problem, 30_000, best_score(problem))
        if specialist.knows_every_rule:
            assert (verdict.ok, verdict.score) == (True, best_score(problem)), seed
            if isinstance(specialist, Exchanges):
                assert specialist.value + relaxation.priced().constant == verdict.score, seed
            compared += 1
    assert compared > 10


@pytest.mark.parametrize("layout", [{"ring": 120}, {"grid": [1, 125]}])
def test_guests_who_live_along_a_road_are_seated_in_its_order(layout):
    spots = random.Random(0).sample(range(1000), 120)
    pairs = [[f"G{a}", f"G{b}", 1000 - abs(a - b)] for a, b in itertools.combinations(spots, 2)]
    problem = sw.Seating(layout=layout, guests=[f"G{spot}" for spot in spots], rules=[sw.Affinity(pairs=pairs)])
    road = max(spots) - min(spots)
    assert searched(problem, 300)[0].score == (120_000 - 2 * road if "ring" in layout else 119_000 - road)


def test_hard_needs_do_not_trap_it():
    """Each pupil must have one of two friends beside them, and one hidden plan grants that and every wish."""
    rng, names = random.Random(1), [f"P{number}" for number in range(24)]
    room = sw.Seating(layout={"grid": [4, 6]}, guests=names).room
    beside = [(names[a], names[b]) for a, b in room.pairs()]
    rules = [{"rule": "together", "who": pair, "weight": 2} for pair in rng.sample(beside, 8)]
    for name in names:
        friend = rng.choice([a if b == name else b for a, b in beside if name in (a, b)])
        rules.append({"rule": "near", "who": name, "others": [friend, rng.choice(sorted({*names} - {name, friend}))]})
    verdict, _ = searched(sw.Seating(layout={"grid": [4, 6]}, guests=names, rules=rules), 50_000, enough=0)
    assert (verdict.ok, verdict.score) == (True, 0)


@pytest.mark.parametrize("layout", [{"ring": 9}, {"grid": [1, 9]}])
@pytest.mark.parametrize("pinned", [1, 3, 8])
def test_a_round_trip_is_laid_round_those_who_have_a_seat(layout, pinned):
    rng, names = random.Random(pinned), list("ABCDEFGH")
    seats = rng.sample(sw.Seating(layout=layout, guests=[]).room.seats, pinned)
    rules = [sw.Affinity(pairs=[[*pair, rng.randint(1, 9)] for pair in itertools.combinations(names, 2)])]
    rules += [sw.Place(who=name, at=[seat]) for name, seat in zip(names, seats, strict=False)]
    assert searched(sw.Seating(layout=layout, guests=names, rules=rules), 10)[0].ok
