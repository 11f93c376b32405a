"""The moves: each alone against the checker, and all of them against known optima."""

import itertools
import random

import numpy as np
import pytest
from scored_rooms import best_score, scored_room

import seatwise as sw
from seatwise.solvers.local_search import moves
from seatwise.solvers.local_search.annealing import Chain
from seatwise.solvers.local_search.api import plans
from seatwise.solvers.local_search.encoding import Encoding
from seatwise.solvers.local_search.moves import tabulated
from seatwise.solvers.local_search.state import BROKEN, OVERFULL, PREPAID, SCORE
from seatwise.solvers.local_search.terms import encode


def reaches(problem, optimum):
    verdicts = (sw.check(problem, plan) for plan in plans(problem, sw.Run()))
    return any((verdict.ok, verdict.score) == (True, optimum) for verdict in verdicts)


def rooms():
    rng, names = random.Random(0), [f"G{number}" for number in range(9)]
    pairs = [[*pair, rng.randint(-9, 9)] for pair in itertools.combinations(names, 2)]
    guests = [{"name": name, "number": number // 3} for number, name in enumerate(names)]
    for layout, vias in [
        ({"ring": 9}, ["adjacent"]),
        ({"grid": [1, 11]}, ["adjacent"]),
        ({"grid": [3, 4]}, ["adjacent", "row", {"within": 2}]),
        ({"tables": [{"seats": 5, "shape": "open", "count": 4}]}, ["table"]),
        ({"tables": [{"seats": 5, "shape": "round", "count": 3}]}, ["table", "adjacent"]),
    ]:
        rules = [sw.Affinity(pairs=pairs, via=via) for via in vias] + [sw.Together(who=names[:2], via=vias[0])]
        yield sw.Seating(layout=layout, guests=guests, rules=rules)
    yield sw.Seating(layout={"grid": [3, 4]}, guests=guests, rules=[{"rule": "order", "by": "number", "weight": 1}])
    tables = {"tables": [{"seats": 3, "shape": "open", "count": 3}]}
    rules = [sw.Meet(via="table", max=1, weight=1), sw.Stay(who=names[:2], per="table", weight=2)]
    rules += [sw.Apart(who=names[2:5], via="table", weight=1), sw.Visit(per="table", max=1, weight=1)]
    yield sw.Seating(layout=tables, guests=guests, rounds=3, rules=rules)


def alone(move, problem):
    """A chain that makes no other move, if that one suits the problem."""
    encoding, number = Encoding(problem, partial=False), moves.MOVES.index(move)
    chain = Chain(encoding, encode(encoding), 0)
    chain.moves = chain.moves._replace(rota=np.array([number]))
    chain.state.penalty[:] = 50, 0.5, 0.02, 0
    return (chain, encoding) if chain.moves.allowance[number] else (None, None)


@pytest.mark.parametrize("move", moves.MOVES, ids=lambda move: move.propose.__name__)
def test_each_move_changes_some_plan_and_the_costs_follow(move):
    changes = 0
    for problem in rooms():
        chain, encoding = alone(move, problem)
        if chain and move.propose.__name__ == "merge_tables":
            chain.put([unit % chain.state.unseated for unit in range(chain.state.units)])
        for _ in range(30 if chain else 0):
            before = chain.state.place_of.copy()
            chain.walk(2, work=20_000)
            if not (costs := chain.state.costs)[OVERFULL]:
                verdict = sw.check(problem, encoding.plan(chain.state.place_of))
                assert (costs[BROKEN] == 0, costs[SCORE]) == (verdict.ok, verdict.score)
                changes += (before != chain.state.place_of).any()
    assert changes


def test_the_table_of_gains_foresees_what_a_swap_earns():
    (swap,), compared = [move for move in moves.MOVES if move.propose is tabulated.swap], 0
    for problem in (room for room in rooms() if not room.rounds):  # meetings are in no table
        chain, _ = alone(swap, problem)
        for _ in range(50 if chain else 0):
            chain.state.penalty[:] = 0, 0, 1e-9, 0  # so that every swap is kept
            score = chain.state.costs[SCORE]
            chain.walk(1)
            assert round(-1e9 * chain.state.bill[PREPAID]) == chain.state.costs[SCORE] - score
            compared += chain.state.costs[SCORE] != score
    assert compared > 100


def test_small_scored_rooms_reach_their_optimum():
    solvable = [problem for problem in map(scored_room, range(27)) if best_score(problem) is not None]
    assert len(solvable) > 10
    assert all(reaches(problem, best_score(problem)) for problem in solvable)


@pytest.mark.parametrize("layout", [{"ring": 120}, {"grid": [1, 125]}])
def test_guests_who_live_along_a_road_are_seated_in_its_order(layout):
    spots = random.Random(0).sample(range(1000), 120)
    pairs = [[f"G{a}", f"G{b}", 1000 - abs(a - b)] for a, b in itertools.combinations(spots, 2)]
    problem = sw.Seating(layout=layout, guests=[f"G{spot}" for spot in spots], rules=[sw.Affinity(pairs=pairs)])
    road = max(spots) - min(spots)
    assert reaches(problem, 120_000 - 2 * road if "ring" in layout else 119_000 - road)


def test_hard_needs_do_not_trap_it():
    """Each pupil must have one of two friends beside them, and one hidden plan grants that and every wish."""
    rng, names = random.Random(2), [f"P{number}" for number in range(24)]
    room = sw.Seating(layout={"grid": [4, 6]}, guests=names).room
    beside = [(names[a], names[b]) for a, b in room.pairs()]
    rules = [{"rule": "together", "who": pair, "weight": 2} for pair in rng.sample(beside, 8)]
    for name in names:
        friend = rng.choice([a if b == name else b for a, b in beside if name in (a, b)])
        rules.append({"rule": "near", "who": name, "others": [friend, rng.choice(sorted({*names} - {name, friend}))]})
    assert reaches(sw.Seating(layout={"grid": [4, 6]}, guests=names, rules=rules), 0)


@pytest.mark.parametrize("layout", [{"ring": 9}, {"grid": [1, 9]}])
@pytest.mark.parametrize("pinned", [1, 3, 8])
def test_a_tour_is_laid_round_those_who_have_a_seat(layout, pinned):
    rng, names = random.Random(pinned), list("ABCDEFGH")
    seats = rng.sample(sw.Seating(layout=layout, guests=[]).room.seats, pinned)
    rules = [sw.Affinity(pairs=[[*pair, rng.randint(1, 9)] for pair in itertools.combinations(names, 2)])]
    rules += [sw.Place(who=name, at=[seat]) for name, seat in zip(names, seats, strict=False)]
    problem = sw.Seating(layout=layout, guests=names, rules=rules)
    assert reaches(problem, sw.solve(problem, backend="backtracker", workers=1).score)
