"""Every exact backend, through the lowering, against brute force over the checker."""

from functools import cache

import pytest
from oracles import brute_force, key, random_model, random_queens, random_seating

import seatwise as sw
from seatwise.solvers.backends import EXACT

pytestmark = pytest.mark.kernels

MAKERS = {"queens": (random_queens, 60), "seating": (random_seating, 150), "model": (random_model, 200)}


@cache
def solved(maker, seed, partial=False, **options):
    problem = maker(seed, **options)
    return problem, brute_force(problem, partial)


@pytest.mark.parametrize("backend", EXACT)
@pytest.mark.parametrize("kind", MAKERS)
def test_solution_sets_counts_and_statuses(kind, backend):
    maker, seeds = MAKERS[kind]
    for seed in range(seeds):
        problem, expected = solved(maker, seed)
        assert sorted(map(key, sw.solutions(problem, backend=backend))) == sorted(expected), seed
        counted = sw.count(problem, backend=backend)
        assert (counted.count, counted.exact) == (len(expected), True), seed
        assert sw.solve(problem, backend=backend).status == ("solved" if expected else "impossible"), seed


@pytest.mark.parametrize("backend", EXACT)
@pytest.mark.parametrize("kind", ["seating", "model"])
def test_optima(kind, backend):
    for seed in range(120):
        problem, expected = solved(MAKERS[kind][0], seed, scored=True)
        result = sw.solve(problem, backend=backend)
        if not expected:
            assert result.status == "impossible", seed
        elif problem.scored:
            best = (min if getattr(problem, "minimize", None) else max)(v.score for v in expected.values())
            assert (result.status, result.score, result.bound) == ("optimal", best, best), seed


@pytest.mark.parametrize("backend", EXACT)
@pytest.mark.parametrize(
    ("maker", "options", "seeds"), [(random_seating, {"scored": True}, 30), (random_queens, {"largest": 4}, 40)]
)
def test_partial_solutions_seat_the_most_and_then_score_best(maker, options, seeds, backend):
    def merit(answer):
        return -len(answer.unseated), answer.score or 0

    for seed in range(seeds):
        problem, expected = solved(maker, seed, partial=True, **options)
        result = sw.solve(problem, backend=backend, partial=True)
        assert result.status == ("optimal" if expected else "impossible"), seed
        if expected:
            assert merit(result) == max(map(merit, expected.values())), seed
