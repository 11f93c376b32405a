"""Samples are valid, reproducible and, where they say so, uniform."""

import math
import random
from collections import Counter

import pytest
from frontiers import RUN, methods, named, random_banquet
from oracles import brute_force, key, random_model, random_queens, random_seating

import seatwise as sw
from seatwise.solvers.count.sampling import api as sampling
from seatwise.solvers.count.sampling import quick_draws
from seatwise.solvers.counting import sampler as drawing
from seatwise.solvers.lowering import lower
from seatwise.solvers.search.driver import Search
from seatwise.solvers.transform.decompose import decompose

WISH = {"rule": "apart", "who": named(2), "weight": 9}


def looks_uniform(draws, outcomes):
    """Pearson's chi-squared test, with Wilson and Hilferty's critical value at about one in a million."""
    seen, mean = Counter(draws), len(draws) / len(outcomes)
    assert seen.keys() <= set(outcomes)
    freedom = max(1, len(outcomes) - 1)
    critical = freedom * (1 - 2 / (9 * freedom) + 4.75 * math.sqrt(2 / (9 * freedom))) ** 3
    return sum((seen[outcome] - mean) ** 2 / mean for outcome in outcomes) < critical


def test_the_test_sees_a_bias():
    rng = random.Random(0)
    assert not looks_uniform(rng.choices(range(20), [2] * 10 + [1] * 10, k=1000), range(20))


@pytest.mark.parametrize("make", [random_seating, random_queens, random_model])
def test_small_problems_are_sampled_uniformly(make):
    for seed in range(40):
        problem = make(seed)
        solutions = brute_force(problem)
        result = sw.sample(problem, min(1000, 15 * len(solutions) + 1), seed=seed)
        assert result.status == ("solved" if solutions else "impossible")
        assert not solutions or (result.uniform and looks_uniform([*map(key, result.solutions)], solutions))


def test_every_method_draws_uniformly(monkeypatch):
    monkeypatch.setattr(drawing, "FEW", 1)
    monkeypatch.setattr(drawing, "MANY", 50)
    tried = Counter()
    for seed, problem in enumerate([*map(random_seating, range(60)), *map(random_banquet, range(30))]):
        model, rng = decompose(lower(problem, "count").model, frozenset(), RUN), random.Random(seed)
        if not 1 < sum(Search(model, RUN).count()) < 300:
            continue
        solutions = [*map(tuple, Search(model, RUN).solutions())]
        for name, job in methods(model):
            if name != "halves with symmetry":
                assert looks_uniform([*map(tuple, job.draw(10 * len(solutions), rng, RUN))], solutions), name
                tried[name] += 1
        ranks = range(0, len(solutions), 3)
        assert dict(drawing._unrank(model, len(solutions), [*ranks], RUN)) == {r: sorted(solutions)[r] for r in ranks}
    assert len(tried) == 5


@pytest.mark.parametrize("problem", [*(sw.ferry(level) for level in (1, 2, 3, 4)), sw.Queens(n=12)])
def test_a_seed_decides_the_sample(problem):
    first, again, other = (sw.sample(problem, 3, seed=seed) for seed in (1, 1, 2))
    assert first.uniform
    assert len(first.solutions) == 3
    assert first.solutions == again.solutions != other.solutions


def test_merged_guests_are_dealt_out_evenly():
    result = sw.sample(sw.Seating(layout={"grid": [1, 25]}, guests=named(25)), 500, seed=0)
    assert looks_uniform([plan["A1"] for plan in result.solutions], named(25))


def test_a_large_hall_is_sampled_from_counts_past_64_bits():
    layout = {"tables": [{"seats": 10, "shape": "open", "count": 10}]}
    problem = sw.Seating(layout=layout, guests=named(97), rules=[{"rule": "apart", "who": named(3)}])
    result = sw.sample(problem, 100, seed=0)
    tables = [seat.split(".")[0] for plan in result.solutions for seat in plan if plan[seat] == "G0"]
    assert result.uniform
    assert looks_uniform(tables, [f"T{t}" for t in range(1, 11)])


def test_out_of_reach_the_solutions_are_varied_and_not_called_uniform(monkeypatch):
    monkeypatch.setattr(sampling, "COUNTING_SHARE", 0.002)
    first, again = (sw.sample(sw.Queens(n=40), 5, seed=3, time_limit=60) for _ in range(2))
    assert (first.status, first.uniform) == ("solved", False)
    assert "not uniform" in first.reason
    assert len(set(first.solutions)) == 5
    assert first.solutions == again.solutions


@pytest.mark.parametrize("k", [3, 8])
@pytest.mark.parametrize("problem", [sw.Queens(n=20), sw.Seating(layout={"ring": 20}, guests=named(20), rules=[WISH])])
def test_a_large_problem_has_its_solutions_before_the_count_uses_up_the_time(problem, k, monkeypatch):
    monkeypatch.setattr(quick_draws, "LARGE", 10)
    monkeypatch.setattr(sampling, "COUNTING_SHARE", 0)
    monkeypatch.setattr(sampling, "_varied", None)
    first, again = (sw.sample(problem, k, seed=3, time_limit=600) for _ in range(2))
    assert (first.status, first.uniform, first.reason) == ("solved", False, sampling.NOT_UNIFORM)
    assert len(set(map(key, first.solutions))) == k
    assert all(solution.problem is problem and sw.check(problem, solution).ok for solution in first.solutions)
    assert first.solutions == again.solutions


@pytest.mark.parametrize("n", [3, 8])
def test_a_large_problem_that_can_be_counted_is_still_drawn_from_its_counts(n, monkeypatch):
    plain = sw.sample(sw.Queens(n=n), 4, seed=1)
    monkeypatch.setattr(quick_draws, "LARGE", 0)
    result = sw.sample(sw.Queens(n=n), 4, seed=1, time_limit=600)
    assert (result.status, result.uniform, result.solutions) == (plain.status, True, plain.solutions)


def test_no_time_is_not_impossible():
    result = sw.sample(sw.Queens(n=40), 2, time_limit=0)
    assert (result.status, result.solutions, result.uniform) == ("unknown", (), False)


def test_wishes_do_not_bias_a_sample():
    problem = sw.Seating(layout={"grid": [1, 4]}, guests=named(4), rules=[WISH])
    assert looks_uniform([*map(key, sw.sample(problem, 400, seed=0).solutions)], brute_force(problem))


def test_none_may_be_asked_for():
    result = sw.sample(sw.Queens(n=6), 0)
    assert (result.status, result.solutions) == ("solved", ())


@pytest.mark.parametrize("k", [-1, 1.5, "3", True, 10**9])
def test_a_bad_number_is_refused(k):
    with pytest.raises(sw.InputError, match=r"^k: "):
        sw.sample(sw.Queens(n=6), k)
