"""The parts of the general search that small problems do not reach by themselves."""

import itertools
import random
import tracemalloc

import pytest
from fake_clocks import fake_clock
from hurried_search import hurry
from job_shops import job_shop, workshop
from oracles import brute_force, key, random_model, random_queens, random_seating

import seatwise as sw
from seatwise import cp
from seatwise.solvers.lowering import lower
from seatwise.solvers.search import engine, workers


def padded(model):
    """The same solutions in a model too large for the kernel for small ones, with ranks across two words."""
    lowest = min((x.domain[0] for x in model.variables if x.domain), default=0)
    extra = [cp.variable(f"pad{i}", [lowest - 1 - i % 62], helper=True) for i in range(65)]
    return model.replace(variables=[*model.variables, *extra])


def tight_crew(seed, side=4, values=7):
    rng = random.Random(seed)
    guests = [{"name": i, **{trait: rng.randrange(values) for trait in "abcd"}} for i in range(side * side)]
    return sw.Seating(layout={"grid": [side, side]}, guests=guests, rules=[sw.Share()])


@pytest.mark.parametrize("maker", [random_queens, random_seating, random_model])
def test_large_models_have_the_solutions_of_small_ones(maker):
    for seed in range(1000, 1150):
        model = lower(maker(seed)).model
        expected = sorted(map(key, sw.solutions(model, backend="textbook")))
        assert sorted(map(key, sw.solutions(padded(model), backend="backtracker"))) == expected, seed


@pytest.mark.parametrize("grow", [lambda model: model, padded], ids=["small", "large"])
def test_restarts_and_pauses_lose_no_optimum(monkeypatch, grow):
    hurry(monkeypatch, 40)
    for seed in range(1000, 1060):
        problem = random_seating(seed, scored=True)
        best = max((verdict.score or 0 for verdict in brute_force(problem).values()), default=None)
        result = sw.solve(grow(lower(problem, "solve").model), backend="backtracker", seed=seed)
        assert (None if result.solution is None else result.score or 0) == best, seed
        assert result.status != "unknown"


def test_restarts_and_broken_symmetry_lose_no_seating(monkeypatch):
    monkeypatch.setattr(workers, "FIRST_RESTART", 5)
    monkeypatch.setattr(engine, "SLICE", 200)
    monkeypatch.setattr(workers, "HARD", 0)
    statuses = set()
    for seed in range(60):
        problem = tight_crew(seed)
        listed = next(sw.solutions(problem, backend="backtracker"), None)  # without restarts or symmetry
        status = sw.solve(lower(problem).model, backend=sw.backend("backtracker", bitboard=False)).status
        assert status == ("impossible" if listed is None else "solved"), seed
        statuses.add(status)
    assert statuses == {"solved", "impossible"}


def test_search_deeper_than_the_recursion_limit():
    xs = cp.variables([f"x{i}" for i in range(5000)], range(3))
    model = sw.Model(constraints=[a != b for a, b in itertools.pairwise(xs)])
    assert sw.solve(model, backend="backtracker").status == "solved"


def test_a_thousand_queens():
    assert len(sw.solve(sw.Queens(n=1000), backend="backtracker").solution) == 1000


def test_a_seed_fixes_the_solution_and_seeds_differ():
    def solution(seed):
        return sw.solve(sw.Queens(n=20), backend="backtracker", seed=seed).solution

    assert solution(1) == solution(1)
    assert len({solution(seed) for seed in range(5)}) == 5


def test_one_endless_propagation_still_hears_the_clock():
    def squeeze(values, looks):
        x, y = cp.variables("x y", range(values))
        with fake_clock(tick=1):
            return sw.solve(sw.Model(constraints=[x < y, y < x]), backend="backtracker", time_limit=looks)

    short = squeeze(1000, 10**6)
    assert (short.status, squeeze(1_000_000, short.stats.seconds + 2).status) == ("impossible", "unknown")


def test_memory_does_not_grow_with_the_widest_domain():
    def bytes_for(values):
        flags, wide = cp.array("b", 2000, [0, 1]), cp.variable("wide", values)
        model = sw.Model(constraints=[flags.sum() <= wide, cp.all_different([wide + 1, flags[0]])], maximize=wide)
        tracemalloc.start()
        result = sw.solve(model, backend="backtracker", workers=1)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert (result.status, result.score) == ("optimal", max(values[-1], 0))
        return peak

    bytes_for(range(10))  # the kernel is loaded
    assert max(bytes_for(range(10**12)), bytes_for([0, 1, 10**12])) < 1.5 * bytes_for(range(10))


@pytest.mark.parametrize("switch", workers.Techniques._fields)
def test_each_technique_can_be_switched_off(switch):
    result = sw.solve(job_shop(1), backend=sw.backend("backtracker", **{switch: False}), workers=1)
    assert (result.status, result.score) == ("optimal", 55)


def test_a_job_shop_takes_few_more_failures_with_its_times_multiplied():
    plain, scaled = (sw.solve(job_shop(scale), backend="backtracker", workers=1) for scale in (1, 1000))
    assert (plain.status, plain.score, scaled.status, scaled.score) == ("optimal", 55, "optimal", 55_000)
    assert scaled.stats.failures < 5 * plain.stats.failures


@pytest.mark.parametrize("threads", [1, 3])
def test_learning_loses_no_optimum_of_a_model_that_needs_many_conflicts(monkeypatch, threads):
    hurry(monkeypatch, 3000)
    failures = 0
    for seed in range(10):
        model = workshop(random.Random(seed), tasks=5)
        ours, theirs = (sw.solve(model, backend=name, workers=threads) for name in ("backtracker", "cpsat"))
        assert (ours.status, ours.score) == (theirs.status, theirs.score), seed
        failures += ours.stats.failures
    assert failures > 1000
