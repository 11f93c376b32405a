"""A helper that the other variables do not determine never multiplies a solution."""

import itertools
import random
from collections import Counter

import pytest
from expressions import random_tree_model
from oracles import key, random_model, random_queens, random_seating

import seatwise as sw
from seatwise import cp
from seatwise.solvers.backends import PANEL, projection
from seatwise.solvers.count import api
from seatwise.solvers.lowering.determinacy import has_free_helpers

n, factor = cp.variable("n", range(1, 13)), cp.variable("factor", range(2, 12), helper=True)
COMPOSITE = sw.Model(constraints=[n % factor == 0, factor < n])
BACKENDS = [*PANEL, "textbook", sw.backend("backtracker", propagate=False)]


def with_helpers(seed):
    rng = random.Random(seed)
    model = random_model(seed) if seed % 2 else random_tree_model(seed, is_global=seed % 4 == 0)[0]
    marked = {x: x.replace(helper=True) for x in model.variables if rng.random() < 0.4}
    constraints = [constraint.map_variables(lambda x: marked.get(x, x)) for constraint in model.constraints]
    return sw.Model(variables=[marked.get(x, x) for x in model.variables], constraints=constraints)


def completions(model):
    """Of each solution, by trying every assignment."""
    every = map(model.named, itertools.product(*(x.domain for x in model.variables)))
    valid = (full for full in every if all(c.holds([full[x.name] for x in c.scope]) for c in model.constraints))
    return Counter(key({x.name: full[x.name] for x in model.variables if not x.helper}) for full in valid)


def test_no_free_helper_is_taken_for_determined():
    vouched = 0
    for model in map(with_helpers, range(400)):
        if not has_free_helpers(model):
            assert set(completions(model).values()) <= {1}, model
            vouched += any(x.helper and len(x.domain) > 1 for x in model.variables)
    assert vouched > 20


@pytest.mark.parametrize("seed", range(30))
def test_every_route_gives_each_solution_once(seed, monkeypatch, tmp_path):
    if seed % 3 == 0:
        monkeypatch.setattr(projection, "REPEATS", 0)
        monkeypatch.setattr(projection, "MOST_KEPT", 2)
    model = with_helpers(seed)
    expected = sorted(completions(model))
    for backend in "auto", BACKENDS[seed % len(BACKENDS)]:
        assert sorted(map(key, sw.solutions(model, backend=backend))) == expected
        result = sw.count(model, backend=backend)
        assert (result.count, result.exact) == (len(expected), True)
    assert sw.count(model, checkpoint=tmp_path / "count", workers=1).count == len(expected)
    assert set(map(key, sw.sample(model, 3, seed=seed).solutions)) <= set(expected)


def test_helpers_with_countless_completions_cost_little():
    x, free = cp.array("x", 3, range(3)), cp.array("free", 60, range(4), helper=True)
    assert sw.count(sw.Model(constraints=[free.sum() >= x.sum(), x[0] < x[1]])).count == 9


def test_a_sample_does_not_favour_solutions_with_more_completions():
    drawn = sw.sample(COMPOSITE, 1200, seed=0)
    times = Counter(solution["n"] for solution in drawn.solutions)
    assert drawn.uniform
    assert sorted(times) == [4, 6, 8, 9, 10, 12]
    assert all(150 < number < 250 for number in times.values())


@pytest.mark.parametrize("sense", ["maximize", "minimize"])
def test_cross_check_holds_no_listed_choice_of_helpers_against_an_optimum(sense):
    x, spent = cp.variable("x", range(4)), cp.variable("spent", range(4), helper=True)
    model = sw.Model(constraints=[spent <= x], **{sense: 2 * spent - x})
    result = sw.cross_check(model, backends=["backtracker", "python-constraint"], time_limit=float("inf"))
    assert result.status == "agree", result


def test_cross_check_agrees_on_the_right_count_and_audits_its_checkpoint(tmp_path):
    result = sw.cross_check(COMPOSITE, time_limit=float("inf"))
    assert (result.status, result.complete) == ("agree", True)
    assert {number for c in result.comparisons if c.question != "status" for number in c.answers.values()} == {6}
    for _ in range(2):
        assert sw.count(COMPOSITE, checkpoint=tmp_path / "count").count == 6
    assert sw.cross_check(COMPOSITE, checkpoint=tmp_path / "count", time_limit=float("inf")).status == "agree"


def test_a_checkpoint_made_without_projection_resumes_only_if_it_is_right(monkeypatch, tmp_path):
    x, big = cp.array("x", 7, range(4)), cp.variable("big", range(2), helper=True)
    determined = sw.Model(constraints=[x.sum() >= 10 * big, x.sum() <= 9 + 20 * big])
    assert has_free_helpers(determined)
    with monkeypatch.context() as earlier:
        earlier.setattr(api, "has_free_helpers", lambda _: False)
        sw.count(determined, checkpoint=tmp_path / "right")
        assert sw.count(COMPOSITE, checkpoint=tmp_path / "wrong").count == 12
    assert sw.count(determined, checkpoint=tmp_path / "right").count == 4**7
    with pytest.raises(sw.InputError, match="once for each choice"):
        sw.count(COMPOSITE, checkpoint=tmp_path / "wrong")


def test_helpers_that_are_plainly_defined_keep_the_fast_methods():
    x, y = cp.array("x", 30, range(30)), cp.array("y", 30, range(30), helper=True)
    flag, top = cp.variable("flag", range(2), helper=True), cp.variable("top", range(999), helper=True)
    for constraint in cp.inverse(x, y), top == cp.max(x), flag == (x.sum() > 9), cp.all(y[1:] == y[:-1] + x[1:]):
        assert not has_free_helpers(sw.Model(constraints=[constraint, y[0] == x[0]]))
    for seed in range(60):
        for problem in random_seating(seed, scored=seed % 2), random_queens(seed):
            assert not has_free_helpers(sw.to_model(problem)), problem
