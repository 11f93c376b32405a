"""Samples are valid, reproducible and, where they say so, uniform."""

import math
import random
from collections import Counter

import pytest
from fake_clocks import fake_clock
from frontiers import RUN, methods, named, random_banquet
from oracles import brute_force, key, random_model, random_queens, random_seating

import seatwise as sw
from seatwise import cp
from seatwise.solvers.count.sampling import api as sampling
from seatwise.solvers.count.sampling import chain, mixing
from seatwise.solvers.counting import sampler as drawing
from seatwise.solvers.lowering import lower
from seatwise.solvers.search.enumeration import Enumeration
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
        if not 1 < sum(Enumeration(model, RUN).count()) < 300:
            continue
        solutions = [*map(tuple, Enumeration(model, RUN).solutions())]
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


@pytest.fixture
def uncountable(monkeypatch):
    def give_up(*_):
        raise sw.OutOfTime

    monkeypatch.setattr(sampling, "_uniform", give_up)
    monkeypatch.setattr(chain, "BURN_IN", 30)
    monkeypatch.setattr(chain, "THINNING", range(3, 4))


def parties(sizes, *tables, rules=()):
    guests = [{"name": f"G{party}.{i}", "party": party} for party, size in enumerate(sizes) for i in range(size)]
    layout = {"tables": [{"seats": seats, "shape": shape} for seats, shape in tables]}
    return sw.Seating(layout=layout, guests=guests, rules=[sw.Together(by="party"), *rules])


def models():
    x, y, z = cp.variables("x y z", range(5))
    spare = cp.variable("spare", range(5), helper=True)
    yield cp.Model(constraints=[x + y + z == 6, x != z])
    yield cp.Model(constraints=[x + spare <= y + 1, z == x])  # helpers with a choice favour no solution
    yield cp.Model(constraints=[cp.circuit(cp.array("next", 5, range(5)))])


MIXED = [
    sw.Queens(n=6),
    sw.Queens(n=7),
    parties([3, 2, 1], (3, "round"), (3, "row")),
    parties([2, 2, 1], (4, "open"), (3, "open"), (2, "open")),
    parties([3, 1], (3, "open"), (3, "row"), (2, "open")),
    sw.Seating(layout={"ring": 4}, guests=named(3), rules=[sw.Near(who="G0", others=["G1", "G2"], max=1)]),
    *models(),
]


@pytest.mark.parametrize("problem", MIXED)
def test_where_it_cannot_count_the_chain_is_uniform(problem, uncountable):
    solutions = brute_force(problem)
    result = sw.sample(problem, max(120, 5 * len(solutions)), seed=1, time_limit=math.inf)
    assert (result.uniform, result.stats.method) == (False, "Markov chain")
    assert looks_uniform([*map(key, result.solutions)], solutions)


@pytest.mark.parametrize("make", [random_seating, random_queens, random_model])
def test_the_chain_keeps_to_every_kind_of_constraint(make, uncountable):
    for seed in range(25):
        problem = make(seed)
        solutions, result = brute_force(problem), sw.sample(problem, 4, seed=seed, time_limit=math.inf)
        assert (result.status, len(result.solutions)) == (("solved", 4) if solutions else ("impossible", 0))
        assert all(key(solution) in solutions for solution in result.solutions)


def test_small_steps_alone_move_parties_evenly(uncountable, monkeypatch):
    monkeypatch.setattr(chain, "MOST_FOR_BLOCKS", 0)
    monkeypatch.setattr(chain, "THINNING", range(20, 21))
    problem = parties([4, 3, 3, 2, 2, 2, 1, 1], *[(6, "round")] * 3)
    plans = sw.sample(problem, 150, seed=0, time_limit=math.inf).solutions
    assert looks_uniform([seat for plan in plans for seat in plan if plan[seat] == "G1.0"], problem.room.seats)


def test_a_guest_whom_no_rule_names_is_anywhere(uncountable):
    rng, names = random.Random(1), named(40)
    rules = [sw.Apart(who=rng.sample(names[1:], 2)) for _ in range(40)]
    problem = sw.Seating(layout={"grid": [5, 8]}, guests=names, rules=rules)
    plans = sw.sample(problem, 200, seed=1, workers=1, time_limit=math.inf).solutions
    assert 5 <= sum("G0" in (plan["E6"], plan["E7"], plan["E8"]) for plan in plans) <= 30


def test_solutions_that_no_move_joins_are_still_varied(uncountable, monkeypatch):
    monkeypatch.setattr(chain, "MOST_FOR_BLOCKS", 0)
    x = cp.array("x", 8, range(0, 24, 3))
    rigid = cp.Model(constraints=[x[1:] == (x[:-1] + 3) % 24])
    result = sw.sample(rigid, 20, seed=0, time_limit=math.inf)
    assert len(set(map(key, result.solutions))) > 2
    assert "may be far from it" in result.reason


@pytest.mark.parametrize("large", [10, 300])
@pytest.mark.parametrize("problem", [sw.Queens(n=20), sw.Seating(layout={"ring": 20}, guests=named(20), rules=[WISH])])
def test_a_seed_decides_the_chain(problem, large, uncountable, monkeypatch):
    monkeypatch.setattr(sampling, "LARGE", large)
    monkeypatch.setattr(chain, "THINNING", range(40, 41))
    first, again = (sw.sample(problem, 4, seed=3, time_limit=600, workers=1) for _ in range(2))
    assert (first.status, first.uniform) == ("solved", False)
    assert first.reason.startswith(mixing.NOT_UNIFORM)
    assert len(set(map(key, first.solutions))) == 4
    assert all(solution.problem is problem and sw.check(problem, solution).ok for solution in first.solutions)
    assert first.solutions == again.solutions


def test_the_chain_shares_a_short_time_among_its_draws(uncountable, monkeypatch):
    monkeypatch.setattr(chain, "THINNING", range(10**9, 10**9 + 1))
    with fake_clock(tick=1e-3):
        result = sw.sample(sw.Queens(n=12), 5, seed=0, time_limit=2, workers=1)
    assert (len(result.solutions), result.stats.seconds < 2) == (5, True)
    assert "may be far from it" in result.reason


@pytest.mark.parametrize("n", [3, 8])
def test_a_large_problem_that_can_be_counted_is_still_drawn_from_its_counts(n, monkeypatch):
    plain = sw.sample(sw.Queens(n=n), 4, seed=1)
    monkeypatch.setattr(sampling, "LARGE", 0)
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
