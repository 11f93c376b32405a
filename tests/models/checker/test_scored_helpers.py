"""A solution's score is the best that its helpers allow, whoever reports it."""

import random

import pytest

import seatwise as sw
from seatwise import cp
from seatwise.models.checker import helpers
from seatwise.solvers.solve import helpers as solving


def knapsack(n):
    """The Model, and by dynamic programming the score of each value of x."""
    rng, x, picks = random.Random(n), cp.variable("x", range(3)), cp.array("pick", n, range(2), helper=True)
    sizes = [rng.randint(10, 99) for _ in picks]
    gains, room = [size + rng.randint(0, 9) for size in sizes], sum(sizes) // 2
    best = [0] * (room + 3)
    for size, gain in zip(sizes, gains, strict=True):
        best = [max(own, best[used - size] + gain) if used >= size else own for used, own in enumerate(best)]
    model = sw.Model(constraints=[picks @ sizes <= room + x], maximize=picks @ gains - x)
    return model, [best[room + x] - x for x in range(3)]


class FirstOnly(sw.Backend):
    def solutions(self, model, run):
        yield (0,) * len(model.variables)
        raise sw.OutOfTime


@pytest.mark.parametrize("n", [5, 40])
def test_every_call_gives_a_solution_the_same_score(n):
    model, scores = knapsack(n)
    assert [sw.check(model, {"x": x}).score for x in range(3)] == scores
    assert sw.repair(model, {"x": 1}).score == scores[1]
    assert sw.hint(model, {"x": 1}).status == "solved"


def test_a_search_that_is_cut_short_reports_the_score_of_the_best_helpers():
    model, scores = knapsack(8)
    result = sw.solve(model, backend=FirstOnly())
    assert (result.status, result.solution, result.score) == ("solved", {"x": 0}, scores[0])
    assert result.value(model.maximize) == scores[0]


def test_without_time_for_the_helpers_no_score_is_claimed(monkeypatch, tmp_path):
    monkeypatch.setattr(solving, "GRACE", 0)
    model, _ = knapsack(40)
    assert sw.repair(model, {"x": 1}, time_limit=0).status == "unknown"
    assert sw.hint(model, {"x": 1}, time_limit=0).status == "unknown"
    assert sw.certify(model, tmp_path / "proof.zip", time_limit=0).status == "unknown"
    with solving.checking_within(sw.Run(0)):
        result = sw.solve(model, backend=FirstOnly())
    assert (result.solution, result.score) == ({"x": 0}, None)


@pytest.mark.parametrize("tries", [helpers.SPARE_TRIES, -100])
def test_helpers_without_values_that_fit_are_a_violation(tries, monkeypatch):
    monkeypatch.setattr(helpers, "SPARE_TRIES", tries)
    x, halves = cp.variable("x", range(9)), cp.array("half", 2, range(4), helper=True)
    model = sw.Model(constraints=[2 * halves.sum() == x])
    assert [x for x in range(9) if sw.check(model, {"x": x})] == [0, 2, 4, 6, 8]
