"""No bound may be below the optimum, whichever arrangement it is steered by."""

import itertools
import random

import numpy as np
import pytest
from oracles import brute_force, random_seating
from scored_rooms import best_score, scored_room, tables

import seatwise as sw
from seatwise.solvers.bounds import bounds, table_subsets
from seatwise.solvers.bounds.assignments import assignment_bounds, eigenvalue_bound
from seatwise.solvers.bounds.form import Form, Layer
from seatwise.solvers.bounds.relaxation import Relaxation, can_relax
from seatwise.solvers.bounds.tours import tour_bounds
from seatwise.solvers.solve.results import gap_in_words


def least_bound(problem, seed):
    if can_relax(problem, sw.Run()) and (relaxation := Relaxation.of(problem)):
        seat_of = np.random.default_rng(seed).permutation(relaxation.seats)[: relaxation.heads]
        return min(itertools.islice(bounds(relaxation, seat_of), 60), default=None)
    return None


def symmetric(generator, size, low, high):
    upper = np.triu(generator.integers(low, high, (size, size)), 1)
    return (upper + upper.T).astype(float)


@pytest.mark.parametrize("most_units", [0, table_subsets.MOST_UNITS])
def test_no_bound_is_below_the_optimum_of_a_room_of_pairs(monkeypatch, most_units):
    monkeypatch.setattr(table_subsets, "MOST_UNITS", most_units)
    met = 0
    for seed in range(27):
        problem = scored_room(seed)
        if None not in (best := best_score(problem), bound := least_bound(problem, seed)):
            assert bound >= best, seed
            met += bound == best
    assert met > 5


def test_no_bound_is_below_the_optimum_under_any_rules():
    compared = 0
    for seed in range(150):
        problem = random_seating(seed, scored=True)
        if (bound := least_bound(problem, seed)) is not None and (plans := brute_force(problem, False)):
            assert bound >= max(verdict.score for verdict in plans.values()), seed
            compared += 1
    assert compared > 15


@pytest.mark.parametrize("largest", [3, 100, 10**13])
def test_branching_ends_at_the_best_round_trip(largest):
    trips = np.array([(0, *rest) for rest in itertools.permutations(range(1, 8))])
    for seed in range(40):
        points = symmetric(np.random.default_rng(seed), 8, -largest, largest)
        earned = points[trips, np.roll(trips, 1, 1)].sum(1)
        found = min(tour_bounds(points, int(np.sort(earned)[-1 - seed])))
        assert 0 <= found - earned.max() <= largest // 10**7, seed


@pytest.mark.parametrize("largest", [5, 10**12])
def test_the_bounds_of_any_room_hold_for_relations_of_either_sign(largest):
    seatings = [np.array(seats) for seats in itertools.permutations(range(5), 4)]
    for seed in range(10):
        generator = np.random.default_rng(seed)
        layers = [Layer(symmetric(generator, 4, -largest, largest), symmetric(generator, 5, -2, 4)) for _ in range(2)]
        form = Form(layers[: 1 + seed % 2], generator.integers(-largest, largest, (4, 5)) * (seed % 3 * 1.0), 3)
        best = max(map(form.value, seatings))
        assert min(eigenvalue_bound(form), *itertools.islice(assignment_bounds(form, int(best) - seed), 30)) >= best


def test_a_large_ring_is_proved_with_hard_rules_and_stops_there():
    rng, names = random.Random(0), [f"G{number}" for number in range(50)]
    rules = [{"rule": "affinity", "pairs": [[*pair, rng.randint(1, 99)] for pair in itertools.combinations(names, 2)]}]
    rules += [{"rule": "together", "who": names[:3]}, {"rule": "apart", "who": names[3:9]}]
    rules += [{"rule": "place", "who": "G9", "at": ["7"]}]
    result = sw.solve(sw.Seating(layout={"ring": 50}, guests=names, rules=rules), time_limit=3600, workers=1)
    assert (result.status, result.stats.backend) == ("optimal", "anneal")


def test_listing_subsets_gives_the_optimum_under_rules_about_tables():
    for seed in range(8):
        rng, names = random.Random(seed), list("ABCDEF")
        pairs = [[*pair, rng.randint(-9, 9)] for pair in itertools.combinations(names, 2)]
        rules = [
            sw.Affinity(pairs=pairs, via="table"),
            sw.Near(who=names[:3], others=names[1:5], via="table", weight=[None, 3][seed % 2]),
            sw.Quota(who=names[2:], per="table", min=2, max=3, or_empty=True),
        ]
        problem = sw.Seating(layout=tables(4, 4), guests=names, rules=rules)
        assert least_bound(problem, seed) == best_score(problem), seed


def test_the_semidefinite_bound_knows_that_nine_colleagues_at_six_tables_must_meet(monkeypatch):
    monkeypatch.setattr(table_subsets, "MOST_UNITS", 0)
    layout = {"tables": [{"seats": 4, "shape": "open", "count": 6}]}
    apart = sw.Apart(who=list("ABCDEFGHI"), via="table", weight=1)
    assert least_bound(sw.Seating(layout=layout, guests=list("ABCDEFGHI"), rules=[apart]), 0) == -3


@pytest.mark.parametrize(
    ("score", "bound", "words"),
    [
        (883, 965, "within 82 (9.3%)"),
        (10**6, 10**6 + 1, "within 1 (0.1%)"),
        (-6110, -5000, "within 1,110 (19%)"),
        (55, 50, "within 5 (9.1%)"),
        (-6, 0, "within 6"),
        (0, 4, "within 4"),
    ],
)
def test_the_gap_in_words(score, bound, words):
    assert gap_in_words(score, bound) == f"{words} of the best possible"
    assert gap_in_words(score, score) is gap_in_words(score, None) is None
