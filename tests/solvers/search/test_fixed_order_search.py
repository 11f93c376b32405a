"""The textbook backend, and the backtracker in a fixed order with and without propagation."""

import random
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import pytest
from oracles import brute_force, key, known_cases, random_model, random_queens, random_seating

import seatwise as sw
from benchmarks.generators import crew
from seatwise import cp
from seatwise.solvers.lowering import lower
from seatwise.solvers.transform.decompose import decompose

VARIANTS = ["promising", "lists", "bitmasks"]
PLAIN = sw.backend("backtracker", propagate=False)
WITHOUT_PROPAGATION = [*(sw.backend("textbook", variant=variant) for variant in VARIANTS), PLAIN]


def shuffled_order(problem, seed):
    names = [x.name for x in lower(problem, by_seat=True).model.variables if not x.helper]
    rng = random.Random(seed)
    return rng.sample(names, rng.choice([len(names), len(names) // 2]))


def is_tested_only_at_the_end(constraint):
    if not isinstance(constraint, cp.AllDifferent | cp.Count | cp.Linear | cp.Table):
        return True
    return not constraint.variables or (isinstance(constraint, cp.Table) and len(constraint.variables) > 2)


@pytest.mark.parametrize(("maker", "seeds"), [(random_queens, 60), (random_seating, 100), (random_model, 200)])
def test_any_order_finds_every_solution_and_all_variants_accept_the_same_placements(maker, seeds):
    for seed in range(seeds):
        problem = maker(seed)
        expected, order = sorted(brute_force(problem)), shuffled_order(problem, seed)
        backends = [sw.backend("textbook", variant=variant, order=order) for variant in VARIANTS]
        backends += [sw.backend("backtracker", order=order, propagate=on) for on in (False, True)]
        listed = [list(map(key, sw.solutions(problem, backend=backend))) for backend in backends]
        counted = [sw.count(problem, backend=backend) for backend in backends]
        assert all(sorted(found) == expected for found in listed), seed
        assert all(found == listed[0] for found in listed[:4]), seed
        assert {(c.count, c.exact) for c in counted} == {(len(expected), True)}, seed
        flat = decompose(lower(problem, by_seat=True).model, frozenset(), sw.Run())
        same_tests = not any(map(is_tested_only_at_the_end, flat.constraints))
        assert len({c.stats.nodes for c in counted[: 4 if same_tests and expected else 3]}) == 1, seed


@pytest.mark.parametrize("propagate", [False, True])
def test_optima_in_a_fixed_order(propagate):
    for seed in range(80):
        problem = random_seating(seed, scored=True)
        scores = [verdict.score for verdict in brute_force(problem).values()]
        backend = sw.backend("backtracker", order=shuffled_order(problem, seed), propagate=propagate)
        result = sw.solve(problem, backend=backend)
        assert (result.status == "impossible") == (not scores), seed
        if scores and problem.scored:
            assert (result.status, result.score) == ("optimal", max(scores)), seed


@pytest.mark.parametrize("backend", WITHOUT_PROPAGATION)
def test_eight_queens_take_2056_placements_and_the_first_113(backend):
    counted, first = sw.count(sw.Queens(n=8), backend=backend), sw.solve(sw.Queens(n=8), backend=backend)
    assert (counted.count, counted.stats.nodes) == (92, 2056)
    assert (first.solution, first.stats.nodes) == ([0, 4, 7, 5, 2, 6, 1, 3], 113)


@pytest.mark.parametrize("seed", range(3))
def test_a_ferry_takes_one_placement_for_each_valid_start(seed):
    boat = sw.parse(crew(random.Random(seed), {"grid": [2, 4]}))
    order, looks = shuffled_order(boat, seed), [set(guest.traits.items()) for guest in boat.guests]
    order += [seat for seat in boat.room.seats if seat not in order]
    neighbours = {frozenset(boat.room.seats[seat] for seat in pair) for pair in boat.room.pairs()}
    starts, placements = [()], 0
    for seat in order:
        starts = [
            (*start, guest)
            for start in starts
            for guest in set(range(8)) - set(start)
            if all(looks[guest] & looks[g] for s, g in zip(order, start, strict=False) if {s, seat} in neighbours)
        ]
        placements += len(starts)
    counted = sw.count(boat, backend=sw.backend("backtracker", order=order, propagate=False))
    assert (counted.count, counted.stats.nodes) == (len(starts), placements)


@pytest.mark.parametrize("case", [c for c in known_cases("ferry-count.jsonl") if c.id == "level3-13"])
@pytest.mark.parametrize(
    ("order", "placements"),
    [
        ("B2 B3 C2 C3 A2 A3 B1 C1 B4 C4 D2 D3 A1 A4 D1 D4", 60_034_401),
        ("", 54_270_972),
        ("D4 D3 C4 C3 D2 C2 B4 B3 B2 D1 C1 B1 A4 A3 A2 A1", 52_087_838),
    ],
)
def test_the_known_placement_counts_of_a_ferry(case, order, placements):
    backend = sw.backend("backtracker", order=order.split(), propagate=False)
    counted = sw.count(sw.parse(case["model"]), backend=backend)
    assert (counted.count, counted.stats.nodes) == (case["expect"], placements)


def test_a_listener_hears_every_step():
    steps = []
    sw.solve(sw.Queens(n=4), backend=sw.backend("textbook", listener=steps.append))
    told = " ".join(f"{'+' if action == 'place' else '-'}{x}={value}" for action, x, value in steps[:-1])
    assert told == "+q0=0 +q1=2 -q1=2 +q1=3 +q2=1 -q2=1 -q1=3 -q0=0 +q0=1 +q1=3 +q2=0 +q3=2"
    assert steps[-1].action == "solution"


def test_an_order_lists_rows_or_seats_and_the_rest_follow():
    def first_placed(problem, order):
        steps = []
        sw.solve(problem, backend=sw.backend("textbook", order=order, listener=steps.append))
        return list(dict.fromkeys(step.variable for step in steps[:-1]))

    assert first_placed(sw.Queens(n=4), [2, 1]) == ["q2", "q1", "q0", "q3"]
    ring = sw.Seating(layout={"ring": 3}, guests=["Ann", "Bob", "Cy"])
    assert first_placed(ring, [3, "1"]) == ["3", "1", "2"]


def test_interchangeable_guests_are_not_merged_when_placements_are_measured():
    bench = sw.Seating(layout={"grid": [1, 4]}, guests=list("abcd"))
    assert sw.count(bench, backend=PLAIN).stats.nodes == 4 + 12 + 24 + 24


@pytest.mark.parametrize("backend", WITHOUT_PROPAGATION)
def test_no_recursion_limit_and_domains_of_any_width(backend):
    chain = cp.variables([f"x{i}" for i in range(1500)], range(3))
    model = cp.Model(constraints=[a != b for a, b in pairwise(chain)])
    assert sw.solve(model, backend=backend).status == "solved"
    x, y = cp.variable("x", range(150)), cp.variable("y", [5, 140, 10**12])
    assert sw.count(cp.Model(constraints=[cp.all_different([x + 1, y])]), backend=backend).count == 448


@pytest.mark.parametrize("backend", WITHOUT_PROPAGATION)
def test_out_of_time_is_not_an_answer(backend):
    assert sw.solve(sw.Queens(n=80), backend=backend, time_limit=0.1).status == "unknown"
    assert not sw.count(sw.Queens(n=20), backend=backend, time_limit=0.1).exact


def test_an_ordered_backend_can_be_cross_checked_and_sent_to_an_executor():
    problem = sw.Seating(layout={"tables": [{"seats": 2, "shape": "open", "count": 2}]}, guests=list("abc"))
    ordered = sw.backend("backtracker", order=["T2.1"], propagate=False)
    assert sw.cross_check(problem, backends=[ordered, "textbook"]).status == "agree"
    with ThreadPoolExecutor(1) as executor:
        counted = sw.count(problem, backend=ordered, executor=executor)
    assert counted.count == 6
    assert "in pieces" in counted.stats.method


@pytest.mark.parametrize(
    ("name", "options", "problem", "message"),
    [
        ("textbook", {"variant": "bitmask"}, None, "did you mean 'bitmasks'"),
        ("textbook", {"listener": 3}, None, "expected a function"),
        ("textbook", {"order": "A1"}, None, "expected a list"),
        ("backtracker", {"order": {"A1", "A2"}}, None, "expected a list"),
        ("backtracker", {"propagate": "no"}, None, "true or false"),
        ("backtracker", {"order": ["A1", "A1"]}, sw.ferry(), "comes twice"),
        ("backtracker", {"order": ["B22"]}, sw.ferry(), "did you mean 'B2'"),
        ("textbook", {"order": [8]}, sw.Queens(n=8), "use 0 to 7"),
        ("backtracker", {"propagate": False}, sw.Queens(n=5000), "too many to tabulate"),
    ],
)
def test_bad_options(name, options, problem, message):
    with pytest.raises(sw.InputError, match=message):
        sw.solve(problem, backend=sw.backend(name, **options))
