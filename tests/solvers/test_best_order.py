"""`best_order`, against the estimate's formula and against every order."""

import json
import math
import random
from itertools import permutations

import pytest
from oracles import brute_force, random_model, random_queens, random_seating

import seatwise as sw
from seatwise import cp
from seatwise.cli import main
from seatwise.solvers.lowering import lower
from seatwise.solvers.ordering import paths
from seatwise.solvers.ordering.estimate import Estimate

CENTRE_FIRST = "B2 B3 C2 C3 A2 A3 B1 C1 B4 C4 D2 D3 A1 A4 D1 D4"


def estimate_of(problem):
    model = lower(problem, by_seat=True).model
    return Estimate(model, [i for i, x in enumerate(model.variables) if not x.helper], sw.Run())


def placements(problem, order):
    return sw.count(problem, backend=sw.backend("backtracker", order=order, propagate=False)).stats.nodes


def classroom(rows, columns, colours=3):
    guests = [{"name": f"G{i}", "colour": i % colours} for i in range(rows * columns)]
    return sw.Seating(layout={"grid": [rows, columns]}, guests=guests, rules=[sw.Differ()])


def by_the_formula(ferry, order):
    looks = [set(guest.model_extra.items()) for guest in ferry.guests]
    p = sum(bool(a & b) for a, b in permutations(looks, 2)) / (16 * 15)
    seats = [ferry.room.index[seat] for seat in order]
    edges = [sum({a, b} <= set(seats[:k]) for a, b in ferry.room.pairs()) for k in range(17)]
    return sum(math.perm(16, k) * p ** edges[k] for k in range(1, 17))


def test_the_ferry_s_order_follows_the_formula_and_beats_centre_first():
    ferry = sw.ferry(crew=3)
    best = sw.best_order(ferry)
    assert best.exact
    assert " ".join(best) == "A1 A2 B1 B2 A3 B3 C1 C2 C3 A4 B4 C4 D1 D2 D3 D4"
    assert best.expected == pytest.approx(by_the_formula(ferry, best))
    assert best.expected_as_listed == pytest.approx(by_the_formula(ferry, ferry.room.seats))
    assert best.expected < best.expected_as_listed < by_the_formula(ferry, CENTRE_FIRST.split())


@pytest.mark.parametrize("maker", [random_seating, random_model, lambda seed: random_queens(seed, 5)])
def test_no_order_is_expected_to_do_better_and_a_backend_takes_it(maker):
    for seed in range(60):
        problem = maker(seed)
        best, estimate = sw.best_order(problem), estimate_of(problem)
        least = min(map(estimate.placements, permutations(range(estimate.size))))
        assert best.exact, seed
        assert best.expected == pytest.approx(least), seed
        backend = sw.backend("textbook", order=best)
        assert sw.count(problem, backend=backend).count == len(brute_force(problem)), seed


@pytest.mark.parametrize("guests", [list("abcde"), list("abc"), [{"name": "a", "copies": 2}, "b"]])
def test_the_estimate_is_exact_where_nothing_is_left_to_chance(guests):
    bench = sw.Seating(layout={"grid": [1, 5]}, guests=guests)
    assert sw.best_order(bench).expected == pytest.approx(placements(bench, []))


def test_a_seat_that_few_may_take_comes_early_and_saves_placements():
    problem = classroom(2, 4, 4)
    problem = problem.replace(rules=[*problem.rules, sw.Place(who=[f"G{i}" for i in range(7)], not_at="B4")])
    best = sw.best_order(problem)
    assert best[0] == "B4"
    assert placements(problem, best) < placements(problem, []) / 2


def test_a_hand_written_model_is_ordered_by_its_pairs():
    a, b, c = cp.variables("a b c", range(5))
    assert set(sw.best_order(cp.Model(variables=[a, b, c], constraints=[a == c + 1]))[:2]) == {"a", "c"}


def test_the_heuristic_comes_close_to_the_exact_order(monkeypatch):
    for seed in range(6):
        rng, seats = random.Random(seed), [f"S{i}" for i in range(16)]
        edges = {tuple(sorted(rng.sample(seats, 2))) for _ in range(28)}
        problem = sw.ferry(crew=seed).replace(layout={"seats": seats, "edges": sorted(edges)})
        exact = sw.best_order(problem)
        with monkeypatch.context() as patch:
            patch.setattr(paths, "MOST_EXACT", 0)
            patch.setattr(paths, "WINDOW", 6)
            assert 0.999 < sw.best_order(problem).expected / exact.expected < 1.1, seed


def test_a_large_room_gets_a_good_order_that_is_not_called_exact():
    problem = classroom(3, 20, 2)
    best = sw.best_order(problem)
    assert (sorted(best), best.exact) == (sorted(problem.room.seats), False)
    assert best.expected <= best.expected_as_listed
    assert sw.best_order(classroom(4, 5)).exact


def test_out_of_time_it_gives_the_problem_s_own_order():
    best = sw.best_order(sw.ferry(), time_limit=0)
    assert (best.order, best.exact, best.expected) == (sw.ferry().room.seats, False, None)


def test_it_draws_itself():
    assert "Best order" in sw.best_order(sw.ferry())._repr_html_()
    assert "0, 1, 2 then 3" in sw.best_order(sw.Queens(n=4))._repr_html_()


def test_the_order_command(capsys):
    assert main(["order", "ferry", "--level", "2"]) == 0
    assert capsys.readouterr().out.startswith("A1 A2 B1 B2 A3 B3 A4 B4 ")
    assert main(["order", "queens", "--n", "4", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["order"] == [0, 1, 2, 3]
    assert main(["order", "ferry", "--time-limit", "0"]) == 3
